"""The chat model's interface over chat completions, the one call that every such server has."""

import json
import math
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from assistant.core.errors import ModelError
from assistant.core.models import CUT_OFF, Message, Sampling
from assistant.core.settings.models import ModelSettings
from assistant.inference.catalog import Decoding
from assistant.inference.child import Packet
from assistant.inference.replies import until_stop, without_thinking
from assistant.inference.server.choices import option_scores
from assistant.inference.server.endpoint import Endpoint, RefusedError

BYTES_PER_TOKEN = 3
"""The protocol can't count tokens. English takes about four bytes each, so this errs towards a shorter prompt."""
TOP_TOKENS = 10
UNSUPPORTED = (400, 422, 500)
"""What servers answer to a field that they don't have."""
CONTROL_TOKEN = re.compile(
    r"(?=<[|｜][^<>\s]{1,40}>|<[^<>\s]{1,40}\|>|</?(?:s|bos|eos|think)>|<(?:start|end)_of_\w+>"
    r"|\[/?(?:INST|SYSTEM_PROMPT|THINK)\])(.)"
)
"""A server's vocabulary can't be seen, so these are the spellings that the common families use."""


def defuse(text: str) -> str:
    """Servers read control tokens in any text. A zero-width space inside keeps them text."""
    return CONTROL_TOKEN.sub("\\1\u200b", text.encode(errors="replace").decode())


def _with_request(messages: Sequence[Message], request: str) -> list[Message]:
    if messages and messages[-1].role == "user":
        return [*messages[:-1], Message("user", f"{messages[-1].content}\n\n{request}")]
    return [*messages, Message("user", request)]


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


class ServerChat:
    def __init__(self, settings: ModelSettings) -> None:
        self._endpoint = Endpoint(settings)
        self._model, self._url = settings.server_model, settings.server_url
        self.name = f"{settings.server_model or 'the model'} at {settings.server_url}"
        self.context_tokens = settings.context_tokens

    def count_tokens(self, text: str) -> int:
        return math.ceil(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str]:
        if messages[-1].role == "assistant":
            messages = _with_request(messages, "Carry on from the very word at which you stopped. Repeat nothing.")
        cut_off: list[str] = []

        def text(choice: Any) -> str:
            piece = self._text(choice)
            if choice.get("finish_reason") == "length":
                cut_off[:] = [CUT_OFF]
            return piece

        with closing(self._choices(messages, sampling, stream=True)) as choices:
            yield from until_stop(without_thinking(map(text, choices)), sampling.stop)
        yield from cut_off

    def served_name(self) -> str:
        """Tells one model from another, even where the settings leave the choice to the server."""
        return f"{self._model_name()} at {self._url}"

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
        choices = list(self._choices(asked, sampling, stream=False))
        try:
            tokens = (choices[0].get("logprobs") or {}).get("content") or [{}]
            likely = {token["token"]: float(token["logprob"]) for token in tokens[0].get("top_logprobs") or []}
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise self._endpoint.nonsense() from error
        return option_scores(names, "".join(without_thinking([self._text(choices[0])])), likely)

    def clear(self) -> None:
        """Nothing is held here, and the protocol has no way to clear the server's cache."""

    def close(self) -> None:
        """No connection outlives its request."""

    def _choices(self, messages: Sequence[Message], sampling: Sampling, *, stream: bool) -> Generator[Any]:
        standard: Packet = {
            "model": self._model_name(),
            "messages": [{"role": message.role, "content": defuse(message.content)} for message in messages],
            "max_tokens": sampling.max_tokens,
            "temperature": Decoding().unless_set(sampling).temperature,
            "top_p": sampling.top_p,
            "stream": stream,
        } | ({} if sampling.seed is None else {"seed": sampling.seed})
        extended = standard | {"repeat_penalty": sampling.repeat_penalty}
        extended |= {"chat_template_kwargs": {"enable_thinking": False}}
        extended |= {"grammar": sampling.grammar} if sampling.grammar else {}
        richest = [] if stream else [extended | {"logprobs": True, "top_logprobs": TOP_TOKENS}]
        for body in (*richest, extended, standard):
            try:
                with closing(self._endpoint.call("chat/completions", body)) as answers:
                    for answer in answers:
                        if not isinstance(answer, dict) or not isinstance(answer.get("choices"), list):
                            raise self._endpoint.nonsense()
                        yield from answer["choices"][:1]
                return
            except RefusedError as error:
                if body is standard or error.status not in UNSUPPORTED:
                    raise

    def _text(self, choice: Any) -> str:
        try:
            return str((choice.get("delta") or choice.get("message") or {}).get("content") or "")
        except AttributeError as error:
            raise self._endpoint.nonsense() from error

    def _model_name(self) -> str:
        if not self._model:
            try:
                (listing,) = self._endpoint.call("models")
                names = [str(model["id"]) for model in listing["data"] or []]
            except (LookupError, TypeError, ValueError) as error:
                raise self._endpoint.nonsense() from error
            if not names:
                raise ModelError("The chat server lists no model: load one there, or set `models.server_model`.")
            self._model = names[0]
        return self._model
