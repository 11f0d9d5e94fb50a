"""The people and things that a word could refer to, told apart by how the user has described them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from assistant.dialogue.wording import holds, word_set
from assistant.language.english import MONTHS, WEEKDAYS
from assistant.language.sentences import request_sentences
from assistant.language.terms import SMALL_WORDS, spelt_words, stem, stems

_MALE = word_set("brother dad father son uncle nephew husband boyfriend grandad grandpa grandfather grandson fiance")
_FEMALE = word_set("sister mum mom mother daughter aunt niece wife girlfriend grandma grandmother granddaughter gran")
# Words for one relationship, which therefore don't show that there are two people.
_SAME = {
    **dict.fromkeys(word_set("coworker co-worker workmate work office teammate"), "colleague"),
    **dict.fromkeys(word_set("wife husband girlfriend boyfriend fiance fiancee spouse"), "partner"),
    **{"manager": "boss", "supervisor": "boss", "mate": "friend", "buddy": "friend", "pal": "friend"},
    **{"flatmate": "roommate", "housemate": "roommate", "puppy": "dog", "kitten": "cat", "neighbor": "neighbour"},
    **{"father": "dad", "mother": "mum", "mom": "mum", "boy": "son", "girl": "daughter"},
}
_NO_ROLE = word_set("own eldest oldest youngest little dear darling lovely")
_JOURNEYS = ("trip", "holiday", "vacation", "getaway")
# These describe a thing without setting it apart from another of its kind.
_INCIDENTAL = word_set(
    "new old own big little small lovely beloved dear good best favourite favorite great last next first second current"
    " upcoming recent whole entire usual poor nice amazing trusty long short daily weekly main other only sweet crazy"
    " red blue green black white grey silver yellow older younger elder baby awful stupid broken beautiful previous"
    " morning evening dream ideal tiny huge large busy happy silly lazy noisy pretty ugly messy cosy cozy fancy cheap"
    " cute fat fluffy grumpy rusty shiny funny hard easy tough fun quick final real full"
    " bad sick sore ill hot cold warm wild loud quiet smart clever strong weak heavy light dark bright rich"
    " weird strange"
    " perfect terrible horrible adorable young ancient modern wooden electric hungry angry dirty clean spare precious"
)
_ADJECTIVE = r"\w{3}(?:ous|ful|less|ive|ish|[ai]ble|ed|est|ant|(?<![rghm])y|ting|ning)$|^boring$"
_CALENDAR = word_set("christmas easter i today tomorrow yesterday").union(MONTHS, WEEKDAYS)
_NAME = r"(?-i:[A-Z][^\W\d]+(?: [A-Z][^\W\d]+)?)"
_TRAVELS = r"\b(?:going|flying|travell?ing|heading|off) to|\b(?:am|'m|are|'re|be) visiting"
_ROLE = r"(?-i:(?:[a-z-]+(?:'s)? )?[a-z-]+)"


@dataclass(frozen=True)
class Referent:
    label: str
    """As the user would recognise it: "your brother Sam", "the trip to Lisbon"."""
    key: str
    """What sets it apart."""
    way: str
    """The kind of description. Only two of one kind show two things: "my friend Sam" may well be "Sam Patel"."""
    statements: tuple[str, ...] = ()

    @property
    def gender(self) -> str:
        said = set(spelt_words(self.label))
        return "he" if said & _MALE else "she" if said & _FEMALE else ""


def same_word(word: str) -> str:
    return stem(_SAME.get(word, word))


def kinds_of(word: str) -> tuple[str, ...]:
    """The word, with any that name the same kind of thing."""
    return _JOURNEYS if word in _JOURNEYS else (word,)


def signs_of(word: str) -> tuple[str, ...]:
    """A statement about such a thing holds one of these."""
    return (*_JOURNEYS, "going", "flying", "travel", "heading", "off to", "visiting") if word in _JOURNEYS else (word,)


def referents(word: str, statements: Iterable[str]) -> list[Referent]:
    """The distinct things called `word`, if there are at least two, each with the statements about it."""
    found: dict[tuple[str, str], Referent] = {}
    joined: list[set[tuple[str, str]]] = []
    for statement in statements:
        for sentence in request_sentences(statement):
            described = [*_people(word, sentence), *_things(word, sentence)] if not sentence.endswith("?") else []
            for referent in described:
                known = found.get((referent.way, referent.key), referent)
                found[referent.way, referent.key] = replace(known, statements=(*known.statements, statement))
            # "My friend Sam from work" is one person under two descriptions.
            if len(re.findall(rf"\b{re.escape(word)}\b", sentence, re.IGNORECASE)) == 1:
                joined.append({(r.way, r.key) for r in described if r.way == "role" and not r.gender})
    for first, *others in (sorted(group & found.keys()) for group in joined if len(group & found.keys()) > 1):
        for other in others:
            found[first] = replace(found[first], statements=found[first].statements + found.pop(other).statements)
    ways = [[r for r in found.values() if r.way == way] for way in dict.fromkeys(way for way, _ in found)]
    most = max(ways, key=len, default=[])
    return most if len(most) > 1 else []


def _people(name: str, text: str) -> Iterator[Referent]:
    shown = name.title()
    it = rf"(?-i:{re.escape(shown)})\b"
    for pattern in (
        rf"\b(?:my|our) ({_ROLE})(?:'s name is| is (?:also )?(?:called|named)|,| called| named)? {it}",
        rf"{it}(?: {_NAME})?(?:,| is| \(|, who is|'s) ?(?:also )?(?:my|our) ({_ROLE})(?!['\w])",
        rf"\ban? ({_ROLE})(?: of mine)? (?:called|named) {it}",
        rf"{it}(?:,| is) an? ({_ROLE}) (?:of mine|from)",
    ):
        for match in re.finditer(pattern, text, re.IGNORECASE):
            role = _role(match[1], after_name=match.start(1) > match.start() and pattern.startswith(it))
            if role:
                yield Referent(f"your {role} {shown}", same_word(role.split()[-1]), "role")
    for match in re.finditer(rf"{it},? from ((?:the |my )?[\w-]+(?: (?:club|class|group|team))?)", text):
        place = match[1].replace("my ", "your ")
        if (key := "".join(spelt_words(place)[-1:])) and key not in SMALL_WORDS:
            yield Referent(f"{shown} from {place}", same_word(key), "role" if place.islower() else "town")
    several = holds(rf"\b(?:two|three|several) (?-i:{re.escape(shown)})s\b(.*)", text)
    for place in re.findall(r"\bone (?:from|at) ((?:the )?[\w-]+)", several[1] if several else ""):
        yield Referent(f"{shown} from {place}", same_word(spelt_words(place)[-1]), "role")
    for match in re.finditer(rf"{it} ([A-Z][^\W\d]+)", text):
        if match[1].lower() not in _CALENDAR:
            yield Referent(match[0], stem(match[1].lower()), "surname")


def _role(phrase: str, after_name: bool) -> str:
    """The noun of "best friend", without a verb that the pattern took along ("sister met", "boss hates")."""
    said = phrase.split()
    if len(said) == 2 and (said[1] in SMALL_WORDS or re.search(r"(?:ed|[^s]s|ing)$|^(?:met|told|saw|gave)$", said[1])):
        said = said[:1] if after_name else []
    return (
        ""
        if not said or SMALL_WORDS.intersection(said) or said[-1] == "name" or said[-1] in _NO_ROLE
        else " ".join(said)
    )


def is_incidental(word: str) -> bool:
    return word in _INCIDENTAL or bool(holds(_ADJECTIVE, word))


def _things(noun: str, text: str) -> Iterator[Referent]:
    it = "(?P<noun>(?-i:" + "|".join(map(re.escape, kinds_of(noun))) + "))"
    for way, label, pattern in (
        ("place", "the {noun} {link} {key}", rf"\b{it} (?P<link>to|in|at|with|for) (?P<key>(?:the )?{_NAME})"),
        ("place", "the {key} {noun}", rf"\b(?:my|our|the|an?) (?P<key>{_NAME}) {it}\b"),
        (
            "name",
            "your {noun} {key}",
            rf"\b(?:my|our) (?:\w+ )??{it}(?:,|'s name is| is (?:called|named))? (?P<key>{_NAME})",
        ),
        ("name", "your {noun} {key}", rf"\b{it},? (?:called|named) (?P<key>{_NAME})"),
        ("name", "your {noun} {key}", rf"\b(?P<key>{_NAME})(?:,| is) (?:my|our) (?:\w+ )?{it}\b(?!')"),
        ("owner", "{key}'s {noun}", rf"\b(?P<key>{_NAME}|my \w+)'s {it}\b"),
        (
            "sort",
            "your {key} {noun}",
            rf"\b(?:my|our|(?:have|own|got|bought|and|take|taking) an?) (?P<key>(?-i:[a-z-]+)) {it}\b",
        ),
    ):
        for match in re.finditer(pattern, text, re.IGNORECASE):
            key = [word for word in spelt_words(match["key"]) if word not in SMALL_WORDS]
            if key and key[0] not in _CALENDAR and not (way == "sort" and is_incidental(key[0])):
                said = match.groupdict() | {
                    "noun": match["noun"].lower(),
                    "key": re.sub("(?i)^my ", "your ", match["key"]),
                }
                yield Referent(label.format(**said), stem(key[0]), way)
    for match in (
        re.finditer(rf"(?:{_TRAVELS}) ({_NAME})\b(?! (?:later|today|tonight|now|after))", text, re.IGNORECASE)
        if noun in _JOURNEYS
        else ()
    ):
        yield Referent(f"the {noun} to {match[1]}", stem(spelt_words(match[1])[0]), "place")
    if two := holds(rf"\b(?:two|three) {it}s\W+(?:called |named )?(?P<names>{_NAME}(?:(?:,? and |, ){_NAME})+)", text):
        for name in re.split(r",? and |, ", two["names"]):
            yield Referent(f"your {noun} {name}", min(stems(name), default=name), "name")
