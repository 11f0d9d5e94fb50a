"""`kith ask`: one turn, fit for pipes."""

import sys
from typing import Annotated

import typer

from assistant.cli.output import AsJson, open_kith, say, say_json
from assistant.core.text import printable


def ask(
    text: Annotated[list[str] | None, typer.Argument(help="The message.", show_default=False)] = None,
    new: Annotated[bool, typer.Option("--new", help="Start a new conversation.")] = False,
    incognito: Annotated[bool, typer.Option("--incognito", help="Store nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Send one message and print the reply. Piped text is read too, but never mined for facts."""
    message, piped = " ".join(text or ()), _piped()
    if not (message.strip() or piped.strip()):
        raise typer.BadParameter("give a message, or pipe one in.", param_hint="TEXT")
    from assistant.core.events import Corrected, Notice, Recalled, Replied, Token

    # A pipe can't take back what a correction replaces, so it gets the reply once it is final.
    live = sys.stdout.isatty() and not as_json
    recalled: list[str] = []
    with open_kith() as kith:
        if new or incognito:
            kith.new_conversation(incognito=incognito)
        for event in kith.chat(message, attachment=piped):
            match event:
                case Token(piece) if live:
                    print(printable(piece), end="", flush=True)
                case Corrected(corrected, reason) if live:
                    print(printable(f"\n\n({reason})\n{corrected}"), end="", flush=True)
                case Notice(notice):
                    say(notice, aside=True)
                case Recalled(hits):
                    recalled = [hit.id for hit in hits]
                case Replied(id, reply) if as_json:
                    say_json({"id": id, "text": reply, "recalled": recalled})
                case Replied(_, reply):
                    say("" if live else reply)


def _piped() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace")
