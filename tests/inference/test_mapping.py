import sys

import psutil
import pytest

from assistant.inference.llama.weights import Weights


@pytest.mark.real
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked to let go")
def test_a_model_file_is_not_held_in_memory_after_loading(installed):
    file = (installed / "smollm2-360m/model.gguf").resolve()

    def resident():
        return sum(part.rss for part in psutil.Process().memory_maps() if part.path == str(file))

    before = resident()
    Weights(file, 0)
    assert resident() - before < file.stat().st_size / 10
