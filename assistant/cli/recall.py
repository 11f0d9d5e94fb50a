"""`kith recall` and `kith profile`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, say, say_json, say_table
from assistant.core.text import shorten

if TYPE_CHECKING:
    from assistant.core.profile import ProfileLine

LineId = Annotated[str, typer.Argument(help="A line's id, or the start of it.")]
Words = Annotated[list[str], typer.Argument(help="The line's text.")]

profile = typer.Typer()


def recall(
    query: Annotated[list[str], typer.Argument(help='What to look for. "Quoted words" must appear as written.')],
    k: Annotated[int, typer.Option("-k", min=1, help="How many to show.")] = 10,
    kind: Annotated[list[str] | None, typer.Option(help="Only this memory: turn, fact or document.")] = None,
    as_json: AsJson = False,
) -> None:
    """Search past conversations, facts and documents."""
    from dataclasses import asdict

    from assistant.core.citing import origin

    with open_kith() as kith:
        hits = kith.recall(" ".join(query), k=k, kinds=kind or None)  # type: ignore[arg-type]
    if as_json:
        say_json([asdict(hit) for hit in hits])
    elif hits:
        rows = [(h.id[:SHORT_ID], f"{h.said_at:%Y-%m-%d}", h.kind, origin(h), shorten(h.text, 500)) for h in hits]
        say_table(["id", "said", "kind", "from", "text"], rows)
    else:
        say("Nothing in memory matches.", aside=True)


@profile.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: AsJson = False) -> None:
    """Show or change Kith's summary of you."""
    if context.invoked_subcommand:
        return
    with open_kith() as kith:
        found = kith.profile()
    if as_json:
        say_json({"biography": found.biography, "lines": [_line_json(line) for line in found.lines]})
    elif not found.lines:
        say("No profile yet. Kith writes it while you are idle, or when you run `kith jobs run`.", aside=True)
    else:
        for number, heading in enumerate(dict.fromkeys(line.heading for line in found.lines)):
            say("\n" * bool(number) + heading.capitalize())
            for line in found.under(heading):
                sources = ["yours"] * line.edited + [f"fact {id[:SHORT_ID]}" for id in line.facts]
                say(f"  {line.id[:SHORT_ID]}  {line.text}  ({', '.join(sources)})")
        say("\nWhat Kith makes of your manner is under `kith traits`.", aside=True)


@profile.command()
def add(
    heading: Annotated[
        str,
        typer.Argument(
            help="biography, constraints, likes, dislikes, preferences, interests, routines, now or instructions."
        ),
    ],
    text: Words,
) -> None:
    """Add a line of your own."""
    with open_kith() as kith:
        line = kith.profile_lines.add(heading.lower(), " ".join(text))
    say(f"Added {line.id[:SHORT_ID]}: {line.text}")


@profile.command()
def edit(id: LineId, text: Words) -> None:
    """Reword a line. No refresh will change it again."""
    with open_kith() as kith:
        line = kith.profile_lines.edit(id, " ".join(text))
    say(f"Changed {line.id[:SHORT_ID]}: {line.text}")


@profile.command()
def hide(id: LineId) -> None:
    """Keep a line out of the profile. Its facts stay: `kith forget` destroys those."""
    with open_kith() as kith:
        line = kith.profile_lines.hide(id)
    say(f"Hid {line.id[:SHORT_ID]}: {line.text}")


def _line_json(line: "ProfileLine") -> dict[str, Any]:
    return {"id": line.id, "heading": line.heading, "text": line.text, "facts": line.facts, "edited": line.edited}
