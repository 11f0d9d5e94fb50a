"""Cutting a message into sentences, and a sentence into clauses that could stand alone."""

import re
from dataclasses import dataclass

from assistant.persona.language.words import (
    ADVERB,
    AUXILIARY,
    BEING,
    NAME,
    NEGATION,
    either,
    has_verb,
    is_past,
    pattern,
    verb_forms,
)

_SPELLINGS = (
    (r"\bi\b(?!\.e)", "I"),
    (r"\b[Ii] ?(m|ve)\b", r"I'\1"),
    (r"\bI've (?=to|an?|no)\b", "I have "),
    (r"\b(do|does|did|ca|wo|is|are|was|have|has|would|could)n ?t\b", r"\1n't"),
    (r"\b(s?he|that|what)s\b", r"\1's"),
    (r"\bgonna\b", "going to"),
    (r"\bwanna\b", "want to"),
    (r"\bfave?\b", "favourite"),
    (r"\b(?:cuz|coz|bc|'cause)\b", "because"),
    (r"(?<= )&(?= )", "and"),
    (r"[\U0001F300-\U0001FAFF\u2600-\u27BF\uFE0F]+|(?<!\S)[:;]-?[)(DP](?!\S)", "."),
    (r"\*\*|(?m:^\s*(?:[-*•]|\d+[.)])\s+)", ""),
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\bDr\.)(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bSt\.)(?<!\bvs\.)(?<!\b[A-Za-z]\.[A-Za-z]\.)\s+"
    r"|(?<=[a-z][.!?])(?=I\b|[A-Z][a-z]+ )|\n+"
)

_CONJUNCTION = either("and but so because since as though although plus then yet(?!_as)")
_JOINT = pattern(rf"(?:\s*(?:[,;]|:(?!\d)|\s[-–—]+\s|—|--|\.\.+|…)\s*(?:({_CONJUNCTION})\s+)?|\s+({_CONJUNCTION})\s+)")
_ASKING = (
    rf"(?:(?:what|which|who|where|when|why|how)(?:'s| \w+)? ?(?:{AUXILIARY}|to|about)\b|what\b|how\b"
    rf"|{AUXILIARY}(?:n't)? (?:you|I|we|it|there|that|this|they|he|she|my|anyone)\b|any\b|got any\b)"
)
_COMMANDING = either(
    "please pls give tell help suggest recommend write show make find let's explain list keep use don't_suggest"
    " don't_recommend don't_give no need thanks wish_me"
)
QUESTION = pattern(rf"^{_ASKING}")
_MARKER = either(
    "oh ah aw+ well so ok okay yes yeah yep yup nope nah hi hey hello wow (?:ha)+h? (?:no|sure|right|cool|nice|great|update|news|wait)(?=\\W*$|\\s*[,:;!.–—-]|_I\\b|_my\\b|_we\\b) lol hmm* um+ ugh anyway also and but"
    " plus actually honestly tbh btw fyi by_the_way for_context for_the_record for_what_it's_worth to_be_honest"
    " just_so_you_know sadly unfortunately luckily thankfully fortunately personally basically frankly besides however"
    " sorry thanks thank_you correction (?:big|good|bad|sad|great|some|exciting)_news"
    " guess_what you_know I_mean turns_out(?:_that)? it_turns_out(?:_that)? apparently of_course then although"
    " though since because as(?=_I) now_that given(?:_that)? remember(?:_that)? note(?:_that)? keep_in_mind(?:_that)?"
    " bear_in_mind(?:_that)? don't_forget(?:_that)? please did_I_(?:mention|tell_you)(?:_that)? like(?=_I)"
    " for_me(?=,) I_(?:still_)?(?:think|guess|suppose)(?:_that)?(?=_my_(?!\\w+_(?:is|was)_(?:wrong|broken))) you_know(?:_that)? as_you_know (?:I_)?(?:still_)?can't_believe(?:_that)?(?=_my|_I|_we) speaking_of_which believe_it_or_not in_fact heads_up ps omg yay man(?=,) I_forgot_to_(?:mention|say)(?:_that)?"
    " I_should_(?:mention|say|add)(?:_that)? I_(?:have_to|must|gotta)_(?:say|admit)(?:_that)? I_(?:just_)?reali[sz]ed(?:_that)?"
    " (?!only|july|italy|family|emily|sally|kelly|billy|molly|holly|lily|usually|mostly|rarely|occasionally|previously|formerly)[a-z]+ly(?=,|_I\\b|_my\\b)"
    " I'm_(?:happy|proud|sad|glad|excited)_to_(?:say|report|announce)(?:_that)?"
)
_MARKERS = pattern(rf"^(?:{_MARKER}\b(?![-'])(?! (?:more|longer|now)\b)[\s,:;!.–—-]*)+")
_TRAILING = pattern(
    rf"(?:[\s,]+(?:{either('lol haha+ hah tbh btw fyi lmao though tho too as_well actually honestly by_the_way anyway thanks please unfortunately sadly')})"
    r"|,? (?:thanks|thank you) for .*|,? (?:just )?(?:like|as|unlike) you(?: \w+)?|,? (?:and|how about|what about) (?:you|yours|yourself)|(?<=\w) either"
    r"|, (?:right|yeah|yes|you know|mostly|really|yay|finally|ugh))+\W*$"
)
_OPENS_CLAUSE = pattern(
    rf"^(?:(?:{ADVERB}|these days|nowadays|lately|for now) )*(?:I|we|he|she|they|it|it's|that's|that (?:is|was|would)|there|you|this is)\b"
)
_OPENS_PHRASE = pattern(rf"^(?:now |these days )?(?:my|our|the|this|{BEING}|{NAME})\b")
_SUBORDINATE = pattern(
    r"^(?:when(?:ever)?|after|before|while|once|until|ever since|every time|growing up|back (?:in|when))\b"
)
_STATE_VERB = either(
    "live work have love hate like own play speak teach drive study enjoy prefer am don't can't keep run"
)


