"""Words, their dictionary forms, and the closed classes that the patterns share."""

import re
from functools import lru_cache

import lemminflect

from assistant.core.english import NUMBER_WORDS


def either(words: str) -> str:
    """A pattern for any of the space-separated alternatives, in which `_` stands for a space."""
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + ")"


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


WOMEN = either(
    "wife girlfriend fiancée sister mother mum mom mama mam daughter aunt auntie niece grandmother grandma granny gran"
    " nan nana granddaughter landlady gf"
)
MEN = either(
    "husband hubby boyfriend fiancé fiance brother father dad papa son uncle nephew grandfather grandpa grandad"
    " granddad grandson bf"
)
PERSON = (
    rf"(?:step-?|half-|ex-)?(?:{WOMEN}|{MEN}|"
    + either(
        "partner spouse ex parent sibling child children kid newborn baby toddler twin cousin grandparent"
        " grandchild(?:ren)? grandkid"
        " friend mate buddy colleague co-?worker boss manager neighbou?r roommate flatmate housemate landlord"
        " teacher doctor"
        " dentist therapist coach client student family in-law eldest oldest youngest"
    )
    + r")s?(?:-in-law)?"
)
PET = (
    either(
        "dog puppy puppies pup cat kitten rabbit bunny hamster guinea_pig parrot budgie horse pony tortoise turtle"
        " goldfish"
        " snake gecko lizard ferret rat pet lab labrador retriever beagle terrier spaniel collie poodle greyhound"
    )
    + "s?"
)
BEING = rf"(?:{PERSON}|{PET})"
NAME = r"(?-i:(?!I\b)[A-ZÀ-Þ][\w-]+)"
NUMBER = rf"(?:\d[\d.,:]*|{either(NUMBER_WORDS + ' fifteen twenty thirty forty fifty sixty')})"
AUXILIARY = either("am is are was were do does did have has had can could will would should may might must")
NEGATION = pattern(r"\b(?:not|no|never|cannot|nor|without)\b|n't\b")
ADVERB = either(
    "just finally recently still never also already really actually absolutely always usually often currently now"
    " honestly totally officially definitely only even mostly mainly sometimes truly literally basically generally"
    " normally simply certainly probably rarely completely personally both all do kinda originally"
)

_SMALL_WORDS = frozenset(
    """i me my mine myself we us our ours you your he him his she her it its they them their this that these those there
    here a an the some any each every all both no not nor never am is are was were be been being do does did done have
    has had having can cannot could will would should may might must m s d ll ve re t don doesn didn isn aren wasn weren
    haven hasn won wouldn couldn and or but so because if as than then when while of in on at to for from with by about
    into onto over under up down out off around through after before since until again too very quite really just also
    still now even only ever already actually finally recently currently always usually often honestly absolutely
    definitely totally pretty much many more most lot lots bit little kind sort thing things stuff something anything
    one ones what which who how why where though well yet anymore longer lately get got gotten""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W_]+(?:[:.]\d+)*")


def tokens(text: str) -> list[str]:
    """In lower case. Unlike the words of a search, they keep their accents, and "6:30" or "1.5" is one."""
    return _WORD.findall(text.lower())


@lru_cache(maxsize=50_000)
def classes(word: str) -> dict[str, tuple[str, ...]]:
    """Each part of speech that the word can be, with its dictionary forms. Empty for an unknown word."""
    return dict(lemminflect.getAllLemmas(word.lower()))


def lemma(word: str) -> str:
    known = classes(word)
    for part in ("VERB", "NOUN"):
        if part in known:
            return known[part][0]
    return word.removesuffix("s") if len(word) > 3 and not known and not word.endswith("ss") else word


@lru_cache(maxsize=50_000)
def verb_forms(word: str) -> frozenset[str]:
    """The Penn tags (VB, VBD, VBG, VBN, VBZ) that the word can have as a verb."""
    word = word.lower()
    return frozenset(
        tag
        for base in classes(word).get("VERB", ())
        for tag, spellings in lemminflect.getAllInflections(base, upos="VERB").items()
        if word in spellings
    )


def inflect(verb: str, tag: str) -> str:
    return str(next(iter(lemminflect.getInflection(lemma(verb.lower()), tag)), verb))


def is_past(word: str) -> bool:
    """Whether the word is a past tense that can't also be a command, as "put" or "read" can."""
    forms = verb_forms(word)
    return "VBD" in forms and ("VB" not in forms or word.lower() in ("quit", "found", "saw", "fell", "bore"))


@lru_cache(maxsize=50_000)
def content(text: str) -> frozenset[str]:
    """The dictionary forms of the words that carry meaning."""
    return frozenset(lemma(word) for word in tokens(text) if word not in _SMALL_WORDS)


def numbers(text: str) -> frozenset[str]:
    spelled = {word: str(value) for value, word in enumerate(NUMBER_WORDS.split(), 1)}
    return frozenset(
        spelled.get(w, w)
        for w in tokens(text)
        if re.fullmatch(rf"{NUMBER}\w*", w) and (w[0].isdigit() or re.fullmatch(NUMBER, w))
    )


@lru_cache(maxsize=50_000)
def names(text: str) -> frozenset[str]:
    """The capitalised words, other than the first and "I", in lower case."""
    return frozenset(name.lower() for name in re.findall(rf"(?<=[\s(\"]){NAME}", text))


def has_verb(clause: str) -> bool:
    """Whether a finite verb seems to follow the subject. Errs towards yes for nouns that are verbs too."""
    if re.search(rf"\S\s+{AUXILIARY}(?:n't)?\b|\b(?:can't|won't)\b|\w'(?:m|re|ve|ll|d)\b", clause, re.IGNORECASE):
        return True
    if re.search(r"\b(?:it|he|she|that|there|name)'s\b|\w's (?:an?|the|been|got|not|called|in|\w+ing)\b", clause, re.I):
        return True
    if re.search(r"\b(?:I|[Ww]e) [a-z]", clause):
        return True
    words = tokens(clause)
    start = 2 if words[:1] in (["my"], ["our"], ["the"], ["a"]) else 1
    for before, word in zip(words[start - 1 :], words[start:], strict=False):
        if before in ("to", "the", "a", "an", "my", "our", "of", "in", "for", "with"):
            continue
        forms = verb_forms(word)
        plural_subject = (
            before in ("i", "we", "they", "you", "children") or before.endswith("s") or re.fullmatch(ADVERB, before)
        )
        if forms & {"VBD", "VBZ"} or (plural_subject and "VB" in forms):
            return True
    return False


def lowered(text: str) -> str:
    """Without the capital that only opened the sentence."""
    first = text.split()[0]
    return text if first.isupper() and len(first) > 1 else text[0].lower() + text[1:]


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = re.sub(r"\s+([,.])", r"\1", " ".join(text.split())).strip(" ,;:.!?…-–—")
    return text[:1].upper() + text[1:] + "."
