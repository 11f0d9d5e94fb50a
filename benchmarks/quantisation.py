"""The installed NLI model against its full-precision export, and against ONNX Runtime's own dynamic quantiser.

python benchmarks/quantisation.py PAIRS    # gzipped lines of `premise</s>hypothesis</s>label`, as in Dialogue NLI
"""

import argparse
import gzip
import random
import shutil
import tempfile
import time
from dataclasses import astuple
from pathlib import Path

import numpy as np

from assistant.core.paths import model_folder
from assistant.inference.catalog import load_catalog
from assistant.inference.convert.to_onnx import export
from assistant.inference.onnx_models.encoders import OnnxNli

MODEL = "roberta-large-mnli"
ALONE = 60
"""How many pairs are judged again one at a time."""


def verdicts(model: OnnxNli, pairs: list[tuple[str, str]]) -> np.ndarray:
    return np.array([astuple(verdict) for verdict in model.judge(pairs)])


def main() -> None:
    from huggingface_hub import snapshot_download
    from onnxruntime.quantization import quantize_dynamic

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--limit", type=int, default=400)
    arguments = parser.parse_args()
    lines = gzip.decompress(arguments.pairs.read_bytes()).decode().splitlines()
    pairs = [tuple(line.split("</s>")[:2]) for line in random.Random(0).sample(lines, arguments.limit)]
    source = snapshot_download(
        load_catalog().entries[MODEL].source, allow_patterns=["*.json", "*.txt", "*.safetensors"]
    )
    with tempfile.TemporaryDirectory() as scratch:
        full, stock = Path(scratch, "full"), Path(scratch, "stock")
        export(Path(source), "nli", full)
        shutil.copytree(full, stock, ignore=shutil.ignore_patterns("*.onnx"))
        quantize_dynamic(full / "model.onnx", stock / "model.onnx", per_channel=True, reduce_range=True)
        print("| Recipe | MB | Pairs per CPU second | Same label | Mean shift | Largest shift when alone |")
        expected = None
        for name, folder in (("full precision", full), ("per batch", stock), ("per token", model_folder() / MODEL)):
            model = OnnxNli(folder, threads=1)
            alone = np.concatenate([verdicts(model, [pair]) for pair in pairs[:ALONE]])
            started = time.process_time()
            found = verdicts(model, pairs)
            speed = len(pairs) / (time.process_time() - started)
            expected = found if expected is None else expected
            agreement = (found.argmax(1) == expected.argmax(1)).mean()
            print(
                f"| {name} | {sum(file.stat().st_size for file in folder.glob('model.*')) // 10**6} | {speed:.1f} "
                f"| {agreement:.3f} | {np.abs(found - expected).max(1).mean():.3f} "
                f"| {np.abs(found[:ALONE] - alone).max():.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
