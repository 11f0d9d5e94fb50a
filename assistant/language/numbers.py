"""Numbers, in digits or in words."""

import re
from decimal import Decimal

from assistant.language.terms import spelt_words

ONE_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_UNITS = f"{ONE_TO_TWELVE} thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_ORDINALS += " fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for words in (_UNITS, _ORDINALS) for value, word in enumerate(words.split(), 1)},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{"thirtieth": 30, "couple": 2, "other": 2, "few": 3, "several": 4, "single": 1},
}


def _either(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


NUMBER = rf"(?:\d{{1,4}}(?!\d)|(?:(?:{_either(_TENS)})(?:[ -](?:{_either(_UNITS)}))?|{_either(_UNITS)})\b)"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[ -]|thirty[ -])?(?:{_either(_ORDINALS)})|thirtieth)\b"
_FIGURE = re.compile(rf"(?i)\d+:\d\d|\d+(?:,\d{{2,3}})*(?:\.\d+)?|\b(?:{_either(f'{_UNITS} {_TENS}')})\b")


def number(text: str) -> int:
    """The value of whatever `NUMBER` or `ORDINAL` matched. "A couple" is 2, and a bare "a" is 1."""
    if digits := digit_runs(text):
        return int(digits[0])
    return sum(_VALUES.get(word, 0) for word in spelt_words(text)) or 1


def digit_runs(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def figures(text: str) -> list[str]:
    """In order, in digits, with no thousands separators. A time such as 41:05 is one figure."""
    found = (str(_VALUES.get(one.lower(), one.replace(",", ""))) for one in _FIGURE.findall(text))
    return [one if ":" in one else plain(Decimal(one)) for one in found]


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
