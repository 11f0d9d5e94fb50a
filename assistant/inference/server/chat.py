"""The chat model's interface over chat completions, the one call that every such server has."""

import json
import math
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property

from assistant.core.errors import UnusableAnswerError
from assistant.core.models import CUT_OFF, Message, Sampling
from assistant.core.settings.models import ModelSettings
from assistant.inference.replies import OnlyThoughtError, until_stop, without_thinking
from assistant.inference.server.choices import option_scores
from assistant.inference.server.completions import AnswerPiece, CompletionRequest, request_completion
from assistant.inference.server.endpoint import Endpoint
from assistant.inference.server.offer import Offered
from assistant.inference.server.picking import pick_model

BYTES_PER_TOKEN = 3
"""The protocol can't count tokens. English takes about four bytes each, so this errs towards a shorter prompt."""
STOP_THINKING = "turn its thinking off in the server, or choose another model with `kith models use`"


def _with_request(messages: Sequence[Message], request: str) -> list[Message]:
    if messages and messages[-1].role == "user":
        return [*messages[:-1], Message("user", f"{messages[-1].content}\n\n{request}")]
    return [*messages, Message("user", request)]


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


class ServerChat:
    def __init__(self, settings: ModelSettings) -> None:
        self._endpoint = Endpoint(settings)
        self._named, self._url = settings.server_model, settings.server_url
        self._thinks = False
        """Whether the model has been seen to think though told not to. It then gets room for that."""
        self.name = f"{settings.server_model or 'the model'} at {settings.server_url}"
        self.context_tokens = settings.context_tokens

    @cached_property
    def model(self) -> Offered:
        """The server is asked about it once, before anything of the user's is sent."""
        return pick_model(self._endpoint, self._named)

    def count_tokens(self, text: str) -> int:
        return math.ceil(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str]:
        if messages[-1].role == "assistant":
            messages = _with_request(messages, "Carry on from the very word at which you stopped. Repeat nothing.")
        parts: list[AnswerPiece] = []
        with closing(self._answer(CompletionRequest(messages, sampling), parts)) as pieces:
            yield from until_stop(pieces, sampling.stop)
        if any(part.cut_off for part in parts):
            yield CUT_OFF

    def served_name(self) -> str:
        """Tells one model from another, even where the settings leave the choice to the server."""
        return f"{self._named or self.model.name} at {self._url}"

    def warm(self, messages: Sequence[Message]) -> None:
        """Nothing: a draft is not the server's to see."""

    def complete(self, messages: Sequence[Message], sampling: Sampling, prefix: str = "") -> str:
        if not prefix:
            return "".join(self.stream(messages, sampling))
        # Not every server continues a started answer, so the opening is asked for, and then cut off.
        grammar = sampling.grammar and re.sub(r"(?m)^\s*root\s*::=", "kith-rest ::=", sampling.grammar)
        whole = replace(
            sampling,
            max_tokens=sampling.max_tokens + self.count_tokens(prefix),
            stop=(),
            grammar=grammar and f"root ::= {_literal(prefix)} kith-rest\n{grammar}",
        )
        answer = "".join(self.stream(_with_request(messages, f"Begin your answer with: {prefix}"), whole))
        rest = answer.lstrip().removeprefix(prefix.strip())
        return "".join(until_stop([rest.lstrip() if prefix[-1].isspace() else rest], sampling.stop))

    def score(self, messages: Sequence[Message], options: Sequence[str], prefix: str = "") -> list[float]:
        if not options:
            return []
        names = [option.strip() for option in options]
        lead = f"What follows {_literal(prefix)}? " if prefix.strip() else ""
        asked = _with_request(messages, f"{lead}Answer with exactly one of: {' | '.join(names)}")
        sampling = Sampling(
            max_tokens=max(len(name.encode(errors="replace")) for name in names) + 1,
            grammar=f"root ::= {' | '.join(map(_literal, names))}",
        )
        parts: list[AnswerPiece] = []
        answer = "".join(self._answer(CompletionRequest(asked, sampling, scored=True), parts))
        try:
            # The first token of a model that thinks is that of its thought.
            return option_scores(names, answer, parts[0].likely if parts and not self._thinks else {})
        except UnusableAnswerError:
            return option_scores(names, self.complete(asked, sampling), {})

    def clear(self) -> None:
        """Nothing is held here, and the protocol has no way to clear the server's cache."""

    def close(self) -> None:
        """No connection outlives its request."""

    def _answer(self, request: CompletionRequest, parts: list[AnswerPiece]) -> Generator[str]:
        """What the model says, without its thinking. `parts` is filled with what came."""
        if not self._thinks:
            try:
                yield from self._said(request, parts)
                return
            except OnlyThoughtError:
                self._thinks = True
                parts.clear()
        try:
            yield from self._said(replace(request, thinks=True), parts)
        except OnlyThoughtError as error:
            raise OnlyThoughtError(STOP_THINKING) from error

    def _said(self, request: CompletionRequest, parts: list[AnswerPiece]) -> Generator[str]:
        said = ""

        def texts(coming: Iterator[AnswerPiece]) -> Iterator[str]:
            for part in coming:
                parts.append(part)
                if part.reasoning.strip() and not (request.thinks or part.form or said):
                    raise OnlyThoughtError
                yield part.text

        with closing(request_completion(self._endpoint, self.model, request)) as coming:
            for piece in without_thinking(texts(coming)):
                if shown := piece if said else piece.lstrip():
                    said += shown
                    if not parts[0].form:
                        yield shown
        reasoning, form = "".join(part.reasoning for part in parts), parts[0].form if parts else None
        # LM Studio may hold the thought to the schema, and the answer then comes in the thought's place.
        answer = form.read(said or reasoning) if form else None
        cramped = form and not request.thinks and said and any(part.cut_off for part in parts)
        if reasoning.strip() and (cramped or (answer is None and not said)):
            raise OnlyThoughtError
        if form:
            # A server that ignored the schema has answered in plain words, which whoever asked will check.
            yield said if answer is None else answer
