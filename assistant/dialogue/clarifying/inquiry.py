"""A vague request, narrowed by up to three questions. Each offers one thing, and each answer joins the search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.dialogue.clarifying.alternatives import Alternative, alternatives
from assistant.dialogue.clarifying.answers import FILLER, Answer
from assistant.dialogue.clarifying.spread import Spread
from assistant.language.terms import stems
from assistant.memory.home import Home

MOST_QUESTIONS = 3
SEVERAL = "That could be several things."
# Once the user has described what they want, a lead of this many of the reranker's logits is enough to go on.
_CLEAR_LEAD = 2.0


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    """It is kept in the dialogue state, so its fields are JSON values."""

    request: str
    subject: str
    wanted: Sequence[str] = ()
    ruled_out: Sequence[str] = ()
    """Ids of records."""
    asked: int = 0
    question: str = ""
    """The one that awaits an answer, if any."""
    offers: Sequence[tuple[str, str, Sequence[str]]] = ()
    """The label, passage and record ids of each thing still in question. The first is the one offered."""
    namesakes: Sequence[str] = ()
    """If the subject is one word for several things, their labels. They are all offered in one question."""

    @property
    def query(self) -> str:
        """The request, with what is wanted in brackets before its closing mark."""
        if self.namesakes and self.wanted:
            return f"{self.request} I mean {self.wanted[0]}."
        bare = self.request.rstrip(".?! ")
        return f"{bare} ({'; '.join(self.wanted)}){self.request[len(bare) :]}" if self.wanted else self.request

    def is_about(self, text: str) -> bool:
        known = stems(" ".join((self.subject, *(f"{label} {passage}" for label, passage, _ in self.offers))))
        return not known.isdisjoint(stems(text) - FILLER)

    def heard(self, answer: Answer) -> "Inquiry":
        """With the answer folded in. The words of an offer join the query only after a yes."""
        label = self.offers[0][0]
        described, refused = self.best_fit(answer.wanted), self.best_fit(answer.refused)
        out = set() if refused is None else {refused}
        if answer.stance == "yes":
            out = set(range(1, len(self.offers))) - {described}
        # "No, the part about the deposit" may well describe the very file that was offered.
        elif answer.stance == "no" and described != 0 and refused is None:
            out = {0}
        wanted = list(self.wanted)
        for said in (label * (answer.stance == "yes"), answer.wanted):
            if stems(said) - FILLER - stems(" ".join((self.request, *wanted))):
                wanted.append(said)
        return replace(
            self,
            wanted=tuple(wanted),
            ruled_out=(*self.ruled_out, *(id for place in sorted(out) for id in self.offers[place][2])),
            question="",
            offers=(),
        )

    def best_fit(self, text: str) -> int | None:
        """The place of the one thing that holds most of the text's own words, and more than half of them."""
        said = stems(text) - FILLER - stems(self.request)
        shared = [len(said & stems(f"{label} {passage}")) for label, passage, _ in self.offers]
        most = max(shared)
        return shared.index(most) if 2 * most > len(said) and shared.count(most) == 1 else None


def begin(request: str, spread: Spread) -> Inquiry:
    return _asking(Inquiry(request=request, subject=spread.subject), spread.alternatives)


def go_on(home: Home, inquiry: Inquiry, answer: Answer) -> Inquiry:
    """With the answer, and with another question if it has left the matter open."""
    inquiry = inquiry.heard(answer)
    if answer.stance in ("yes", "unsure") or inquiry.asked == MOST_QUESTIONS:
        return inquiry
    found = alternatives(home, inquiry.request, inquiry.wanted, inquiry.ruled_out)
    logits = sorted((one.relevance for one in found), reverse=True)
    if len(found) < 2 or (inquiry.wanted and logits[0] - logits[1] > _CLEAR_LEAD):
        return inquiry
    further = _asking(inquiry, found)
    # When the search and the answer's own words pick the same thing, there is nothing left to ask.
    return inquiry if further.best_fit(answer.wanted) == 0 else further


def _asking(inquiry: Inquiry, found: Sequence[Alternative]) -> Inquiry:
    offer = f"“{found[0].label}”" if found[0].quoted else found[0].label.replace(" my ", " your ")
    question = f"Then do you mean {offer}?" if inquiry.asked else f"{SEVERAL} Do you mean {offer}?"
    offers = tuple((one.label, one.text, one.ids) for one in found)
    return replace(inquiry, asked=inquiry.asked + 1, question=question, offers=offers)
