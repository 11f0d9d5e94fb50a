"""The commands that show and change facts."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, say, say_json, say_table
from assistant.core.text import shorten

if TYPE_CHECKING:
    from assistant.core.records import Fact, Refinement

_FACT_FIELDS = ("id", "text", "speaker", "origin", "status", "said_at", "sources", "quote", "ended_at", "reason")
_REFINEMENT_FIELDS = ("id", "strategy", "inputs", "retired", "outputs", "rationale", "by", "open", "undone", "made_at")


def remember(text: Annotated[list[str], typer.Argument(help="What to remember.")], as_json: AsJson = False) -> None:
    """Tell Kith a fact about you."""
    with open_kith() as kith:
        stored = kith.remember(" ".join(text))
    if as_json:
        say_json([_fact_json(fact) for fact in stored])
        return
    for fact in stored:
        say(f"Remembered {fact.id[:SHORT_ID]}: {fact.text}")


def facts(
    history: Annotated[bool, typer.Option("--history", help="Show ended facts too, and why they ended.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what Kith believes."""
    with open_kith() as kith:
        found = kith.facts(history=history)
    if as_json:
        say_json([_fact_json(fact) for fact in found])
    elif found:
        say_table(["id", "said", "fact"], [(f.id[:SHORT_ID], f"{f.said_at:%Y-%m-%d}", _described(f)) for f in found])
    else:
        say("No facts yet. Kith finds them while you are idle, or when you run `kith jobs run`.", aside=True)


def why(id: Annotated[str, typer.Argument(help="A fact's id, or the start of it.")], as_json: AsJson = False) -> None:
    """Show why Kith believes something: the quote, its dialogue, and every change since."""
    with open_kith() as kith:
        found = kith.why(id)
    if as_json:
        say_json(
            {
                "fact": _fact_json(found.fact),
                "dialogue": [_fields(turn, ("id", "speaker", "text", "said_at")) for turn in found.dialogue],
                "refinements": [_refinement_json(refinement) for refinement in found.refinements],
                "timeline": [_fact_json(fact) for fact in found.timeline],
            }
        )
        return
    say(_described(found.fact))
    if found.fact.quote:
        say(f"\nFrom the words: “{found.fact.quote}”")
    for turn in found.dialogue:
        say(f"  {turn.said_at:%Y-%m-%d %H:%M}  {turn.speaker}: {shorten(turn.text, 300)}")
    if len(found.timeline) > 1:
        say("\nTimeline:")
        for fact in found.timeline:
            say(f"  {fact.said_at:%Y-%m-%d}  {fact.id[:SHORT_ID]}  {fact.text} [{fact.origin}, {fact.status}]")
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


def _described(fact: "Fact") -> str:
    speaker = "" if fact.speaker == "user" else f"{fact.speaker}: "
    marks = " (a guess)" * (fact.origin == "inferred") + " (pinned)" * fact.pinned
    ending = "" if fact.status == "current" else f"\n[{fact.status}] {fact.reason}"
    return f"{speaker}{fact.text}{marks}{ending}"


def _fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def _fact_json(fact: "Fact") -> dict[str, Any]:
    return _fields(fact, (*_FACT_FIELDS, "pinned"))


def _refinement_json(refinement: "Refinement") -> dict[str, Any]:
    return _fields(refinement, _REFINEMENT_FIELDS)
