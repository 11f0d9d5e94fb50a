"""The Schema-Guided Dialogue data set, and its services installed as a user would install their own."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from assistant.dialogue.tasks.schema import Schema
from assistant.dialogue.tasks.table.table import kind_of
from assistant.evaluation.datasets import find_files, json_items, reading

# Every dialogue of the data set takes place on this day.
TODAY = datetime(2019, 3, 1, 8, tzinfo=UTC)


@dataclass(frozen=True)
class Exchange:
    said: str
    """By the user."""
    affirms: bool
    intent: str
    """Of the service call that the system made in reply, if any."""
    values: dict[str, str]


@dataclass(frozen=True)
class Episode:
    id: str
    service: str
    exchanges: tuple[Exchange, ...]


@dataclass(frozen=True)
class Sgd:
    schemas: dict[str, Schema]
    tables: dict[str, list[dict[str, str]]]
    """Every record that any dialogue's service returned, in the data set's own order, which is by name."""
    episodes: list[Episode]

    def install(self, service: str, home: Path) -> None:
        folder = home / "services" / service
        folder.mkdir(parents=True)
        (folder / "schema.json").write_text(self.schemas[service].model_dump_json(), encoding="utf-8")
        (folder / "records.json").write_text(json.dumps(self.tables[service]), encoding="utf-8")


def read_sgd(data: Path) -> Sgd:
    """The dialogues that use one hotel or restaurant service."""
    schemas: dict[str, Schema] = {}
    for path in find_files(data if data.is_dir() else data.parent, "schema.json"):
        with reading(path, "an SGD schema") as file:
            schemas |= {found["service_name"]: Schema.model_validate(found) for found in json_items(file)}
    records: dict[str, dict[str, dict[str, str]]] = {}
    episodes = []
    for path in find_files(data, "dialogues*.json"):
        with reading(path, "SGD dialogues") as file:
            for found in json_items(file):
                service, *others = found["services"]
                if not others and service.startswith(("Hotels", "Restaurants")):
                    episodes.append(Episode(found["dialogue_id"], service, tuple(_exchanges(found["turns"]))))
                    for row in _records(found["turns"], schemas[service]):
                        records.setdefault(service, {})[json.dumps(row, sort_keys=True)] = row
    tables = {service: sorted(rows.values(), key=_name) for service, rows in records.items()}
    return Sgd(schemas, tables, [episode for episode in episodes if episode.service in tables])


def _name(row: dict[str, str]) -> str:
    return next((value for slot, value in row.items() if slot.endswith("name")), row.get("address", "")).lower()


def _exchanges(turns: list[Any]) -> Iterator[Exchange]:
    for user, system in zip(turns[::2], turns[1::2], strict=False):
        call = system["frames"][0].get("service_call", {})
        acts = {action["act"] for action in user["frames"][0]["actions"]}
        yield Exchange(user["utterance"], "AFFIRM" in acts, call.get("method", ""), call.get("parameters", {}))


def _records(turns: list[Any], schema: Schema) -> Iterator[dict[str, str]]:
    """Without the dates and numbers that a result only echoes from the request."""
    booked = {slot for intent in schema.intents if intent.is_transactional for slot in intent.slots}
    echoed = {slot for slot in booked if kind_of(schema.slot(slot)) in ("date", "time", "count")}
    for turn in turns:
        for row in turn["frames"][0].get("service_results", []):
            yield {slot: value for slot, value in row.items() if slot not in echoed}
