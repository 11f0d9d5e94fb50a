"""Taking some statements out of a turn, and leaving the rest as it was written."""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace

from assistant.core.records import Fact, Turn
from assistant.language.sentences import sentence, sentences, statements
from assistant.language.terms import keywords, words
from assistant.memory.erasure.mentions import Phrase
from assistant.memory.passages import DONE, OPEN

# Ticking a box or renumbering a list makes no new statement.
_ITEM = re.compile(rf"^[\s>*+-]*(?:\d{{1,4}}[.)]\s+)?(?:{OPEN}|{DONE}|\[[ xX]\])?")
# A Markdown heading, or the line that names an attached file.
_HEADING = re.compile(r"#{1,6} |\[File: ")

Splitter = Callable[[str], list[str]]


def gist(statement: str) -> str:
    """A statement's bare words, by which it is known again however it is punctuated. Empty if it has none."""
    return " ".join(words(_ITEM.sub("", statement)))


def _splitter(turn: Turn) -> Splitter:
    """A document's card knows only whole sentences."""
    return sentences if turn.role == "document" else statements


def parts_of(turn: Turn) -> list[str]:
    """The statements that can be forgotten one by one, in order."""
    lines = f"{turn.text}\n{turn.attachment}".split("\n")
    return [part for line in lines for part in _splitter(turn)(line) if gist(part)]


def text_without(text: str, goes: Callable[[str], bool], split: Splitter = sentences) -> str:
    """`goes` is asked about each statement. Only the lines that lose one are changed."""
    lines = text.split("\n")
    kept = [_line_without(line, goes, split) for line in lines]
    if kept == lines:
        return text
    left = "\n".join(new for old, new in zip(lines, kept, strict=True) if new or not old.strip())
    return re.sub(r"\n{3,}", "\n\n", left).strip()


def _line_without(line: str, goes: Callable[[str], bool], split: Splitter) -> str:
    said, kept = sentences(line), list[str]()
    for whole in said:
        left = [part for part in split(whole) if not goes(part)]
        kept += [whole] if left == split(whole) else map(sentence, left)
    return line if kept == said else " ".join(kept) if any(map(gist, kept)) else ""


def without(turn: Turn, gists: Set[str]) -> Turn | None:
    """None if the turn is left with nothing to say."""
    if not gists:
        return turn
    text, attachment = (
        text_without(old, lambda part: gist(part) in gists, _splitter(turn)) for old in (turn.text, turn.attachment)
    )
    rest = replace(turn, text=text, attachment=attachment)
    return rest if rest == turn or not all(map(_HEADING.match, parts_of(rest))) else None


def holding(parts: Sequence[str], phrase: Phrase) -> list[str]:
    """The statements that hold a phrase, alone or between them, and all that stands under a heading that does."""
    found: set[int] = set()
    for width in range(1, min(phrase.length, len(parts)) + 1):
        runs = (range(start, start + width) for start in range(len(parts) - width + 1))
        found.update(
            *[run for run in runs if found.isdisjoint(run) and phrase.found_in(" ".join(parts[run.start : run.stop]))]
        )
    depth = 0
    for place, part in enumerate(parts):
        # A file's name ranks above any heading in it.
        level = part.index(" ") * part.startswith("#") + 1 if _HEADING.match(part) else 0
        if level and (not depth or level <= depth):
            depth = level * (place in found)
        if depth:
            found.add(place)
    return [parts[place] for place in sorted(found)]


def telling(parts: Sequence[str], text: str, others: Iterable[str] = ()) -> list[str]:
    """The statements from which a fact or a task was made. `others` were made from the same turn, and are not meant."""
    stems = set(keywords(text))
    own = stems.difference(*map(keywords, others))
    shares = {part: stems.intersection(keywords(part)) for part in parts}
    left = set(own if any(own & share for share in shares.values()) else stems)
    found = [part for part, share in shares.items() if stems and share == stems]
    left.difference_update(*(shares[part] for part in found))
    while best := max(
        (part for part, share in shares.items() if share & left),
        key=lambda part: (len(shares[part] & left), len(shares[part])),
        default=None,
    ):
        found.append(best)
        left -= shares[best]
    return found


def quotes(fact: Fact, turn: Turn) -> bool:
    """Whether a fact's quotation is in a turn. A long one ends in mid-word."""
    return bool(said := gist(fact.quote)) and said in " ".join(words(turn.text))


def still_tells(turn: Turn, fact: Fact) -> bool:
    """Whether what is left of a turn is enough to be a fact's source. With no quotation, most of its words are."""
    stems = set(keywords(fact.text))
    missing = stems.difference(keywords(turn.text))
    return quotes(fact, turn) or not missing or (not fact.quote and 2 * len(missing) < len(stems))
