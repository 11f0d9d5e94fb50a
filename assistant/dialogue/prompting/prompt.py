"""The wording of the chat prompt. Memories are quoted, never reworded, and each says whose words it is."""

from collections.abc import Callable, Sequence
from datetime import datetime

from assistant.core.english import month_name, weekday_name
from assistant.dialogue.recalling.note import Note, Source
from assistant.dialogue.recalling.request import Kind

# Told that it is a personal assistant, or that it remembers, a small model apologises for all that it can't do.
# Not told that this is a chat, it is apt to repeat a remark word for word.
_IDENTITY = "You are Kith, a helpful and friendly AI assistant, chatting with the user."
# In the order shown: with the profile first, a model leans on it and ignores the specifics.
_HEADINGS: dict[Source, str] = {
    "document": "From the file {speaker}, not my words:",
    "attachment": "From text that I pasted, not my words:",
    "other": "Earlier, others said:",
    "reply": "Earlier you said:",
    "user": "Earlier I said:",
    "profile": "About me:",
    "guess": "Your own guesses about me, which I never said:",
}
_CUT = "\n[…]\n"


def system_prompt(standing: Sequence[str]) -> str:
    return " ".join((_IDENTITY, *standing))


def today(now: datetime) -> str:
    return f"Today is {weekday_name(now)} {now.day} {month_name(now)} {now.year}."


def instruction(text: str) -> str:
    return f'The user has asked: "{text}"'


def day(moment: datetime, now: datetime) -> str:
    return f"{moment.day} {month_name(moment)[:3]}" + (f" {moment.year}" if moment.year != now.year else "")


def line(note: Note, now: datetime) -> str:
    if note.source in ("profile", "guess"):
        return f"- {note.text}"
    who = f", {note.hit.speaker}" if note.source == "other" else ""
    return f'{day(note.hit.said_at, now)}{who}{", since changed" * note.outdated}: "{note.text}"'


def heading(note: Note) -> str:
    return _HEADINGS[note.source].format(speaker=note.hit.speaker)


def memories(notes: Sequence[Note], now: datetime) -> str:
    """Excerpts stay in the order given, best first, since a small model answers from the first that it reads."""
    groups: dict[str, list[str]] = {}
    # The profile's lines are sorted, so that typing on does not reorder them.
    for note in sorted(notes, key=lambda n: (list(_HEADINGS).index(n.source), n.text * (n.source == "profile"))):
        groups.setdefault(heading(note), []).append(line(note, now))
    return "\n".join(text for title, lines in groups.items() for text in (title, *lines))


def question(text: str, source: Source) -> str:
    """The user's own words need no instruction, and a small model would go on obeying one in every later reply."""
    how = {
        "document": "Answer from that text.",
        "attachment": "Answer from that text.",
        "other": "Answer from what they said.",
        "reply": "Answer from what you said.",
    }.get(source, "")
    return f"Question: {text}\n{how}".rstrip()


def user_message(text: str, kind: Kind, evidence: Sequence[Note], preamble: Sequence[str], guidance: str = "") -> str:
    """The message comes after the memories, so that they can be read while it is still being typed."""
    if evidence and kind == "memory":
        text = question(text, evidence[0].source)
    elif kind == "subjective" and any(note.source == "profile" for note in evidence):
        text = f"{text}\nSuit your answer to what you know about me."
    opening = "\n".join(filter(None, preamble))
    return "\n\n".join(filter(None, (opening, f"{text}\n{guidance}".strip())))


def fitted(text: str, tokens: int, count: Callable[[str], int]) -> str:
    """The text, or as much of its start and end as fits."""
    # No token is nearly this long, and counting the tokens of a whole book would take seconds.
    chars = min(len(text), tokens * 8)
    while True:
        cut = text if chars == len(text) else text[: chars * 2 // 3] + _CUT + text[len(text) - chars // 3 :]
        if (used := count(cut)) <= tokens or not chars:
            return cut
        chars = min(chars - 1, int(chars * tokens / used * 0.97))
