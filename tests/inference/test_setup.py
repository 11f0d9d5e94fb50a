import json
import re
import shutil
from dataclasses import replace

import psutil
import pytest
from filelock import FileLock
from typer.testing import CliRunner

from assistant.cli.models import app
from assistant.core.cancel import Cancel, Cancelled
from assistant.core.errors import InputError, ModelError
from assistant.core.installation import Installation
from assistant.core.settings import Settings
from assistant.inference.catalog import load_catalog
from assistant.inference.classifier import EXAMPLES
from assistant.inference.loader import open_models
from assistant.inference.report import report_models
from assistant.inference.setup import SetupPlan, plan_setup, run_setup
from assistant.inference.setup.machine import Machine

LAPTOP = Machine(memory_mb=16000, cores=8, gpu=False, free_disk_mb=100_000, can_convert=True)
READY_MADE = "Xenova/all-MiniLM-L6-v2"
CHECKPOINT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def planned(tmp_path, settings=None, machine=LAPTOP, **options):
    return plan_setup(settings or Settings(), folder=tmp_path / "models", machine=machine, **options)


def only(plan, *roles):
    return replace(plan, steps=tuple(step for step in plan.steps if step.role in roles))


def told(events, kind):
    return " ".join(event.message for event in events if event.kind == kind)


def publish(hub, folder):
    files = {
        "onnx/model_quantized.onnx": "model.onnx",
        "config.json": "config.json",
        "tokenizer.json": "tokenizer.json",
    }
    hub.repositories[READY_MADE] = {published: folder / name for published, name in files.items()}


@pytest.fixture
def in_one_file(installed, tmp_path):
    """An embedder as ready-made ones are published, with its weights inside its graph."""
    import onnx

    folder = shutil.copytree(installed / "e5-small-v2", tmp_path / "one-file")
    onnx.save(onnx.load(folder / "model.onnx"), folder / "model.onnx")
    return folder


@pytest.fixture
def ready_plan(tmp_path):
    return only(planned(tmp_path, Settings(models={"embedder": READY_MADE, "threads": 1})), "embedder")


def test_the_plan_states_sizes_and_licences_and_touches_nothing(tmp_path):
    plan = planned(tmp_path)
    text = "\n".join(plan.describe())
    assert "Qwen3-4B-Instruct-2507-GGUF, 2.5 GB, Apache-2.0" in text
    assert "contriever-msmarco, 440 MB, CC BY-NC 4.0 (non-commercial)" in text
    assert [step.role for step in plan.steps[:2]] == ["chat", "embedder"]
    assert (plan.warnings, plan.proposal, list(tmp_path.iterdir())) == ((), "", [])


@pytest.mark.parametrize(
    ("machine", "chat", "reason"),
    [
        ({"cores": 2}, "qwen3-1.7b", "slow"),
        ({"memory_mb": 8000}, "qwen3-1.7b", "memory"),
        ({"memory_mb": 4000}, "smollm2-360m", "memory"),
        ({"cores": 2, "gpu": True}, "qwen3-4b", ""),
    ],
)
def test_a_small_or_slow_machine_is_offered_a_lighter_chat_model(tmp_path, machine, chat, reason):
    plan = planned(tmp_path, machine=replace(LAPTOP, **machine))
    assert only(plan, "chat").first_choices[0].name == chat
    assert reason in plan.proposal if reason else not plan.proposal
    insisted = planned(tmp_path, machine=replace(LAPTOP, **machine), lighter=False)
    assert only(insisted, "chat").first_choices[0].name == "qwen3-4b"


def test_the_medium_preset_takes_the_makers_gguf_or_else_converts_the_same_weights(tmp_path):
    (step,) = only(planned(tmp_path, Settings(preset="medium")), "chat").steps
    assert [(entry.name, entry.recipe) for entry in step.sources] == [
        ("smollm2-1.7b", "ready"),
        ("smollm2-1.7b", "gguf-q4"),
        ("smollm2-360m", "gguf-q8"),
    ]
    assert (step.sources[1].source, step.sources[1].files) == (CHECKPOINT, {})
    assert planned(tmp_path).steps[0].sources[-3:] == step.sources


