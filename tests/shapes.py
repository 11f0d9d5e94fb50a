"""What gets pasted by mistake, at any length."""

import random
from collections.abc import Callable

_WORDS = "window garden yellow house friend walk letter market river quiet I my and the went to".split()  # noqa: SIM905


def _repeated(piece: Callable[[int, random.Random], str], start: str = "", end: str = "") -> Callable[[int], str]:
    def make(size: int) -> str:
        chance, pieces, length = random.Random(0), [start], 0
        while length < size:
            pieces.append(piece(len(pieces), chance))
            length += len(pieces[-1])
        return "".join(pieces) + end

    return make


SHAPES = {
    "log": _repeated(
        lambda n, r: f"2026-03-10 12:{n // 60 % 60:02}:{n % 60:02} INFO [{r.choice(_WORDS)}] job {n} done.\n"
    ),
    "csv": _repeated(lambda n, r: f"{n},{r.choice(_WORDS)},{r.choice(_WORDS)},{r.randrange(999)}\n", "id,a,b,c\n"),
    "json": _repeated(lambda n, r: f'{{"id":{n},"n":"{r.choice(_WORDS)}"}},', "[", "0]"),
    "spaces": _repeated(lambda n, r: " " * 1000, "I live in", "Leeds."),
    "run-on": _repeated(lambda n, r: f"{r.choice(_WORDS)} "),
    "one word": _repeated(lambda n, r: "abcdefghij" * 100),
}
