"""Reading a short answer together with its question."""

import re

from assistant.persona.language.clauses import QUESTION, bare, clauses, sentences, tidy
from assistant.persona.language.person import turned_round
from assistant.persona.language.words import (
    AUXILIARY,
    NEGATION,
    NUMBER,
    content,
    either,
    has_verb,
    inflect,
    pattern,
    verb_forms,
)

_SHORT_WORDS = 10

_YES = pattern(
    r"^(?:oh,? )?(?:yes|yeah|yep|yup|yea|aye|sure|of course|absolutely|definitely|indeed|I"
    r" (?:do|am|have|did|was)(?=[,.!]|$))\b[\s,.!:-]*"
)
_NO = pattern(
    r"^(?:no|nope|nah|never|not really|not any ?more|not yet|not me|none"
    r"|I(?: don't|'m not| haven't| didn't)(?=[,.!]|$))\b[\s,.!:-]*"
)
_NO_ANSWER = pattern(
    r"\b(?:idk|dunno|not sure|no idea|why|rather not|business|pass|skip|maybe|whatever|nothing|later|depends|hm+"
    r"|thanks?|thank you|"
    r"guess|never ?mind|you|secret|private|who knows|not telling|no comment|good question|ok(?:ay)?|fine|good|great"
    r"|stop|nowhere)\b"
)
# Questions that offer something, or ask about the conversation, tell nothing about the one who answers.
_AN_OFFER = pattern(
    r"^(?:would|will|could|shall|should|may|can I)\b|\byou"
    r" (?:want|need|mean|think|know|like (?:me|to (?:know|hear|talk|see|try))|understand|agree|see|tried|considered|"
    r"heard|sure|ready|ok(?:ay)?|there|looking|doing|feeling|interested in (?:learning|hearing))\b"
    r"|\b(?:questions?|thoughts?|ideas?|luck|help|anything else|would|if)\b|^how (?:are|about|was|is)\b|^what"
    r" about\b"
)
_QUESTION = pattern(
    rf"^(?:(?P<wh>what|which|who|where|when|how)(?P<about>(?: (?!{AUXILIARY}\b)[\w-]+)*))?(?:(?:^|"
    rf" )(?P<aux>{AUXILIARY})|(?P<is>'s))"
    r" (?P<subject>you\b|your\b)(?P<rest>.*)$"
)
_POLITENESS = pattern(
    r",? (?:if (?:you don't mind|I may|I can ask).*|(?:that )?I should know.*|these days|at the moment|right now"
    r"|then|exactly)$"
)
_PADDING = pattern(
    r"^(?:it's|it is|that'd be|that would be|probably|definitely|mostly|mainly|just) "
    r"|,? (?:no contest|hands down|for sure|definitely|obviously|easily|probably|I think|I guess|I'd say|by far|is"
    r" fine|works|will do)$"
)
_SOMEONE_ELSE = pattern(r"\b(my [\w' ]+?) (?:is|does|has)(?: though)?$")
_PREPOSITION = either("in at on to from for with near by since about around as of")


def asked(reply: str) -> str | None:
    """The last question in someone's turn, if it asks the listener about themselves."""
    questions = [said for said in sentences(tidy(reply.replace("’", "'")))[-2:] if said.rstrip("!").endswith("?")]
    if not questions or not (parts := clauses(questions[-1])):
        return None
    question = _POLITENESS.sub("", next((part.text for part in parts if QUESTION.match(part.text)), parts[-1].text))
    if re.fullmatch(r"(?i)(?:and |\w+'s |\w+ (?:is|are|about) )?yours", question):
        mine = re.findall(r"(?i)\bmy ((?:\w+ ){1,3}?)(is|are)\b", reply)
        return f"What {mine[-1][1]} your {mine[-1][0].strip()}" if mine else None
    question = re.sub(r"(?i)^(?:got )?any ", "Do you have any ", question)
    question = re.sub(
        r"(?i)^(?:what|how) (?:should|shall|do|can|may) I (?:call|address) you$", "What is your name", question
    )
    return question if re.search(r"(?i)\byour?\b", question) and not _AN_OFFER.search(question) else None


def short_answer(message: str) -> str | None:
    """The opening of a message, if it has no subject of its own and so leans on a question."""
    opening = next(iter(sentences(message)), "")
    if is_polar(opening):
        return opening.rstrip(".! ")
    parts = clauses(opening)
    if not parts or (opening.endswith("?") and len(parts) == 1):
        return None
    answer = _PADDING.sub("", parts[0].text)
    if has_verb(answer) and not has_verb(first := answer.partition(",")[0]):
        answer = first
    length = len(answer.split())
    own_subject = re.match(r"(?i)(?:I|we|he|she|they|that|this|there|it)\b", answer) or (
        has_verb(answer) and length > 3
    )
    return None if own_subject or _NO_ANSWER.search(answer) or length > _SHORT_WORDS or not content(answer) else answer


