"""Contriever's and COMET's code at full size, on public models of the same architectures, against transformers.

`pytest --slow -s tests/inference/test_twins.py` prints the figures.
"""

import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from assistant.core.models import Message
from assistant.inference.catalog import load_catalog
from assistant.inference.onnx_models.comet import Comet
from assistant.inference.onnx_models.encoders import OnnxEmbedder
from assistant.inference.selfcheck import PAIRS, QUESTIONS, check_model
from tests.inference.test_comet import RELATIONS

pytestmark = pytest.mark.slow


def checkpoint(repository):
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(repository, allow_patterns=["*.json", "*.txt", "model.safetensors"]))


@pytest.fixture
def convert(tmp_path):
    from assistant.inference.convert.to_onnx import export, quantise

    def like(name, source):
        entry = load_catalog().entries[name]
        export(source, entry.role, tmp_path / "full")
        quantise(tmp_path / "full", entry.recipe, tmp_path / "quantised")
        print(f"\n{name}: {sum(file.stat().st_size for file in (tmp_path / 'quantised').iterdir()) // 10**6} MB")
        return entry, tmp_path / "full", tmp_path / "quantised"

    yield like
    shutil.rmtree(tmp_path)


def test_contriever_pooling_and_scoring(convert):
    from transformers import AutoModel, AutoTokenizer

    source = checkpoint("google-bert/bert-base-uncased")
    entry, *folders = convert("contriever-msmarco", source)
    full, quantised = (OnnxEmbedder(folder, 1, "twin", entry.embedding) for folder in folders)
    texts = [text for pair in (*QUESTIONS, *PAIRS) for text in pair[:2]]
    model, tokenizer = AutoModel.from_pretrained(source), AutoTokenizer.from_pretrained(source)
    # One text at a time has no padding, so its plain mean is the reference.
    states = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0] for text in texts]
    expected = np.array([state.mean(0).tolist() for state in states])
    ours, small = full.embed_passages(texts), quantised.embed_queries(texts)
    np.testing.assert_allclose(ours, expected, atol=1e-4)
    correlation = np.corrcoef((small @ small.T).ravel(), (expected @ expected.T).ravel())[0, 1]
    print(f"{len(texts)} texts; largest difference {np.abs(ours - expected).max():.1e}; dot products {correlation:.4f}")
    print(check_model("embedder", quantised, full))
    assert correlation > 0.99


def test_comet_decoding(convert, reference_beams):
    from transformers import AutoModelForSeq2SeqLM

    source = checkpoint("facebook/bart-large-cnn")
    _, *folders = convert("comet-bart", source)
    full, quantised = (Comet(folder, 1) for folder in folders)
    model = AutoModelForSeq2SeqLM.from_pretrained(source)
    same = among = 0
    heads = ["PersonX moves to a small town by the sea and opens a bakery", "PersonX runs a marathon"]
    for head in heads:
        prompts = [full.prompt(head, relation) for relation in RELATIONS]
        expected = reference_beams(model, prompts, full.search)
        assert full.generate(prompts) == expected
        started = time.process_time()
        found = quantised.generate(prompts)
        print(f"{time.process_time() - started:.1f} CPU s for nine relations, {len(found[0][0])} tokens")
        same += sum(ours[0] == theirs[0] for ours, theirs in zip(found, expected, strict=True))
        among += sum(ours[0] in theirs for ours, theirs in zip(found, expected, strict=True))
    total = len(heads) * len(RELATIONS)
    print(f"quantised: same best sequence {same} of {total}; best among the reference's five {among} of {total}")
    print(check_model("commonsense", quantised, full))
    assert among >= 0.7 * total


def test_the_gguf_gives_the_checkpoints_probabilities(real):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    source = checkpoint("HuggingFaceTB/SmolLM2-360M-Instruct")
    model, tokenizer = AutoModelForCausalLM.from_pretrained(source), AutoTokenizer.from_pretrained(source)
    errors = []
    for question, answer in QUESTIONS:
        prompt = tokenizer.apply_chat_template([{"role": "user", "content": question}], add_generation_prompt=True)
        tokens = tokenizer.encode(answer)
        with torch.no_grad():
            steps = model(torch.tensor([prompt + tokens])).logits[0, len(prompt) - 1 : -1].log_softmax(-1)
        expected = steps[range(len(tokens)), tokens].sum().item()
        errors.append(abs(real.chat().score([Message("user", question)], [answer])[0] / expected - 1))
    print(f"\nlog probability of {len(errors)} answers: largest relative difference {max(errors):.3f}")
    assert max(errors) < 0.05
