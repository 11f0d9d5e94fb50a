"""The shape of a message (a yes, a no, a request), and the few tools that code needs to write a sentence."""

import re
from functools import cache

from assistant.language.sentences import request_sentences
from assistant.language.terms import spelt_words


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


def opens(pattern: str, text: str) -> re.Match[str] | None:
    """Patterns are compiled on first use, so that a one-shot command pays only for those it needs."""
    return _compiled(pattern).match(text)


def holds(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).search(text)


def is_all(pattern: str, text: str) -> re.Match[str] | None:
    """Whether the pattern covers the text, but for closing punctuation and politeness."""
    return opens(rf"(?:{pattern})(?:\W+(?:please|pls|plz|thanks|thank you|thx|for me|now|kith))*\W*$", text)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Whatever may come before a command without changing it.
LEAD = (
    r"(?:(?:hey|hi|hello|yo|ok(?:ay)?|oh|ah|um+|so|and|also|now|then|right|well|actually|just|quick(?:ly)?|kith|btw"
    r"|oops|sorry|great|cool|thanks|by the way|one more thing|before i forget|do me a favou?r|be a dear"
    r"|please|pls|plz|kindly|maybe|(?:can|could|would|will|cld) (?:you|u|ya)(?: possibly| mind| be able to)?"
    r"|i(?:'?d| would)? (?:like|love|want|need) (?:you|u) to|you (?:can|should|could|need to)|go ahead"
    r"|make sure (?:to|you)"
    r"|(?:it'?d|it would) be \w+ if you (?:could|would)|(?:any chance|do you think|i wonder if) you "
    r"(?:can|could))\b[\s,:;!.-]*)*"
)
QUESTION = (
    r"(?:what|whats|when|whens|where|wheres|who|whos|whose|which|why|how|hows|do|does|did|is|are|am|was|were|can|could"
    r"|should|would|will|have|has|any)\b"
)

_YES = word_set(
    "yes y yeah yea yeh ya yah yep yup yess aye sure ok okay k kk alright right correct correctly exactly precisely"
    " perfect perfectly great good fine confirm confirmed affirmative absolutely definitely certainly indeed proceed"
    " works work suits ahead agreed agree approved approve lovely excellent awesome ideal delightful wonderful"
    " fantastic brilliant cool nice super terrific continue deal spot"
)
_AROUND_YES = word_set(
    "that thats this it its is s all everything sounds sound seems looks will would ll d be for me us to with very"
    " much quite just so please pls thanks thank you thx cheers go on do the a i am we well got have ve gotten can"
    " now then oh book set add save what want wanted need thing details are re really should out by"
)
_DOUBT = (
    r"\b(?:but|however|wait|instead|actually|change|except|no(?! (?:problem|worries|thanks|more))|not|never|don'?t"
    r"|wrong|unless|if|maybe|cancel|hold)\b"
)


def plain(text: str) -> str:
    """One line with straight apostrophes."""
    return " ".join(text.replace("’", "'").split())


def is_question(text: str) -> bool:
    return text.rstrip().endswith("?") or bool(opens(rf"{QUESTION}(?! (?:the|some|a|my) \w+$)", text))


def says_yes(text: str, outright: bool = False) -> bool:
    """Errs towards no: the price of a missed yes is one more question.

    With `outright`, "great" and "ok" don't count, since after a digression they may be about that.
    """
    if outright and not holds(r"\b(?:y|yes|yeah|yep|yup|confirm|go ahead|do it)\b", text):
        return False
    if is_all(
        rf"{LEAD}(?:(?:please )?do(?: it| that| so)?|go (?:for it|on)|why not|that'?s it|of course|👍)",
        text,
    ):
        return not text.endswith("?")
    if holds(_DOUBT, " ".join(part for part in request_sentences(text) if not part.endswith("?") or part == text)):
        return False
    first, mark = [*re.split(r"([,.!?;]| and please )", text, maxsplit=1), ""][:2]
    said = spelt_words(first)
    if said[:1] in (["yes"], ["yeah"], ["yep"], ["yup"]):
        return len(said) > 1 or mark != "?"
    asks = mark == "?" or said[:1] == ["is"]
    return not asks and bool(_YES.intersection(said)) and set(said) <= _YES | _AROUND_YES


def says_no(text: str) -> bool:
    refusal = r"n|no+|nope|nah|negative|not (?:quite|really|now|yet|that|right)|don'?t|do not|wrong|incorrect"
    return bool(
        opens(rf"(?:(?:oh|um+|hmm+|sorry|actually|that'?s|that is)\W+)*(?:{refusal})\b(?! (?:idea|problem))", text)
    )


def cancels(text: str) -> bool:
    return bool(
        is_all(
            rf"(?:(?:no+|nope|nah|wait|on second thoughts?)\W+)*{LEAD}(?:(?:"
            r"(?:cancel|scrap|scratch|drop|skip|leave|abort|stop|quit|forget(?: about)?)"
            r"(?: (?:it|that|this|everything|(?:the|that|this) (?:whole thing|reminder|booking|reservation|search)))?"
            r"|never ?mind(?: that)?|nvm|don'?t (?:bother|worry(?: about it)?)|no need|i(?:'ve)? changed my mind"
            r"|i don'?t (?:need|want) (?:it|that|one|(?:a|the) \w+)(?: any ?more| after all)?)\W*"
            r"(?:then|actually)?\W*){1,2}",
            text,
        )
    )