def is_polar(answer: str) -> bool:
    return bool(_YES.match(answer) or _NO.match(answer))


def combined(question: str, answer: str) -> str | None:
    """The statement that a question and its answer make together, for the common shapes of question."""
    found = _QUESTION.match(question)
    if not found or re.search(r"\bor\b", question):
        return None
    aux, rest = (found["aux"] or "is").lower(), turned_round(found["rest"])
    mine = found["subject"].lower() == "your"
    if not found["wh"]:
        return None if mine else _polar(aux, re.sub(r"^(?:ever|still) ", "", rest), answer)
    if is_polar(answer) or NEGATION.search(answer):
        return None
    wh, about = found["wh"].lower(), found["about"].strip().lower()
    if mine:
        return _about_mine(aux, rest, _placed(wh, about, rest, answer))
    if re.match(r"do(?: for (?:a living|work))?$", rest) and wh == "what" and aux == "do":
        placed = re.match(rf"(?i){_PREPOSITION}\b", answer)
        return f"I work {answer[0].lower()}{answer[1:]}" if placed else f"My job is {answer[0].lower()}{answer[1:]}"
    verb, _, tail = rest.partition(" ")
    if about.startswith("many") and re.fullmatch(NUMBER, answer, re.IGNORECASE):
        return f"{_subject(aux, verb)} {answer.lower()} {about.removeprefix('many ')} {tail}".strip()
    return f"{_subject(aux, rest)} {_placed(wh, about, rest, answer)}"


def _subject(aux: str, rest: str, negative: bool = False) -> str:
    verb, _, tail = rest.partition(" ")
    if aux in ("do", "did") and not negative:
        return f"I {inflect(verb, 'VBD') if aux == 'did' else verb} {tail}".strip()
    aux = {"are": "am", "were": "was"}.get(aux, aux)
    return f"I {aux}{' not' * negative} {rest}".strip()


def _polar(aux: str, rest: str, answer: str) -> str | None:
    polar = _YES.match(answer) or _NO.match(answer)
    detail = bare(answer[polar.end() :] if polar else answer)
    if re.match(r"(?i)maybe|perhaps|I (?:guess|might|could|should)|I never have", detail):
        return None
    if (other := _SOMEONE_ELSE.search(detail)) and aux in ("do", "are"):
        verb, _, tail = rest.partition(" ")
        return f"{other[1]} is {rest}" if aux == "are" else f"{other[1]} {inflect(verb, 'VBZ')} {tail}"
    if _NO.match(answer) or re.search(r"(?i)\bnot (?:so much|really|at all)$", detail):
        return _subject(aux, rest, negative=True)
    if NEGATION.search(detail) and not re.search(r"\bI\b", detail):
        return None
    if not content(detail) or has_verb(detail) or _NO_ANSWER.search(detail) or re.search(r"\bI\b", detail):
        return _subject(aux, rest) if polar else None
    detail = re.sub(r"(?i)^(?:just|only) ", "", detail)
    joint = "" if re.search(rf"\b{_PREPOSITION}$", rest) else ":"
    return f"{_subject(aux, rest)}{joint} {detail}"


def _about_mine(aux: str, rest: str, answer: str) -> str | None:
    *owner, last = rest.split() or [""]
    if not last or (aux.startswith("d") and "VB" not in verb_forms(last)):
        return None
    if owner and aux in ("do", "does", "did"):
        verb = "works as" if last == "do" else inflect(last, {"do": "VB", "does": "VBZ", "did": "VBD"}[aux])
        return f"My {' '.join(owner)} {verb} {answer}"
    if owner and (last in ("called", "named", "from", "born") or "VBG" in verb_forms(last)):
        return f"My {' '.join(owner)} {aux} {last} {answer}"
    return f"My {rest} {aux} {answer}"


def _placed(wh: str, about: str, rest: str, answer: str) -> str:
    """The answer, with the preposition or unit that its question implies."""
    if re.match(rf"(?i){_PREPOSITION}\b", answer):
        answer = answer[0].lower() + answer[1:]
        return (
            answer.partition(" ")[2] if rest.endswith(" " + answer.split()[0]) or rest == answer.split()[0] else answer
        )
    if about == "old":
        return f"{answer} years old" if re.fullmatch(NUMBER, answer, re.IGNORECASE) else answer
    if about == "long":
        return f"for {answer}"
    if (wh == "where" or about in ("city", "town", "country")) and not re.search(rf"\b{_PREPOSITION}$", rest):
        return (
            f"{'at' if re.search('work|stud|school', rest) else 'to' if re.search('go$|move', rest) else 'in'} {answer}"
        )
    return re.sub(r"^(An?|The|My)\b", lambda article: article[0].lower(), answer)
