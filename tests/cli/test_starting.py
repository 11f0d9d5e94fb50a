"""What a command loads before it can answer."""

import subprocess
import sys

import pytest

PROBE = """
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from assistant.cli import main
main()
"""
HEAD_START = """
import sys, threading
from assistant.api.head_start import preload_models
from assistant.inference.loader import _loaded
preload_models(sys.argv[1])
next(thread for thread in threading.enumerate() if thread.name == "head start").join()
print(*(role for role, models in _loaded.items() if any(getattr(one, "pid", True) for one in models.values())))
print("lancedb" in sys.modules)
"""


def run(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True).stdout


def test_reading_the_store_imports_no_model_runtime_and_no_rest_client(tmp_path):
    loaded = set(run(PROBE, "--home", tmp_path, "facts", "--json").split())
    assert "lancedb" in loaded
    assert not loaded & {"lance_namespace_urllib3_client.api", "onnxruntime", "llama_cpp", "tokenizers", "textual"}


def test_a_program_that_wants_the_rest_client_too_still_gets_it():
    code = "import assistant.memory.database; from lance_namespace_urllib3_client import TableApi; print(TableApi)"
    assert "TableApi" in run(code)


@pytest.mark.real
@pytest.mark.parametrize(("message", "checked"), [("What is my dog called?", True), ("Write a haiku on rain.", False)])
def test_a_turns_models_start_before_the_store_is_imported_and_no_others(message, checked):
    assert run(HEAD_START, message).split() == ["chat", "embedder", "reranker", *["nli"] * checked, "False"]
