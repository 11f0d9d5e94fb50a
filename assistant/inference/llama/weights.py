"""A GGUF file, loaded: its weights, vocabulary and metadata."""

import ctypes
import logging
import os
from pathlib import Path
from typing import Any

import llama_cpp

from assistant.core.errors import ModelError
from assistant.inference.llama.mapping import release_pages

LONGEST_PIECE_BYTES = 1024


class Weights:
    def __init__(self, path: Path, gpu_layers: int) -> None:
        # Left to itself it logs thousands of lines, which would bury the last words of a crash.
        logging.getLogger("llama-cpp-python").setLevel(logging.ERROR)
        llama_cpp.llama_backend_init()
        self.on_gpu = gpu_layers != 0 and llama_cpp.llama_supports_gpu_offload()
        model = self._open(path, gpu_layers) if self.on_gpu else None
        if not model:
            # Too little GPU memory is no reason not to chat.
            self.on_gpu, model = False, self._open(path, 0)
        if not model:
            raise ModelError(
                f"{path} is corrupt, or not a GGUF model that this llama.cpp can run: "
                "run `kith models setup`, or choose another with `kith models use`."
            )
        release_pages(path)
        self.model: Any = model
        status = path.stat()
        self.identity = [str(path), status.st_size, status.st_mtime_ns, llama_cpp.__version__, bool(self.on_gpu)]
        """What must be the same for one process to use what another has read."""
        self.vocabulary: Any = llama_cpp.llama_model_get_vocab(model)
        self.size: int = llama_cpp.llama_vocab_n_tokens(self.vocabulary)
        self.trained_window: int = llama_cpp.llama_model_n_ctx_train(model)
        self.recurrent: bool = llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model)
        template = llama_cpp.llama_model_chat_template(self.model, None)
        if not template:
            raise ModelError(f"{path} has no chat template: name an instruction-tuned model in `models.chat`.")
        self.template: str = template.decode()
        self.bos: int = llama_cpp.llama_vocab_bos(self.vocabulary)
        self.eos: int = llama_cpp.llama_vocab_eos(self.vocabulary)
        self.wants_bos: bool = llama_cpp.llama_vocab_get_add_bos(self.vocabulary)
        self.controls: dict[int, str] = {}
        self.markup: dict[int, str] = {}
        """Tokens such as `<think>`, which llama.cpp finds in any text although they are not control tokens."""
        for token in range(self.size):
            kind = llama_cpp.llama_vocab_get_attr(self.vocabulary, token)
            if kind & (llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN):
                self.controls[token] = self.spelling(token)
            elif kind & llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED and self.spelling(token).startswith(("<", "[")):
                self.markup[token] = self.spelling(token)

    @staticmethod
    def _open(path: Path, gpu_layers: int) -> Any:
        parameters = llama_cpp.llama_model_default_params()
        parameters.n_gpu_layers = gpu_layers
        return llama_cpp.llama_model_load_from_file(os.fsencode(path), parameters)

    def tokenise(self, text: str) -> list[int]:
        """Control tokens are recognised: `ChatFormat` keeps them out of anyone's text."""
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (3 * len(data) + 8))()
        count = llama_cpp.llama_tokenize(self.vocabulary, data, len(data), tokens, len(tokens), False, True)
        return list(tokens[:count])

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(LONGEST_PIECE_BYTES)
        size = llama_cpp.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(size, 0)]

    def spelling(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""

    def ends_reply(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self.vocabulary, token))
