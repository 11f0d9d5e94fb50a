"""Listing, switching and removing models, as the API, the commands and the app do it."""

import ast
import json
import shutil
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import assistant
from assistant import Assistant, KithError
from assistant.chat.skills import SKILLS
from assistant.cli import main
from assistant.core.models import Skill
from assistant.core.settings import Settings, load_settings
from assistant.inference import elsewhere
from assistant.inference.catalog import Entry, load_catalog
from assistant.inference.loader import open_models
from assistant.inference.manifest import write_manifest
from tests.inference.standins import Hosted, Ollama, serving
from tests.inference.tiny import write_tiny
from tests.tui.driving import using


def saying(path, letter):
    """A model whose every reply is one letter."""
    return write_tiny(path, follows={">": letter, letter: "<|im_end|>"})


def pull(folder, name, file):
    """As Ollama lays a model out. A cloud model has no weights."""
    layers = [{"mediaType": "application/vnd.ollama.image.license", "digest": "sha256:0"}]
    if file:
        layers.append({"mediaType": "application/vnd.ollama.image.model", "digest": file.name.replace("-", ":")})
    manifest = folder / "manifests" / name
    manifest.parent.mkdir(parents=True, exist_ok=True)
    manifest.write_text(json.dumps({"layers": layers}))


def install(folder, name):
    saying(folder / name / "model.gguf", "K")
    write_manifest(folder / name, load_catalog().entries[name], "")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A user's folder with a model of Kith's and one of Ollama's."""
    for name in ("OLLAMA_MODELS", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(elsewhere, "OLLAMA_SERVICE_FOLDERS", ())
    for name, folder in {"HF_HOME": "hf", "KITH_MODELS": "models", "KITH_HOME": "home"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    install(tmp_path / "models", "smollm2-360m")
    ollama = tmp_path / ".ollama/models"
    pull(ollama, "registry.ollama.ai/library/qwen3/8b", saying(ollama / "blobs/sha256-1", "Q"))
    yield tmp_path
    open_models(Settings()).unload("chat")


@pytest.fixture
def run(machine, monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["kith", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return call


def opened(**settings):
    return Assistant.open(settings={"chat.temperature": 0, "jobs.idle_seconds": 3600} | settings)


def ready(kith):
    return {model.id: model for model in kith.models() if model.role == "chat" and model.ready}


def test_other_programs_chat_models_are_listed_and_nothing_else_of_theirs(machine):
    ollama, studio = machine / ".ollama/models", machine / ".lmstudio/models/ibm/granite"
    pull(ollama, "hf.co/unsloth/Gemma/Q4", write_tiny(ollama / "blobs/sha256-2"))
    pull(ollama, "registry.ollama.ai/library/embed/latest", write_tiny(ollama / "blobs/sha256-3", pooling=True))
    pull(ollama, "registry.ollama.ai/library/oss/120b-cloud", None)
    pull(ollama, "registry.ollama.ai/library/half/pulled", ollama / "blobs/sha256-4")
    (ollama / "manifests/hf.co/unsloth/Gemma/.DS_Store").write_bytes(b"\xff")
    write_tiny(studio / "granite-Q4.gguf")
    write_tiny(studio / "mmproj-F16.gguf", template="")
    (studio / "empty.gguf").touch()
    write_tiny(machine / "disk/a/b/moved.gguf")
    (machine / ".cache/lm-studio").mkdir(parents=True)
    (machine / ".cache/lm-studio/settings.json").write_text(json.dumps({"downloadsFolder": str(machine / "disk")}))
    write_tiny(machine / "hf/hub/models--a--b/snapshots/abc/Q4/phi.gguf")
    assert {(one.name, one.place) for one in elsewhere.found_elsewhere()} == {
        ("qwen3:8b", "Ollama"),
        ("hf.co/unsloth/Gemma:Q4", "Ollama"),
        ("granite-Q4", "LM Studio"),
        ("moved", "LM Studio"),
        ("phi", "Hugging Face"),
    }


def test_a_switch_holds_at_once_and_at_the_next_start_and_frees_the_old_model(machine):
    with opened() as kith:
        assert (kith.ask("Good morning"), kith.model_name()) == ("K", "smollm2-360m")
        old = open_models(load_settings(machine / "home")).chat()
        assert old.pid
        assert kith.use_model("Qwen3:8b").id == "ollama/qwen3:8b"
        assert kith.ask("Good evening") == "Q"
        assert [id for id, model in ready(kith).items() if model.in_use] == ["ollama/qwen3:8b"]
        assert old.pid is None
    with opened() as kith:
        assert kith.model_name() == "ollama/qwen3:8b"


def test_a_model_that_cannot_run_changes_nothing(machine):
    (machine / "bad.gguf").write_bytes(b"GGUF" + bytes(99))
    with opened() as kith:
        with pytest.raises(KithError, match=r"bad\.gguf is corrupt"):
            kith.use_model(str(machine / "bad.gguf"))
        assert kith.model_name() == "smollm2-360m"
    assert not (machine / "home/config.toml").exists()


def test_a_bad_choice_is_explained(machine):
    for folder in ("a", "b"):
        write_tiny(machine / f".lmstudio/models/{folder}/twin.gguf")
    mends = {"smollm2-36": "Did you mean smollm2-360m", "": "no model or file", "server/x": "no model or file"}
    mends |= {"qwen3-4b": "not installed.*kith models setup", "e5-small-v2": r"set models\.embedder", "twin": "Several"}
    with opened() as kith:
        for name, mend in mends.items():
            with pytest.raises(KithError, match=mend):
                kith.use_model(name)


def test_switching_between_the_server_and_the_disk_keeps_the_server_and_its_consent(run, machine):
    hosted = Hosted("bge:m3", embeds=True), Hosted("llama:3b"), Hosted("qwen3:8b"), Hosted("oss:cloud")
    with serving(Ollama, *hosted) as server:
        run("config", "set", "models.server_url", server.url)
        with opened() as kith:
            assert [id for id in ready(kith) if "server" in id] == [f"server/{one.name}" for one in hosted[1:]]
            assert (kith.model_name(), "ollama.com" in ready(kith)["server/oss:cloud"].note) == ("llama:3b", True)
            with pytest.raises(KithError, match="server_consent"):
                kith.use_model("oss:cloud")
            with pytest.raises(KithError, match="server/qwen3:8b, ollama/qwen3:8b"):
                kith.use_model("qwen3:8b")
            assert not server.chats
            kith.use_model("smollm2-360m")
            assert (load_settings(machine / "home").models.served, kith.model_name()) == (False, "smollm2-360m")
            kith.use_model("server/qwen3:8b")
            assert kith.ask("Good morning") == "Hello from qwen3:8b."
        assert "server/qwen3:8b\tserver\tIn use." in run("models", "use")[1]
    status, out, err = run("models", "list")
    assert (status, "smollm2-360m" in out, "can't be reached" in err) == (0, True, True)


def test_a_setting_that_names_a_lost_file_is_shown_and_can_be_mended(run):
    run("config", "set", "models.chat", "/gone/old.gguf")
    assert "which isn't there" in json.loads(run("models", "list", "--json")[1])[0]["note"]
    assert run("models", "use", "smollm2-360m")[:2] == (0, "Kith now chats with smollm2-360m.\n")


def test_only_kiths_own_unused_models_are_removed(run, machine):
    models = machine / "models"
    install(models, "qwen3-4b")
    refusals = {"smollm2-360m": "in use", "qwen3:8b": "not Kith's", "qwen3-1.7b": "not installed"}
    for name, reason in (refusals | {str(models / "smollm2-360m"): "not Kith's", "..": "kith"}).items():
        status, _, err = run("models", "remove", name)
        assert (status, reason.lower() in err.lower()) == (1, True), err
    with FileLock(models / ".setup.lock"):
        assert "being set up" in run("models", "remove", "qwen3-4b")[2]
    assert run("models", "remove", "qwen3-4b", "--yes")[:2] == (0, "Removed qwen3-4b.\n")
    assert [path.name for path in models.glob("[a-z]*")] == ["smollm2-360m"]
    assert (machine / ".ollama/models/blobs/sha256-1").is_file()


def test_a_model_named_by_its_path_is_in_use_and_a_conversion_no_longer_named_can_go(machine):
    made = machine / "models/mine-0123abcd"
    saying(made / "model.gguf", "M")
    write_manifest(made, Entry(made.name, "chat", "/old/checkpoint", "", "gguf-q8", local=True), "")
    with opened(**{"models.chat": str(machine / "models/smollm2-360m/model.gguf")}) as kith:
        with pytest.raises(KithError, match="in use"):
            kith.remove_model("smollm2-360m")
        kith.remove_model(made.name)
    assert not made.exists()


def test_the_doctor_shows_the_calibration_and_runs_it_only_when_asked(run):
    def skills(*flags):
        return {
            one["skill"]: one["status"] for one in json.loads(run("doctor", "--quick", "--json", *flags)[1])["skills"]
        }

    assert set(skills().values()) == {"untried"}
    passing = Skill(SKILLS[0][0].name, SKILLS[0][0].version, [lambda _: True] * len(SKILLS[0][0].trials))
    open_models(Settings(preset="small")).calibration(passing)
    found = skills("--calibrate")
    # Guesses are checked by the NLI model, which is not installed.
    assert [found[name] for name in ("reading", "evidence", "guessing")] == ["passed", "failed", "untried"]
    assert "reading\tpassed\tIt reads your messages" in run("doctor", "--quick")[1]


def test_trust_is_not_lent_to_another_file_of_the_same_name(machine):
    first = write_tiny(machine / "a/model.gguf")
    second = shutil.copy(first, machine / "model.gguf")
    skill = Skill("test", 1, [lambda _: True])
    assert open_models(Settings().with_chat(str(first))).calibration(skill).passed
    assert open_models(Settings().with_chat(str(second))).known_calibration(skill) is None


def test_the_doctor_knows_every_skill():
    sources = [path.read_text(encoding="utf-8") for path in Path(assistant.__file__).parent.rglob("*.py")]
    nodes = [node for source in sources if "Skill(" in source for node in ast.walk(ast.parse(source))]
    made = [node.args[0].value for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "Skill"]
    assert sorted(made) == sorted(skill.name for skill, *_ in SKILLS)


async def test_the_app_switches_the_model_and_shows_it_in_the_header(machine):
    async with using(opened) as user:
        await user.sees("esc later")
        await user.press("escape")
        await user.until(lambda: user.lines[0].endswith("smollm2-360m"))
        await user.enter("/model nothing-such")
        await user.sees("There is no model")
        await user.enter("/model")
        await user.sees("● smollm2-360m", "Ollama")
        await user.press("down", "enter")
        await user.sees("Now chatting with qwen3:8b.")
        await user.until(lambda: user.lines[0].endswith("ollama/qwen3:8b"))