@pytest.mark.parametrize("name", ["smollm2-1.7b", CHECKPOINT, f"{CHECKPOINT}-GGUF"])
def test_a_named_model_has_both_its_sources_and_no_stand_in(tmp_path, name):
    sources = planned(tmp_path, Settings(models={"chat": name})).steps[0].sources
    assert [entry.source for entry in sources] == [f"{CHECKPOINT}-GGUF", CHECKPOINT]


def test_a_refused_gguf_is_followed_by_its_checkpoint(tmp_path, hub, monkeypatch):
    monkeypatch.setattr("assistant.inference.setup.run.free_disk_mb", lambda _: LAPTOP.free_disk_mb)
    events = list(run_setup(only(planned(tmp_path, Settings(models={"chat": "smollm2-1.7b"})), "chat")))
    first, second = (event.message for event in events if event.kind == "notice")
    assert first.endswith(f"(HTTP 403). Taking {CHECKPOINT} instead.")
    assert second.startswith(f"{CHECKPOINT} can't be had")
    assert "HTTP 403" in second
    assert "There is no chat model" in told(events, "missing")


def test_short_disk_and_memory_are_warned_of(tmp_path):
    warnings = " ".join(planned(tmp_path, machine=replace(LAPTOP, free_disk_mb=900, memory_mb=4000)).warnings)
    assert "900 MB is free" in warnings
    assert "roberta-large-mnli needs about 5.7 GB of memory" in warnings


def test_without_the_convert_extra_ready_made_files_are_taken(tmp_path):
    plan = planned(tmp_path, machine=replace(LAPTOP, can_convert=False))
    assert [entry.recipe for entry in plan.first_choices] == ["ready"] * 4
    (warning,) = plan.warnings
    assert "contriever-msmarco (the embedder)" in warning and "comet-bart (the commonsense model)" in warning
    assert Installation.of_this_copy().adding("convert") in warning
    named = planned(tmp_path, Settings(models={"nli": "bart-large-mnli"}), replace(LAPTOP, can_convert=False))
    missing = told(run_setup(only(named, "nli")), "missing")
    assert Installation.of_this_copy().adding("convert") in missing and "only your own sentences" in missing


def test_the_doctor_says_when_it_is_the_convert_extra_that_is_lacking(tmp_path, monkeypatch):
    def commonsense():
        return report_models(Settings(), run=False, folder=tmp_path)[-1].detail

    assert "`convert`" not in commonsense()
    monkeypatch.setattr("assistant.inference.report.can_convert", lambda: False)
    assert Installation.of_this_copy().adding("convert") in commonsense()


def test_a_tight_machine_converts_before_it_has_a_chat_model(tmp_path):
    plan = planned(tmp_path, machine=replace(LAPTOP, memory_mb=8000), lighter=False)
    assert [step.role for step in plan.steps] == ["embedder", "reranker", "nli", "commonsense", "chat"]
    assert "too little to convert roberta-large-mnli or comet-bart beside a chat" in " ".join(plan.describe())
    served = Settings(models={"server_url": "http://127.0.0.1:1/v1"})
    assert planned(tmp_path, served, replace(LAPTOP, memory_mb=8000)).crowded == planned(tmp_path).crowded == ()


@pytest.mark.real
def test_on_a_tight_machine_a_conversion_gives_way_to_a_chat(tmp_path, installed):
    own = shutil.copyfile(installed / "smollm2-360m/model.gguf", tmp_path / "own.gguf")
    (checkpoint := tmp_path / "checkpoint").mkdir()
    for name in ("config.json", "vocab.txt", "model.safetensors"):
        (checkpoint / name).write_text("{}")
    settings = Settings(models={"chat": str(own), "nli": str(checkpoint), "threads": 1})
    plan = only(planned(tmp_path, settings, replace(LAPTOP, memory_mb=2100)), "nli")
    chat = open_models(settings, plan.folder).chat()
    chat.count_tokens("This loads it.")
    events = run_setup(plan)
    assert next(events).message.startswith("Fetching") and chat.pid is None
    chat.count_tokens("The user types again.")
    assert "hasn't the memory to convert it beside the chat model" in told(events, "notice")
    chat.close()
    own.unlink()


