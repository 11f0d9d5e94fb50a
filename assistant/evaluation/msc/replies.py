"""The chat model plays one of the two speakers, and its reply is set against the one that the person gave."""

from collections.abc import Sequence

from assistant.core.models import ChatModel, Message, Sampling
from assistant.evaluation.msc.memory import Personas
from assistant.evaluation.multisession import Utterance
from assistant.evaluation.overlap import Overlap

LIKELIHOOD = "log likelihood per token"

_INSTRUCTION = "Two friends, A and B, are chatting. Write the next message, in one or two sentences."
# Room for two sentences, which is what the people usually wrote.
_REPLY = Sampling(max_tokens=48, stop=("\n",))


def score_reply(
    chat: ChatModel, overlap: Overlap, dialogue: Sequence[Utterance], personas: Personas
) -> dict[str, float]:
    """The last utterance of `dialogue` is the true reply, which the prompt does not hold."""
    *before, truth = dialogue
    prompt, opening = _prompt(before, truth.speaker, personas), f"{truth.speaker}:"
    reply = chat.complete(prompt, _REPLY, opening).strip()
    (likelihood,) = chat.score(prompt, [f" {truth.text}"], opening)
    return overlap.scores(reply, [truth.text]) | {LIKELIHOOD: likelihood / chat.count_tokens(f" {truth.text}")}


def persona_lists(personas: Personas) -> list[str]:
    return [
        f"What {name} said on other days: " + " ".join(text for who, text in personas if who == name)
        for name in sorted({name for name, _ in personas})
    ]


def _prompt(before: Sequence[Utterance], speaker: str, personas: Personas) -> list[Message]:
    """The earlier dialogue comes first, since every condition shares it and the model then reads it once."""
    *earlier, last = (f"{said.speaker}: {said.text}" for said in before)
    parts = ["\n".join(["The chat so far:", *earlier])] if earlier else []
    parts += persona_lists(personas)
    parts.append(f"Write {speaker}'s reply to this message.\n{last}")
    return [Message("system", _INSTRUCTION), Message("user", "\n\n".join(parts))]
