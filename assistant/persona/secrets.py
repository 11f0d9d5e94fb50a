"""Finding passwords, PINs and keys, and masking them.

Code finds what could be a value. A few forms are secrets wherever they stand; for the rest, labelled examples judge
the words around the value, with only its shape in its place.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.core.models import Models
from assistant.language.sentences import statements
from assistant.language.terms import keywords

MASK = "[secret]"
HOW_TO_KEEP = "To keep it on purpose, say it again after /keep in the app, or with --keep-secret on the command line."
MASKED = f"That looked like a password, PIN or key, so Kith stored {MASK} in its place. {HOW_TO_KEEP}"
REFUSED = f"That looks like a password, PIN or key, so nothing was stored: use a password manager. {HOW_TO_KEEP}"

Span = tuple[int, int]

_SURE = re.compile(
    r"""-----BEGIN[A-Z\ ]{1,30}PRIVATE\ KEY[A-Z\ ]{0,10}-----[^-]*(?:-(?!----)[^-]*)*(?:-----END[A-Z\ ]{1,50}-----)?
    | (?<![\w-])(?:(?:[sr]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[abprs]-|hf_|AIza)(?=[\w-]{0,99}\d)[\w-]{20,}
        | A[KS]IA[A-Z0-9]{16} | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,} | \d{3}-\d\d-\d{4}(?![\w-]))
    | (?<![\w/.=+-])(?=[a-zA-Z\d]{0,99}[a-z])(?=[a-zA-Z\d]{0,99}[A-Z])(?=(?:[a-zA-Z]{1,20}\d{1,9}){4})
        [a-zA-Z\d]{20,99}(?![\w/=+-])
    | ://[^\s:/@]{1,99}:(?P<in_address>[^\s/@]{1,99})@
    | (?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)=["']?(?P<assigned>[^\s"'$<{(]{4,200})(?![^\s"'])
    | (?<![\w.-])(?P<card>[2-6]\d{3}(?P<gap>[ -]?)\d{4,6}(?P=gap)\d{4,5}(?:(?P=gap)\d{4})?)(?![\w-])
    | \b(?P<iban>[A-Z]{2}\d\d(?:\ ?[A-Z0-9]{4}){2,7}(?:\ ?[A-Z0-9]{1,3})?)\b""",
    re.VERBOSE,
)
_CARD_DIGITS = (15, 16)
# Digits that are written in groups are one value.
_TOKEN = re.compile(r"\d+(?:[ -]\d+)+(?![^\s.,;!?)])|[^\s:=]{1,40}[:=](?!//)|\S+")
_AROUND = "\"'“”‘’`()[]<>.,;:=?"
_NUMBER = re.compile(r"[#*]?\d(?:[ -]?\d){2,}[#*]?")
_JUMBLE = re.compile(r"[^\W\d]\S?\d|\d\S?[^\W\d]|\w[!#$%^&*+@_]\w|[a-z][A-Z].*[a-z][A-Z]")
# Capitals, small letters and digits, with a symbol among them or at great length, as no word or model number has.
_SCRAMBLED = re.compile(r"(?=.*\d)(?=.*[A-Z])(?=.*[a-z])(?:(?=.+[!#$%^&*+@])[^/]{8,}|[\w+/-]{20,})")
_NO_SECRET = re.compile(r"\w+://.*|.+@.+\.[a-z]{2,}|\d+(?:st|nd|rd|th|s|[ap]m)|\d{4}-\d\d-\d\d", re.IGNORECASE)
_SHORTEST_JUMBLE, _LONGEST_VALUE = 5, 200
# Where grammar puts a value that is made of ordinary words: in quotation marks, or on one side of a copula.
_QUOTED = re.compile(r"(?<!\w)[\"“'`]([^\"”'`]{3,})[\"”'`](?!\w)")
_COPULA = re.compile(r"(?:\s(?:is|was|are|to|as)|['’]s|\s?[:=])(?:\s+now)?\s+", re.IGNORECASE)
_WORDS_AROUND, _MOST_WORDS_OF_VALUE, _SHORT = 12, 24, 8
# A statement with no more keywords than this beside its value is read after the one before, if that has none.
_STANDS_ALONE = 1
# The probability from which a value is masked. The less its shape gives it away, the more the words around it must.
_SECRET_IF_SCRAMBLED, _SECRET_IF_JUMBLE, _SECRET_IF_NUMBER, _SECRET_IF_WORDS = 0.01, 0.5, 0.6, 0.5
# Short of that, and from this probability, NLI is asked whether the value unlocks something.
_DOUBTFUL, _UNLOCKS = 0.1, 0.6
# NLI gave ordinary words that were passwords over 0.9, and those that the examples had mistaken for one under 0.1.
_NLI_AGREES, _VALUES_TRIED = 0.5, 3
# With this probability NLI is not asked, since it takes no seed phrase or security answer for a password.
_BEYOND_DOUBT = 0.9
_READINGS_OF_A_MESSAGE = 8
# Each reading takes the embedder some milliseconds. Of a longer paste, the start and the end are read.
_CHARACTERS_AT_EACH_END = 2000


@dataclass(frozen=True)
class _Reading:
    """What the examples are to judge: a value's shape among the words around it, or else a whole statement."""

    said: str
    threshold: float
    value: Span | None = None
    written: tuple[str, str] | None = None
    """A value that has a shape, alone and among its words."""
    start: int = 0
    """Where a whole statement is in the text."""