def test_every_pin_is_well_formed_and_names_a_file_that_is_fetched():
    ways = [way for entry in load_catalog().entries.values() for way in entry.ways]
    assert {way.name for way in ways if not way.revision} == {
        "contriever",
        "comet-bart",
        "ms-marco-minilm-l6-v2-onnx",
        "roberta-large-mnli-onnx",
    }
    for way in ways:
        assert re.fullmatch("([0-9a-f]{40})?", way.revision)
        assert all(re.fullmatch("[0-9a-f]{64}", one) for one in way.sha256.values())
        assert set(way.sha256) <= set(way.files.values() or ["model.safetensors"])


@pytest.mark.parametrize(
    ("tag", "only_main", "fault"),
    [("sha256", False, "no longer the one that Kith knows"), ("sha1", True, "arrived corrupt")],
)
def test_other_weights_than_the_pinned_are_refused_even_from_the_cache(
    ready_plan, hub, tmp_path, tag, only_main, fault
):
    cached = tmp_path / f"empty-cache/models--{READY_MADE.replace('/', '--')}/snapshots/another"
    (cached / "onnx").mkdir(parents=True)
    for name in ("model.onnx", "onnx/model_quantized.onnx", "config.json", "tokenizer.json"):
        (cached / name).write_bytes(b"Other weights.")
    publish(hub, cached)
    hub.tag, hub.only_main = tag, only_main
    assert fault in told(run_setup(ready_plan), "notice")
    assert hub.revisions == {READY_MADE: "main" if only_main else ready_plan.first_choices[0].revision}


