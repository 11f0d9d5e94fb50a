from dataclasses import replace

import lance
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.records import Turn
from assistant.memory import search_tables
from assistant.memory.home import Home
from assistant.memory.passages import split
from assistant.memory.recall import recall
from assistant.memory.store import Store
from tests.scripted import ScriptedEmbedder


def texts(home, query, **options):
    return [hit.text for hit in recall(home, query, **options)]


@given(st.text(alphabet="ab .\n!。é", max_size=400), st.integers(6, 80))
def test_splitting_loses_nothing_and_keeps_to_its_size(text, size):
    pieces = split(text, size)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= size for piece in pieces)


def test_a_turn_is_found_by_its_words_before_it_is_embedded(home, tell, embed):
    tell("The boiler is serviced every March.")
    embed()
    tell("My locker code is 4471.")
    assert home.index.waiting(home.models) == 1
    assert texts(home, "locker code")[0] == "My locker code is 4471."


def test_a_record_put_again_keeps_its_one_passage_and_its_vector(home, believe, embed):
    fact = believe("I keep bees.")
    embed()
    home.store.write([replace(fact, pinned=True, said_at=home.now())])
    assert texts(home, "bees") == ["I keep bees."]
    assert home.index.waiting(home.models) == 0


def test_changed_text_replaces_the_passage_and_its_vector(home, tell, embed):
    (turn,) = tell("I grow okra.")
    embed()
    home.store.write([replace(turn, text="I grow leeks.")])
    assert home.index.by_kind["turn"].embedded() == 0
    assert texts(home, "okra") == []
    assert texts(home, "leeks") == ["I grow leeks."]


def test_the_newest_are_embedded_first(home, tell):
    tell(*(f"note {number}" for number in range(70)))
    assert home.index.step(home.models) == 64
    left = home.index.by_kind["turn"].fetch("key", [key for _, key in home.index.by_kind["turn"].unembedded()])
    assert sorted(passage.position for passage in left) == list(range(6))


def test_another_embedder_starts_afresh_and_never_meets_the_old_vectors(home, models, tell, embed):
    tell("I row on Tuesdays.", "I bake on Fridays.")
    embed()
    models.installed["embedder"] = ScriptedEmbedder("other", dimensions=32)
    assert home.index.embedder(models) is None
    assert texts(home, "bake")[0] == "I bake on Fridays."
    assert home.index.waiting(models) == 2
    embed()
    assert home.store.marker("embedder") == "other"
    assert home.index.waiting(models) == 0
    assert len(home.index.by_kind["turn"].nearest(np.ones(32, np.float32), 5)) == 2


def test_a_record_that_missed_its_index_write_is_picked_up(home, tell):
    tell("hello")
    assert texts(home, "hello")
    lost = Turn(id="x", conversation="d", role="user", speaker="user", text="quince jam", said_at=home.now())
    Store(home.folder).write([lost])
    assert texts(home, "quince") == ["quince jam"]


def test_it_survives_another_process_rebuilding_the_tables(home, tell, embed):
    tell("first walrus")
    embed()
    assert texts(home, "walrus")
    Home.open(home.folder, home.settings, home.models).index.rebuild()
    tell("second walrus")
    embed()
    assert sorted(texts(home, "walrus")) == ["first walrus", "second walrus"]
    assert home.index.by_kind["turn"].embedded() == 2


def test_a_turn_forgotten_while_it_is_embedded_leaves_no_vector(home, models, tell):
    (turn,) = tell("soon gone")
    embed_passages = models.embedder().embed_passages
    models.embedder().embed_passages = lambda given: (home.store.write(delete=[turn.id]), embed_passages(given))[1]
    home.index.step(models)
    assert home.index.by_kind["turn"].embedded() == 0


def test_purging_leaves_no_file_or_version_with_the_deleted_words(home, tell, embed):
    secret, _ = tell("my xylophonist", "something else")
    embed()
    assert texts(home, "xylophonist")
    home.store.write(delete=[secret.id])
    home.index.purge()
    for name in home.index.tables:
        folder = home.store.database.folder / f"{name}.lance"
        for version in lance.dataset(folder).versions():
            assert lance.dataset(folder, version=version["version"]).count_rows() == 1
        assert not any(b"xylophon" in path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert texts(home, "something") == ["something else"]


@pytest.mark.parametrize("indexed", [False, True])
def test_the_vector_index_finds_what_a_scan_finds(home, models, tell, embed, monkeypatch, indexed):
    if indexed:
        monkeypatch.setattr(search_tables, "_VECTOR_INDEX_FROM", 280)
        monkeypatch.setattr(search_tables, "_LOOKUP_INDEX_FROM", 280)
        monkeypatch.setattr(search_tables, "_PARTITIONS", 2)
    tell(*(f"item{number} thing{number % 7}" for number in range(310)))
    embed()
    turns = home.index.by_kind["turn"]
    assert bool(home.store.database.table(turns.vectors).list_indices()) == indexed
    nearest = turns.nearest(models.embedder().embed_queries(["item12 thing5"])[0], 3)
    assert max(nearest.values()) == pytest.approx(1, abs=1e-3)
    assert texts(home, "item12 thing5")[0] == "item12 thing5"
