"""The numbers in a text, whether in digits or spelt out."""

import re
from decimal import Decimal

from assistant.language.english import NUMBER_WORDS

_SPELT = {word: str(value) for value, word in enumerate(NUMBER_WORDS.split(), 1)}
_SPELT |= {word: str(10 * tens) for tens, word in enumerate(("twenty", "thirty", "forty", "fifty", "sixty"), 2)}
_FIGURE = re.compile(rf"\d+:\d\d|\d+(?:,\d{{2,3}})*(?:\.\d+)?|\b(?:{'|'.join(_SPELT)})\b", re.IGNORECASE)


def figures(text: str) -> list[str]:
    """In order, in digits, with no thousands separators. A time such as 41:05 is one figure."""
    found = (_SPELT.get(one.lower(), one.replace(",", "")) for one in _FIGURE.findall(text))
    return [one if ":" in one else plain(Decimal(one)) for one in found]


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
