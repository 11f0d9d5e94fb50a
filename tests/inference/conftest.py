import shutil
import threading
import time

import numpy as np
import pytest

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.paths import model_folder
from assistant.core.settings import Settings
from assistant.inference.loader import open_models
from tests.inference.hub import Hub


@pytest.fixture(scope="session")
def small():
    return Settings(preset="small", models={"threads": 1})


@pytest.fixture(scope="session")
def installed():
    """The folder with the small preset's models. Tests only read it."""
    return model_folder()


@pytest.fixture(scope="session")
def real(small, installed):
    return open_models(small, installed)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty-cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def cancel_soon():
    """Runs work that would take far longer, cancels it once it is under way, and expects `Cancelled`."""

    def run(work, after=0.3):
        cancel = Cancel()
        threading.Timer(after, cancel.cancel).start()
        with cancel.active(), pytest.raises(Cancelled):
            work()

    return run


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait


@pytest.fixture
def spoil(tmp_path):
    """A copy of an installed encoder that still runs, with its weights shuffled."""
    import onnx
    from onnx import numpy_helper

    def copy(folder):
        target = shutil.copytree(folder, tmp_path / f"spoilt-{folder.name}")
        model = onnx.load(target / "model.onnx")
        for tensor in model.graph.initializer:
            if tensor.data_type == onnx.TensorProto.INT8:
                shuffled = np.random.default_rng(0).permuted(numpy_helper.to_array(tensor), axis=0)
                tensor.CopyFrom(numpy_helper.from_array(shuffled, tensor.name))
        onnx.save(model, target / "model.onnx")
        return target

    return copy


@pytest.fixture
def reference_beams():
    """What transformers' own beam search gives for the same prompts, in the shape of `Comet.generate`."""
    import torch
    from transformers import GenerationConfig

    def generate(model, prompts, search):
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(prompt) for prompt in prompts], True, 1)
        config = GenerationConfig(
            num_beams=search.width,
            num_return_sequences=search.width,
            max_length=search.max_length,
            length_penalty=search.length_penalty,
            no_repeat_ngram_size=search.unrepeated_ngram,
            early_stopping=True,
            decoder_start_token_id=search.start,
            eos_token_id=search.end,
            forced_eos_token_id=search.end,
            forced_bos_token_id=search.forced_first,
            pad_token_id=1,
        )
        rows = model.generate(ids, config, attention_mask=(ids != 1).long(), use_model_defaults=False).tolist()
        ended = [tuple(row[: row.index(search.end, 1) + 1]) for row in rows]
        return [ended[start : start + search.width] for start in range(0, len(ended), search.width)]

    return generate
