"""NLI pairs for each new fact, and the share of true conflicts nominated, among 1,000 and 10,000 facts.

    python benchmarks/nomination.py [--sizes 1000 10000] [--dnli FILE]

The conflicts are the `update` scenarios of `kith eval memory`, hidden among generated facts. With `--dnli`, also
Dialogue NLI's contradictions among its own personas, which are many people's and so a harsher test.
"""

import argparse
import gzip
import itertools
import json
import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from assistant.core.models import Verdict
from assistant.core.records import Fact
from assistant.core.settings import load_settings
from assistant.evaluation.memory import SCENARIOS
from assistant.inference.loader import open_models
from assistant.memory.home import Home
from assistant.persona.evidence import weigh
from assistant.persona.language.claim import read_claim
from assistant.persona.language.references import acquaintances
from assistant.persona.language.statements import statements
from assistant.persona.nominate import Nominator
from assistant.persona.pool import Pool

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
CONFLICTS = 55


class Counter:
    """Counts the pairs that refinement would put to NLI. Which ones those are does not depend on the answers."""

    pairs = 0

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        self.pairs += len(pairs)
        return [Verdict(0, 1, 0)] * len(pairs)


def scenario_conflicts() -> list[tuple[str, list[str]]]:
    found = []
    for line in SCENARIOS.read_text(encoding="utf-8").splitlines():
        scenario = json.loads(line)
        if scenario["kind"] == "update" and (old := statements(scenario["say"][0])):
            new = statements(scenario["say"][1], "", acquaintances([old[0].text]))
            found.append((old[0].text, [statement.text for statement in new]))
    return found[:CONFLICTS]


def dnli_conflicts(path: Path) -> tuple[list[tuple[str, list[str]]], list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as file:
        rows = [line.strip().split("</s>") for line in file]
    personas = {text: found[0].text for _, text, _ in rows if (found := statements(text.replace(" .", ".")))}
    conflicts = [
        (personas[persona], [statement.text for statement in statements(said.replace(" .", "."))])
        for said, persona, label in rows
        if label == "negative" and persona in personas
    ]
    return [pair for pair in conflicts if pair[1]][:200], sorted(set(personas.values()))


def measure(home: Home, label: str, conflicts: list[tuple[str, list[str]]], crowd: Sequence[str]) -> None:
    now = home.now()
    blank = Fact(id="", text="", speaker="user", said_at=now, learned_at=now, updated_at=now)
    known = {text: replace(blank, id=text, text=text) for text in crowd}
    # The fact to be found is the oldest, so that recency gives it no help.
    olds = {text: replace(blank, id=text, text=text, said_at=now - timedelta(days=1)) for text, _ in conflicts}
    home.store.write((known | olds).values())
    while home.index.step(home.models):
        pass
    nli, found, asked = Counter(), 0, []
    nominator, pool = Nominator(home), Pool()
    for old, news in conflicts:
        pool.update((known | {old: olds[old]}).values(), lambda fact: read_claim(fact.text))
        nominated = set()
        for new in news:
            nominees, before = nominator.nominees(read_claim(new), pool, lambda _: True), nli.pairs
            weigh(nli, [(read_claim(fact.text), read_claim(new)) for fact in nominees])
            asked.append(nli.pairs - before)
            nominated |= {fact.text for fact in nominees}
        found += old in nominated
    print(
        f"{label}, {len(known):,} facts: {found} of {len(conflicts)} conflicts nominated;"
        f" NLI pairs for a new fact: mean {sum(asked) / len(asked):.1f}, most {max(asked)}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 10000])
    parser.add_argument("--dnli", type=Path)
    args = parser.parse_args()
    crowd = [f.format(t, p) for f, t, p in itertools.product(FRAMES.split("|"), THINGS.split(), PLACES.split())]
    random.Random(0).shuffle(crowd)
    with tempfile.TemporaryDirectory() as scratch:
        settings = load_settings(Path(scratch))
        home = Home.open(Path(scratch, "generated"), settings, open_models(settings))
        for size in sorted(args.sizes):
            measure(home, "Scenarios", scenario_conflicts(), crowd[:size])
        if args.dnli:
            conflicts, personas = dnli_conflicts(args.dnli)
            measure(Home.open(Path(scratch, "dnli"), settings, home.models), "DNLI", conflicts, personas[:1000])


if __name__ == "__main__":
    main()
