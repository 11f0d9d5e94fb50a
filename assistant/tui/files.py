"""Attaching, importing and exporting, from any screen."""

import os
from pathlib import Path

from assistant import ImportSummary
from assistant.core.cancel import Cancel
from assistant.core.errors import InputError, PassphraseNeeded
from assistant.core.paths import regular_file
from assistant.tui.attempts import toast
from assistant.tui.ink import ink
from assistant.tui.paths import mention
from assistant.tui.shell import Shell
from assistant.tui.widgets.dialogs import Ask, Choose, Confirm, Wait
from assistant.tui.widgets.entries import Note

_IMPORTABLE = "A memory file, another assistant's export, or a file or folder of notes. → completes a name."
_ATTACHABLE = "A PDF, Word, HTML, EPUB or text file. → completes a name."
_READINGS = ("A document, to search and quote from", "A list of facts about me")
_FORMS = ("Memory file, for another Kith", "Memory file, locked with a passphrase", "Markdown, to read")


async def attach_file(app: Shell, typed: str = "") -> None:
    """Put its mention in the draft. The file is read when that is sent."""
    if given := typed.removeprefix("@") or await app.ask(Ask("Attach", note=_ATTACHABLE, path=True)):
        prompt, (path, _) = app.chat.prompt, regular_file(typed_path(given))
        prompt.write(f"{prompt.text.rstrip()} {mention(path.as_posix())}".lstrip())


async def import_file(app: Shell, typed: str = "") -> None:
    given = typed or await app.ask(Ask("Import from", note=_IMPORTABLE, path=True))
    if not given:
        return
    path, passphrase, text_as = typed_path(given), None, None

    async def read(title: str, *, dry_run: bool) -> ImportSummary:
        wait = Wait(f"{title} {path.name}", stop := Cancel())
        options = {"passphrase": passphrase, "text_as": text_as, "progress": wait.report, "dry_run": dry_run}
        return await wait.during(app, app.backend.memory.import_file(path, stop, **options))

    while True:
        try:
            preview = await read("Reading", dry_run=True)
            break
        except PassphraseNeeded:
            note = "That passphrase does not open it." if passphrase else "This file is locked."
            if not (passphrase := await app.ask(Ask("Passphrase", note=note, secret=True))):
                return
    if preview.formats == ("document",) and path.is_file():
        if (reading := await app.ask(Choose(f"What is {path.name}?", _READINGS))) is None:
            return
        if reading:
            text_as = "facts"
            preview = await read("Reading", dry_run=True)
    if await app.ask(Confirm(f"Import {path.name}?", ink(preview.describe()), "import")):
        summary = await read("Importing", dry_run=False)
        await app.chat.watcher.look()
        await app.chat.talk.reload()
        _tell(app, summary.describe())


async def export_file(app: Shell, typed: str = "") -> None:
    form = await app.ask(Choose("Export as", _FORMS, {".age": 1, ".md": 2}.get(typed_path(typed).suffix.lower(), 0)))
    if form is None:
        return
    locked, markdown = form == 1, form == 2
    suggested = f"~/kith-{app.backend.now():%Y-%m-%d}.{'md' if markdown else 'kith'}"
    if not (given := typed or await app.ask(Ask("Export to", suggested, path=True))):
        return
    path, passphrase = typed_path(given), None
    exists = os.path.isfile(path)  # noqa: PTH113 (`Path.is_file` raises for a name that is too long)
    if exists and not await app.ask(Confirm("Replace this file?", ink(str(path)), "replace")):
        return
    if locked:
        note = "Without it, nobody can open the file, not even you."
        if not (passphrase := await app.ask(Ask("Passphrase", note=note, secret=True))):
            return
        if passphrase != await app.ask(Ask("The passphrase again", secret=True)):
            raise InputError("The passphrases differ, so nothing was written.")
    summary = await Wait("Exporting").during(app, app.backend.memory.export_file(path, passphrase, markdown=markdown))
    _tell(app, summary.describe())


def typed_path(typed: str) -> Path:
    """A file dropped on a terminal arrives quoted, or with its spaces escaped."""
    text = typed.strip().strip("'\"")
    return Path(os.path.expanduser(text if os.name == "nt" else text.replace("\\ ", " ")))  # noqa: PTH111 (never raises)


def _tell(app: Shell, text: str) -> None:
    app.chat.transcript.add(Note(text))
    if not app.at_chat:
        toast(app, text)
