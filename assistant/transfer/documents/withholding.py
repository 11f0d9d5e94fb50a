"""Keeping what was forgotten out of a file that is read again, however it has been edited, renamed or copied.

A tombstone names a passage, and one more word makes it another passage. So each sentence that is stored leaves a short
hash, its print, on the file's card. A print whose sentence has left the store marks something forgotten.
"""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import replace

from assistant.core.records import Turn
from assistant.language.sentences import sentences
from assistant.memory.erasure.tombstones import said_target, was_trimmed
from assistant.memory.erasure.trimming import gist, text_without
from assistant.memory.passages import split
from assistant.memory.store import Store
from assistant.transfer.documents.cards import Card
from assistant.transfer.documents.cutting import PASSAGE_CHARACTERS, document_id, passage_ids
from assistant.transfer.reading import Section
from assistant.transfer.reading.outline import outline

_FORMAT_1_HEADING = re.compile(r"\n(?=#{1,6} )")


def _print(sentence: str) -> str:
    said = gist(sentence)
    return f"{zlib.crc32(said.encode()):08x}" if said else ""


def prints(texts: Iterable[str]) -> set[str]:
    return {_print(sentence) for text in texts for sentence in sentences(text)} - {""}


def lost(card: Card, living: Iterable[Turn]) -> set[str]:
    """The prints of all that has been forgotten of a file."""
    return {*card.sentences.split(), *card.forgotten.split()} - prints(turn.text for turn in living)


def losses(store: Store, cards: Collection[Card], dead: Set[str]) -> list[tuple[set[str], set[str]]]:
    """For each file of which something was forgotten, the prints that a copy would have, and those to keep out of it.

    What other files still say, such as a daily note's template, neither marks a copy nor is a secret.
    """
    touched = {
        card
        for card in (cards if dead else ())
        if card.forgotten or any(id in dead or was_trimmed(id, dead) for id in card.passages.split())
    }
    if not touched:
        return []
    common = {said for card in cards if card not in touched for said in card.sentences.split()}
    living = store.turns_of(card.document for card in touched)
    return [
        ({*card.sentences.split(), *card.forgotten.split()} - common, lost(card, living[card.document]) - common)
        for card in touched
    ]


def buried_under(names: Sequence[str], passages: Sequence[Section], raw: str, dead: Collection[str]) -> set[str]:
    """The prints of passages that were forgotten where no card was kept: on another laptop, or by the first release."""
    said = [sentence for passage in passages for sentence in sentences(passage.text)]
    scopes = [document_id(name) for name in names]
    found = prints(one for one in said if any(said_target(scope, gist(one)) in dead for scope in scopes))
    for texts in ([passage.text for passage in passages], list(_format_1_passages(raw))):
        for name in names:
            buried = [text for text, id in zip(texts, passage_ids(name, texts), strict=True) if id in dead]
            found |= prints(section.text for text in buried for section in outline(text))
    return found


def _format_1_passages(text: str) -> Iterator[str]:
    """As the first release cut a text, which its tombstones depend on."""
    heading = ""
    for section in _FORMAT_1_HEADING.split(text):
        section = f"{heading}\n\n{section}".strip()
        heading = section if all(line.startswith("#") for line in section.splitlines() if line.strip()) else ""
        yield from () if heading else split(section, PASSAGE_CHARACTERS)
    yield from split(heading, PASSAGE_CHARACTERS)


def without(passage: Section, withheld: set[str]) -> Section | None:
    """A passage less some sentences. None if it is left with nothing to say."""
    if not withheld or withheld.isdisjoint(prints([passage.text])):
        return passage
    body = text_without(passage.body, lambda sentence: _print(sentence) in withheld)
    headings = tuple(heading for heading in passage.headings if withheld.isdisjoint(prints([heading])))
    return replace(passage, body=body, headings=headings) if prints([body]) else None
