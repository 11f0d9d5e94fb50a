"""The package as users install it, away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHIPPED = ("assistant", "models", "migrations", "pyproject.toml", "README.md", "LICENSE")


def run(*command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(
        ROOT, repository, ignore=lambda at, names: set(names) - set(SHIPPED) if at == str(ROOT) else {"__pycache__"}
    )
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), ("commit", "-m", "test")):
        run("git", *identity, *step, cwd=repository)
    return f"git+{repository.as_uri()}"


def test_no_library_can_arrive_in_an_untried_major_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert [needed for needed in project["dependencies"] if "<" not in needed] == ["tzdata"]


def test_the_wheel_claims_no_generic_name(wheel):
    assert {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == {
        "assistant"
    }


@pytest.mark.real
@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_an_installed_copy_chats(source, request, tmp_path):
    site = tmp_path / "site"
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", site)
    run(*pip, request.getfixturevalue(source))
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site), "KITH_HOME": str(tmp_path / "home")}}
    found = run(sys.executable, "-c", "from assistant.core.paths import bundled; print(bundled('models'))", **outside)
    assert Path(found.strip()).is_relative_to(site)
    kith = (sys.executable, "-m", "assistant")
    run(*kith, "config", "set", "chat.temperature", "0", **outside)  # a sampled reply can miss the answer
    assert "Paris" in run(*kith, "ask", "What is the capital of France?", **outside)
