import json
import os
import shutil
import subprocess
import sys

import pytest

from assistant.core.errors import InputError, ModelError
from assistant.core.settings import Settings
from assistant.inference.catalog import ROLES, load_catalog
from assistant.inference.loader import open_models
from assistant.inference.manifest import MANIFEST, write_manifest
from assistant.inference.report import report_models
from assistant.inference.sources import sources_for


def pretend(folder, name):
    (folder / name).mkdir()
    (folder / name / "model.onnx").write_bytes(b"weights")
    write_manifest(folder / name, load_catalog().entries[name], "")
    return folder / name


def by_role(settings, folder, run=False):
    return {report.role: report for report in report_models(settings, run=run, folder=folder)}


def test_every_preset_lists_models_of_the_right_role():
    catalog = load_catalog()
    for preset in catalog.presets.values():
        assert set(preset) == set(ROLES)
        assert all(catalog.entries[name].role == role for role, names in preset.items() for name in names)
    assert all(bool(entry.files) == (entry.recipe == "ready") for entry in catalog.entries.values())


def test_opening_and_planning_import_no_runtime(tmp_path):
    script = (
        "import sys; from assistant.core.settings import Settings\n"
        "from assistant.inference import loader, report, setup\n"
        "loader.open_models(Settings()).has('nli'); setup.plan_setup(Settings())\n"
        "print({'onnxruntime', 'llama_cpp', 'torch', 'huggingface_hub', 'numpy'} & set(sys.modules))"
    )
    found = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"KITH_MODELS": str(tmp_path)})
    assert found.strip() == b"set()"


def test_a_missing_model_says_how_to_get_it_and_is_seen_once_installed(tmp_path):
    models = open_models(Settings(), tmp_path)
    with pytest.raises(ModelError, match=r"No NLI model is installed.*kith models setup"):
        models.nli()
    assert not models.has("nli")
    pretend(tmp_path, "roberta-large-mnli")
    assert models.has("nli")


def test_the_report_shows_what_is_really_in_use(tmp_path):
    pretend(tmp_path, "e5-small-v2")
    reports = by_role(Settings(), tmp_path)
    assert (reports["embedder"].model, reports["embedder"].status) == ("e5-small-v2", "fallback")
    assert (reports["chat"].status, reports["chat"].ok, reports["commonsense"].ok) == ("missing", False, True)
    pretend(tmp_path, "contriever-msmarco")
    assert "BY-NC" in by_role(Settings(), tmp_path)["embedder"].licence


def test_a_named_model_is_never_replaced_by_another(tmp_path):
    pretend(tmp_path, "roberta-large-mnli")
    assert not open_models(Settings(models={"nli": "bart-large-mnli"}), tmp_path).has("nli")


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "model.onnx").write_bytes(b"weigh"),
        lambda folder: ((folder / "model.onnx").write_bytes(b"WEIGHTS"), os.utime(folder / "model.onnx", (1, 1))),
        lambda folder: (folder / "model.onnx").unlink(),
        lambda folder: (folder / MANIFEST).write_text("{"),
    ],
)
def test_a_damaged_file_is_named_with_the_mend(tmp_path, damage):
    damage(pretend(tmp_path, "e5-small-v2"))
    with pytest.raises(ModelError, match=r"e5-small-v2.*kith models setup"):
        open_models(Settings(), tmp_path).embedder()
    assert by_role(Settings(), tmp_path)["embedder"].status == "broken"


@pytest.mark.parametrize("value", ["no-such-model", "qwen3-4b", "~nobody-here/model", "{folder}"])
def test_a_bad_choice_names_its_setting(tmp_path, value):
    settings = Settings(models={"nli": value.format(folder=tmp_path)})
    with pytest.raises(InputError, match=r"models\.nli"):
        open_models(settings, tmp_path).nli()
    assert by_role(settings, tmp_path)["nli"].status == "broken"


def test_a_checkpoint_folder_says_how_it_pools_and_new_weights_are_a_new_model(tmp_path):
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    (tmp_path / "model.safetensors").write_bytes(b"old")
    settings = Settings(models={"embedder": str(tmp_path)})
    (old,) = sources_for("embedder", settings)
    (tmp_path / "model.safetensors").write_bytes(b"newer")
    assert old.embedding.pooling == "cls"
    assert sources_for("embedder", settings)[0].name != old.name


@pytest.mark.real
def test_a_gguf_file_and_a_model_folder_run_where_they_are(installed, tmp_path):
    chosen = {"chat": str(installed / "smollm2-360m/model.gguf"), "embedder": str(installed / "e5-small-v2")}
    settings = Settings(models=chosen | {"threads": 1})
    reports = by_role(settings, tmp_path, run=True)
    assert "3 of 3" in reports["chat"].detail
    assert "6 of 6" in reports["embedder"].detail
    assert open_models(settings, tmp_path).embedder().name == "e5-small-v2/onnx-int8"
    open_models(settings, tmp_path).unload("chat")


@pytest.mark.real
def test_the_embedder_never_changes_under_an_open_memory(installed, tmp_path):
    shutil.copytree(installed / "e5-small-v2", tmp_path / "e5-small-v2")
    models = open_models(Settings(), tmp_path)
    before = models.embedder()
    pretend(tmp_path, "contriever-msmarco")
    assert models.embedder() is before
