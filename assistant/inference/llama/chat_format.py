"""Messages to prompt text, by the model's own template, with control tokens in anyone's text kept as text."""

import json
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from assistant.core.errors import ModelError
from assistant.core.models import Message
from assistant.inference.replies import FINAL_CHANNEL, THINKING

BREAK = "\ufdd0"
"""A Unicode noncharacter. The prompt is tokenised in runs between these, so no token can span one."""


def _refuse(reason: str) -> NoReturn:
    raise TemplateError(reason)


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """The same talk for a strict template: no system role, the user first, and no role twice in a row."""
    merged = [] if messages and messages[0].role != "assistant" else [Message("user", "")]
    for message in messages:
        turn = Message("user", message.content) if message.role == "system" else message
        if merged and merged[-1].role == turn.role:
            turn = Message(turn.role, f"{merged.pop().content}\n\n{turn.content}")
        merged.append(turn)
    return merged


class ChatFormat:
    def __init__(self, template: str, specials: Collection[str], bos: str = "", eos: str = "") -> None:
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = lambda value, **_: json.dumps(value, ensure_ascii=False)
        environment.globals.update(
            raise_exception=_refuse,
            strftime_now=lambda pattern: datetime.now().astimezone().strftime(pattern),
            bos_token=bos,
            eos_token=eos,
            enable_thinking=False,
        )
        self.has_channels = FINAL_CHANNEL in template
        if self.has_channels:
            environment.globals["reasoning_effort"] = "low"
        try:
            # Generation blocks only mark what a model was trained on.
            self._template = environment.from_string(re.sub(r"{%-?\s*(end)?generation\s*-?%}", "", template))
        except TemplateError as error:
            raise ModelError(f"The chat model's template can't be read ({error}): choose another model.") from error
        spellings = "|".join(re.escape(special) for special in specials if len(special) > 1) or "(?!)"
        self._special_start = re.compile(f"(?={spellings})(.)", re.DOTALL)

    def escape(self, text: str) -> str:
        return self._special_start.sub(rf"\1{BREAK}", text.replace(BREAK, ""))

    def render(self, messages: Sequence[Message]) -> str:
        try:
            prompt = self._render(messages)
        except TemplateError:
            try:
                prompt = self._render(_alternating(messages))
            except TemplateError as error:
                raise ModelError(f"The chat model's template refused the talk ({error}): choose another.") from error
        if self.has_channels and not prompt.endswith(FINAL_CHANNEL):
            # Such a model has no switch for its thinking, but goes on in whichever channel is open.
            return prompt + FINAL_CHANNEL
        # Some templates open a thought whatever they are told.
        for opening, closing in THINKING.items():
            if prompt.rstrip().endswith(opening):
                return f"{prompt}\n{closing}\n\n"
        return prompt

    def _render(self, messages: Sequence[Message]) -> str:
        turns = [{"role": message.role, "content": self.escape(message.content)} for message in messages]
        return self._template.render(messages=turns, add_generation_prompt=True)
