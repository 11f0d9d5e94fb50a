"""`kith ask` as a whole process, beside a bare script that loads the same model and writes as many tokens."""

import os
from collections.abc import Iterator

from bare import BareProcess
from first_token import SETTINGS, TURNS
from lives import Homes
from processes import compile_kith, run_kith
from pty_app import latest_turns
from rows import Row, paired, seconds
from script import CHAT

# A longer reply would hide the time that Kith takes to start.
REPLY_TOKENS = 40
ASKED = CHAT[:7]
PERSONAL = (CHAT[1], CHAT[5])
TARGETS = {"small": 3, "medium": 2}


def measure(homes: Homes) -> Iterator[Row]:
    """The messages carry on one conversation. Of a reply, only the model's own words count as written."""
    compile_kith()
    home = homes.of(TURNS, SETTINGS.format(REPLY_TOKENS))
    bare, pairs = BareProcess(home), {}
    for number, text in enumerate(ASKED):
        ours = seconds(run_kith, home, "ask", *["--new"] * (not number), text)
        reply = latest_turns(home)[-1]
        pairs[text] = ours, bare.whole(text, bare.count(reply.text[: len(reply.text) - reply.notice_length]))
    first = pairs.pop(ASKED[0])
    target = TARGETS.get(os.environ["KITH_PRESET"])
    yield paired("`kith ask` / a bare script that writes as many tokens", list(pairs.values()), at_most=target)
    yield paired("  of those, the questions about the user", [pairs[text] for text in PERSONAL])
    yield paired("  a home's first, with no opening on disk", [first])
