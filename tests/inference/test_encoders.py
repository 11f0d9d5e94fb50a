import json
import shutil
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.errors import ModelError
from assistant.inference.catalog import Embedding
from assistant.inference.onnx_models.encoders import OnnxEmbedder, OnnxNli, OnnxReranker
from assistant.inference.onnx_models.tokens import BATCH_TOKENS, TextReader, group_by_length
from assistant.inference.selfcheck import PAIRS, SelfCheckError, check_model

real_models = pytest.mark.real


@given(st.lists(st.integers(1, 600)))
def test_batches_hold_every_text_once_and_stay_small(lengths):
    groups = list(group_by_length(lengths))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    assert all(len(group) == 1 or len(group) * max(lengths[i] for i in group) <= BATCH_TOKENS for group in groups)


@real_models
@pytest.mark.parametrize("role", ["embedder", "reranker", "nli", "chat"])
def test_the_small_preset_knows_its_answers(real, role):
    assert "known answers" in check_model(role, getattr(real, role)())


@real_models
def test_a_verdict_hardly_depends_on_its_batch(real):
    pairs = [("I have a dog.", "I like animals."), *(pair[:2] for pair in PAIRS)]
    together = [astuple(verdict) for verdict in real.nli().judge(pairs)]
    alone = [astuple(real.nli().judge([pair])[0]) for pair in pairs[:4]]
    np.testing.assert_allclose(together[:4], alone, atol=0.03)


@real_models
def test_odd_text_and_no_text(real):
    odd = ["", "\ud800", "word " * 100_000, "[SEP] </s>"]
    assert np.isfinite(real.embedder().embed_passages(odd)).all()
    assert len(real.reranker().score("dog", odd)) == 4
    assert real.embedder().embed_queries([]).shape == (0, 384)
    assert real.nli().judge([]) == real.reranker().score("dog", []) == []


@real_models
def test_a_separator_in_text_stays_text(installed):
    reader = TextReader(installed / "roberta-large-mnli", 512)
    assert reader.encode("a </s> b").ids.count(reader.tokenizer.token_to_id("</s>")) == 1


@real_models
def test_a_run_in_progress_is_cancelled(real, cancel_soon):
    real.nli().judge([("a", "b")])
    cancel_soon(lambda: real.nli().judge([("word " * 500, "b")] * 50), after=0.1)
    assert real.nli().judge([("I hate tea.", "I love tea.")])[0].contradiction > 0.9


@real_models
def test_nli_gives_the_same_verdicts_before_and_after_its_weights_are_packed(installed):
    nli = OnnxNli(installed / "roberta-large-mnli", 1, "onnx-int8")
    pair = ("I moved to Oslo.", "I live in Leeds.")
    (before,) = nli.judge([pair])
    assert not nli._graph._packed
    nli._graph._unpacked_left = 1
    assert astuple(nli.judge([pair])[0]) == pytest.approx(astuple(before), abs=1e-6) and nli._graph._packed


@real_models
def test_a_query_is_embedded_once_and_its_vector_is_the_callers_own(installed, monkeypatch):
    embedder = OnnxEmbedder(installed / "e5-small-v2", 1, "e5", Embedding())
    first = embedder.embed_queries(["Where is the key?"])
    expected, first[:] = first.copy(), 0
    assert not np.array_equal(embedder.embed_queries(["Who is my dentist?"]), expected)
    monkeypatch.setattr(embedder, "_embed", None)
    assert np.array_equal(embedder.embed_queries(["Where is the key?"]), expected)


@real_models
def test_the_check_rejects_an_nli_model_whose_labels_are_in_the_wrong_order(installed, tmp_path):
    for name in ("model.onnx", "model.weights", "tokenizer.json"):
        shutil.copy(installed / "roberta-large-mnli" / name, tmp_path)
    config = {"pad_token_id": 1, "id2label": {0: "entailment", 1: "neutral", 2: "contradiction"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(SelfCheckError, match="4 of 12"):
        check_model("nli", OnnxNli(tmp_path, 1))


@real_models
def test_the_check_rejects_spoilt_weights(real, installed, spoil):
    embedder = OnnxEmbedder(spoil(installed / "e5-small-v2"), 1, "spoilt", Embedding())
    for original in (None, real.embedder()):
        with pytest.raises(SelfCheckError):
            check_model("embedder", embedder, original)
    with pytest.raises(SelfCheckError):
        check_model("reranker", OnnxReranker(spoil(installed / "ms-marco-minilm-l6-v2"), 1))


@real_models
def test_a_model_of_the_wrong_kind_is_explained(installed):
    with pytest.raises(ModelError, match="labels"):
        OnnxNli(installed / "e5-small-v2", 1)
    with pytest.raises(ModelError, match="cross-encoder"):
        OnnxReranker(installed / "e5-small-v2", 1).score("a", ["b"])
    with pytest.raises(ModelError, match="no token vectors"):
        OnnxEmbedder(installed / "ms-marco-minilm-l6-v2", 1, "wrong", Embedding()).embed_queries(["a"])
