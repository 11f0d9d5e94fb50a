"""How the app streams, stops, rests and quits."""

import time
from collections.abc import Iterator

import pexpect
from bare import Bare
from lives import Homes
from pty_app import TURN_ENDED, App
from rows import Row, median, ratio
from script import NEWS

from assistant import Assistant

REQUEST = "Write a long story about a lighthouse keeper."
IDLE_SECONDS, INTO_REPLY_SECONDS = 20, 2.5
ESCAPES, REPLIES, KEYS = 9, 15, 9


def measure(homes: Homes) -> Iterator[Row]:
    home = homes.empty("[jobs]\nidle_seconds = 3600\n[chat]\nreply_tokens = 200\n")
    app, bare = App(home), Bare(home)
    app.terminal.expect_exact(TURN_ENDED)
    app.exchange("What is the capital of France?")
    yield _streaming(app, bare)
    yield from _escaping(app)
    app.rest(5)
    before = _cpu(app)
    app.rest(IDLE_SECONDS)
    yield Row("CPU while idle, child included", 100 * (_cpu(app) - before) / IDLE_SECONDS, "%", "of one core")
    app.begin(REQUEST)
    app.rest(INTO_REPLY_SECONDS)
    yield Row("Quitting during a reply", _answer(app, "\x11", pexpect.EOF), "ms", "once", 1000)
    yield from _typing_over_a_job(homes)


def _cpu(app: App) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in app.family)


def _answer(app: App, key: str, expected: object) -> float:
    began = time.perf_counter()
    app.terminal.send(key)
    app.terminal.expect_exact(expected)
    return 1000 * (time.perf_counter() - began)


def _streaming(app: App, bare: Bare) -> Row:
    shown, written = [], []
    for _ in range(REPLIES):
        app.start_afresh()
        app.paste(REQUEST)
        app.rest(2)
        first, last = app.enter()
        app.rest(1)
        tokens = bare.count(app.transcript()[-1])
        shown.append((tokens - 1) / (last - first))
        written.append(bare.tokens_a_second(REQUEST, tokens))
    return ratio("Tokens a second shown in the app / bare", shown, written, "tokens a second", at_least=0.95)


def _escaping(app: App) -> Iterator[Row]:
    stopped, ended = [], []
    for _ in range(ESCAPES):
        # Redrawn, the last reply's "stopped" would pass for this one's.
        app.start_afresh()
        app.begin(REQUEST)
        if not app.terminal.expect_exact([pexpect.TIMEOUT, TURN_ENDED], timeout=INTO_REPLY_SECONDS):
            stopped.append(_answer(app, "\x1b", "stopped"))
            ended.append(stopped[-1] + _answer(app, "", TURN_ENDED))
    yield median("Esc, until the reply is shown as stopped", stopped, "ms", at_most=200)
    yield median("  and until it is stored and the turn has ended", ended, "ms", at_most=200)


def _typing_over_a_job(homes: Homes) -> Iterator[Row]:
    home = homes.empty("[jobs]\nidle_seconds = 1\non_battery = true\n")
    with Assistant.open(home) as kith:
        for news in NEWS:
            kith.remember(news)
    app, times, resident = App(home), [], []
    app.rest(8)
    for number in range(KEYS):
        before = _cpu(app)
        app.rest(3 + number / 10)
        if _cpu(app) - before > 1:
            resident.append(app.megabytes())
            key = chr(ord("α") + number)
            times.append(_answer(app, key, key))
    app.close()
    yield median("A keystroke during an idle job, until it is shown", times, "ms", at_most=200)
    yield Row("Most memory of the app and its child during those jobs", max(resident), "MB", "before each keystroke")
