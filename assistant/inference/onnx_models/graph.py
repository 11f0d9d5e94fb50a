"""One ONNX graph, run so that `current_cancel()` can stop it."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray
from onnxruntime.capi import onnxruntime_pybind11_state as native

from assistant.core.cancel import current_cancel
from assistant.core.errors import ModelError
from assistant.inference.manifest import REPAIR

# ONNX Runtime's exceptions share no base class but Exception.
RUNTIME_ERRORS: tuple[type[Exception], ...] = (
    RuntimeError,
    *(kind for kind in vars(native).values() if isinstance(kind, type) and issubclass(kind, Exception)),
)
FATAL_ONLY = 4

Tensors = dict[str, NDArray[Any]]


class Graph:
    """Loaded when first run.

    Packing a large model's weights for the CPU takes longer than a few short runs lose without it. So the first
    `unpacked_tokens` are read without, which changes only the rounding.
    """

    def __init__(self, path: Path, threads: int, unpacked_tokens: int = 0) -> None:
        self._path = path
        self._threads = threads
        self._loading = threading.Lock()
        self._session: Any = None
        self._packed = False
        self._unpacked_left = unpacked_tokens

    def _session_for(self, tokens: int) -> Any:
        with self._loading:
            self._unpacked_left -= tokens
            if self._session is None or (self._unpacked_left <= 0 and not self._packed):
                self._session, self._packed = None, self._unpacked_left <= 0
                self._session = self._open()
            return self._session

    def _open(self) -> Any:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        # Failures arrive as exceptions; a log line would be drawn over the terminal app.
        options.log_severity_level = FATAL_ONLY
        # Threads that went on spinning after a run would take cores from the chat model.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.disable_prepacking", str(int(not self._packed)))
        try:
            return onnxruntime.InferenceSession(str(self._path), options, providers=["CPUExecutionProvider"])
        except RUNTIME_ERRORS as error:
            raise ModelError(f"The model file {self._path} is corrupt or not an ONNX model: {REPAIR}.") from error

    def run(self, tensors: Mapping[str, NDArray[Any]]) -> Tensors:
        """All outputs by name, in the graph's order. Tensors that the graph has no input for are ignored."""
        session = self._session_for(tensors["input_ids"].size)
        inputs = [node.name for node in session.get_inputs()]
        if missing := [name for name in inputs if name not in tensors]:
            raise ModelError(f"{self._path} needs the input '{missing[0]}', so it is the wrong kind of model.")
        cancel = current_cancel()
        options = onnxruntime.RunOptions()
        options.log_severity_level = FATAL_ONLY
        try:
            with cancel.interrupting(lambda: setattr(options, "terminate", True)):
                results = session.run(None, {name: tensors[name] for name in inputs}, options)
        except RUNTIME_ERRORS as error:
            cancel.check()
            raise ModelError(f"{self._path} failed while running ({error}): `kith doctor` checks it.") from error
        return {node.name: result for node, result in zip(session.get_outputs(), results, strict=True)}