def masked(models: Models, text: str, before: str = "") -> str:
    """The text with `MASK` for each secret. `before` is what it answers."""
    text = masked_by_form(text)
    if len(text) > 2 * _CHARACTERS_AT_EACH_END:
        start, end = text[:_CHARACTERS_AT_EACH_END], text[-_CHARACTERS_AT_EACH_END:]
        return masked(models, start, before) + text[len(start) : -len(end)] + masked(models, end)
    readings = list(_readings(text, before))
    # In a long paste there are so many chances of a mistake that only the surest count.
    least = _BEYOND_DOUBT if len(readings) > _READINGS_OF_A_MESSAGE else 0
    verdicts = zip(readings, _odds(models, [one.said for one in readings]), strict=True)
    spans = [
        one.value or _value_in(models, one.said, one.start, beyond_doubt=odds >= _BEYOND_DOUBT)
        for one, odds in verdicts
        if odds >= least and (odds >= one.threshold or (odds >= _DOUBTFUL and _unlocks(models, one)))
    ]
    for first, last in sorted(filter(None, spans), reverse=True):
        text = f"{text[:first]}{MASK}{text[last:]}"
    return text


def masked_by_form(text: str) -> str:
    """Only what is a secret wherever it stands, which takes no model and suits a text of any length."""
    return _SURE.sub(_mask_sure, text)


def holds_secret(models: Models, text: str) -> bool:
    """A masked one counts: no fact is to be made of it either."""
    return MASK in text or masked(models, text) != text


def _mask_sure(found: re.Match[str]) -> str:
    if part := next((name for name in ("in_address", "assigned") if found[name]), None):
        return f"{found.string[found.start() : found.start(part)]}{MASK}{found.string[found.end(part) : found.end()]}"
    if found["card"]:
        digits = [int(digit) for digit in reversed(found["card"]) if digit.isdigit()]
        luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
        return MASK if len(digits) in _CARD_DIGITS and luhn % 10 == 0 else found[0]
    if iban := (found["iban"] or "").replace(" ", ""):
        return MASK if int("".join(str(int(sign, 36)) for sign in iban[4:] + iban[:4])) % 97 == 1 else found[0]
    return MASK


def _odds(models: Models, texts: Sequence[str]) -> list[float]:
    return [labels["secret"] for labels in models.classify("secrets", texts)] if texts else []


