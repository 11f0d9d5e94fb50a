"""Reading Multi-Session Chat (Xu, Szlam and Weston). Its personas were written by its crowd workers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from assistant.evaluation.datasets import find_files, json_lines, reading

START = datetime(2024, 1, 8, 12, tzinfo=UTC)
GAP = timedelta(days=7)
_SPEAKERS = {"bot_0": "A", "bot_1": "B"}


@dataclass(frozen=True)
class Utterance:
    speaker: str
    text: str
    personas: tuple[str, ...]


Episode = tuple[tuple[Utterance, ...], ...]
"""Two people's conversations, in order."""


def read_episodes(data: Path) -> list[Episode]:
    episodes: dict[str, list[tuple[Utterance, ...]]] = defaultdict(list)
    files = [data] if data.is_file() else find_files(data, "valid.*" if any(data.rglob("valid.*")) else "*.jsonl")
    for path in files:
        with reading(path, "Multi-Session Chat") as file:
            for row in json_lines(file):
                episodes[row["initial_data_id"]].append(
                    tuple(
                        Utterance(_SPEAKERS[said["id"]], said["text"], _sentences(said.get("persona_text") or ""))
                        for said in row["dialog"]
                    )
                )
    return [tuple(conversations) for conversations in episodes.values()]


def said_at(conversation: int, position: int) -> datetime:
    return START + conversation * GAP + timedelta(minutes=position)


def as_messages(conversations: Sequence[Sequence[Utterance]], first: int = 0) -> Iterator[dict[str, str]]:
    """A message list in which both people are named users. A message's id is "conversation:position"."""
    for number, conversation in enumerate(conversations, first):
        for position, said in enumerate(conversation):
            yield {
                "role": "user",
                "name": said.speaker,
                "content": said.text,
                "at": said_at(number, position).isoformat(),
                "conversation": str(number),
                "id": f"{number}:{position}",
            }


def _sentences(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split(r"(?<=[.!?])\s+", text) if len(part.strip()) > 3)
