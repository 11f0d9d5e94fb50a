"""How often the fact that a change ends is nominated, among 1,000 and 10,000 others; and how the pairs are decided.

    python benchmarks/nomination.py [--sizes 1000 10000]

The pairs are `change_pairs.tsv`: label, older fact, its question, the newer message, its fact and its question. They
are model-labelled, and the weights in `persona/strategy.py` were fitted to them, so the decisions' figures flatter.
Many of the messages are among the labelled examples of `wordings` too: leave those out of any new fit.
"""

import argparse
import itertools
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from assistant.core.records import Fact
from assistant.core.settings import load_settings
from assistant.inference.loader import open_models
from assistant.memory.home import Home
from assistant.persona.describing import describe
from assistant.persona.evidence import weigh
from assistant.persona.nominate import nominees
from assistant.persona.strategy import decide, of_one_matter

FRAMES = (
    "I like {} from {}.|I bought some {} in {}.|I sketch {} in {}.|I read about {} from {}.|My cousin sells {} in {}."
    "|I have a book on the {} of {}.|I photograph {} in {}.|I am curious about {} from {}.|I repair {} made in {}."
    "|I took a course on {} in {}."
)
THINGS = (
    "clocks lamps rugs boats bridges cheeses apples songs films masks knives radios chairs mosses ferns beetles owls"
    " trams tiles quilts drums flutes hats boots pens cameras puzzles sweets teas soups statues gardens"
)
PLACES = (
    "Peru Chad Laos Fiji Oman Mali Cuba Togo Iran Nepal Chile Malta Ghana Kenya Japan Wales Haiti Samoa Tonga Yemen"
    " Benin Gabon Niger Qatar Sudan Syria Egypt India Italy Spain Latvia Bhutan"
)
PAIRS = [line.split("\t") for line in Path(__file__).with_name("change_pairs.tsv").read_text("utf-8").splitlines()]


def fact(home: Home, text: str, question: str = "", days_ago: int = 0) -> Fact:
    at, found = home.now() - timedelta(days=days_ago), describe(home.models, text, ask_model=False)
    blank = Fact(id=text, text=text, speaker="user", said_at=at, learned_at=at, updated_at=at)
    return replace(blank, question=question, topic=found.topic, category=found.category, person=found.role)


def nominate(home: Home, crowd: Sequence[str]) -> None:
    # The fact to be found is the oldest, so that recency gives it no help.
    changes = [(fact(home, *row[1:3], days_ago=1), fact(home, *row[4:6])) for row in PAIRS if row[0] == "changed"]
    stored, among = set(home.store.ids(Fact)), set(crowd)
    home.store.write([*(fact(home, text) for text in crowd if text not in stored), *(old for old, _ in changes)])
    while home.index.step(home.models):
        pass
    found = sum(
        old.id
        in {one.id for one in nominees(home, new, lambda other, old=old: other.id in among or other.id == old.id)}
        for old, new in changes
    )
    print(f"Among {len(crowd):,} facts: {found} of {len(changes)} nominated", flush=True)


def judge(home: Home) -> None:
    outcomes: Counter[tuple[str, str]] = Counter()
    for label, older, asked, message, newer, asked_now in PAIRS:
        old, new = fact(home, older, asked, days_ago=1), fact(home, newer, asked_now)
        evidence = weigh(home.models.nli(), old, new, message)
        joined = evidence.delta >= home.settings.facts.mu and of_one_matter(home.models, old, new)
        decision = decide(home.models, old, new, evidence, message) if joined else None
        outcomes[label, "no edge" if not decision else decision.strategy if decision.sure else "asks"] += 1
    for (label, outcome), count in sorted(outcomes.items()):
        print(f"{label}: {outcome} {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 10000])
    args = parser.parse_args()
    crowd = [f.format(t, p) for f, t, p in itertools.product(FRAMES.split("|"), THINGS.split(), PLACES.split())]
    random.Random(0).shuffle(crowd)
    with tempfile.TemporaryDirectory() as scratch:
        settings = load_settings(Path(scratch))
        home = Home.open(Path(scratch, "home"), settings, open_models(settings))
        for size in sorted(args.sizes):
            nominate(home, crowd[:size])
        judge(home)


if __name__ == "__main__":
    main()
