"""A Llama-architecture checkpoint as GGUF, at 8 or 4 bits. Needs neither torch nor transformers."""

import ctypes
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from assistant.core.errors import ModelError

Q8_BLOCK = 32
_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
# llama.cpp knows pre-tokenisers by name, not by description.
_PRE_TOKENISERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}


def write_gguf(checkpoint: Path, target: Path) -> None:
    config, tokeniser, options = (
        json.loads((checkpoint / name).read_bytes())
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    pre = tokeniser.get("pre_tokenizer") or {}
    pre_name = _PRE_TOKENISERS.get(tuple(step.get("type") for step in pre.get("pretokenizers", [pre])))
    files = sorted(checkpoint.glob("*.safetensors"))
    if config.get("model_type") != "llama" or config.get("rope_scaling") or not pre_name or not files:
        raise ModelError(f"Kith converts only chat models built like SmolLM2: name a GGUF file, not {checkpoint}.")
    writer = gguf.GGUFWriter(target, "llama")
    _describe(writer, config)
    _add_vocabulary(writer, tokeniser, config)
    writer.add_tokenizer_pre(pre_name)
    template = checkpoint / "chat_template.jinja"
    writer.add_chat_template(template.read_text("utf-8") if template.is_file() else options.get("chat_template", ""))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, values in (tensor for file in files for tensor in _tensors(file)):
        if count := heads.get(name.split(".")[-2]):
            # transformers rotates the halves of each head; llama.cpp rotates neighbouring pairs.
            values = values.reshape(count, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)
        if not (renamed := names.get_name(name, try_suffixes=(".weight", ".bias"))):
            raise ModelError(f"{checkpoint} has a tensor that Kith doesn't know, {name}: name a GGUF file instead.")
        if values.ndim == 2 and values.shape[1] % Q8_BLOCK == 0:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(renamed, gguf.quantize(values, kind), raw_dtype=kind)
        else:
            writer.add_tensor(renamed, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def quantise_to_q4(source: Path, target: Path) -> None:
    """Q4_0, since a CPU reads a prompt with it a third faster than with Q4_K_M, and it is made in seconds."""
    import llama_cpp

    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype, options.allow_requantize = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0, True
    if llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(options)):
        raise ModelError(f"llama.cpp could not quantise it: check that the disk of {target.parent} has room.")


def _tensors(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Read directly, since the safetensors library has no bfloat16 without torch."""
    data = np.memmap(path, np.uint8, "r")
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, tensor in json.loads(data[8:body].tobytes()).items():
        if name != "__metadata__":
            start, end = tensor["data_offsets"]
            values = np.frombuffer(data[body + start : body + end], _STORED_AS[tensor["dtype"]])
            if tensor["dtype"] == "BF16":
                values = (values.astype(np.uint32) << 16).view(np.float32)
            yield name, values.astype(np.float32).reshape(tensor["shape"])


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(writer: gguf.GGUFWriter, tokeniser: dict[str, Any], config: dict[str, Any]) -> None:
    kinds = gguf.TokenType
    tokens = {number: (text, kinds.NORMAL) for text, number in tokeniser["model"]["vocab"].items()}
    for added in tokeniser["added_tokens"]:
        tokens[added["id"]] = added["content"], kinds.CONTROL if added["special"] else kinds.USER_DEFINED
    rows = [tokens.get(number, (f"[PAD{number}]", kinds.UNUSED)) for number in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([kind for _, kind in rows])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokeniser["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
