"""The commands that show and change facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.cli.output import SHORT_ID, AsJson, KeepSecret, open_kith, say, say_json, say_table
from assistant.core.text import shorten

if TYPE_CHECKING:
    from assistant.core.records import Fact, Refinement

_FACT_FIELDS = ("id", "text", "speaker", "origin", "status", "said_at", "sources", "quote", "ended_at", "reason")
_REFINEMENT_FIELDS = ("id", "strategy", "inputs", "retired", "outputs", "rationale", "by", "open", "undone", "made_at")


def remember(
    text: Annotated[list[str], typer.Argument(help="What to remember.")],
    keep_secret: KeepSecret = False,
    as_json: AsJson = False,
) -> None:
    """Tell Kith a fact about you."""
    with open_kith() as kith:
        stored = kith.remember(" ".join(text), keep_secret=keep_secret)
    if as_json:
        say_json([fact_json(fact) for fact in stored])
        return
    for fact in stored:
        say(f"Remembered {fact.id[:SHORT_ID]}: {fact.text}")


def facts(
    history: Annotated[bool, typer.Option("--history", help="Show ended facts too, and why they ended.")] = False,
    guesses: Annotated[bool, typer.Option("--guesses", help="List each fact's guesses under it.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what Kith believes."""
    with open_kith() as kith:
        found = kith.facts(history=history)
    if as_json:
        say_json([fact_json(fact) for fact in found])
    elif rows := list(_folded(found, unfold=guesses)):
        say_facts(rows)
    else:
        say("No facts yet. Kith finds them while you are idle, or when you run `kith jobs run`.", aside=True)


def why(id: Annotated[str, typer.Argument(help="A fact's id, or the start of it.")], as_json: AsJson = False) -> None:
    """Show why Kith believes something: the quote, its dialogue, and every change since."""
    with open_kith() as kith:
        found = kith.why(id)
        guesses = [fact for fact in kith.facts() if fact.origin == "inferred" and found.fact.id in fact.parents]
    if as_json:
        say_json(
            {
                "fact": fact_json(found.fact),
                "dialogue": [_fields(turn, ("id", "speaker", "text", "said_at")) for turn in found.dialogue],
                "refinements": [_refinement_json(refinement) for refinement in found.refinements],
                "timeline": [fact_json(fact) for fact in found.timeline],
                "guesses": [fact_json(guess) for guess in guesses],
            }
        )
        return
    say(_described(found.fact))
    if found.fact.question:
        say(f"Answers: {found.fact.question}")
    if found.fact.quote:
        say(f"\nFrom the words: “{found.fact.quote}”")
    for turn in found.dialogue:
        say(f"  {turn.said_at:%Y-%m-%d %H:%M}  {shorten(turn.speaker, 100)}: {shorten(turn.text, 300)}")
    if len(found.timeline) > 1:
        say("\nTimeline:")
        for fact in found.timeline:
            say(f"  {fact.said_at:%Y-%m-%d}  {fact.id[:SHORT_ID]}  {fact.text} [{fact.origin}, {fact.status}]")
    if guesses:
        say("\nGuesses:")
    for guess in guesses:
        say(f"  {guess.id[:SHORT_ID]}  {guess.text}")
    if found.refinements:
        say("\nRefinements:")
    for refinement in found.refinements:
        state = ", undone" if refinement.undone else ", open" if refinement.open else ""
        heading = f"{refinement.made_at:%Y-%m-%d}  {refinement.id[:SHORT_ID]}  {refinement.strategy}{state}"
        say(f"  {heading}: {refinement.rationale}")


def undo(
    id: Annotated[str | None, typer.Argument(help="A refinement's id, from `kith why`. Default: the latest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Reverse a refinement or an edit. Kith will not make it again."""
    with open_kith() as kith:
        undone = kith.undo(id)
        restored = [fact for fact in kith.facts() if fact.id in undone.retired]
    if as_json:
        say_json(_refinement_json(undone))
        return
    say(f"Undid: {undone.rationale}")
    for fact in restored:
        say(f"Current again: {fact.text}")


def say_facts(rows: Iterable[tuple["Fact", str]]) -> None:
    """A table of facts, each with a remark that may be empty."""
    cells = [(fact.id[:SHORT_ID], f"{fact.said_at:%Y-%m-%d}", _described(fact, remark)) for fact, remark in rows]
    say_table(["id", "said", "fact"], cells)


def _folded(found: Sequence["Fact"], *, unfold: bool) -> Iterator[tuple["Fact", str]]:
    """Each fact with the number of its guesses, or else followed by them."""
    told = {fact.id: fact for fact in found if fact.origin != "inferred"}
    under: dict[str, list[Fact]] = defaultdict(list)
    for guess in (fact for fact in found if fact.origin == "inferred"):
        under[next((id for id in guess.parents if id in told), "")].append(guess)
    for id, fact in told.items():
        number = 0 if unfold else len(under[id])
        yield fact, f"{number} guess{'es' * (number > 1)}" if number else ""
        if unfold:
            yield from ((guess, "") for guess in under[id])
    if unfold:
        yield from ((guess, "from no fact in this list") for guess in under[""])


def _described(fact: "Fact", remark: str = "") -> str:
    speaker = "" if fact.speaker == "user" else f"{fact.speaker}: "
    marks = " (a guess)" * (fact.origin == "inferred") + " (pinned)" * fact.pinned + f" ({remark})" * bool(remark)
    ending = "" if fact.status == "current" else f"\n[{fact.status}] {fact.reason}"
    return f"{speaker}{fact.text}{marks}{ending}"


def _fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def fact_json(fact: "Fact") -> dict[str, Any]:
    return _fields(fact, (*_FACT_FIELDS, "pinned", "category", "question", "person"))


def _refinement_json(refinement: "Refinement") -> dict[str, Any]:
    return _fields(refinement, _REFINEMENT_FIELDS)