@dataclass(frozen=True)
class Clause:
    text: str
    joint: str
    """What joins it to the clause before: a conjunction, a mark, or nothing."""


def tidy(text: str) -> str:
    for wrong, right in _SPELLINGS:
        text = re.sub(wrong, right, text)
    return text


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if re.search(r"\w", part)]


def bare(clause: str) -> str:
    """Without the words that only steer a conversation: "oh, by the way", "lol"."""
    return _TRAILING.sub("", _MARKERS.sub("", clause.strip(" .!?…"))).strip(" ,.!")


def clauses(sentence: str) -> list[Clause]:
    found: list[Clause] = []
    sentence = _MARKERS.sub("", sentence)
    joints = list(_JOINT.finditer(sentence))
    start, joint = 0, ""
    for index, match in enumerate(joints):
        left, rest = bare(sentence[start : match.start()]), sentence[match.end() :]
        right = sentence[match.end() : joints[index + 1].start()] if index + 1 < len(joints) else rest
        word = (match[1] or match[2] or match[0].strip()).lower()
        if _parts(left, word, bare(right), bare(rest), sentence.endswith("?")):
            found += _predicates(left, joint)
            start, joint = match.end(), word
    return found + _predicates(bare(sentence[start:]), joint)


def _parts(left: str, joint: str, right: str, rest: str, asking: bool) -> bool:
    """Whether a new clause starts at this joint."""
    if not right:
        return bool(left) and bool(_OPENS_CLAUSE.match(rest) or QUESTION.match(rest)) and not _SUBORDINATE.match(left)
    if joint == "," and re.match(r"who|which|where|whose", right):
        # "..., who has a farm" goes on; "..., which lens is best?" starts a question.
        return asking and rest == right
    if (
        joint not in ("and", "as")
        and re.match(rf"{AUXILIARY} (?:the|an?|their|his|her|our|those|these)\b", right)
        and has_verb(left)
    ):
        return True
    if QUESTION.match(right) or re.match(rf"{_COMMANDING}\b", right, re.IGNORECASE):
        return joint not in ("and", "as") or bool(QUESTION.match(right))
    if (
        asking
        and rest == right
        and joint not in ("and", "as", "since", "because")
        and not _OPENS_CLAUSE.match(right)
        and has_verb(left)
    ):
        return True  # "I've got a cold, remedies?"
    stated = bool(re.match(r"(?:I|we|my|our)\b", left, re.IGNORECASE)) and has_verb(left)
    if joint in ("since", "as") and (stated or re.search(r"\bas\b", left)):
        return joint == "as" and right.startswith("I'm")
    if re.match(r"(?:maybe|perhaps|hopefully|hope|can't wait|would|want|wish)\b", right) and joint != "as":
        return has_verb(left) and not _SUBORDINATE.match(left)
    if joint in ("because", ";") or (
        joint in ("but", "so", ",") and re.match(r"(?:that|no more|his|her|their)\b", right)
    ):
        return has_verb(right) or right.startswith("no more")
    if joint == "," and re.search(r"\bhere$", left) and not has_verb(left):
        return True
    if (
        joint in ("so", ",")
        and verb_forms(right.split()[0]) >= {"VB"}
        and re.match(r"\w+ (?:\w+ )?(?:out|off|me|the|it)\b", right)
        and not _is_predicate(right.split()[0])
    ):
        return has_verb(left)  # a command
    if joint == "so" and re.match(r"(?:I|we) (?:can|could|don't have to)\b", right):
        return False
    if joint == "," and (_SUBORDINATE.match(left) and left.count(",") == 0):
        return False
    if joint == "and" and not has_verb(left) and re.search(rf"\b(?:my|our|me)\b|^{NAME}$", left, re.IGNORECASE):
        return False  # "My wife and I"
    if _OPENS_CLAUSE.match(right) and not (joint == "and" and re.fullmatch(r"you|it|they", right)):
        # A phrase of time or place belongs to the clause that follows it; a name before a colon labels its speaker.
        fronted = re.match(
            r"(?:in|on|at|last|this|next|every|these|yesterday|today|tomorrow|for|\S+ \w+ ago)\b", left, re.I
        )
        labelled = joint == ":" and re.fullmatch(NAME, left)
        return not labelled and not (fronted and joint == "," and not has_verb(left))
    if _OPENS_PHRASE.match(right) and has_verb(right) and (joint != "," or not re.match(NAME, right)):
        return True
    if (
        stated
        and joint in (",", "but", "so")
        and re.match(r"(?!who|which|where|when)(?:[\w']+ ){1,3}(?:is|are|was|were|has)\b", right)
        and not re.search(rf"{BEING}(?:, {NAME})?$", left)
    ):
        return True
    dropped_subject = re.match(rf"(?:{ADVERB} )*(\w+) \S", right, re.IGNORECASE)
    return bool(
        dropped_subject and joint not in ("and", "as", "since") and not stated and _is_predicate(dropped_subject[1])
    )


