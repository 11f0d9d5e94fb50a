"""Reading all of a long attachment, a windowful at a time."""

from collections.abc import Generator, Sequence

from assistant.chat.attachments.parts import Part, joined
from assistant.core.errors import UnusableAnswerError
from assistant.core.events import Progress
from assistant.core.models import ChatModel, Message, Sampling
from assistant.core.text import shorten

# A summary is at most this share of what it sums up, so each round leaves less, and the rounds end.
_SHRINKS_TO = 1 / 8
_LONGEST_SUMMARY = 200
_REQUEST_WIDTH = 200
_REPEAT_PENALTY = 1.1
_ASKED = (
    "{text}\n\nThat is one part of a longer text. Summarise this part in a few sentences, with its names and figures. "
    'The summary will be used for this request: "{request}"'
)


def batches(chat: ChatModel, parts: Sequence[Part], tokens: int) -> list[list[Part]]:
    """Runs of parts that each fit in `tokens`."""
    runs: list[list[Part]] = []
    room = 0
    for part in parts:
        if (size := chat.count_tokens(joined([part]))) > room:
            runs.append([])
            room = tokens
        runs[-1].append(part)
        room -= size
    return runs


def summarise(
    chat: ChatModel, runs: Sequence[Sequence[Part]], request: str, tokens: int
) -> Generator[Progress, None, str]:
    """The runs' summaries, summarised in their turn until they fit in `tokens`."""
    longest = min(_LONGEST_SUMMARY, int(tokens * _SHRINKS_TO))
    sampling = Sampling(max_tokens=longest, repeat_penalty=_REPEAT_PENALTY)
    done = 0
    while True:
        summaries, total = [], done + len(runs)
        for run in runs:
            yield Progress("reading", done, total)
            asked = _ASKED.format(text=joined(run), request=shorten(request, _REQUEST_WIDTH))
            if not (summary := chat.complete([Message("user", asked)], sampling).strip()):
                raise UnusableAnswerError(
                    f"The model wrote no summary of part {done + 1} of the attachment. Try again, or ask a question."
                )
            summaries.append(Part("", summary))
            done += 1
        shorter = batches(chat, summaries, tokens)
        # A server may not keep to `max_tokens`. What still doesn't fit is then cut, and the user is told.
        if len(shorter) == 1 or len(shorter) >= len(runs):
            yield Progress("reading", done, total)
            return f"Summaries of the parts of the attached text, in order:\n{joined(summaries)}"
        runs = shorter
