"""What a fact claims: about whom, which attribute of theirs, and whether it reports a change."""

import re
from dataclasses import dataclass
from functools import lru_cache

from assistant.persona.language.attributes import BE, NO_MATTER, attribute_of, said_of
from assistant.persona.language.dates import undated
from assistant.persona.language.topics import ending_in, topics_of
from assistant.persona.language.words import (
    ADVERB,
    BEING,
    NAME,
    NEGATION,
    NUMBER,
    classes,
    content,
    either,
    is_past,
    lemma,
    names,
    numbers,
    pattern,
    tokens,
    verb_forms,
)

_SUBJECT = pattern(
    rf"\b(?:my|our) (?:new |current |{NUMBER} )?(?P<kind>(?:[\w-]+ )??{BEING})\b(?:,? (?P<name>{NAME}),?)?+(?! and"
    rf" I)(?P<owns>'s?(?= ))?"
    rf"|\b(?:I|we|my|our)\b|^(?P<bare>{NAME})(?= (?:is|has|lives|works|\w+ed)\b)(?!.*\b(?:my|me|our|I)\b)"
)
_LEFT_BEHIND = pattern(
    r"\b(?:(?:switched|changed|moved|migrated|transferred|upgraded|converted)(?: \w+){0,2} (?:away )?from|swapped"
    r"|traded(?: in)?|replaced|ditched|(?:changed|switched)(?= \w+s$)|instead of) (.+?)(?: to | for | with |,|$)"
)
_EXPANSIONS = (
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"(?<=name)'s\b|'s(?= (?:an?|called) )", " is"),
)

_CIRCUMSTANCE = pattern(
    r"\b(?:when(?:ever)?|while|unless|except|during|after|before|until|sometimes|occasionally|(?:at|on)"
    r" (?:the )?(?:\w+days?|weekends?|nights?|work|home|parties)"
    r"|in (?:the )?(?:mornings?|evenings?|summer|winter|public)|(?:once|twice) a|every \w+day|with"
    r" (?:my|friends|strangers))\b"
)
_LIKES = either("love like enjoy adore prefer")
_DISLIKES = pattern(r"\b(?:hates?|dislikes?|detests?|loathes?|can't (?:stand|bear))\b")
# A person can do or have any number of these at once.
_MANY_VALUED = pattern(
    rf"^(?:{BE} |have |started |took up |got |don't |can't |can |never )?(?:"
    + either(
        f"{_LIKES} hate dislike stand have own got keep collect play speak know grow read watch listen eat drink"
        f" cook bake make"
        " take use do go visit learn study practi[sc]e volunteer subscribe follow wear write teach coach adopt buy"
        " bought ride"
        " allergic intolerant interested into afraid scared terrified good bad a_(?:\\w+_)?(?:fan|member) want"
    )
    + r")(?:s|d|ed|ing)?\b"
)
_OF_MANNER = content(
    "quit stop give sell cancel leave drop lose finish end switch change replace trade swap move become altogether"
    " hate dislike stand bear detest loathe adore prefer fan big huge mind favourite favorite call name"
)
_KINDS = {
    "mum": "mother",
    "mom": "mother",
    "mam": "mother",
    "dad": "father",
    "hubby": "husband",
    "puppy": "dog",
    "kitten": "cat",
}
_STARTS = pattern(
    r"(?:started|began|took up|bought|got|adopted|joined|signed up|switched|changed|became|quit|stopped|gave up|moved"
    r"|went back)\b"
)


@dataclass(frozen=True)
class Claim:
    text: str
    """The fact's words, less its dates."""
    state: str
    """What holds as a result, in the present tense: the text itself unless it reports a change."""
    who: str
    kind: str
    """Whom it is about: empty for the speaker, else such as "sister"."""
    name: str
    predicate: str
    attribute: str
    """The attribute that it gives a value to, if that is one that has a single value."""
    words: frozenset[str]
    topics: frozenset[str]
    ends_topic: str
    """The part of life that it brings to an end, such as work."""
    event: bool
    """Whether it only tells of something that happened, which nothing later can make untrue."""
    negative: bool
    circumstance: frozenset[str]
    """The words that limit it to certain times or situations."""
    many_valued: bool
    verb: str
    left: frozenset[str]
    """What it names as left behind: the X of "from X to Y" or "instead of X"."""

    @property
    def told(self) -> str:
        """Its words together with what they amount to."""
        return self.text if self.state == self.text else f"{self.text} {self.state}"

    @property
    def matter(self) -> frozenset[str]:
        """What it is about, without the words for change, feeling or amount."""
        return frozenset(word for word in self.words if not numbers(word)) - _OF_MANNER

    def about(self, predicate: str) -> str:
        """A sentence that says `predicate`, worded for "I", of this claim's subject."""
        return said_of(self.who, predicate)

    def mentions(self, other: "Claim") -> bool:
        """Whether it speaks of the person or pet that the other is about."""
        if other.name and names(self.text):
            return other.name in names(self.text)
        return bool(other.kind) and lemma(other.kind.split()[-1].split("-")[-1]) in content(self.text)

    def shares_subject(self, other: "Claim") -> bool:
        if self.name and other.name:
            return self.name == other.name
        return self.kind == other.kind and (bool(self.kind) or self.name == other.name)


