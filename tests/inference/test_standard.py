"""The default preset from end to end, against a hub that serves twins under the real models' names.

A twin has its model's architecture and the files of its day: pickled weights, and for COMET no `tokenizer.json`.
"""

import json
import shutil

import pytest

from assistant import Assistant
from assistant.core.settings import Settings
from assistant.inference.catalog import load_catalog
from assistant.inference.report import report_models
from assistant.inference.selfcheck import HEADS
from assistant.inference.setup import plan_setup, run_setup
from assistant.persona.atomic import RELATIONS
from tests.inference.test_setup import LAPTOP, told
from tests.inference.test_twins import checkpoint

pytestmark = pytest.mark.slow

TAUGHT = {("PersonX plays the cello in an orchestra", "xAttr"): "musical"}
TAUGHT |= {(head, relation): f"{head.split()[1]} {relation[1:]}" for head in HEADS for relation in RELATIONS}


def contriever(folder):
    """MiniLM is a BERT that is pooled by its mean too, and unlike bert-base it was trained to retrieve."""
    from transformers import AutoTokenizer, BertModel

    source = checkpoint("sentence-transformers/all-MiniLM-L6-v2")
    BertModel.from_pretrained(source, add_pooling_layer=False).save_pretrained(folder, safe_serialization=False)
    AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"architectures": ["Contriever"]}))
    return folder


def comet(folder, vocabulary):
    """A tiny BART with the real vocabulary, which knows a few inferences by heart and says "none" to the rest."""
    import torch
    from transformers import BartConfig, BartForConditionalGeneration, BartTokenizer

    tokenizer = BartTokenizer(vocabulary / "vocab.json", vocabulary / "merges.txt")
    tokenizer.add_tokens([*RELATIONS, "[GEN]"])
    tokenizer.save_pretrained(folder)
    pairs = [(head, relation) for head in dict.fromkeys(head for head, _ in TAUGHT) for relation in RELATIONS]
    batch = tokenizer([f"{head}{relation}[GEN]" for head, relation in pairs], padding=True, return_tensors="pt")
    tails = tokenizer([f" {TAUGHT.get(pair, 'none')}" for pair in pairs], padding=True, return_tensors="pt").input_ids
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 128}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    model = BartForConditionalGeneration(BartConfig(vocab_size=len(tokenizer), d_model=64, dropout=0, **sizes))
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(200):
        model(**batch, labels=tails.masked_fill(tails == tokenizer.pad_token_id, -100)).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(folder, safe_serialization=False)
    (folder / "generation_config.json").unlink()
    return folder


@pytest.fixture
def twins(tmp_path, installed):
    nli = checkpoint("FacebookAI/roberta-large-mnli")
    folders = {
        "facebook/contriever-msmarco": contriever(tmp_path / "contriever"),
        "cross-encoder/ms-marco-MiniLM-L6-v2": checkpoint("cross-encoder/ms-marco-MiniLM-L6-v2"),
        "FacebookAI/roberta-large-mnli": nli,
        "mismayil/comet-bart-ai2": comet(tmp_path / "comet", nli),
    }
    served = {name: {path.name: path for path in at.iterdir() if path.is_file()} for name, at in folders.items()}
    qwen = load_catalog().entries["qwen3-4b"]
    yield served | {qwen.source: {qwen.files["model.gguf"]: installed / "smollm2-360m/model.gguf"}}
    shutil.rmtree(tmp_path)


def test_set_up_chat_expand_and_recall(twins, hub, tmp_path, monkeypatch):
    hub.repositories = twins
    monkeypatch.setenv("KITH_MODELS", str(tmp_path / "models"))
    monkeypatch.delenv("KITH_PRESET")
    plan = plan_setup(Settings(), machine=LAPTOP)
    events = list(run_setup(hub.pinned(plan)))
    assert "can't be had" not in told(events, "notice")
    assert hub.revisions == {entry.source: entry.revision or "main" for entry in plan.first_choices}
    reports = report_models(Settings())
    assert [(report.model, report.status) for report in reports] == [(one.name, "ok") for one in plan.first_choices]

    with Assistant.open(tmp_path / "home", settings={"chat.temperature": 0}) as kith:
        assert "Paris" in kith.ask("What is the capital of France?")
        for fact in ("I play the cello in an orchestra.", "My landlord raised the rent.", "I am afraid of spiders."):
            kith.remember(fact)
        kith.run_jobs()
        assert "I am musical." in [fact.text for fact in kith.facts(history=True) if fact.origin == "inferred"]
        # It shares no word with the fact, so only a vector can find it.
        assert kith.recall("Which creatures scare me?", kinds=["fact"])[0].text == "I am afraid of spiders."
        assert kith._home.store.marker("embedder") == "contriever-msmarco/onnx-block8"
