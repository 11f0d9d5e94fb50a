"""`kith documents`: the files that Kith searches and keeps in step with."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, progress_bars, say, say_json, say_table

if TYPE_CHECKING:
    from assistant import ImportSummary

app = typer.Typer(help="Add, list, remove or sync the files that Kith searches.", no_args_is_help=True)


@app.command()
def add(
    path: Annotated[Path, typer.Argument(help="A folder or a file.", readable=False)], as_json: AsJson = False
) -> None:
    """Read a folder or a file as documents, and follow it from now on."""
    with open_kith() as kith, progress_bars() as report:
        summary = kith.add_documents(path, progress=report)
    _tell(summary, as_json, "No new document was found. Any that arrives there will be read.")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the documents, and the folders that are followed."""
    with open_kith() as kith:
        documents, folders = kith.documents(), kith.followed()
    if as_json:
        followed = [asdict(folder) | {"path": str(folder.path)} for folder in folders]
        say_json({"documents": [asdict(one) for one in documents], "followed": followed})
        return
    if documents:
        rows = [
            (one.id[:SHORT_ID], f"{one.dated:%Y-%m-%d}", str(one.passages), "yes" if one.followed else "no", one.name)
            for one in documents
        ]
        say_table(["id", "dated", "passages", "followed", "name"], rows)
    else:
        say("No documents yet. `kith documents add FOLDER` reads some.", aside=True)
    for folder in folders:
        say(f"Following {folder.path}" + ", which is missing. Its documents are kept." * folder.missing, aside=True)


@app.command()
def remove(
    what: Annotated[str, typer.Argument(help="A folder, a file, or a document's name or id.")], as_json: AsJson = False
) -> None:
    """Take documents out of Kith, and stop following them. Your files are left alone."""
    with open_kith() as kith:
        summary = kith.remove_documents(what)
    _tell(summary, as_json, "It is no longer followed. It held no documents.")


@app.command()
def sync(as_json: AsJson = False) -> None:
    """Bring in what is new or changed in all that is followed, and let go of what was deleted."""
    with open_kith() as kith, progress_bars() as report:
        summary, followed = kith.sync_documents(progress=report), kith.followed()
    _tell(summary, as_json, "Nothing has changed." if followed else "Nothing is followed. Use `kith documents add`.")


def _tell(summary: "ImportSummary", as_json: bool, unchanged: str) -> None:
    if as_json:
        say_json(asdict(summary))
    else:
        say(summary.describe(unchanged))
