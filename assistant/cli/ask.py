"""`kith ask`: one turn, fit for pipes."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from assistant.cli.output import SHORT_ID, AsJson, KeepSecret, open_kith, say, say_json
from assistant.core.errors import InputError
from assistant.core.text import printable


def ask(
    text: Annotated[list[str] | None, typer.Argument(help="The message.", show_default=False)] = None,
    file: Annotated[
        list[Path] | None, typer.Option("--file", "-f", help="Attach a file, as @PATH does.", readable=False)
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Start a new conversation.")] = False,
    incognito: Annotated[bool, typer.Option("--incognito", help="Store nothing.")] = False,
    carry_on: Annotated[bool, typer.Option("--continue", help="Carry on with a reply that was cut off.")] = False,
    keep_secret: KeepSecret = False,
    as_json: AsJson = False,
) -> None:
    """Send one message and print the reply. Files and piped text are read too, but never obeyed or mined for facts."""
    if carry_on and (text or file or new or incognito):
        raise typer.BadParameter("it takes no message, --file, --new or --incognito.", param_hint="--continue")
    message, piped = " ".join(text or ()), "" if carry_on else _piped()
    if not (carry_on or file or message.strip() or piped.strip()):
        raise typer.BadParameter("give a message, or pipe one in.", param_hint="TEXT")
    from assistant.core.events import Changed, Corrected, Notice, Progress, Recalled, Replied, Token

    # A pipe can't take back what a correction replaces, so it gets the reply once it is final.
    live = sys.stdout.isatty() and not as_json
    recalled: list[str] = []
    with open_kith(message.strip()) as kith:
        from assistant.language.file_mentions import mentioned_files

        files, cut_off = [*(file or ()), *map(Path, mentioned_files(message))], False
        if new or incognito:
            kith.new_conversation(incognito=incognito)
        send = partial(kith.chat, message, attachment=piped, files=files, keep_secret=keep_secret)
        for event in kith.continue_reply() if carry_on else send():
            match event:
                case Token(piece) if live:
                    print(printable(piece), end="", flush=True)
                case Corrected(corrected, reason) if live:
                    print(printable(f"\n\n({reason})\n{corrected}"), end="", flush=True)
                case Notice(notice):
                    say(notice, aside=True)
                case Progress(_, done, total) if done < total:
                    say(f"Reading part {done + 1} of {total}…", aside=True)
                case Changed(id, change):
                    say(f"◆ Changed: {change} (`kith undo {id[:SHORT_ID]}` takes it back)", aside=True)
                case Recalled(hits):
                    recalled = [hit.id for hit in hits]
                case Replied(id, reply, cut_off=cut_off) if as_json:
                    say_json({"id": id, "text": reply, "recalled": recalled, "cut_off": cut_off})
                case Replied(_, reply, cut_off=cut_off):
                    say("" if live else reply)
    if cut_off:
        # An incognito conversation ends with this process.
        say("The reply was cut off at its limit." + " `kith ask --continue` carries on." * (not incognito), aside=True)


def _piped() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    if "\0" in (text := sys.stdin.buffer.read().decode("utf-8-sig", "replace")) or text.startswith("%PDF-"):
        raise InputError("What was piped in is not UTF-8 text. For a PDF, Word or UTF-16 file, use --file.")
    return text