def _unlocks(models: Models, reading: _Reading) -> bool:
    if not (reading.written and models.has("nli")):
        return False
    value, among_words = reading.written
    return models.nli().judge([(among_words, f"{value} unlocks something.")])[0].entailment >= _UNLOCKS


def _readings(text: str, before: str) -> Iterator[_Reading]:
    start, before = 0, "".join(one for one in statements(before[-_LONGEST_VALUE:])[-1:] if MASK not in one)
    for said in statements(text):
        start = text.index(said, start)
        tokens = list(_TOKEN.finditer(said))
        shaped = [(place, *value) for place, token in enumerate(tokens) if (value := _shaped(token))]
        for place, (first, last), shape, threshold in shaped:
            left = said[tokens[max(0, place - _WORDS_AROUND)].start() : first]
            right = said[last : tokens[min(len(tokens) - 1, place + _WORDS_AROUND)].end()]
            lead = f"{before} " if len(keywords(left + right)) <= _STANDS_ALONE else ""
            written = said[first:last], f"{lead}{left}{said[first:last]}{right}"
            yield _Reading(f"{lead}{left}{shape}{right}".strip(), threshold, (start + first, start + last), written)
        if len(tokens) == 1 and not shaped and before.endswith(("?", ":")) and keywords(said) and MASK not in said:
            yield _Reading(f"{before} {said}", _SECRET_IF_WORDS, (start, start + len(said.rstrip("."))))
        elif (
            not (shaped or MASK in said or said.endswith("?"))
            and 1 < len(tokens) <= _WORDS_AROUND + _MOST_WORDS_OF_VALUE
        ):
            yield _Reading(said, _SECRET_IF_WORDS, start=start)
        start, before = start + len(said), "" if shaped else said[-_LONGEST_VALUE:]


def _shaped(token: re.Match[str]) -> tuple[Span, str, float] | None:
    """Where a token's value is, the word that stands for its shape in the examples, and its threshold."""
    value = token[0].strip(_AROUND)
    if len(value) > _LONGEST_VALUE or _NO_SECRET.fullmatch(value):
        return None
    start = token.start() + token[0].index(value)
    if _NUMBER.fullmatch(value.rstrip("!")):
        return (start, start + len(value.rstrip("!"))), "NUMBER", _SECRET_IF_NUMBER
    if len(value) < _SHORTEST_JUMBLE or not _JUMBLE.search(value):
        return None
    return (
        (start, start + len(value)),
        "JUMBLE",
        _SECRET_IF_SCRAMBLED if _SCRAMBLED.fullmatch(value) else _SECRET_IF_JUMBLE,
    )


def _value_in(models: Models, said: str, offset: int, *, beyond_doubt: bool) -> Span | None:
    """In a statement that gives a secret away, which words it is.

    First where grammar would put it, and then any word of a short one. It must still read so with a shape there.
    """
    end = len(said.rstrip(".!?"))
    joints = list(_COPULA.finditer(said))
    sides = [(joint.end(), end) for joint in joints] + [(0, one.start()) for one in joints if one[0].strip().isalpha()]
    # "My password is in the drawer" says where it is, and not what.
    sides = [(first, last) for first, last in sides if keywords(said[first:last].partition(" ")[0])]
    single = [word.span() for word in re.finditer(r"\w{4,}", said) if keywords(word[0]) and len(said.split()) <= _SHORT]
    quoted = [found.span(1) for found in _QUOTED.finditer(said, joints[-1].end() if joints else 0)]
    for spans in (quoted, sides, single):
        odds = _odds(models, [f"{said[:first]}JUMBLE{said[last:]}" for first, last in spans])
        ranked = sorted(zip(odds, spans, strict=True), reverse=True)[:_VALUES_TRIED]
        for first, last in (span for chance, span in ranked if chance >= _SECRET_IF_WORDS):
            claim = f"{said[first:last]} is a password."
            if beyond_doubt or (models.has("nli") and models.nli().judge([(said, claim)])[0].entailment >= _NLI_AGREES):
                return offset + first, offset + last
    return None
