"""A Markdown or text note, whose front matter gives its date and title and is no part of its words."""

import re
from datetime import datetime
from typing import Any

from assistant.language.terms import spelt_words
from assistant.transfer.incoming import Skip, Unreadable
from assistant.transfer.reading.dating import written_date
from assistant.transfer.reading.document import Document, Section
from assistant.transfer.reading.outline import outline

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_LONGEST_FRONT_MATTER = 2**14
_DATE_KEYS = ("date", "created", "created at", "date created", "creation date")
_METADATA = Skip("front matter, of which only the date and title are kept", fault=False)
_INVALID = Skip("front matter that is not valid YAML, and is read as text", "put values that hold a colon in quotes")


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Its fields, with plain keys, and the text after it. What is no YAML mapping stays in the text."""
    if not (found := _FRONT_MATTER.match(text[:_LONGEST_FRONT_MATTER])):
        return {}, text
    import yaml

    try:
        # This loader makes only strings, lists and mappings.
        fields = yaml.load(found[1].replace("\xa0", " "), yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError):
        return {}, text
    if not isinstance(fields, dict):
        return {}, text
    return {" ".join(spelt_words(key)): value for key, value in fields.items()}, text[found.end() :]


def read(name: str, text: str) -> Document:
    fields, body = front_matter(text)
    left_out, sections = [_METADATA] if fields else [], outline(body)
    if body == text and (found := _FRONT_MATTER.match(text[:_LONGEST_FRONT_MATTER])) and ":" in found[1]:
        left_out.append(_INVALID)
    title = " ".join(fields["title"].split()) if isinstance(fields.get("title"), str) else ""
    if title and not (sections and sections[0].headings):
        sections[:1] = [Section(sections[0].body if sections else "", (f"# {title}",))]
    dated: datetime | None = None
    try:
        dated = next((written_date(fields[key]) for key in _DATE_KEYS if fields.get(key)), None)
    except Unreadable as error:
        left_out.append(Skip(f"{error.skip.reason} in front matter", error.skip.detail))
    return Document(name=name, format="text", sections=tuple(sections), dated=dated, left_out=tuple(left_out))
