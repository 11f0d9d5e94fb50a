import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path


def test_onnx_runtime_is_told_before_it_loads():
    script = (
        "import os, sys, assistant.inference; assert 'onnxruntime' not in sys.modules;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    told = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"})
    assert told.strip() == b"1"


def test_a_runtime_with_an_uploader_says_that_it_heeds_the_variable():
    privacy = Path(find_spec("onnxruntime").origin).with_name("Privacy.md").read_text(encoding="utf-8")
    assert "1DS" not in privacy or "ORT_DISABLE_TELEMETRY=1" in privacy
