"""COMET-BART: every relation of a head in one batch, decoded with cached attention."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assistant.core.errors import ModelError
from assistant.inference.onnx_models.beams import Beam, Search, beam_search
from assistant.inference.onnx_models.graph import Graph, Tensors
from assistant.inference.onnx_models.tokens import TextReader, read_config

HEAD_TOKENS = 64
"""ATOMIC's heads are one short sentence."""
GENERATE = "[GEN]"


class Comet:
    def __init__(self, folder: Path, threads: int) -> None:
        config = read_config(folder)
        if "decoder_start_token_id" not in config or "eos_token_id" not in config:
            raise ModelError(f"{folder} is not a BART model, so it can't be the commonsense model.")
        self.search = Search(
            config["decoder_start_token_id"], config["eos_token_id"], config.get("forced_bos_token_id")
        )
        self._reader = TextReader(folder, HEAD_TOKENS)
        self._encoder = Graph(folder / "encoder_model.onnx", threads)
        self._first_step = Graph(folder / "decoder_model.onnx", threads)
        self._later_steps = Graph(folder / "decoder_with_past_model.onnx", threads)

    def infer(self, head: str, relations: Sequence[str]) -> list[list[str]]:
        decode = self._reader.tokenizer.decode
        found = self.generate([self.prompt(head, relation) for relation in relations]) if relations else []
        tails = [[decode(list(tokens), skip_special_tokens=True).strip() for tokens in beams] for beams in found]
        return [list(dict.fromkeys(filter(None, texts))) for texts in tails]

    def prompt(self, head: str, relation: str) -> list[int]:
        """`{head} {relation} [GEN]`. Where the last two are single tokens, no space token comes between."""
        marks = [self._reader.tokenizer.token_to_id(mark) for mark in (relation, GENERATE)]
        if None in marks:
            return list(self._reader.encode(f"{head} {relation} {GENERATE}").ids)
        *text, end = self._reader.encode(head.strip()).ids
        return [*text, *marks, end]

    def generate(self, prompts: Sequence[Sequence[int]]) -> list[list[tuple[int, ...]]]:
        batch = self._reader.pad(prompts)
        states, *_ = self._encoder.run(batch).values()
        decoder = _CachedDecoder(self._first_step, self._later_steps, states, batch["attention_mask"])
        return beam_search(decoder.next_logits, len(prompts), self.search)


class _CachedDecoder:
    def __init__(self, first: Graph, later: Graph, states: NDArray[np.float32], mask: NDArray[np.int64]) -> None:
        self._first, self._later = first, later
        self._owners = list(range(len(states)))
        self._states = states
        self._of_input: Tensors = {"encoder_attention_mask": mask}
        self._of_output: Tensors = {}

    def next_logits(self, beams: Sequence[Beam]) -> NDArray[np.float32]:
        step: Tensors = {"input_ids": np.array([beam.tokens[-1:] for beam in beams], np.int64)}
        if len(beams[0].tokens) == 1:
            outputs = self._first.run(step | self._of_input | {"encoder_hidden_states": self._states})
            self._of_input |= _cache(outputs, "encoder")
        else:
            parents, owners = [beam.parent for beam in beams], [beam.owner for beam in beams]
            # Beams of one input attend to the same states, so those move only when the batch changes shape.
            if owners != self._owners:
                self._of_input = {name: tensor[parents] for name, tensor in self._of_input.items()}
                self._owners = owners
            step |= {name: tensor[parents] for name, tensor in self._of_output.items()}
            step["cache_position"] = np.array([len(beams[0].tokens) - 1], np.int64)
            outputs = self._later.run(step | self._of_input)
        self._of_output = _cache(outputs, "decoder")
        return outputs["logits"][:, -1]


def _cache(outputs: Tensors, side: str) -> Tensors:
    return {name.replace("present", "past_key_values"): tensor for name, tensor in outputs.items() if side in name}
