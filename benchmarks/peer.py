"""Kith beside mem0, with the same GGUF and embedder: scenarios, LoCoMo recall, LLM calls and CPU time.

    python -m venv PEER && PEER/bin/pip install "mem0ai[nlp]" fastembed
    PEER/bin/python -m spacy download en_core_web_sm
    PEER/bin/python -c "import fastembed; fastembed.SparseTextEmbedding('Qdrant/bm25')"
    python benchmarks/peer.py --python PEER/bin/python --locomo FILE

The third line fetches the word lists of mem0's keyword search: the run itself is offline, and its notes say which of
mem0's optional parts were there. Time is CPU time, of this process and all its children. Nothing is cached. Each
system first takes a message that is reported apart, in which models load and the server reads mem0's instructions.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any

import psutil
from peer_systems import Kith, Mem0, Messages, chat_server, mem0_worker

from assistant.core.errors import KithError
from assistant.core.paths import model_folder
from assistant.core.settings import load_settings
from assistant.evaluation.histories import HistoryQuestion, read_locomo
from assistant.evaluation.memory import SCENARIOS, faults, messages
from assistant.evaluation.report import Figure, mean, ratio
from assistant.inference.loader import open_models
from assistant.inference.sources import installed_source, location

K = 10
SYSTEMS = ("kith", "kith-no-expansion", "kith-index-only", "mem0", "mem0-no-inference")
_FIRST = next(messages(["I keep bees and my garden has two hives."]))

History = tuple[list[Messages], list[HistoryQuestion]]
"""Conversations, and the questions whose evidence lies wholly within them."""


def cpu_seconds() -> float:
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (me, *me.children(recursive=True)))


def take_in(system: Kith | Mem0, said: Messages) -> tuple[float, int, int]:
    """CPU seconds, LLM calls and messages."""
    start, calls = cpu_seconds(), system.calls
    system.add(said)
    return cpu_seconds() - start, system.calls - calls, len(said)


def costs(name: str, source: str, taken: Sequence[tuple[float, int, int]]) -> Iterator[Figure]:
    """Intervals are over conversations, and n is the number of messages."""
    seconds, calls, sizes = zip(*taken, strict=True)
    for measure, values in (("CPU seconds", seconds), ("LLM calls", calls)):
        figure = ratio(f"{source}: {measure} per message", name, values, sizes)
        yield replace(figure, n=sum(sizes), interval=figure.interval if len(taken) > 1 else None)


def measure(name: str, system: Kith | Mem0, scenarios: Sequence[Any], histories: Sequence[History]) -> Iterator[Figure]:
    start = cpu_seconds()
    with system.fresh():
        system.add([_FIRST])
        system.search("What do I keep?", K, datetime.fromisoformat(_FIRST["at"]))
    yield Figure("first message: CPU seconds", name, cpu_seconds() - start, 1)
    passed, taken = [], []
    for scenario in scenarios:
        with system.fresh():
            taken.append(take_in(system, list(messages(scenario["say"]))))
            passed.append(not any(faults(scenario, system.beliefs(history=False), system.beliefs(history=True))))
    if scenarios:
        yield mean("scenarios passed", name, passed)
        yield from costs(name, "scenarios", taken)
    found, times, taken = [], [], []
    for conversations, questions in histories:
        with system.fresh():
            taken += [take_in(system, conversation) for conversation in conversations]
            for question in questions:
                start = cpu_seconds()
                turns = system.search(question.text, K, question.asked_at)
                times.append(cpu_seconds() - start)
                found.append(len(turns.intersection(question.evidence)) / len(question.evidence))
    if histories:
        yield from costs(name, "LoCoMo", taken)
        yield mean(f"LoCoMo: evidence turns in the top {K}", name, found)
        yield ratio("LoCoMo: CPU seconds per recall", name, times, [1] * len(times))


def read_scenarios(seed: int) -> list[Any]:
    """In a random order in which the kinds take turns, so that a small sample has some of each."""
    scenarios = [json.loads(line) for line in SCENARIOS.read_text(encoding="utf-8").splitlines()]
    random.Random(seed).shuffle(scenarios)
    kinds = dict.fromkeys(scenario["kind"] for scenario in scenarios)
    rounds = zip_longest(*([scenario for scenario in scenarios if scenario["kind"] == kind] for kind in kinds))
    return [scenario for one in rounds for scenario in one if scenario]


def read_histories(data: Path, conversations: int | None) -> Iterator[History]:
    for questions in read_locomo(data):
        grouped: dict[str, list[dict[str, str]]] = {}
        for message in questions[0].messages:
            grouped.setdefault(message["conversation"], []).append(message)
        kept: list[Messages] = list(grouped.values())[:conversations]
        ids = {message["id"] for conversation in kept for message in conversation}
        if usable := [q for q in questions if q.answer is not None and q.evidence and ids.issuperset(q.evidence)]:
            yield kept, usable


def start(name: str, args: argparse.Namespace, stack: ExitStack) -> Kith | Mem0:
    if name.startswith("kith"):
        return Kith(["index"] if name == "kith-index-only" else None, {"facts.expand": name == "kith"})
    settings = load_settings(Path(stack.enter_context(tempfile.TemporaryDirectory())))
    embedder, chat = open_models(settings).embedder(), installed_source("chat", settings, model_folder())
    if chat is None:
        sys.exit("No chat model is installed. Run `kith models setup`.")
    place = location(chat, model_folder())
    threads = settings.models.threads or psutil.cpu_count(logical=False) or 1
    url = stack.enter_context(chat_server(place if place.is_file() else next(place.glob("*.gguf")), threads))
    worker = stack.enter_context(mem0_worker(args.python, url, len(embedder.embed_queries(["size"])[0])))
    return Mem0(worker, embedder, infer=name == "mem0", batch=args.batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", type=Path, required=True, help="the interpreter of mem0's environment")
    parser.add_argument("--locomo", type=Path, help="LoCoMo's file or folder")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--scenarios", type=int, default=6, help="how many of `kith eval memory`'s, of every kind")
    parser.add_argument("--histories", type=int, default=1, help="how many pairs of LoCoMo's speakers, at random")
    parser.add_argument("--conversations", type=int, default=1, help="how many of each pair's first; 0 is all")
    parser.add_argument("--batch", type=int, default=2, help="messages in each of mem0's inferring calls")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, help="a file for the figures and for what the model told mem0, as JSON")
    args = parser.parse_args()
    if not args.python.is_file():
        parser.error(f"{args.python} does not exist")
    if min(args.scenarios, args.conversations) < 0 or min(args.histories, args.batch) < 1:
        parser.error("a count is too small")
    scenarios = read_scenarios(args.seed)
    histories = list(read_histories(args.locomo, args.conversations or None)) if args.locomo else []
    random.Random(args.seed).shuffle(histories)
    log: dict[str, Any] = {}
    for name in args.systems:
        with ExitStack() as stack:
            system, figures = start(name, args, stack), []
            for figure in measure(name, system, scenarios[: args.scenarios], histories[: args.histories]):
                interval = " ({:.3f} to {:.3f})".format(*figure.interval) if figure.interval else ""
                print(f"{name:18} {figure.measure:38} {figure.value:.3f}{interval}, n = {figure.n}", flush=True)
                figures.append(asdict(figure))
        print(*system.notes[:1], flush=True)
        log[name] = {"figures": figures, "notes": system.notes}
        if args.log:
            args.log.write_text(json.dumps(log, indent=1), encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except KithError as error:
        sys.exit(str(error))
