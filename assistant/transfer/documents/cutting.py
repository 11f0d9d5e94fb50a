"""Cutting a document into passages, and naming them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from assistant.core.records import derived_id
from assistant.memory.passages import split
from assistant.transfer.reading import Section

# A passage is what an edit replaces and what a forgetting takes.
PASSAGE_CHARACTERS = 2000


def cut(sections: Iterable[Section]) -> list[Section]:
    """Each piece of a long section repeats its heading, so that forgetting those words finds all that cite it."""
    return [
        replace(section, body=piece, headings=section.headings[-1:] if number else section.headings)
        for section in sections
        for number, piece in enumerate(split(section.body, PASSAGE_CHARACTERS) or [""])
    ]


def document_id(name: str) -> str:
    return derived_id("conversation", name)


def passage_ids(name: str, texts: Iterable[str]) -> Iterator[str]:
    """The same on every machine and in every release, since tombstones name them."""
    document, repeats = document_id(name), Counter[str]()
    for text in texts:
        identity = derived_id(document, derived_id("document", name, None, "document", name, "", text))
        repeats[identity] += 1
        yield derived_id("turn", identity, repeats[identity])
