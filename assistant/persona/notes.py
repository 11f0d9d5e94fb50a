"""What a note may be. Every statement of one becomes a fact unread, so a paste must not pass for one."""

import re

from assistant.core.errors import InputError
from assistant.language.sentences import sentences

MOST_CHARACTERS = 20_000
MOST_STATEMENTS = 100
LONGEST_STATEMENT = 1_000
"""A fact goes into prompts whole."""

# Prose puts a space after its commas, except within a number.
_BETWEEN_CELLS = re.compile(r"[\t|]|[,;](?!\s|\d{3}\b)")
_FEWEST_ROWS, _FEWEST_CELLS, _SHARE_OF_ROWS = 3, 3, 0.8
_INSTEAD = "To have it searched, save it to a file and use `kith import --as document`."


def check_note(text: str) -> None:
    """Raises unless all of it can be taken down."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"That is {len(text):,} characters, and Kith remembers {MOST_CHARACTERS:,} at once. {_INSTEAD}"
        )
    refuse_table(text)
    said = sentences(text)
    if len(said) > MOST_STATEMENTS:
        raise InputError(f"That is {len(said):,} sentences, and Kith remembers {MOST_STATEMENTS} at once. {_INSTEAD}")
    if not all(map(may_be_a_fact, said)):
        raise InputError(
            f"That has a sentence of over {LONGEST_STATEMENT:,} characters, too long for a fact. {_INSTEAD}"
        )


def may_be_a_fact(sentence: str) -> bool:
    return len(sentence) <= LONGEST_STATEMENT


def refuse_table(text: str) -> None:
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    rows = sum(len(_BETWEEN_CELLS.findall(line)) + 1 >= _FEWEST_CELLS for line in lines)
    if rows >= max(_FEWEST_ROWS, _SHARE_OF_ROWS * len(lines)):
        raise InputError(f"That is a table, and its rows are not facts about you. {_INSTEAD}")
