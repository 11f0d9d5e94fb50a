"""`kith people`: the people and pets in the user's life."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from assistant.cli.facts import fact_json, say_facts
from assistant.cli.output import SHORT_ID, AsJson, open_kith, say, say_json, say_table

if TYPE_CHECKING:
    from assistant import Person

Who = Annotated[str, typer.Argument(help="A name, a relation such as sister, or the start of an id.")]

app = typer.Typer()


@app.callback(invoke_without_command=True)
def people(context: typer.Context, as_json: AsJson = False) -> None:
    """List the people and pets in your life; show, merge or split them."""
    if context.invoked_subcommand:
        return
    with open_kith() as kith:
        found = kith.people()
    if as_json:
        say_json([_person_json(person) for person in found])
    elif found:
        rows = [(p.id[:SHORT_ID], p.name, ", ".join(p.other_names), p.relation, str(_fact_count(p))) for p in found]
        say_table(["id", "name", "other names", "relation", "facts"], rows)
    else:
        say("Nobody yet. Kith finds people while you are idle, or when you run `kith jobs run`.", aside=True)


@app.command()
def show(who: Who, as_json: AsJson = False) -> None:
    """Show someone's names, what they are to you, and their facts."""
    with open_kith() as kith:
        person = kith.person(who)
    _tell("", person, as_json)


@app.command()
def merge(
    who: Who,
    other: Annotated[str, typer.Argument(help="The one who is really the same person.")],
    as_json: AsJson = False,
) -> None:
    """Make one person of two."""
    with open_kith() as kith:
        person = kith.merge_people(who, other)
    _tell("Merged into ", person, as_json)


@app.command()
def split(
    who: Who,
    parts: Annotated[
        list[str], typer.Argument(metavar="PART...", help="A name, a relation or a fact's id that is someone else's.")
    ],
    as_json: AsJson = False,
) -> None:
    """Make another person of some of someone's facts."""
    with open_kith() as kith:
        person = kith.split_person(who, parts)
    _tell("Split off ", person, as_json)


def _tell(lead: str, person: "Person", as_json: bool) -> None:
    if as_json:
        say_json(_person_json(person) | {"facts": [fact_json(fact) for fact in person.facts]})
        return
    known_as = [person.name, f"your {person.relation}" * bool(person.relation)]
    known_as += [f"also called {name}" for name in person.other_names]
    say(f"{lead}{person.id[:SHORT_ID]}: {', '.join(filter(None, known_as)) or 'someone'}")
    say_facts((fact, "") for fact in person.facts)


def _fact_count(person: "Person") -> int:
    return sum(fact.status == "current" for fact in person.facts)


def _person_json(person: "Person") -> dict[str, Any]:
    names = {"id": person.id, "name": person.name, "other_names": person.other_names}
    return names | {"relation": person.relation, "fact_count": _fact_count(person)}
