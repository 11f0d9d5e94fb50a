"""USi's network: GPT-2 with two heads, one that writes an answer and one that tells a person's from a distractor."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch.nn.functional import cross_entropy, linear, pad, softplus
from torch.nn.utils.rnn import pad_sequence
from transformers import GPT2Config, GPT2Model
from transformers.modeling_utils import no_init_weights

from assistant.evaluation.clariq.copying import REASONS, reasons
from assistant.evaluation.clariq.data import Asked
from assistant.evaluation.clariq.fit import FEATURES, fit
from assistant.evaluation.clariq.lessons import Lesson
from assistant.evaluation.clariq.pieces import Mark, Reader, Tree

# One pass over the data needs no dropout, which is slow on a CPU. The activation is GPT-2's own, fused.
_QUICKER = {"attn_pdrop": 0, "embd_pdrop": 0, "resid_pdrop": 0, "activation_function": "gelu_pytorch_tanh"}
_MARK_SIZE = 0.03
# An answer's first word says yes or no, and would otherwise be a tenth of what is learned.
_OPENING_WEIGHT = 3.0
# GPT-2's tokens are in order of frequency. Writing is twice as quick if rarer ones can only be copied.
_COMMON_TOKENS = 8192


@dataclass(frozen=True)
class Losses:
    """Each is a tensor with a value for each lesson."""

    words: Any
    """The negative log likelihood of the person's answer."""
    opening: Any
    """That of its first token."""
    tokens: Any
    lead: Any
    """By how much the second head prefers the person's answer to the distractor."""

    def total(self) -> Any:
        extra = _OPENING_WEIGHT - 1
        language = (self.words + extra * self.opening).sum() / (self.tokens + extra).sum()
        return 2 * language + softplus(-self.lead).mean()


class Network(torch.nn.Module):
    def __init__(self, gpt: GPT2Model, tokeniser: Tokenizer) -> None:
        super().__init__()
        self.gpt, self.reader = gpt, Reader(tokeniser)
        self.marks = torch.nn.Embedding(len(Mark), gpt.config.n_embd)
        self.fitting = torch.nn.Linear(FEATURES, gpt.config.n_embd, bias=False)
        self.copying = torch.nn.Linear(gpt.config.n_embd, REASONS, bias=False)
        self.chooser = torch.nn.Linear(gpt.config.n_embd, 1, bias=False)
        torch.nn.init.normal_(self.marks.weight, std=_MARK_SIZE)
        for head in (self.fitting, self.copying, self.chooser):
            torch.nn.init.zeros_(head.weight)
        # They are half of the weights, and a word that is not in the data must still be copied from a need.
        gpt.wte.requires_grad_(False)

    @classmethod
    def pretrained(cls, folder: Path) -> "Network":
        if json.loads((folder / "config.json").read_bytes()).get("model_type") != GPT2Config.model_type:
            raise ValueError("it is not a GPT-2")
        gpt = GPT2Model.from_pretrained(folder, local_files_only=True, **_QUICKER)
        return cls(gpt, Tokenizer.from_file(str(folder / "tokenizer.json")))

    @classmethod
    def unpacked(cls, packed: dict[str, Any]) -> "Network":
        with no_init_weights():
            gpt = GPT2Model(GPT2Config.from_dict(json.loads(packed["config"])))
        network = cls(gpt, Tokenizer.from_str(packed["tokeniser"]))
        network.load_state_dict(packed["weights"])
        return network

    def packed(self) -> dict[str, Any]:
        config, tokeniser = self.gpt.config.to_json_string(), self.reader.tokeniser.to_str()
        return {"config": config, "tokeniser": tokeniser, "weights": self.state_dict()}

    def losses(self, lessons: Sequence[Lesson]) -> Losses:
        tree, true, false = Tree(), [], []
        for lesson in lessons:
            context = self.reader.context(lesson.asked)
            true.append(tree.add([*context, self.reader.answer(lesson.answer)]))
            false.append(tree.add([*context, self.reader.answer(lesson.distractor)]))
        states, _ = self.read(tree)
        answers = [place for places in true for place in places]
        asked, sizes = [lesson.asked for lesson in lessons], torch.tensor([len(places) for places in true])
        before = states[[tree.paths[place][-2] for place in answers]]
        before = before.index_add(0, sizes.cumsum(0) - sizes, self.openings(asked))
        said = [[tree.tokens[place][0] for place in places] for places in true]
        logits = self.logits(
            before, [(one, its[:at]) for one, its in zip(asked, said, strict=True) for at in range(len(its))]
        )
        each = cross_entropy(logits, torch.tensor(tree.tokens)[answers, 0], reduction="none").split(sizes.tolist())
        ends = states[[places[-1] for places in true]] - states[[places[-1] for places in false]]
        return Losses(
            torch.stack([one.sum() for one in each]),
            torch.stack([one[0] for one in each]),
            sizes,
            self.chooser(ends)[:, 0],
        )

    def read(self, tree: Tree, start: int = 0, past: Any = None) -> tuple[Any, Any]:
        """The states of the tree's tokens from `start` on, and the `past` to give when it has grown."""
        tokens, paths = torch.tensor([tree.tokens[start:]]), tree.paths[start:]
        mask = torch.full((len(paths), len(tree.tokens)), -torch.inf)
        for row, path in zip(mask, paths, strict=True):
            row[path] = 0
        read = self.gpt(
            inputs_embeds=self.gpt.wte(tokens[..., 0]) + self.marks(tokens[..., 1]),
            attention_mask=mask[None, None],
            position_ids=torch.tensor([[len(path) - 1 for path in paths]]),
            past_key_values=past,
            use_cache=True,
        )
        return read.last_hidden_state[0], read.past_key_values

    def openings(self, asked: Sequence[Asked]) -> Any:
        """What each question's fit adds to the state from which the answer's first word is chosen."""

        def vector_of(word: str) -> Any:
            vector = (self.gpt.wte.weight[self.reader.tokens(word)] - self._centre).sum(0)
            return (vector / vector.norm()).numpy()

        return self.fitting(torch.tensor([fit(one, vector_of) for one in asked]))

    @cached_property
    def _centre(self) -> Any:
        return self.gpt.wte.weight.mean(0)

    def logits(
        self, states: Any, drafts: Sequence[tuple[Asked, Sequence[int]]], pull: Any = 0, *, common_only: bool = False
    ) -> Any:
        """GPT-2's, shifted for the context's tokens: a no repeats the need, and not the question.

        Each state has a draft, which is what was asked and the answer's tokens so far. `pull` is added to what each
        reason counts for.
        """
        read = {one: (self.reader.context(one), self.reader.need(one.need)) for one in dict(drafts)}
        each = [torch.tensor(reasons(*read[one], said)) for one, said in drafts]
        # The padding is a reason that there is not, for a token that any vocabulary has.
        tokens, why = (
            pad_sequence([its[:, column] for its in each], batch_first=True, padding_value=padding)
            for column, padding in enumerate((0, REASONS))
        )
        vectors = self.gpt.wte.weight
        if common_only:
            common = linear(states, vectors[:_COMMON_TOKENS])
            logits = pad(common, (0, len(vectors) - common.shape[1]), value=-torch.inf)
            logits.scatter_(1, tokens, (vectors[tokens] @ states[..., None])[..., 0])
        else:
            logits = linear(states, vectors)
        return logits.scatter_add_(1, tokens, pad(self.copying(states) + pull, (0, 1)).gather(1, why))
