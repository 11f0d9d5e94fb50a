"""The words by which text is found: without case or accents, stemmed, and with CJK runs cut into pairs."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

# Scripts that put no spaces between words: Thai, kana, ideographs, and Hangul, whose endings attach to the word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002ffff"
# Indic vowel signs are part of a word, though `\w` leaves them out.
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+|[\U0001f300-\U0001faff]")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_WRITTEN = re.compile(r"[^\W_]+")
_NAME = re.compile(r"(?<= )[A-Z]\w+")
_RUN = re.compile(f"[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"})

STOP_WORDS = frozenset(
    """a about again all also am an and any are as at be been being both but by can could d did didn do does
    doesn doing don for from had has have having he her here hers him his how i if in into is isn it its just ll
    m may me might mine more most much must my myself no nor not of off on onto or our ours out over re s shall
    she should so some such t than that the their theirs them then there these they this those to too up us ve
    very was wasn we were what when where whats which while who whom whose why will with would you your yours""".split()  # noqa: SIM905
)
SMALL_WORDS = STOP_WORDS | {
    "yes",
    "here",
    "please",
    "really",
    "get",
    "got",
    "let",
    "lets",
    "want",
    "need",
    "like",
    "one",
    "now",
}
"""In a request, these carry no meaning either."""
# The stemmer only strips endings, and questions ask "did I buy" about "I bought".
_IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break
    brought:bring built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drew:draw
    drawn:draw driven:drive drove:drive favourite:favorite colour:color fed:feed fell:fall felt:feel flew:fly
    flown:fly forgot:forget found:find gave:give given:give gone:go got:get gotten:get grew:grow grown:grow
    heard:hear held:hold kept:keep knew:know known:know led:lead learnt:learn lent:lend lost:lose made:make
    meant:mean met:meet mum:mom paid:pay ran:run rode:ride said:say sang:sing saw:see seen:see sent:send shot:shoot
    slept:sleep sold:sell spent:spend spoke:speak spoken:speak stole:steal stolen:steal swam:swim taken:take
    taught:teach thought:think threw:throw told:tell took:take went:go woke:wake women:woman won:win wore:wear
    worn:wear written:write wrote:write allergic:allergy""".split()  # noqa: SIM905
)
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def words(text: str) -> list[str]:
    """The folded words of a text, unstemmed."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(fold(text))


def written_words(text: str) -> list[str]:
    """With their capitals and accents."""
    return _WRITTEN.findall(text)


def spelt_words(text: str) -> list[str]:
    """In lower case, and with their accents, since they may be stored or said back, as in the name of a list."""
    return written_words(text.lower())


def names_in(text: str) -> list[str]:
    """The words with a capital that do not open the text."""
    return _NAME.findall(text)


def stem(word: str) -> str:
    return terms(word) or word


def stems(text: str) -> set[str]:
    """The stems of a request's words that carry meaning."""
    return {stem(word) for word in spelt_words(text) if word not in SMALL_WORDS}


def terms(text: str) -> str:
    """Every term of a text, separated by spaces: what the full-text index holds."""
    return " ".join(map(_terms_of, words(text)))


def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text).split())


def keywords(text: str) -> list[str]:
    """The distinct terms that carry a text's meaning. A capital makes a name of "Will" or "May" in mid-sentence."""
    names = {name.lower() for name in re.findall(r"(?<=\w )[A-Z][A-Za-z]+", text)} & {"will", "may", "don", "us"}
    kept = [word for word in words(text) if word not in STOP_WORDS or word in names]
    return list(dict.fromkeys(term for word in kept for term in _terms_of(word).split()))


@lru_cache(maxsize=100_000)
def _terms_of(word: str) -> str:
    if _RUN.match(word):
        return " ".join([*word, *(word[start : start + 2] for start in range(len(word) - 1))])
    with _stemmer_lock:
        return str(_stemmer.stemWord(_IRREGULAR.get(word, word)))
