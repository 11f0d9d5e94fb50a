"""Cutting a message into sentences, and a sentence into clauses that could stand alone."""

import re
from dataclasses import dataclass

from assistant.persona.language.words import (
    ADVERB,
    AUXILIARY,
    BEING,
    NAME,
    NEGATION,
    classes,
    content,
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
    (rf"(?<![a-z] )\b[Mm]e and my ({BEING}(?: {NAME})?)\b", r"my \1 and I"),
    # A request that runs on from a statement.
    (r"(\bI\b[^,.?!]*\w)(?<! so)(?<! and)(?<! but) ((?:can|could) you |any (?:tips|ideas|advice)\b)", r"\1, \2"),
    (r"\bgonna\b", "going to"),
    (r"\bwanna\b", "want to"),
    (r"\bfave?\b", "favourite"),
    (r"\b(?:cuz|coz|bc|'cause)\b", "because"),
    (r"(?<= )&(?= )", "and"),
    (r"[\U0001F300-\U0001FAFF\u2600-\u27BF\uFE0F]+|(?<!\S)[:;]-?[)(DP](?!\S)", "."),
    (r"\*\*|(?m:^\s*(?:[-*•]|\d+[.)])\s+)", ""),
)
# A word that no dictionary knows, after "my son" or "called", is a name typed in lower case.
_NAMED = re.compile(rf"\b((?:[Mm]y {BEING}|called|named) )([a-z]{{3,}})\b(?!')")
_PERFECT = re.compile(
    rf"\b((?!He|She|It|That|What|Who|There){NAME})'s ((?:just )?(?:been|got|gone|had|left"
    rf"|\w+ed(?= (?:up|to|out|in|a|an|the|his|her)\b)))\b"
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\bDr\.)(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bSt\.)(?<!\bvs\.)(?<!\b[A-Za-z]\.[A-Za-z]\.)\s+"
    r"|(?<=[a-z][.!?])(?=I\b|[A-Z][a-z]+ )|\n+"
)

_CONJUNCTION = either("and but so because since as though although plus then yet(?!_as)")
_JOINT = pattern(rf"(?:\s*(?:[,;]|:(?!\d)|\s[-–—]+\s|—|--|\.\.+|…)\s*(?:({_CONJUNCTION})\s+)?|\s+({_CONJUNCTION})\s+)")
_ASKING = (
    rf"(?:(?:what|which|who|where|when|why|how)(?:'s| \w+)? ?(?:{AUXILIARY}|to|about)\b|what\b|how\b"
    rf"|(?!had){AUXILIARY}(?:n't)? (?:you|I|we|it|there|that|this|they|he|she|my|anyone)\b|any\b|got any\b)"
)
_COMMANDING = either(
    "please pls give tell help suggest recommend write show make find let's explain list keep use don't_suggest"
    " don't_recommend don't_give no need thanks wish_me"
)
QUESTION = pattern(rf"^{_ASKING}")
_INTERJECTION = (
    r"oh ah aw+ well so ok okay yes yeah yep yup nope nah hi hey hello wow (?:ha)+h? lol hmm* um+ ugh omg yay sorry"
    r" thanks thank_you please man(?=,) like(?=_I)"
    # These open real clauses too: "No nuts, ...", "Great food is..."
    r" (?:no|sure|right|cool|nice|great|update|news|wait)(?=\W*$|\s*[,:;!.–—-]|_I\b|_my\b|_we\b)"
)
_CONNECTIVE = (
    r"and but plus also then anyway besides however although though since because as(?=_I) now_that tbh btw fyi ps"
    r" actually honestly by_the_way for_context for_the_record for_what_it's_worth to_be_honest just_so_you_know"
    r" correction guess_what I_mean of_course in_fact heads_up speaking_of_which which_reminds_me"
    r" you_know_how_much(?=_I) believe_it_or_not for_me(?=,)"
    r" (?:big|good|bad|sad|great|some|exciting)_news apparently sadly unfortunately luckily thankfully basically"
    # Any other adverb of comment, but no name and no adverb of frequency.
    r" (?!only|july|italy|family|lily|[ks][ae]lly|[bhm][io]lly|emily|usually|mostly|rarely|occasionally"
    r"|previously|formerly)[a-z]+ly(?=,|_I\b|_my\b)"
)
# Phrases that introduce a statement without doubting it.
_PREAMBLE = either(
    r"(?:it_)?turns_out given remember note (?:keep|bear)_in_mind don't_forget (?:as_)?you_know"
    r" did_I_(?:mention|tell_you) I_(?:forgot_to|should)_(?:mention|say|add) I_(?:have_to|must|gotta)_(?:say|admit)"
    r" I_(?:just_)?reali[sz]ed I'm_(?:happy|proud|sad|glad|excited)_to_(?:say|report|announce)"
    r" (?:I_)?(?:still_)?can't_believe(?=_(?:that_)?(?:my|I|we)\b) I_(?:still_)?(?:think|guess)(?=_(?:that_)?my_)"
)
_MARKERS = pattern(
    rf"^(?:(?:{_PREAMBLE}(?: that)?|{either(f'{_INTERJECTION} {_CONNECTIVE}')})\b(?![-'])(?! (?:more|longer|now)\b)"
    r"[\s,:;!.–—-]*)+"
)
_AFTERTHOUGHT = either(
    "lol haha+ hah tbh btw fyi lmao though tho too either as_well actually honestly by_the_way anyway thanks please pls"
    " unfortunately sadly"
)
_TRAILING = pattern(
    rf"(?:[\s,]+{_AFTERTHOUGHT}|, (?:right|yeah|yes|you know|mostly|really|yay|finally|ugh)"
    r"|,? (?:thanks|thank you) for .*|,? (?:just )?(?:like|as|unlike) you(?: \w+)?"
    r"|,? (?:and|how about|what about) (?:you|yours|yourself))+\W*$"
)
_OPENS_CLAUSE = pattern(
    rf"^(?:(?:{ADVERB}|these days|nowadays|lately|for now) )*(?:I|we|he|she|they|it|it's|that's|that (?:is|was|would)"
    rf"|there|you|this is)\b"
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
    text = _NAMED.sub(lambda m: m[0] if classes(m[2]) or not content(m[2]) else m[1] + m[2].capitalize(), text)
    return _PERFECT.sub(lambda m: f"{m[1]} has {m[2]}" if "VBN" in verb_forms(m[2].split()[-1]) else m[0], text)


def sentences(text: str) -> list[str]:
    """For typed chat. It also cuts at an ellipsis or a missing space, which in a document would split "file.Name"."""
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
    if joint == "and" and not has_verb(left) and re.search(rf"\b(?:my|our|me)\b|\b{NAME}$", left, re.IGNORECASE):
        return False  # "My wife and I"
    if _OPENS_CLAUSE.match(right) and not (joint == "and" and re.fullmatch(r"you|it|they", right)):
        # A phrase of time or place belongs to the clause that follows it; a name before a colon labels its speaker.
        fronted = re.match(
            r"(?:due to|because of|in|on|at|last|this|next|every|these|yesterday|today|tomorrow|for|\S+ \w+ ago)\b",
            left,
            re.I,
        )
        labelled = joint == ":" and re.fullmatch(NAME, left)
        return not labelled and not (fronted and joint == "," and not has_verb(left))
    if (
        joint == "and"
        and re.fullmatch(rf"{NAME}(?: [a-z]+)+s", right)
        and "ADJ" in classes(left.split()[-1])
        and len(right.split()) <= 3
        and not verb_forms(right.split()[1]) & {"VBZ", "VBD"}
    ):
        return False  # "herbal and Ayurvedic remedies"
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
