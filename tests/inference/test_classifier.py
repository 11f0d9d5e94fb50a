from typing import get_args

import pytest

from assistant.core.models import Table
from assistant.core.settings import Settings
from assistant.inference import classifier
from assistant.inference.loader import open_models
from tests.scripted import LABELS, ScriptedEmbedder

TABLE = {
    "weather": ["it will rain today", "heavy rain and wind", "sunny with some wind"],
    "food": ["soup for lunch", "bread and soup", "cheese on bread\\nfor dinner"],
}
TEXTS = ["wind and rain tomorrow", "soup with cheese"]


class CountingEmbedder(ScriptedEmbedder):
    embedded = 0

    def embed_queries(self, texts):
        self.embedded += len(texts)
        return super().embed_queries(texts)


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Puts a small table in place of `slots`. Calling it drops all that the process has read or fitted."""

    def forget(table=TABLE):
        lines = [f"{label}\t{text}\n" for label, texts in table.items() for text in texts]
        (tmp_path / "slots.tsv").write_text("".join(lines))
        monkeypatch.setattr(classifier, "_fitted", {})
        classifier.examples.cache_clear()
        classifier._digest.cache_clear()

    monkeypatch.setattr(classifier, "EXAMPLES", tmp_path)
    forget()
    yield forget
    forget()


@pytest.fixture
def classify(restart, tmp_path):
    return lambda embedder, texts=TEXTS: classifier.classify("slots", texts, embedder, tmp_path / "cache")


@pytest.mark.parametrize("table", get_args(Table))
def test_a_shipped_table_is_well_formed_and_has_the_labels_that_tests_script(table):
    examples = classifier.examples(table)
    assert all(label.replace(" ", "_").isidentifier() and text.strip() for label, text in examples)
    assert {label for label, _ in LABELS.get(table, ())} <= {label for label, _ in examples}


@pytest.mark.parametrize("embedder", [ScriptedEmbedder(), None])
def test_a_new_text_gets_the_label_of_those_like_it(classify, embedder):
    assert [labels.best for labels in classify(embedder)] == ["weather", "food"]
    assert classify(embedder, []) == []


@pytest.mark.parametrize("text", ["", "?!", "雨", "rain " * 50_000], ids=["empty", "marks", "chinese", "huge"])
def test_any_text_gets_probabilities(classify, text):
    (labels,) = classify(ScriptedEmbedder(), [text])
    assert labels.of(*TABLE) == pytest.approx(1)


def test_a_table_is_fitted_once_and_kept_for_the_next_process(classify, restart):
    first = classify(ScriptedEmbedder())
    restart()
    embedder = CountingEmbedder()
    assert classify(embedder) == first
    assert embedder.embedded == len(TEXTS)


def test_another_embedder_or_table_is_fitted_afresh(classify, restart):
    classify(ScriptedEmbedder())
    assert classify(ScriptedEmbedder("narrower", 32))[0].best == "weather"
    restart({"food": TABLE["weather"], "weather": TABLE["food"]})
    assert classify(ScriptedEmbedder())[0].best == "food"


@pytest.mark.parametrize("kept", [0, 0.001, 0.5])
def test_a_truncated_file_is_made_again(classify, restart, tmp_path, kept):
    first = classify(ScriptedEmbedder())
    (path,) = (tmp_path / "cache").iterdir()
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[: int(size * kept)])
    restart()
    assert classify(ScriptedEmbedder()) == first
    assert path.stat().st_size == size


def test_it_works_with_no_model_installed_and_nowhere_to_write(restart, tmp_path):
    (tmp_path / "models").write_text("a file")
    labelled = open_models(Settings(), tmp_path / "models").classify("slots", TEXTS)
    assert [labels.best for labels in labelled] == ["weather", "food"]
