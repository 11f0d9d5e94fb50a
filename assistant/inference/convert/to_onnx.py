"""A transformers checkpoint as ONNX: first at full precision, then quantised."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import onnx
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from optimum.exporters.onnx import OnnxConfig, main_export
from transformers import AutoTokenizer

from assistant.core.models import ModelRole
from assistant.inference.catalog import Recipe
from assistant.inference.convert.per_token import quantise_per_token

TASKS: Mapping[ModelRole, str] = {
    "embedder": "feature-extraction",
    "nli": "text-classification",
    "reranker": "text-classification",
    "commonsense": "text2text-generation-with-past",
}
OPSET = 18
INT8_ARITHMETIC = 4


def export(checkpoint: Path, role: ModelRole, folder: Path) -> None:
    """Write the full-precision graphs, `config.json` and `tokenizer.json`."""
    _unbind_partials(OnnxConfig)
    main_export(
        str(checkpoint),
        folder,
        task=TASKS[role],
        opset=OPSET,
        library_name="transformers",
        local_files_only=True,
        no_post_process=True,
        # The self-check runs the graphs, and costs a fraction of this.
        do_validation=False,
    )
    if role == "commonsense":
        # The exporter moves the decoding settings to a file of their own.
        shutil.copyfile(checkpoint / "config.json", folder / "config.json")
    # Older checkpoints have only a vocabulary file; the runtime needs the one-file form.
    AutoTokenizer.from_pretrained(checkpoint, local_files_only=True).backend_tokenizer.save(
        str(folder / "tokenizer.json")
    )


def _unbind_partials(exporter: Any) -> None:
    """optimum keeps partials in class attributes, and from Python 3.14 those are bound like methods."""
    for name, value in list(vars(exporter).items()):
        if isinstance(value, partial):
            setattr(exporter, name, staticmethod(value))
    for kind in exporter.__subclasses__():
        _unbind_partials(kind)


def quantise(exported: Path, recipe: Recipe, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(exported / name, folder / name)
    for path in exported.glob("*.onnx"):
        model = onnx.load(path)
        model = _in_blocks(model) if recipe == "onnx-block8" else quantise_per_token(model)
        # ONNX Runtime maps weights that have a file of their own, so it holds only the words that it has met.
        graph, weights = folder / path.name, folder / f"{path.stem}.weights"
        onnx.save(model, graph, save_as_external_data=True, location=weights.name)
        # onnx makes it private, and a model folder may be shared.
        shutil.copymode(graph, weights)


def _in_blocks(model: Any) -> Any:
    """Slower than per-token products, but close enough for a decoder, whose errors compound, and for BERT-base."""
    model = quantise_per_token(model, products=False)
    quantiser = MatMulNBitsQuantizer(model, bits=8, block_size=32, is_symmetric=True, accuracy_level=INT8_ARITHMETIC)
    quantiser.process()
    return quantiser.model.model
