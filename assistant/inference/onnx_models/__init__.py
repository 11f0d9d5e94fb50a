"""The models that run on ONNX Runtime."""

import os

# ONNX Runtime reads this once, when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