def _is_predicate(word: str) -> bool:
    return is_past(word) or word.lower() in ("been", "am") or bool(re.fullmatch(_STATE_VERB, word.lower()))


def _predicates(text: str, joint: str) -> list[Clause]:
    """ "I live in Leeds and work at a bank" is two facts, which can change one without the other."""
    subject = re.match(r"(I|[Ww]e)\b", text)
    for match in (
        re.finditer(rf",? (?:and|but) (?=(?:{ADVERB} )*([\w']+) (\S+))|, (?=(?:{ADVERB} )*([\w']+) (\S+))", text)
        if subject
        else ()
    ):
        left, right = text[: match.start()], text[match.end() :]
        verb, following = match[1] or match[3], match[2] or match[4]
        takes_object = re.fullmatch(rf"an?|the|my|to|at|in|on|up|as|for|\w+ing|{NAME}\W*", following)
        finite = bool(re.fullmatch(_STATE_VERB, verb)) or (is_past(verb) and bool(takes_object))
        under_another = re.search(
            r"\b(?:to(?! (?:the|a|my|[A-Z]))|who|that|which|when|if|would|might|could|will)\b|'d|'ll", left
        )
        leans_back = re.search(r"\b(?:it|them|him|her|there|one)\b", right)
        negated = NEGATION.search(left) and "but" not in match[0] and not NEGATION.search(verb)
        if subject and finite and len(left.split()) > 2 and not (under_another or leans_back or negated):
            return [Clause(left, joint), *_predicates(f"{subject[1]} {right}", "and")]
    return [Clause(text, joint)] if text else []
