"""From a message to the statements that it might make, in the speaker's own words as far as possible."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assistant.persona.language.assertions import FIRST_PERSON, assertion, instruction, is_command, promise, supposes
from assistant.persona.language.clauses import QUESTION, Clause, clauses, sentences, tidy
from assistant.persona.language.own_words import QUOTED, own_words
from assistant.persona.language.person import from_note
from assistant.persona.language.references import introductions
from assistant.persona.language.remarks import can_be_leant_on, continued, salvaged
from assistant.persona.language.words import content, sentence, tokens

_ENDS_A_SUPPOSITION = ("but", "because", "though", ";")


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
    """Each statement's quote and text. A clause is read in the first of these ways that fits it."""
    parts = clauses(whole)
    found: list[tuple[str, str]] = []
    supposed = False
    # The quote and text of the clause just before, which one with a loose "it" or "she" is kept together with.
    remark: tuple[str, str] | None = None
    for index, clause in enumerate(parts):
        said, last, remark = clause.text, remark, None
        supposed = supposed and clause.joint not in _ENDS_A_SUPPOSITION
        if supposed or QUOTED in said:
            continue
        earlier, asking = [part.text for part in parts[:index]], _asks(whole, parts, index)
        if text := promise(said) if promises else instruction(said):
            found.append((said, text))
        elif text := assertion(said, "".join(earlier[-1:]), f"{before} {', '.join(earlier)}.", known, asking):
            found.append(remark := (said, text))
        elif last and not asking and (text := continued(last[1], clause)):
            found = [*(entry for entry in found if entry[0] != last[0]), (_stretch(whole, last[0], said), text)]
        elif supposes(said):
            supposed = True
        elif asking or is_command(said):
            found += [(said, text) for text in introductions(said)]
        else:
            found += salvaged(said)
            remark = (said, said) if can_be_leant_on(said) else None
    return found


def _asks(whole: str, parts: Sequence[Clause], index: int) -> bool:
    """A question mark belongs to the last clause, unless that only adds something about the speaker."""
    said = parts[index].text
    marked = whole.endswith("?") and index == len(parts) - 1 and not (index and FIRST_PERSON.match(said))
    return marked or bool(QUESTION.match(said))


def _stretch(whole: str, first: str, last: str) -> str:
    """The words from one clause to another, or the whole sentence if either has been reworded."""
    start = whole.find(first)
    return whole[start : whole.find(last, start) + len(last)] if start >= 0 and last in whole else whole
