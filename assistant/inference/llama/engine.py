"""What the chat model's process can do, over one set of weights and two contexts."""

import codecs
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from assistant.core.errors import ModelError
from assistant.core.models import CUT_OFF, Message, Sampling
from assistant.inference.catalog import Decoding
from assistant.inference.llama.chat_format import BREAK, ChatFormat
from assistant.inference.llama.context import WORTH_SHELVING, Context, shared_length
from assistant.inference.llama.sampler import Sampler
from assistant.inference.llama.state_file import read_state, write_state
from assistant.inference.llama.weights import Weights
from assistant.inference.replies import THINKING_TAGS, until_stop, without_thinking

SHELF_BYTES = 450 * 10**6
"""Memory for side prompts set aside: about 3,000 tokens of a 4B model, or 10,000 of the smallest."""
SIDE_WINDOW = 1280
"""Side prompts are short, and a context takes all its memory at once. It is made larger if one needs that."""


class Engine:
    def __init__(self, path: Path, threads: int, window: int, gpu_layers: int, decoding: Decoding) -> None:
        self._weights = weights = Weights(path, gpu_layers)
        self._threads, self._decoding = threads, decoding
        self.window = min(window, weights.trained_window)
        specials = [*weights.controls.values(), *weights.markup.values()]
        self._format = ChatFormat(
            weights.template, specials, weights.spelling(weights.bos), weights.spelling(weights.eos)
        )
        # After one of these, the model would be writing someone else's turn, or in another channel.
        marks = weights.controls | (weights.markup if self._format.has_channels else {})
        self._ends = {token for token, spelling in marks.items() if spelling not in THINKING_TAGS}
        self._contexts: dict[bool, Context] = {}
        self._read_before = 0

    @property
    def tokens_read(self) -> int:
        return self._read_before + sum(context.tokens_read for context in self._contexts.values())

    def count(self, text: str) -> int:
        return len(self._tokenise(self._format.escape(text)))

    def warm(self, messages: Sequence[Message]) -> None:
        if messages[-1].role == "user":
            # The last token is left for the reply, which needs its logits: a recurrent model can't step back to it.
            tokens = self._start(self._format.render(messages))[:-1]
        else:
            # Two messages that differ at once show how far the user's next is known, in any template.
            tokens, other = (self._start(self._format.render([*messages, Message("user", text)])) for text in "A?")
            del tokens[shared_length(tokens, other) :]
        self._context(side=False).read(tokens[: self.window], outputs=0)

    def restore(self, file: Path | None) -> None:
        context = self._context(side=False)
        if file and context.is_empty and (saved := read_state(file, self._weights.identity)):
            context.load(*saved)

    def keep(self, messages: Sequence[Message], file: Path) -> bool:
        before = self.tokens_read
        self.warm(messages)
        if self.tokens_read - before < WORTH_SHELVING or not (saved := self._context(side=False).saved()):
            return False
        try:
            write_state(file, self._weights.identity, *saved)
        except OSError:
            return False
        return True

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str]:
        begun = messages[-1].role == "assistant"
        prompt = self.prompt(messages[:-1], messages[-1].content) if begun else self.prompt(messages)
        cut_off: list[str] = []

        def pieces() -> Iterator[str]:
            if not (yield from self._generate(self._context(side=False), prompt, sampling, lead_space=False)):
                cut_off.append(CUT_OFF)

        yield from until_stop(without_thinking(pieces()), sampling.stop)
        yield from cut_off

    def complete(self, messages: Sequence[Message], sampling: Sampling, prefix: str) -> str:
        # A space belongs to the token after it, and a prompt that ends in a bare one derails the model.
        lead_space = prefix.endswith(" ")
        prompt = self.prompt(messages, prefix.removesuffix(" "))
        pieces = self._generate(
            self._context(side=True, tokens=len(prompt) + sampling.max_tokens), prompt, sampling, lead_space
        )
        return "".join(until_stop(without_thinking(pieces), sampling.stop))

    def score(self, messages: Sequence[Message], options: Sequence[str], prefix: str) -> list[float]:
        prompt = self.prompt(messages, prefix)
        # Each option is tokenised with what precedes it, as the model would have written it.
        answers = [self.prompt(messages, prefix + option) for option in options]
        start = max(1, min(shared_length(prompt, answer) for answer in answers))
        context = self._context(side=True, tokens=max(map(len, answers)))
        scores = [0.0] * len(options)
        read: list[int] = []
        # Longest first: an option that is one token then needs nothing read for it.
        for index in sorted(range(len(options)), key=lambda index: -len(answers[index])):
            answer = answers[index]
            if len(answer) <= start:
                continue
            if not read or read[: len(answer) - 1] != answer[:-1]:
                read = answer[:-1]
                logits = context.read(read, outputs=len(answer) - start)
                logits -= logits.max(axis=1, keepdims=True)
                logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
            scores[index] = sum(float(logits[at, token]) for at, token in enumerate(answer[start:]))
        return scores

    def clear(self) -> None:
        for context in self._contexts.values():
            context.clear()

    def prompt(self, messages: Sequence[Message], prefix: str = "") -> list[int]:
        tokens = self._start(self._format.render(messages) + self._format.escape(prefix))
        if len(tokens) >= self.window:
            raise ModelError(
                f"The prompt has {len(tokens)} tokens and the chat model holds {self.window}: "
                "shorten it, or raise `models.context_tokens`."
            )
        return tokens

    def _start(self, text: str) -> list[int]:
        tokens, bos = self._tokenise(text), self._weights.bos
        return [bos, *tokens] if self._weights.wants_bos and tokens[:1] != [bos] else tokens

    def _tokenise(self, text: str) -> list[int]:
        return [token for run in text.split(BREAK) for token in self._weights.tokenise(run)]

    def _context(self, *, side: bool, tokens: int = 0) -> Context:
        window = min(SIDE_WINDOW, self.window) if side and tokens <= SIDE_WINDOW else self.window
        if side in self._contexts and self._contexts[side].window < window:
            self._read_before += self._contexts[side].tokens_read
            self._contexts.pop(side).close()
        if side not in self._contexts:
            self._contexts[side] = Context(self._weights, window, self._threads, SHELF_BYTES if side else 0)
        return self._contexts[side]

    def _generate(
        self, context: Context, prompt: list[int], sampling: Sampling, lead_space: bool
    ) -> Generator[str, None, bool]:
        """Returns whether the model ended the reply itself."""
        weights = self._weights
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with closing(Sampler(weights, sampling, self._decoding, lead_space)) as sampler:
            token = None
            for step in range(min(sampling.max_tokens, self.window - len(prompt))):
                token = sampler.choose(context.read(prompt)[0] if token is None else context.append(token))
                if weights.ends_reply(token) or token in self._ends:
                    return True
                piece = decoder.decode(weights.piece(token))
                yield piece.removeprefix(" ") if lead_space and not step else piece
        return False
