"""The app's speed in a pseudo-terminal, beside an empty Textual app and bare llama-cpp-python.

    KITH_PRESET=small python benchmarks/terminal.py [--starts N] [--replies N]

Wall-clock figures need a quiet machine; the CPU figures hold on a busy one. Needs a pty, so not Windows.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pexpect
import psutil
import pyte

KITH = "from assistant.cli import main; main()"
# It has nowhere to show a key, so it answers one with the terminal's title.
EMPTY = """
from textual.app import App
class Empty(App):
    def on_key(self, event): self._driver.write("\\x1b]2;§\\x07")
Empty().run()
"""
READING_KEYS, TURN_BEGUN, TURN_ENDED = "\x1b[?2004h", " stop", " new line"
REQUEST = "Write a long story about a lighthouse keeper."
IDLE_SECONDS, INTO_REPLY_SECONDS = 30, 3
ESCAPES = 5
ROWS, COLUMNS = 30, 100


def spawn(code, home):
    environment = os.environ | {"KITH_HOME": home, "TERM": "xterm-256color"}
    terminal = pexpect.spawn(
        sys.executable, ["-c", code], env=environment, dimensions=(ROWS, COLUMNS), encoding="utf-8", timeout=300
    )
    terminal.delaybeforesend = None
    terminal.expect_exact(READING_KEYS)
    return terminal


def cpu(process):
    return sum(process.cpu_times()[:2])


def start(code, home):
    """Seconds of wall clock and of CPU until a key is answered."""
    began = time.perf_counter()
    terminal = spawn(code, home)
    terminal.send("§")
    terminal.expect_exact("§", timeout=15)
    taken = time.perf_counter() - began, cpu(psutil.Process(terminal.pid))
    terminal.close(force=True)
    return taken


def send(terminal, text):
    terminal.send(f"\x1b[200~{text}\x1b[201~\r")
    terminal.expect_exact(TURN_BEGUN)


def watch_reply(terminal, app):
    """Seconds and CPU seconds (the app's, its child's) from the first token shown to the last."""
    (child,) = app.children()
    frames = []
    while TURN_ENDED not in "".join(frame[0] for frame in frames[-2:]):
        frames.append((terminal.read_nonblocking(1 << 16, 300), time.perf_counter(), cpu(app), cpu(child)))
    # Replayed afterwards, so as not to compete with the model.
    screen = pyte.Screen(COLUMNS, ROWS)
    stream = pyte.Stream(screen)
    for output, *first in frames:
        stream.feed(output)
        if any(line.startswith("  ● ") and "thinking" not in line for line in screen.display):
            return [end - begun for begun, end in zip(first, frames[-1][1:], strict=True)]
    raise SystemExit("No reply was shown.")


def bare_model():
    from llama_cpp import Llama

    from assistant.core.paths import home_folder, model_folder
    from assistant.core.settings import load_settings
    from assistant.inference.sources import installed_source, location

    settings = load_settings(home_folder())
    file = next(location(installed_source("chat", settings, model_folder()), model_folder()).glob("*.gguf"))
    threads = settings.models.threads or psutil.cpu_count(logical=False)
    return Llama(str(file), n_ctx=2048, n_threads=threads, n_threads_batch=threads, flash_attn=True, verbose=False)


def bare_speed(model, tokens):
    """Tokens for each second of wall clock and of CPU."""
    chunks = model.create_chat_completion([{"role": "user", "content": REQUEST}], stream=True, max_tokens=tokens)
    times = [(time.perf_counter(), time.process_time()) for _ in chunks][1:-1]
    return [(len(times) - 1) / (end - begun) for begun, end in zip(times[0], times[-1], strict=True)]


def last_reply(home):
    from assistant.core.records import Turn
    from assistant.memory.store import Store

    return Store(Path(home)).all(Turn)[-1].text


def chat(home, replies, figures):
    model, terminal = bare_model(), spawn(KITH, home)
    app = psutil.Process(terminal.pid)
    terminal.expect_exact(TURN_ENDED)
    # This turn loads the models.
    send(terminal, "What is the capital of France?")
    terminal.expect_exact(TURN_ENDED)
    for _ in range(ESCAPES):
        send(terminal, REQUEST)
        if terminal.expect_exact([pexpect.TIMEOUT, TURN_ENDED], timeout=INTO_REPLY_SECONDS):
            continue
        began = time.perf_counter()
        terminal.send("\x1b")
        terminal.expect_exact(TURN_ENDED)
        figures["Esc until the turn has ended, ms"].append(1000 * (time.perf_counter() - began))
    for _ in range(replies):
        terminal.sendcontrol("n")
        terminal.expect_exact("ask me anything")
        send(terminal, REQUEST)
        seconds, own, child = watch_reply(terminal, app)
        tokens = len(model.tokenize(last_reply(home).encode(), add_bos=False))
        by_wall, by_cpu = bare_speed(model, tokens)
        figures["tokens a second shown / bare, wall clock"].append(tokens / seconds / by_wall)
        figures["tokens a second shown / bare, CPU"].append(tokens / (own + child) / by_cpu)
        figures["the app's share of CPU while streaming, %"].append(100 * own / (own + child))
    terminal.expect(pexpect.TIMEOUT, timeout=20)
    family = [app, *app.children()]
    before = sum(map(cpu, family))
    terminal.expect(pexpect.TIMEOUT, timeout=IDLE_SECONDS)
    figures["idle CPU, % of a core"].append(100 * (sum(map(cpu, family)) - before) / IDLE_SECONDS)
    send(terminal, REQUEST)
    terminal.expect(pexpect.TIMEOUT, timeout=INTO_REPLY_SECONDS)
    began = time.perf_counter()
    terminal.sendcontrol("q")
    terminal.expect(pexpect.EOF)
    figures["quitting during a reply, ms"].append(1000 * (time.perf_counter() - began))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=15)
    parser.add_argument("--replies", type=int, default=3)
    options = parser.parse_args()
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.toml").write_text("[jobs]\nidle_seconds = 3600\n[chat]\nreply_tokens = 150\n")
        for _ in range(options.starts):
            (wall, used), (empty_wall, empty_used) = start(KITH, home), start(EMPTY, home)
            figures["start until typing works / empty app, wall clock"].append(wall / empty_wall)
            figures["start until typing works / empty app, CPU"].append(used / empty_used)
        if options.replies:
            chat(home, options.replies, figures)
    for name, values in figures.items():
        print(
            f"{name}: {statistics.median(values):.2f} (median of {len(values)}, {min(values):.2f} to {max(values):.2f})"
        )


if __name__ == "__main__":
    main()