def test_bad_folders_are_explained(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        planned(tmp_path, from_folder=tmp_path / "absent")
    assert "holds none" in told(run_setup(planned(tmp_path / "new", from_folder=tmp_path)), "missing")
    (tmp_path / "models").write_text("a file")
    with pytest.raises(ModelError, match="KITH_MODELS"):
        list(run_setup(planned(tmp_path)))


def test_a_full_disk_stops_a_model_before_it_is_fetched(ready_plan, hub, monkeypatch):
    monkeypatch.setattr("assistant.inference.setup.run.free_disk_mb", lambda _: 5)
    assert "5 MB is free" in told(run_setup(ready_plan), "notice")
    assert hub.requests == []


def test_a_second_setup_waits_for_the_first(ready_plan):
    ready_plan.folder.mkdir()
    cancel = Cancel()
    with FileLock(ready_plan.folder / ".setup.lock"):
        events = cancel.over(run_setup(ready_plan))
        assert "Waiting" in next(events).message
        cancel.cancel()
        with pytest.raises(Cancelled):
            next(events)


def test_a_download_carries_the_token_and_ignores_hf_transfer(ready_plan, hub, tmp_path, monkeypatch):
    hub.token = "made-up"
    monkeypatch.setenv("HF_TOKEN", hub.token)
    monkeypatch.setenv("HF_HUB_ENABLE_HF_TRANSFER", "1")
    for name in ("model.onnx", "config.json", "tokenizer.json"):
        (tmp_path / name).write_bytes(b"Not a model.")
    publish(hub, tmp_path)
    assert "config.json is missing or corrupt" in told(run_setup(hub.pinned(ready_plan)), "notice")
    assert len(hub.requests) == 3


@pytest.mark.real
def test_a_refused_source_is_named_and_the_next_taken(tmp_path, hub, in_one_file, small):
    publish(hub, in_one_file)
    events = list(run_setup(hub.pinned(only(planned(tmp_path, small), "embedder"))))
    assert "intfloat/e5-small-v2 can't be had" in told(events, "notice")
    assert f"(HTTP 403). Taking {READY_MADE} instead" in told(events, "notice")
    assert any(0 < event.done_bytes < event.total_bytes for event in events)
    assert open_models(small, tmp_path / "models").embedder().name == "all-minilm-l6-v2/ready"
    assert only(planned(tmp_path, small, upgrade=False), "embedder").steps == ()
    assert [entry.name for entry in only(planned(tmp_path, small), "embedder").first_choices] == ["e5-small-v2"]


@pytest.mark.real
@pytest.mark.parametrize("ignore_ranges", [False, True])
def test_an_interrupted_download_leaves_no_model_and_resumes(ready_plan, hub, in_one_file, ignore_ranges):
    publish(hub, in_one_file)
    hub.stall_after = 25_000_000
    others = set(psutil.Process().children())
    events = run_setup(hub.pinned(ready_plan))
    kept = next(event.done_bytes for event in events if event.done_bytes > 20_000_000)
    events.close()
    assert set(psutil.Process().children()) <= others
    assert not (ready_plan.folder / "all-minilm-l6-v2").exists()
    hub.stall_after, hub.ignore_ranges, hub.requests = None, ignore_ranges, []
    assert told(run_setup(hub.pinned(ready_plan)), "installed")
    assert ignore_ranges or hub.requests[0][1] >= kept
    assert list((ready_plan.folder / ".partial").iterdir()) == []


@pytest.mark.real
@pytest.mark.parametrize("fault", ["self-check", "arrived corrupt", "can't be reached"])
def test_a_bad_download_is_never_installed(ready_plan, hub, installed, spoil, fault):
    publish(hub, spoil(installed / "e5-small-v2"))
    hub.corrupt = fault == "arrived corrupt"
    if fault == "can't be reached":
        hub.shutdown()
        hub.server_close()
    events = list(run_setup(hub.pinned(ready_plan)))
    assert fault in told(events, "notice")
    assert "There is no embedder" in told(events, "missing")
    assert not (ready_plan.folder / "all-minilm-l6-v2").exists()


@pytest.mark.real
def test_models_install_from_a_folder_chat_first_and_a_corrupt_one_is_replaced(tmp_path, hub, installed, small):
    def from_folder():
        plan = planned(tmp_path, small, replace(LAPTOP, can_convert=False), from_folder=installed)
        return [event for event in run_setup(only(plan, "chat", "embedder", "reranker")) if event.kind != "notice"]

    order = [(event.kind, event.role) for event in from_folder() if event.kind != "progress"]
    assert order == [
        ("installed", "chat"),
        ("installed", "embedder"),
        ("chat_ready", "chat"),
        ("installed", "reranker"),
    ]
    (tmp_path / "models/e5-small-v2/model.onnx").write_bytes(b"oops")
    assert told(from_folder(), "installed") == "The embedder is e5-small-v2."
    assert open_models(small, tmp_path / "models").embedder().embed_queries(["a"]).shape == (1, 384)
    assert hub.requests == []
    shutil.rmtree(tmp_path / "models")


@pytest.mark.real
def test_a_checkpoint_is_downloaded_converted_and_checked_against_full_precision(tmp_path, hub, installed, small):
    import torch
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(**sizes)).save_pretrained(tmp_path / "tiny")
    PreTrainedTokenizerFast(tokenizer_file=str(installed / "e5-small-v2/tokenizer.json")).save_pretrained(
        tmp_path / "tiny"
    )
    (tmp_path / "tiny/pytorch_model.bin").write_bytes(b"the same weights again")
    hub.repositories["facebook/contriever-msmarco"] = {path.name: path for path in (tmp_path / "tiny").iterdir()}
    events = list(run_setup(only(planned(tmp_path), "embedder")))
    assert told(events, "installed") == "The embedder is contriever-msmarco."
    assert "pytorch_model.bin" not in dict(hub.requests)
    manifest = json.loads((tmp_path / "models/contriever-msmarco/kith-model.json").read_text())
    assert "full precision" in manifest["check"]
    assert manifest["files"]["model.weights"]["size"] > manifest["files"]["model.onnx"]["size"]


def test_set_up_ends_by_fitting_every_table_of_examples(tmp_path, models, monkeypatch):
    fitted = []
    classify = models.classify
    monkeypatch.setattr(models, "classify", lambda table, texts: fitted.append(table) or classify(table, texts))
    monkeypatch.setattr("assistant.api.setup.open_models", lambda *_: models)
    monkeypatch.setattr("assistant.api.setup.plan_setup", lambda settings, **_: SetupPlan(settings, tmp_path, None))
    assert CliRunner().invoke(app, ["setup"]).exit_code == 0
    assert sorted(set(fitted)) == sorted(path.stem for path in EXAMPLES.glob("*.tsv"))


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_MODELS", str(tmp_path / "models"))
    rows = json.loads(CliRunner().invoke(app, ["list", "--json"]).output)
    assert {"name": "comet-bart", "installed": False}.items() <= rows[-1].items()
    assert "e5-small-v2" in CliRunner().invoke(app, ["list"]).output
    failure = CliRunner().invoke(app, ["setup", "--from", str(tmp_path)]).exception
    assert isinstance(failure, ModelError)
    assert "There is no chat model" in str(failure)
