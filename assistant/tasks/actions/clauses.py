"""Finding the requests in a message, going by labelled examples. Nothing here looks at the store."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from assistant.core.models import Labels, Models
from assistant.language.sentences import QUOTATION, request_sentences
from assistant.language.terms import keywords
from assistant.language.when.clocks import LENGTH
from assistant.language.when.finding import Mention, combined, mentions, without
from assistant.tasks.actions import frames
from assistant.tasks.actions.guessing import guess
from assistant.tasks.actions.kinds import KINDS, NOTHING, Kind
from assistant.tasks.actions.masking import masked
from assistant.tasks.actions.spans import Spans, find_spans

# From the first probability a request is worth a look. From the second, the examples alone decide.
POSSIBLE, SURE = 0.2, 0.7
_ASKS_SOMETHING_ELSE = _CERTAIN = 0.9
_PLAINLY_TALK, _FOR_THE_MODEL, _BEYOND_DOUBT = 0.3, 0.8, 0.99
_POINTED_AT = ("add", "move", "drop", "tick")
_JOINT = re.compile(r"(?i)(?:,| -| –| —)? (?:(?:and|but|then|also|plus|so|&),? )+|, | [-–—] ")
# A time after one of these belongs to the subject: "book the table for Friday".
OF_THE_SUBJECT = re.compile(r"(?i)(?:for|about|from|of|due|until|till)\b")


@dataclass(frozen=True)
class Clause:
    text: str
    times: list[Mention]
    label: str
    """The likeliest kind of request, even if it is likelier to be none."""
    likely: float
    share: float = 1
    """The probability of its action against the other actions too."""
    core: "Clause | None" = None
    """The part of it that asks the same, without the reasons and asides that may be taken for its subject."""
    continues: bool = False
    """Whether it is one more time for the reminder before it, whose words it may share."""

    @property
    def kind(self) -> Kind:
        return KINDS[self.label]

    @cached_property
    def spans(self) -> Spans:
        return find_spans(self.text, self.label, self.times)

    @property
    def subject(self) -> str:
        """Without "the one", which stands for any subject."""
        return re.sub(r"(?i)(?:^| )ones?$", "", self.text[slice(*self.spans.subject)].rstrip("?!. "))

    @property
    def topic(self) -> str:
        """All its words that are neither times nor words for asking, for when no subject is found."""
        said = frames.WORD.findall(without(self.text, self.times))
        return " ".join(word for word, framed in zip(said, frames.frame(said), strict=True) if framed == frames.OTHER)

    @property
    def opens_with_subject(self) -> bool:
        return frames.frame(frames.WORD.findall(self.text)[:1]) == [frames.OTHER]

    @property
    def name(self) -> str:
        return self.text[slice(*self.spans.name)]

    @property
    def is_whole(self) -> bool:
        """Whether it says what it is about, as "put it on the list" does not."""
        return self.kind.action in ("read", "undo") or bool(keywords(self.subject)) or self.label in _OF_EVERYTHING


_OF_EVERYTHING = ("clear", "finish", "purge")


class Clauses:
    def __init__(self, models: Models, now: datetime) -> None:
        self._models, self._now = models, now
        self._known: dict[str, Clause] = {}
        self._sparing = False

    def split(self, message: str, after_setting: bool = False) -> list[Clause]:
        """All of the message, in order. Right after a reminder was set, "and at six, stir" is one more."""
        # The turn needs the whole message's vector anyway. Its parts cost more, so they wait for a sign of a request.
        self._sparing = self._read(message.strip()).likely < POSSIBLE
        if after_setting and (joint := _JOINT.match(f" {message}")):
            rest = message[joint.end() - 1 :]
            own, times = self._read(message), mentions(rest, self._now)
            first, last = (any(m.when.clock and at in (m.start, m.end) for m in times) for at in (0, len(rest)))
            free = own.likely < SURE or own.label in ("set", "more") or (first and own.label == "shift")
            if (first or last) and free and keywords(own.topic):
                self._sparing = False
                return self.split(f"remind me {rest}")
        said = [_timer_as_wait(one) for one in request_sentences(message)]
        cuts = [self._cuts(one) for one in said]
        pieces = [one[start:end] for one, own in zip(said, cuts, strict=True) for (_, start), (end, _) in pairwise(own)]
        self._read(*said, *pieces)
        found = self._joined([clause for one, own in zip(said, cuts, strict=True) for clause in self._within(one, own)])
        return self._in_context(found, self._read(message.strip()))

    def _in_context(self, clauses: list[Clause], whole: Clause) -> list[Clause]:
        """Taken out of plain talk, a sentence can look like a request: "I'll grab a few more." """
        if whole.likely >= _PLAINLY_TALK or all(one.likely < POSSIBLE for one in clauses):
            return clauses
        asks = self._models.classify("requests", [whole.text])[0].of("general", "advice") >= _FOR_THE_MODEL
        doubted = (one.likely < _BEYOND_DOUBT and (asks or one.kind.outright) for one in clauses)
        return [replace(one, likely=0) if doubt else one for one, doubt in zip(clauses, doubted, strict=True)]

    def _read(self, *texts: str) -> Clause:
        """The first of the texts. The rest are read with it, for later."""
        new = {text: mentions(text, self._now) for text in texts if text not in self._known}
        hidden = [masked(text, times) for text, times in new.items()]
        found = guess(self._models, list(new), hidden, sparing=self._sparing) if new else []
        self._known |= {text: Clause(text, new[text], *_best(labels)) for text, labels in zip(new, found, strict=True)}
        return self._known[texts[0]]

    def _cuts(self, sentence: str) -> list[tuple[int, int]]:
        """The sentence's two ends, and the joints between them that lie inside no time and no quotation."""
        whole = [(m.start + 4, m.end) for m in mentions(sentence, self._now)]
        whole += [found.span() for found in QUOTATION.finditer(sentence)]
        joints = [m.span() for m in _JOINT.finditer(sentence) if not any(a < m.start() < b for a, b in whole)]
        return [(0, 0), *joints, (len(sentence), len(sentence))]

    def _within(self, sentence: str, cuts: list[tuple[int, int]]) -> list[Clause]:
        pieces = [self._read(sentence[start:end]) for (_, start), (end, _) in pairwise(cuts)]
        whole = self._read(sentence)
        sure = [one for one in pieces if one.likely >= SURE and one.kind.outright and (one.times or one.is_whole)]
        # A ramble may end in "so take that off", which needs the rest to say what.
        sure = sure or [one for one in pieces[-1:] if one.share >= _CERTAIN and one.kind.action in _POINTED_AT]
        if len(pieces) == 1 or not (whole.likely >= POSSIBLE or sure):
            return [whole]
        found: list[Clause] = []
        start, continues = 0, False
        for (end, after), piece in zip(cuts[1:-1], pieces[1:], strict=True):
            left, rest = self._part(sentence[start:end], continues), self._read(sentence[after:])
            in_series = whole.kind.action == left.kind.action == "add" and not left.name and whole.spans.name[0] > end
            in_series |= left.kind.action == "add" and not left.name and piece.opens_with_subject and not piece.times
            if left.likely < POSSIBLE or in_series:
                continue
            again = _another_time(left, piece)
            anew = _starts_anew(left, piece) or (
                not again and (_starts_anew(left, rest) or self._asks_something_else(left, rest))
            )
            if anew or again:
                found.append(left)
                start, continues = after, not anew
        last = self._part(sentence[start:], continues)
        if not found and sure and last.likely < SURE:
            # Talk around a request hides it from the examples.
            last = replace(
                last, label=sure[-1].label, likely=sure[-1].likely, share=min(sure[-1].share, last.likely + 1 / 2)
            )
        alike = [one for one in pieces if not found and one.likely >= SURE and one.kind.action == last.kind.action]
        return [*found, replace(last, core=alike[0]) if len(alike) == 1 else last]

    def _part(self, text: str, continues: bool) -> Clause:
        if not continues:
            return self._read(text)
        asked = f"remind me {text}"
        return Clause(asked, mentions(asked, self._now), "set", 1, continues=True)

    def _asks_something_else(self, left: Clause, rest: Clause) -> bool:
        if rest.likely >= POSSIBLE or len(keywords(rest.text)) < 2 or not left.is_whole:
            return False
        if not (
            rest.text.endswith("?")
            or (left.kind.action == "add" and left.name and left.spans.subject < left.spans.name)
        ):
            return False
        kinds = self._models.classify("requests", [rest.text])[0]
        return kinds.of("general", "advice", "recall") >= _ASKS_SOMETHING_ELSE

    def _joined(self, clauses: list[Clause]) -> list[Clause]:
        """A request takes what it lacks from the remark beside it: "I have physio on Monday. Remind me at 8." """
        found: list[Clause] = []
        for clause in clauses:
            last = found[-1] if found else None
            pairs = [(clause, last), (last, clause)] if last else []
            if lacking := next((one for one, other in pairs if _lacks(one, other)), None):
                text = f"{found.pop().text} {clause.text}"
                clause = replace(lacking, text=text, times=mentions(text, self._now))
            found.append(clause)
        return found


