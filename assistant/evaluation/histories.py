"""LoCoMo and LongMemEval as message lists, with their questions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from assistant.evaluation.datasets import find_files, json_items, reading

MessageList = list[dict[str, str]]
_ADVERSARIAL = 5
_LOCOMO_KINDS = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", _ADVERSARIAL: "adversarial"}


@dataclass(frozen=True, kw_only=True)
class HistoryQuestion:
    id: str
    text: str
    kind: str
    answer: str | None
    """None when the history holds no answer."""
    asked_at: datetime
    evidence: tuple[str, ...]
    """The ids of the messages that hold the answer."""
    evidence_conversations: tuple[str, ...] = ()
    messages: MessageList = field(repr=False)


def read_locomo(data: Path) -> list[list[HistoryQuestion]]:
    """For each pair of speakers, their questions, which share one list of messages."""
    with reading(find_files(data, "locomo*.json")[0], "LoCoMo") as file:
        return [list(_locomo_questions(sample)) for sample in json_items(file)]


def _locomo_questions(sample: dict[str, Any]) -> Iterator[HistoryQuestion]:
    messages: MessageList = []
    dialogue = sample["conversation"]
    for session in (name for name, turns in dialogue.items() if isinstance(turns, list)):
        at = datetime.strptime(dialogue[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn in dialogue[session]:
            picture = f" [shares {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            said = {"role": "user", "name": turn["speaker"], "content": turn["text"] + picture}
            messages.append(said | {"at": at.isoformat(), "conversation": session, "id": turn["dia_id"]})
    ids, end = {message["id"] for message in messages}, max(message["at"] for message in messages)
    for number, question in enumerate(sample["qa"]):
        cited = [id for entry in question["evidence"] for id in entry.replace(";", " ").split()]
        yield HistoryQuestion(
            id=f"{sample['sample_id']}/{number}",
            text=question["question"],
            kind=_LOCOMO_KINDS[question["category"]],
            answer=None if question["category"] == _ADVERSARIAL else str(question["answer"]),
            asked_at=datetime.fromisoformat(end),
            evidence=tuple(dict.fromkeys(id for id in cited if id in ids)),
            messages=messages,
        )


def read_longmemeval(data: Path) -> list[HistoryQuestion]:
    with reading(find_files(data, "longmemeval_s*")[0], "LongMemEval") as file:
        return [_longmemeval_question(item) for item in json_items(file)]


def _longmemeval_question(item: dict[str, Any]) -> HistoryQuestion:
    messages: MessageList = []
    evidence, wanted = [], set(item["answer_session_ids"])
    # The published ids give the evidence away, so each is replaced by a number.
    numbers = {id: str(number) for number, id in enumerate(dict.fromkeys(item["haystack_session_ids"]))}
    for id, date, turns in zip(
        item["haystack_session_ids"], item["haystack_dates"], item["haystack_sessions"], strict=True
    ):
        for turn in turns:
            said = {"role": turn["role"], "content": turn["content"], "at": _longmemeval_time(date).isoformat()}
            messages.append(said | {"conversation": numbers[id], "id": str(len(messages))})
            if turn.get("has_answer"):
                evidence.append(messages[-1]["id"])
    return HistoryQuestion(
        id=item["question_id"],
        text=item["question"],
        kind=item["question_type"],
        answer=None if item["question_id"].endswith("_abs") else str(item["answer"]),
        asked_at=_longmemeval_time(item["question_date"]),
        evidence=tuple(evidence),
        evidence_conversations=tuple(number for id, number in numbers.items() if id in wanted),
        messages=messages,
    )


def _longmemeval_time(text: str) -> datetime:
    day, _, time = text.split()
    return datetime.strptime(f"{day} {time}", "%Y/%m/%d %H:%M").replace(tzinfo=UTC)