@lru_cache(maxsize=50_000)
def read_claim(fact: str) -> Claim:
    text = undated(fact)
    plain = text.rstrip(".")
    for short, full in _EXPANSIONS:
        plain = re.sub(short, full, plain)
    # What a doctor or a boss did to the speaker is about the speaker.
    plain = re.sub(r"^.*? (\w+ed|put|took) (?:me (?=from|to|on|off)|(?=my \w+ (?:up|down|to)\b))", r"I \1 ", plain)
    subject = _subject(plain)
    groups = subject.groupdict(default="") if subject else {}
    kind, name = groups.get("kind", "").lower(), (groups.get("name") or groups.get("bare", "")).lower()
    predicate = plain[subject.end() if subject else 0 :].strip()
    predicate = re.sub(rf"^((?:{BE}|have|has) )?(?:(?!never|do )(?:{ADVERB}) )+", r"\1", predicate)
    owns = bool(subject and (groups["owns"] or subject[0].lower() in ("my", "our")))
    who = subject[0].removesuffix(groups["owns"]).replace(",", "") if subject and (kind or name) else "I"
    negative = bool(NEGATION.search(_DISLIKES.sub("", plain))) != bool(_DISLIKES.search(plain))
    attribute, state = (
        ("", "") if NEGATION.search(plain) or "used to" in plain else attribute_of(predicate, who, owns, kind)
    )
    if attribute == "title":
        # "My manager is Priya" is about the speaker, whose manager can change.
        attribute, kind, who = "my " + " ".join(sorted(content(kind))), "", "I"
    ended = ending_in(plain)
    words = content(predicate if kind or name else plain) - NO_MATTER
    topics = topics_of(plain) | ({ended[0]} if ended else set())
    topics |= {"work"} if attribute in ("employer", "role") else set()
    verb = next((word for word in tokens(predicate) if verb_forms(word) or word in ("don", "can")), "")
    return Claim(
        text=text,
        state=state or (said_of(who, ended[1]) if ended else text),
        who=who,
        kind=_KINDS.get(kind, kind),
        name=name,
        predicate=predicate,
        attribute=attribute,
        words=words,
        topics=frozenset(topics),
        ends_topic=ended[0] if ended else "",
        event=((is_past(verb) and not owns) or "used to" in plain)
        and not (attribute or ended or _STARTS.match(predicate)),
        negative=negative,
        circumstance=frozenset(word for found in _CIRCUMSTANCE.findall(plain) for word in tokens(found)),
        verb=lemma(verb),
        left=_left_behind(plain, kind, predicate),
        many_valued=bool(_MANY_VALUED.match(predicate)) and not attribute,
    )


def _left_behind(plain: str, kind: str, predicate: str) -> frozenset[str]:
    if kind and re.match(r"is (?:now )?my (?:wife|husband|fianc|ex\b)", predicate):
        return content(kind)
    return content(found[1]) - NO_MATTER if (found := _LEFT_BEHIND.search(plain)) else frozenset()


def _subject(plain: str) -> re.Match[str] | None:
    found = _SUBJECT.search(plain)
    if not found or not found["kind"] or found["name"] or found["owns"] or found["kind"].endswith("s"):
        return found
    # "My student loan" is not a student.
    following = next(iter(re.findall(r"^ ([a-z]+)", plain[found.end() :])), "")
    compound = "NOUN" in classes(following) and not verb_forms(following) & {"VBZ", "VBD"}
    return _SUBJECT.search(plain[: found.start("kind")]) if compound and not re.fullmatch(ADVERB, following) else found
