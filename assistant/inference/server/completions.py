"""One request for a chat completion, in the richest form that the server accepts."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from assistant.core.models import Message, Sampling
from assistant.inference.catalog import Decoding
from assistant.inference.child import Packet
from assistant.inference.server.defusing import defuse
from assistant.inference.server.endpoint import Endpoint, RefusedError
from assistant.inference.server.offer import Offered
from assistant.inference.server.schema import AnswerForm, answer_form

TOP_TOKENS = 10
JSON_TOKENS = 24
"""What the braces, quotes and spacing around an answer may take."""
THINKING_TOKENS = 1024
"""Added to the limit of a model that thinks whatever it is told."""
UNSUPPORTED = (400, 422, 500)
"""What servers answer to a field that they don't have."""


@dataclass(frozen=True)
class CompletionRequest:
    messages: Sequence[Message]
    sampling: Sampling
    scored: bool = False
    """Whether the first token's probabilities are wanted. Such an answer is not streamed."""
    thinks: bool = False


@dataclass(frozen=True)
class AnswerPiece:
    """A piece of an answer."""

    text: str
    reasoning: str
    cut_off: bool
    form: AnswerForm | None
    """What the answer was asked to be wrapped in."""
    likely: dict[str, float] = field(default_factory=dict)


def request_completion(endpoint: Endpoint, model: Offered, request: CompletionRequest) -> Generator[AnswerPiece]:
    *richer, plainest = _bodies(model, request)
    for body, form in (*richer, plainest):
        try:
            with closing(endpoint.call("chat/completions", body)) as answers:
                for answer in answers:
                    yield from _parts(endpoint, answer, form)
            return
        except RefusedError as error:
            if body is plainest[0] or error.status not in UNSUPPORTED:
                raise


def _bodies(model: Offered, request: CompletionRequest) -> Iterator[tuple[Packet, AnswerForm | None]]:
    """Richest first. A server ignores a field that it lacks, or refuses it, and then the next is tried."""
    sampling = request.sampling
    # Ollama and LM Studio heed the first switch, and llama.cpp and vLLM the second.
    effort = {"reasoning_effort": "low" if request.thinks else "none"}
    extras = {"repeat_penalty": sampling.repeat_penalty, "chat_template_kwargs": {"enable_thinking": False}}
    # The probabilities are of use only if the first token is the answer's own.
    form = answer_form(sampling.grammar) if sampling.grammar and not (model.takes_grammar or request.scored) else None
    if form:
        formed = _standard(model, request, form)
        yield from ((formed | added, form) for added in (extras | effort, extras, {}))
    standard = _standard(model, request, None)
    extended = standard | extras | ({"grammar": sampling.grammar} if sampling.grammar else {})
    if request.scored:
        yield extended | effort | {"logprobs": True, "top_logprobs": TOP_TOKENS}, None
    yield from ((body, None) for body in (extended | effort, extended, standard))


def _standard(model: Offered, request: CompletionRequest, form: AnswerForm | None) -> Packet:
    sampling, decoding = request.sampling, Decoding().unless_set(request.sampling)
    messages = _asking_for(form, request.messages) if form else request.messages
    body: Packet = {
        "model": model.name,
        "messages": [{"role": message.role, "content": defuse(message.content)} for message in messages],
        "max_tokens": sampling.max_tokens + THINKING_TOKENS * request.thinks + JSON_TOKENS * bool(form),
        "temperature": decoding.temperature,
        "top_p": decoding.top_p,
        "stream": not request.scored,
    }
    if sampling.seed is not None:
        body["seed"] = sampling.seed
    if form:
        body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": form.schema}}
    return body


def _asking_for(form: AnswerForm, messages: Sequence[Message]) -> list[Message]:
    """The model is not shown the schema, so it is told of the form, and the worked examples are put in it."""
    opening = [message.content for message in messages[:1] if message.role == "system"]
    rest = messages[len(opening) :]
    formed = [Message(one.role, form.write(one.content)) if one.role == "assistant" else one for one in rest]
    return [Message("system", "\n\n".join([*opening, form.request])), *formed]


def _parts(endpoint: Endpoint, answer: Packet, form: AnswerForm | None) -> list[AnswerPiece]:
    try:
        return [_part(choice, form) for choice in answer["choices"][:1]]
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise endpoint.nonsense() from error


def _part(choice: Packet, form: AnswerForm | None) -> AnswerPiece:
    said = choice.get("delta") or choice.get("message") or {}
    tokens = (choice.get("logprobs") or {}).get("content") or [{}]
    return AnswerPiece(
        str(said.get("content") or ""),
        str(said.get("reasoning") or said.get("reasoning_content") or ""),
        choice.get("finish_reason") == "length",
        form,
        {token["token"]: float(token["logprob"]) for token in tokens[0].get("top_logprobs") or []},
    )
