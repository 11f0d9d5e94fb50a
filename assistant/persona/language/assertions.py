"""What one clause asserts of its speaker, asks of the listener for good, or promises."""

import re
from collections.abc import Mapping

from assistant.persona.language.clauses import bare
from assistant.persona.language.filler import is_filler
from assistant.persona.language.references import resolved
from assistant.persona.language.subjects import with_subject
from assistant.persona.language.words import ADVERB, NAME, either, has_verb, inflect, pattern, tokens, verb_forms

FIRST_PERSON = pattern(rf"^(?:{ADVERB} )*(?:I|we|my|our)\b")
_FRONTED = pattern(
    r"^(?:when(?:ever)?|after|before|while|ever since|every|each|due to|because of|growing up|back|in|on|at|for|last"
    r"|this|next|these|nowadays|lately|most|yesterday|today|tonight|tomorrow|right now|as (?:a|of)|\S+ \w+ ago"
    r"|\S+ and|the \w+ I)\b.*?\b(?:I|we|my)\b"
)
PERSONAL = pattern(r"\b(?:I|me|my|mine|we|our)\b")
_SUPPOSING = pattern(
    r"\b(?:if|unless|wish|hope|pretend|whether)\b|\b(?:says?|said|saying|write|translate|spell|means?|thinks?"
    r"|assum\w+|told|tell)\b(?:.*\b(?:I|my|we)\b|$)"
)
_STANDING = pattern(
    r"\b(?:from now on|going forward|in (?:the )?future|always|never|stop|by default|every time"
    r"|(?:answers|replies|responses))\b"
)
_DIRECTIVE = pattern(
    r"^(?:(?:from now on|going forward|in (?:the )?future),? )?(?:please |can you |could you "
    r"|I(?: want| need|'d like|'d prefer) you to )*(?P<order>(?:always |never |don't |do not |stop |only )?"
    + either(
        "keep use using give giving answer reply respond write speak talk be call calling address include show"
        " explain suggest suggesting recommend mention add adding ask asking avoid make put skip apologi[sz]ing"
    )
    + r" .+?)(?:,? (?:from now on|going forward|in (?:the )?future))?$"
)
_PROMISE = pattern(
    rf"^(?:from now on,? )?I(?:'ll| will| promise)(?: {ADVERB})*"
    rf" (?:keep|remind|remember|call you|avoid|stop|use|check in|ask you|to \w+)\b(?! (?:that|this|it)\b)"
)
RUN_ON = pattern(
    r"(?:\b(?:because|now|glad|why|me|too|well|though|love it|know|yes|no|lol|haha)) ((?-i:I)(?:'m|'ve)? .+)"
)
_ABOUT_ANOTHER = pattern(r"\b(?:she|he)\b(?!.*\bI\b)")
_ELLIPSIS = pattern(r"^(?P<who>my [\w' ]+?) (?P<verb>is|are|does|do|has)$")
_PREDICATE = pattern(r"^I(?:'m not| am not| don't) (?P<predicate>.+)")


def assertion(text: str, previous: str, before: str, known: Mapping[str, str], asking: bool) -> str | None:
    """The clause as a fact that stands alone. `previous` is the clause before, and `before` all that led up to it."""
    if asking:
        role = with_subject(text) if re.match(r"(?i)(?:as|being) ", text) else None
        return role if role and not is_filler(role) else None
    if filled := _gap_filled(text, previous):
        return filled
    text = resolved(text, before, known)
    if not (
        (FIRST_PERSON.match(text) or _FRONTED.match(text)) and _has_own_verb(text) and not re.search(r", I \w+$", text)
    ):
        restored = with_subject(text) or (text if _is_personal(text) else None)
        # After "She is on tour.", the subject dropped from "Playing every night." is hers.
        if restored is None or (
            restored.startswith("I'm ") and restored.split()[1].endswith("ing") and _ABOUT_ANOTHER.search(before[-120:])
        ):
            return None
        text = resolved(restored, before, known)
    text = re.sub(rf"(?i)^((?:{ADVERB} )+)(I(?:'m|'ve)?) ", lambda m: f"{m[2]} {m[1].lower()}", text)
    # A condition belongs to the clause after it, which was cut off.
    text = re.sub(r",? (?:and|but) if\b.*", "", text)
    # The "not Y" of a correction would keep the wrong value in view.
    text = re.sub(rf"(?<=\w), not (?:{NAME}|\d+)$", "", text)
    return None if is_filler(text) else text


def instruction(clause: str) -> str | None:
    """A standing instruction, such as "keep answers short", as opposed to a request for now."""
    found = _DIRECTIVE.match(bare(clause))
    if not found or not _STANDING.search(clause) or re.search(r"(?i)\b(?:this|that|it|these|those)\b", found["order"]):
        return None
    order = re.sub(r"(?i)^(?:don't|do not) ", "never ", found["order"])
    return f"I want you to {order[0].lower()}{order[1:]}"


def promise(clause: str) -> str | None:
    return clause if _PROMISE.match(clause) else None


def supposes(clause: str) -> bool:
    """Whether what follows it is only supposed or reported: "If I moved and I hated it"."""
    return bool(_SUPPOSING.search(clause)) and "wondering" not in tokens(clause)


def is_command(clause: str) -> bool:
    first = clause.split()[0].lower()
    return first in ("please", "let's", "don't") or (
        "VB" in verb_forms(first) and not re.search(r" (?:is|are) ", clause)
    )


def _gap_filled(clause: str, previous: str) -> str | None:
    """The second half of "I'm not vegan, my sister is", in full."""
    gap, denied = _ELLIPSIS.match(clause), _PREDICATE.match(previous)
    if not (gap and denied):
        return None
    if gap["verb"] not in ("does", "has"):
        return f"{gap['who']} {gap['verb']} {denied['predicate']}"
    verb, _, rest = denied["predicate"].partition(" ")
    return f"{gap['who']} {inflect(verb, 'VBZ')} {rest}"


def _is_personal(clause: str) -> bool:
    """Whether a clause with some other subject is still about the speaker: "Peanuts give me hives"."""
    if not (PERSONAL.search(clause) and _has_own_verb(clause)) or _SUPPOSING.search(clause) or RUN_ON.search(clause):
        return False
    order = is_command(clause) and re.match(
        r"\w+ (?:me|my|an?|the|this|that|us|what|how|it|up|out|some|in|to|like|as|\d+)\b", clause
    )
    return not order and not re.match(
        r"(?i)(?:that|this|those|these|here|there|what|how|why|thanks?|sorry|glad|not sure|no idea|let|please"
        r"|just|all)\b",
        clause,
    )


def _has_own_verb(clause: str) -> bool:
    """ "For my classes on Tuesdays" has none, though "classes" could be one."""
    fronted = re.match(r"(?i)(?:for|in|on|at|with|after|before) (?:my|our) ", clause)
    return has_verb(clause) and not (fronted and not re.search(r"\b(?:I|we|is|are|was)\b", clause))