def _timer_as_wait(text: str) -> str:
    """A timer's length is a wait: "a timer for ten minutes", "a ten minute timer"."""
    text = re.sub(rf"(?i)(?<![\w:.])(?!an? \d)({LENGTH}) (timer|reminder|alarm)\b", r"\2 in \1", text)
    return re.sub(rf"(?i)\b(timer|(?:a|an) (?:reminder|alarm)) for (?={LENGTH}(?! before))", r"\1 in ", text)


def _best(labels: Labels) -> tuple[str, float, float]:
    """The probabilities of an action's labels add up, since doubt between them is no doubt about the action."""
    shares: dict[str, float] = {}
    for label, kind in KINDS.items():
        shares[kind.action] = shares.get(kind.action, 0) + labels[label]
    action = max(shares, key=shares.__getitem__)
    label = max((label for label, kind in KINDS.items() if kind.action == action), key=labels.__getitem__)
    # Once talk is the less likely, doubt between two actions does not count against there being one.
    own, talk = shares[action], labels[NOTHING]
    return label, own / (own + talk) if talk < own else own, own


def _starts_anew(left: Clause, right: Clause) -> bool:
    if right.likely < SURE or not (left.is_whole and right.is_whole):
        return False
    if left.kind.action in ("set", "add") and not right.kind.outright:
        # It is part of what to do: "ring the bank and cancel the card".
        return left.kind.action == "add" and left.spans.name > left.spans.subject
    if left.kind.action == right.kind.action == "add" and not left.name:
        return False
    if left.label == "lists" and right.kind.action != "read" and not right.name:
        return False  # It only says which list is meant: "on the packing list, add a hat".
    # One that opens with its subject is the rest of a series: "eggs and milk to the list".
    return not right.subject or right.spans.subject[0] > 0


