"""From a message to the statements that it might make, in the speaker's own words as far as possible."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from assistant.persona.language.clauses import QUESTION, Clause, bare, clauses, sentences, tidy
from assistant.persona.language.dates import MOOD
from assistant.persona.language.filler import MOST_WORDS, dangles, is_context, is_filler, is_unreal
from assistant.persona.language.own_words import QUOTED, own_words
from assistant.persona.language.person import from_note
from assistant.persona.language.references import belongings, introductions, resolved
from assistant.persona.language.subjects import with_subject
from assistant.persona.language.words import (
    ADVERB,
    NAME,
    content,
    either,
    has_verb,
    inflect,
    pattern,
    sentence,
    tokens,
    verb_forms,
)

_FIRST_PERSON = pattern(rf"^(?:{ADVERB} )*(?:I|we|my|our)\b")
_FRONTED = pattern(
    r"^(?:when(?:ever)?|after|before|while|ever since|every|each|due to|because of|growing up|back|in|on|at|for|last"
    r"|this|next|these|nowadays|lately|most|yesterday|today|tonight|tomorrow|right now|as (?:a|of)|\S+ \w+ ago"
    r"|\S+ and|the \w+ I)\b.*?\b(?:I|we|my)\b"
)
_PERSONAL = pattern(r"\b(?:I|me|my|mine|we|our)\b")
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
_RUN_ON = pattern(
    r"(?:\b(?:because|now|glad|why|me|too|well|though|love it|know|yes|no|lol|haha)) ((?-i:I)(?:'m|'ve)? .+)"
)
_ABOUT_ANOTHER = pattern(r"\b(?:she|he)\b(?!.*\bI\b)")
_ELLIPSIS = pattern(r"^(?P<who>my [\w' ]+?) (?P<verb>is|are|does|do|has)$")
_PREDICATE = pattern(r"^I(?:'m not| am not| don't) (?P<predicate>.+)")


@dataclass(frozen=True)
class Statement:
    text: str
    quote: str
    """The words that it was made from."""
    premise: str
    """What must entail it: its sentence, after whatever that sentence points back to."""


def statements(
    message: str, before: str = "", known: Mapping[str, str] | None = None, *, promises: bool = False
) -> list[Statement]:
    """What the speaker may have asserted. `before` is the turn before; `known` maps names to who they are."""
    found: list[Statement] = []
    for whole in sentences(tidy(own_words(message))):
        for quote, text in _in_sentence(whole, before, known or {}, promises):
            found.append(Statement(sentence(text), quote, _premise(text, quote, whole, before, known or {})))
        before = f"{before[-400:]} {whole}"
    return found


def noted(note: str) -> list[Statement]:
    """Text that was given as facts. Whatever can't be cut into statements is kept as it is."""
    found = []
    for whole in sentences(tidy(note.replace("’", "'"))):
        text = from_note(re.sub(r"(?i)^(?:please )?remember(?: that|:)? ", "", whole))
        parts = statements(text)
        complete = len(parts) >= len(clauses(text)) > 0
        found += (
            [Statement(part.text, part.quote if len(parts) > 1 else whole, "") for part in parts]
            if complete
            else [Statement(sentence(text), whole, "")]
        )
    return found


def _premise(text: str, quote: str, whole: str, before: str, known: Mapping[str, str]) -> str:
    """The sentence, with what NLI can't know: who is speaking, whom a name means, and what a pronoun points at."""
    # NLI finds little entailed by a question, even by a statement in front of one.
    if whole.endswith("?") and quote in whole and not QUESTION.match(quote):
        whole = whole[: whole.index(quote) + len(quote)] + "."
    if tokens(text) == tokens(quote):
        return whole
    meanings = [f"{full}." for short, full in known.items() if short in quote.lower() and full[1:] in text]
    borrowed = content(text) - content(f"{whole} {' '.join(meanings)}")
    context = sentences(before)[-3:] if borrowed else []
    return " ".join([*context, *meanings, f"About me: {whole}"])


