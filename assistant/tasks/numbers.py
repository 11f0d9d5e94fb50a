"""Small numbers, in digits or in words."""

import re

from assistant.language.english import NUMBER_WORDS

_UNITS = f"{NUMBER_WORDS} thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_ORDINALS += " fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for words in (_UNITS, _ORDINALS) for value, word in enumerate(words.split(), 1)},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{"thirtieth": 30, "couple": 2, "other": 2, "few": 3, "single": 1},
}


def _either(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


NUMBER = rf"(?:\d{{1,4}}(?!\d)|(?:(?:{_either(_TENS)})(?:[ -](?:{_either(_UNITS)}))?|{_either(_UNITS)})\b)"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[ -]|thirty[ -])?(?:{_either(_ORDINALS)})|thirtieth)\b"


def number(text: str) -> int:
    """The value of whatever `NUMBER` or `ORDINAL` matched. "A couple" is 2, and a bare "a" is 1."""
    if digits := re.search(r"\d+", text):
        return int(digits[0])
    return sum(_VALUES.get(word, 0) for word in re.findall(r"[a-z]+", text.lower())) or 1
