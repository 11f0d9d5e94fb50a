"""Claude's `conversations.json` and `memories.json`, and the manifest of an export that comes in several zips."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from assistant.transfer.formats.fields import attachments, chosen_branch, label, mapping, not_words, sequence, words
from assistant.transfer.formats.messages import NOT_DIALOGUE, ROLES
from assistant.transfer.formats.notes import notes
from assistant.transfer.incoming import Enclosure, IncomingMessage, Origin, Skip
from assistant.transfer.reading.note import front_matter
from assistant.transfer.sources import SourceFile
from assistant.transfer.times import read_time

NAME = "Claude"
_MEMORIES = Origin(source="claude", title="Memories from Claude")
_PROVENANCE = re.compile(r"(?m)^(\s*[-*]\s)\[([a-z]{2,})\][^\S\n]+(.*)")
# The other memory files are each about a person or a project, and their lines name no subject.
_ABOUT_THE_USER = ("profile.md", "preferences.md", "topics")
_NOT_STATED = Skip("memory that Claude inferred, and was not told", fault=False)


def recognises(item: dict[str, Any]) -> bool:
    return bool({"chat_messages", "conversations_memory", "project_memories", "memory_files"} & item.keys())


def read(item: dict[str, Any]) -> Iterator[IncomingMessage | Enclosure | Skip]:
    if "chat_messages" in item:
        yield from _conversation(item)
        return
    projects = item.get("project_memories")
    for memory in (item.get("conversations_memory"), *(projects.values() if isinstance(projects, dict) else ())):
        yield from notes(words(memory), _MEMORIES)
    for file in sequence(item.get("memory_files"), "memory_files"):
        yield from _memory_file(mapping(file, "memory_files"))


def is_manifest(item: dict[str, Any]) -> bool:
    files = item.get("data_files")
    return isinstance(files, list) and any(isinstance(file, dict) and "export_url" in file for file in files)


def read_manifest(item: dict[str, Any], source: SourceFile) -> Skip:
    """Its links are never followed, and never shown: whoever has them has the export."""
    files = [file for file in item["data_files"] if isinstance(file, dict)]
    names = [label(file.get("filename")) or f"file {number}" for number, file in enumerate(files, 1)]
    folder = Path(source.path).parent
    present = set() if source.alone or source.packed else {path.name for path in folder.iterdir()}
    if not (wanted := [name for name in names if name not in present]):
        return Skip("manifest whose files are all here", fault=False)
    return Skip(
        "manifest, which only lists the files of Claude's export",
        f"download {', '.join(wanted)} from its `export_url` links, put them in one folder, and import that",
    )


def _memory_file(file: dict[str, Any]) -> Iterator[IncomingMessage | Enclosure | Skip]:
    path, at = (label(file.get("path")) or "memory.md").strip("/"), read_time(file.get("updated_at"))
    text = words(file.get("content")).replace("\r\n", "\n")
    yield from (_NOT_STATED for line in _PROVENANCE.finditer(text) if line[2] != "stated")
    text = _PROVENANCE.sub(lambda line: line[1] + line[3] if line[2] == "stated" else "", text)
    if path.partition("/")[0] in _ABOUT_THE_USER:
        yield from notes(front_matter(text)[1], _MEMORIES, at)
    else:
        yield Enclosure(f"Claude/{path}" + ".md" * (not PurePosixPath(path).suffix), text, at)


def _conversation(item: dict[str, Any]) -> Iterator[IncomingMessage | Skip]:
    origin = Origin(
        source="claude",
        key=label(item.get("uuid")),
        title=label(item.get("name")) or "",
        started_at=read_time(item.get("created_at")),
    )
    listed = [mapping(message, "chat_messages") for message in sequence(item["chat_messages"], "chat_messages")]
    messages = {label(message.get("uuid")) or str(index): message for index, message in enumerate(listed)}
    # Older exports name no parents: there each message follows the one before.
    parents = {
        id: label(message.get("parent_message_uuid")) or previous
        for previous, (id, message) in zip([None, *messages], messages.items(), strict=False)
    }
    if len(set(parents.values())) == len(parents):
        parents = _without_gaps(parents)
    times = {id: read_time(message.get("created_at")) for id, message in messages.items()}
    path, others = chosen_branch(parents, times, label(item.get("current_leaf_message_uuid")))
    yield from others.values()
    for id in path:
        message = messages[id]
        if role := ROLES.get(str(message.get("sender")).lower()):
            # Where there are blocks, `text` also holds the thinking, and placeholders for tools.
            blocks = message.get("content")
            thinks = isinstance(blocks, list) and any(isinstance(b, dict) and b.get("type") != "text" for b in blocks)
            text = words(blocks) or ("" if thinks and role == "assistant" else words(message.get("text")))
            yield from (*not_words(blocks), *attachments(message, "attachments", "files"))
            yield IncomingMessage(origin=origin, role=role, text=text, at=times[id], id=label(message.get("uuid")))
        else:
            yield NOT_DIALOGUE


def _without_gaps(parents: dict[str, str | None]) -> dict[str, str | None]:
    """With no branch anywhere, a parent that is missing from the export is a gap, not a second beginning."""
    return {
        id: parent if parent in parents else previous
        for previous, (id, parent) in zip([None, *parents], parents.items(), strict=False)
    }