def _in_sentence(whole: str, before: str, known: Mapping[str, str], promises: bool) -> list[tuple[str, str]]:
    """Each statement's quote and text."""
    parts = clauses(whole)
    supposed = False
    found: list[tuple[str, str]] = []
    # The remark just before, which a clause with a loose "it" or "she" is kept together with.
    remark: tuple[str, str] | None = None
    for index, clause in enumerate(parts):
        # "If I moved and I hated it": whatever follows a supposition stays inside it, until a "but".
        supposed = supposed and clause.joint not in ("but", "because", "though", ";")
        last, remark = remark, None
        if supposed or QUOTED in clause.text:
            continue
        earlier = f"{before} {', '.join(part.text for part in parts[:index])}."
        asking = bool(
            QUESTION.match(clause.text)
            or (whole.endswith("?") and index == len(parts) - 1 and not (index and _FIRST_PERSON.match(clause.text)))
        )
        if text := _PROMISE.match(clause.text) and clause.text if promises else _instruction(clause.text):
            found.append((clause.text, text))
        elif text := _statement(clause, parts[index - 1] if index else None, earlier, known, asking):
            found.append(remark := (clause.text, text))
        elif last and not asking and (text := _continued(last[1], clause)):
            start = whole.find(last[0])
            quote = (
                whole[start : whole.find(clause.text, start) + len(clause.text)]
                if start >= 0 and clause.text in whole
                else whole
            )
            found = [*(entry for entry in found if entry[0] != last[0]), (quote, text)]
        elif supposed := bool(_SUPPOSING.search(clause.text)) and "wondering" not in tokens(clause.text):
            continue
        elif asking or _is_command(clause.text):
            found += [(clause.text, text) for text in introductions(clause.text)]
        else:
            found += _salvaged(clause.text)
            remark = (
                (clause.text, clause.text)
                if is_context(clause.text) and content(clause.text) and not dangles(clause.text)
                else None
            )
    return found


def _continued(first: str, clause: Clause) -> str | None:
    """A remark and the clause that leans on it, as one statement: "The caravan's gone, we sold it"."""
    if clause.joint == "because" and MOOD.match(first):
        return _mood_with_cause(first, clause.text)
    text = f"{first}{f' {clause.joint}' if clause.joint.isalpha() else ','} {clause.text}"
    personal = _FIRST_PERSON.match(first) or _PERSONAL.search(clause.text)
    adds = (
        len(content(clause.text)) > 1
        or _PERSONAL.search(clause.text)
        or re.search(r"\b(?:now|any ?more|no longer)\b", clause.text)
    )
    leans = (
        dangles(clause.text) or re.search(r"\b(?:s?he|it|they)(?:'s|'re| is| are)\b", clause.text)
    ) and not re.match(r"(?i)that|this|there", clause.text)
    return text if personal and adds and leans and is_context(clause.text) and len(text.split()) <= MOST_WORDS else None


def _salvaged(remark: str) -> Iterator[tuple[str, str]]:
    """From a remark that is not itself a fact: a statement that it runs on into, or what it takes for granted."""
    found = _RUN_ON.search(remark)
    if found and not is_unreal(remark) and not is_filler(found[1]) and has_verb(found[1]):
        yield found[1], found[1]
    elif not re.search(r"(?i)\b(?:future|dream|imaginary|some ?day|one day)\b", remark):
        yield from ((remark, text) for text in introductions(remark) or belongings(remark))


def _is_command(clause: str) -> bool:
    first = clause.split()[0].lower()
    return first in ("please", "let's", "don't") or (
        "VB" in verb_forms(first) and not re.search(r" (?:is|are) ", clause)
    )


def _statement(
    clause: Clause, previous: Clause | None, before: str, known: Mapping[str, str], asking: bool
) -> str | None:
    text = clause.text
    if asking:
        role = with_subject(text) if re.match(r"(?i)(?:as|being) ", text) else None
        return role if role and not is_filler(role) else None
    if (gap := _ELLIPSIS.match(text)) and previous and (denied := _PREDICATE.match(previous.text)):
        verb, _, rest = denied["predicate"].partition(" ")
        filled = (
            f"{inflect(verb, 'VBZ')} {rest}"
            if gap["verb"] in ("does", "has")
            else f"{gap['verb']} {denied['predicate']}"
        )
        return f"{gap['who']} {filled}"
    text = resolved(text, before, known)
    if not (
        (_FIRST_PERSON.match(text) or _FRONTED.match(text)) and _has_own_verb(text) and not re.search(r", I \w+$", text)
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


def _is_personal(clause: str) -> bool:
    """Whether a clause with some other subject is still about the speaker: "Peanuts give me hives"."""
    if not (_PERSONAL.search(clause) and _has_own_verb(clause)) or _SUPPOSING.search(clause) or _RUN_ON.search(clause):
        return False
    order = _is_command(clause) and re.match(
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


def _instruction(clause: str) -> str | None:
    """A standing instruction, such as "keep answers short", as opposed to a request for now."""
    found = _DIRECTIVE.match(bare(clause))
    if not found or not _STANDING.search(clause) or re.search(r"(?i)\b(?:this|that|it|these|those)\b", found["order"]):
        return None
    order = re.sub(r"(?i)^(?:don't|do not) ", "never ", found["order"])
    return f"I want you to {order[0].lower()}{order[1:]}"


def _mood_with_cause(mood: str, cause: str) -> str:
    """The mood passes but its cause is worth knowing, so both are kept, as something that happened."""
    was = re.sub(r"^I(?:'m| am)\b", "I was", re.sub(r"^I feel\b", "I felt", mood))
    tenses = {"is": "was", "are": "were", "has": "had", "have": "had"}
    cause = re.sub(r"\b(?:is|are|has|have)\b", lambda verb: tenses[verb[0]], cause, count=1)
    return f"{was}{'' if 'today' in was else ' today'} because {cause}"
