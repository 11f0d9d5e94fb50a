"""From a message to the statements that it might make, in the speaker's own words as far as possible."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from assistant.persona.language.clauses import QUESTION, Clause, bare, clauses, sentences, tidy
from assistant.persona.language.dates import MOOD
from assistant.persona.language.filler import is_filler
from assistant.persona.language.own_words import QUOTED, own_words
from assistant.persona.language.person import from_note, with_subject
from assistant.persona.language.references import introductions, resolved
from assistant.persona.language.words import ADVERB, either, has_verb, inflect, pattern, sentence, verb_forms

_FIRST_PERSON = pattern(rf"^(?:{ADVERB} )*(?:I|we|my|our)\b")
_FRONTED = pattern(
    r"^(?:when(?:ever)?|after|before|while|ever since|every|each|growing up|back|in|on|at|for|last|this|next|these|nowadays|lately|most|"
    r"yesterday|today|tonight|tomorrow|right now|as (?:a|of)|\S+ \w+ ago|\S+ and|the \w+ I)\b.*?\b(?:I|we|my)\b"
)
_OF_MINE = pattern(
    r"^(?!(?:it|that|this|there|he|she|they|here|you|what|which)\b)[^,]+? (?:(?:is|are|was|were|has been|have been)(?: \w+){0,2} (?:my|our|home$)"
    r"|\w+ .*\b(?:for|with|to) me$|(?:gives?|makes?|keeps?|helps?|scares?|bores?|relax(?:es)?|terrif\w+|hired|promoted|diagnosed|offered|dumped) me|(?:wrecks?|ruins?|triggers?|upsets?|hurts?) my)\b"
)
_SUPPOSING = pattern(r"\b(?:if|unless|wish|hope|say|says|said|write|saying|translate|spell|means?|thinks?|assum\w+|pretend|told|tell \w+ that|whether)\b")
_STANDING = pattern(r"\b(?:from now on|going forward|in (?:the )?future|always|never|stop|by default|every time|(?:answers|replies|responses))\b")
_DIRECTIVE = pattern(
    r"^(?:(?:from now on|going forward|in (?:the )?future),? )?(?:please |can you |could you |I(?: want| need|'d like|'d prefer) you to )*(?P<order>(?:always |never |don't |do not |stop |only )?"
    + either("keep use using give giving answer reply respond write speak talk be call calling address include show explain suggest suggesting recommend mention add adding ask asking avoid make put skip apologi[sz]ing")
    + r" .+?)(?:,? (?:from now on|going forward|in (?:the )?future))?$"
)
_PROMISE = pattern(rf"^(?:from now on,? )?I(?:'ll| will| promise)(?: {ADVERB})* (?:keep|remind|remember|call you|avoid|stop|use|check in|ask you|to \w+)\b(?! (?:that|this|it)\b)")
_ELLIPSIS = pattern(r"^(?P<who>my [\w' ]+?) (?P<verb>is|are|does|do|has)$")
_PREDICATE = pattern(r"^I(?:'m not| am not| don't) (?P<predicate>.+)")


@dataclass(frozen=True)
class Statement:
    text: str
    quote: str
    """The words that it was made from."""
    premise: str
    """What must entail it: its sentence, after whatever that sentence points back to."""


def statements(message: str, before: str = "", known: Mapping[str, str] | None = None, *, promises: bool = False) -> list[Statement]:
    """What the speaker may have asserted. `before` is the turn before; `known` maps names to who they are."""
    found: list[Statement] = []
    for whole in sentences(tidy(own_words(message))):
        for quote, text, leans in _in_sentence(whole, before, known or {}, promises):
            found.append(Statement(sentence(text), quote, f"{' '.join(sentences(before)[-3:])} {whole}".strip() if leans else whole))
        before = f"{before[-400:]} {whole}"
    return found


def noted(note: str) -> list[Statement]:
    """Text that was given as facts. Whatever can't be cut into statements is kept as it is."""
    found = []
    for whole in sentences(tidy(note.replace("’", "'"))):
        text = from_note(re.sub(r"(?i)^(?:please )?remember(?: that|:)? ", "", whole))
        parts = statements(text)
        complete = len(parts) >= len(clauses(text)) > 0
        found += [Statement(part.text, part.quote if len(parts) > 1 else whole, "") for part in parts] if complete else [Statement(sentence(text), whole, "")]
    return found


def _in_sentence(whole: str, before: str, known: Mapping[str, str], promises: bool) -> Iterator[tuple[str, str, bool]]:
    """Each statement's quote, its text, and whether it leans on earlier sentences."""
    parts = clauses(whole)
    supposed = False
    for index, clause in enumerate(parts):
        # "If I moved and I hated it": whatever follows a supposition stays inside it, until a "but".
        supposed = supposed and clause.joint not in ("but", "because", "though", ";")
        earlier = ", ".join(part.text for part in parts[:index])
        asking = QUESTION.match(clause.text) or (whole.endswith("?") and len(parts) == 1)
        if supposed or QUOTED in clause.text:
            continue
        if order := None if promises else _instruction(clause.text):
            yield clause.text, order, False
        elif promises and _PROMISE.match(clause.text):
            yield clause.text, clause.text, False
        elif text := _statement(clause, parts[index - 1] if index else None, f"{before} {earlier}.", known, bool(asking)):
            following = parts[index + 1] if index + 1 < len(parts) else None
            if following and following.joint == "because" and MOOD.match(text) and not _FIRST_PERSON.match(following.text):
                yield whole, _mood_with_cause(text, following.text), False
            else:
                yield clause.text, text, not _FIRST_PERSON.match(clause.text) or " my " in f" {text} ".replace(clause.text, "")
        elif supposed := bool(_SUPPOSING.search(clause.text)) and not re.search(r"(?i)\b(?:never thought|wondering)\b", clause.text):
            continue
        else:
            yield from ((clause.text, text, False) for text in introductions(clause.text))


def _statement(clause: Clause, previous: Clause | None, before: str, known: Mapping[str, str], asking: bool) -> str | None:
    text = clause.text
    if asking:
        role = with_subject(text) if re.match(r"(?i)(?:as|being) ", text) else None
        return role if role and not is_filler(role) else None
    if (gap := _ELLIPSIS.match(text)) and previous and (denied := _PREDICATE.match(previous.text)):
        verb, _, rest = denied["predicate"].partition(" ")
        filled = f"{inflect(verb, 'VBZ')} {rest}" if gap["verb"] in ("does", "has") else f"{gap['verb']} {denied['predicate']}"
        return f"{gap['who']} {filled}"
    text = resolved(text, before, known)
    if not ((_FIRST_PERSON.match(text) or _FRONTED.match(text)) and has_verb(text) and not re.search(r", I \w+$", text)):
        commanding = "VB" in verb_forms(text.split()[0]) and re.match(r"\w+ (?:me|my|a|an|the|this|that|us|what|how|it|up|out|some)\b|.* for me$", text) and not re.search(r" (?:is|are) ", text)
        restored = with_subject(text) or (text if _OF_MINE.match(text) and not commanding else None)
        if restored is None:
            return None
        text = resolved(restored, before, known)
    text = re.sub(rf"(?i)^((?:{ADVERB} )+)(I(?:'m|'ve)?) ", lambda m: f"{m[2]} {m[1].lower()}", text)
    return None if is_filler(text) else text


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
