"""The models: their catalogue, their set-up, and the runtimes behind `assistant.core.models`."""

import os

# ONNX Runtime reads this once, when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
