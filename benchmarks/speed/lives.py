"""Generated homes, as they would be after years: embedded, mined for facts, and compacted.

There is a fact for every ten turns. Embedding 100,000 turns would take half an hour, so a turn's vector is the mean of
its sentences' real vectors. Queries, search and reranking are all real.
"""

import os
import random
import shutil
from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray
from script import TOLD

from assistant import Assistant
from assistant.core.models import Models
from assistant.core.records import Conversation, Fact, Record, Turn, derived_id
from assistant.evaluation.standin import Standin
from assistant.language.sentences import sentences
from assistant.memory.home import Home
from assistant.persona import reread
from assistant.persona.readers import best_reader

SAYS = (
    "I like the {} from {}.|I bought some {} in {}.|I sketch {} in {}.|I read about the {} of {}."
    "|My cousin sells {} in {}.|I have a book on the {} of {}.|I photographed the {} in {}.|I repair {} made in {}."
    "|I took a course on {} in {}.|We talked all evening about {} in {}."
)
REPLIES = (
    "Many visitors go to see the {} of {}.|There is a long tradition of {} in {}, and it varies from town to town."
    "|You could start with a short guide to the {} of {}.|Prices for {} in {} have risen lately."
)
THINGS = (
    "clocks lamps rugs boats bridges cheeses apples songs films masks knives radios chairs mosses ferns beetles owls"
    " trams tiles quilts drums flutes hats boots pens cameras puzzles sweets teas soups statues gardens novels"
    " breads hotels railways kites coins stamps wines"
)
PLACES = (
    "Peru Chad Laos Fiji Oman Mali Cuba Togo Iran Nepal Chile Malta Ghana Kenya Japan Wales Haiti Samoa Tonga Yemen"
    " Benin Gabon Niger Qatar Sudan Syria Egypt India Italy Spain Latvia Bhutan"
)
TURNS_PER_FACT, TURNS_PER_CONVERSATION, DAYS = 10, 20, 1100
_RECORDS_PER_WRITE = 5000


def filled(frames: str, count: int) -> list[str]:
    every = [f.format(thing, place) for f in frames.split("|") for thing in THINGS.split() for place in PLACES.split()]
    return random.Random(0).sample(every, len(every))[:count]


class Homes:
    def __init__(self, built: Path, scratch: Path) -> None:
        self._built, self._scratch, self._made = built, scratch, 0

    def empty(self, config: str = "") -> Path:
        self._made += 1
        folder = self._scratch / str(self._made)
        folder.mkdir()
        (folder / "config.toml").write_text(config, encoding="utf-8")
        return folder

    def of(self, turns: int, config: str = "") -> Path:
        """A copy of the home of that many turns, with `config` as its settings."""
        original = self._built / f"{os.environ['KITH_PRESET']}-{turns}"
        if not original.exists():
            self._built.mkdir(parents=True, exist_ok=True)
            shutil.move(_build(self.empty(), turns), original)
        ignored = shutil.ignore_patterns("config.toml")
        return Path(shutil.copytree(original, self.empty(config), ignore=ignored, dirs_exist_ok=True))


def _build(folder: Path, turns: int) -> Path:
    with Assistant.open(folder) as kith:
        home = kith._home
        records = _life(home, turns)
        with home.store.database.in_bulk():
            for start in range(0, len(records), _RECORDS_PER_WRITE):
                home.store.write(records[start : start + _RECORDS_PER_WRITE])
        home.index.settle()
        models = _by_sentence(home.models)
        while home.index.step(models):
            pass
        # The facts stand for a reading that has been done.
        reread.step(home)
        home.store.unmark("extract", home.store.waiting("extract"))
        kith.run_jobs()
        home.store.compact()
    return folder


def _life(home: Home, turns: int) -> list[Record]:
    chance, start = random.Random(0), home.now() - timedelta(days=DAYS)
    says, replies = filled(SAYS, turns // TURNS_PER_FACT - len(TOLD)), filled(REPLIES, 1000)
    unsaid = chance.sample([*says, *TOLD], len(says) + len(TOLD))
    records: list[Record] = []
    for number in range(turns):
        conversation, position = divmod(number, TURNS_PER_CONVERSATION)
        at = start + timedelta(days=DAYS * conversation * TURNS_PER_CONVERSATION / turns, minutes=position)
        id, where = derived_id("turn", number), derived_id("conversation", conversation)
        if not position:
            records.append(Conversation(id=where, started_at=at, updated_at=at, title=f"Chat {conversation}"))
        if number % 2:
            text = " ".join(chance.sample(replies, 3))
            records.append(
                Turn(
                    id=id,
                    conversation=where,
                    role="assistant",
                    speaker="assistant",
                    text=text,
                    said_at=at,
                    position=position,
                )
            )
            continue
        text = " ".join(chance.sample(says, 2))
        if not number % TURNS_PER_FACT:
            text = unsaid.pop()
            dates = {"said_at": at, "learned_at": at, "updated_at": at, "reader": best_reader(home.models)}
            records.append(
                Fact(id=derived_id("fact", id), text=text, speaker="user", quote=text, sources=(id,), **dates)
            )
        records.append(
            Turn(id=id, conversation=where, role="user", speaker="user", text=text, said_at=at, position=position)
        )
    return records


def _by_sentence(models: Models) -> Models:
    real, known = models.embedder(), _vectors(models.embedder().name)

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        if new := list({sentence for text in texts for sentence in sentences(text)} - known.keys()):
            known.update(zip(new, real.embed_passages(new), strict=True))
        sums = np.array([sum(known[sentence] for sentence in sentences(text)) for text in texts])
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)

    return cast(Models, Standin(models, embedder=lambda: Standin(real, embed_passages=embed)))


@cache
def _vectors(embedder: str) -> dict[str, NDArray[np.float32]]:
    return {}