def _another_time(left: Clause, right: Clause) -> bool:
    own = [m for m in right.times if not m.describing and not OF_THE_SUBJECT.match(right.text, m.start)]
    have, more = combined(m for m in left.times if not m.describing), combined(own)
    clock = (have.clock or have.after or have.part) and (more.clock or more.after or more.part)
    day = (have.day or have.repeat) and (more.day or more.repeat)
    return left.label == "set" and bool(clock or day or (have.after and more.day)) and "not" not in right.text.split()


def _lacks(request: Clause, remark: Clause) -> bool:
    if request.likely < POSSIBLE or not request.kind.outright or request.kind.action == "read":
        return False
    timed = request.label == "set" and not request.times and bool(remark.times)
    if timed and not keywords(without(remark.text, remark.times)):
        return True
    if timed and remark.label == "set" and not remark.is_whole:
        return True
    ahead = request.label == "set" and bool(combined(request.times).before and remark.times)
    return (remark.likely < SURE or not remark.kind.outright) and (timed or ahead or not request.is_whole)


def fit_frames(models: Models) -> None:
    """Fit or load now what the first request would otherwise wait for."""
    clause = Clauses(models, datetime.now().astimezone()).split("remind me to fit the tables")[0]
    find_spans(clause.text, clause.label, clause.times)
