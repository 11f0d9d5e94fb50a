"""How many secrets are masked, and how many ordinary messages are changed.

    python benchmarks/masking.py [LOCOMO LONGMEMEVAL]

`masking.tsv` is model-labelled, with each secret in brackets, and was written after the labelled examples. Given the
two data sets, a sample of their users' messages is counted as ordinary too.
"""

import random
import re
import sys
import time
from pathlib import Path

from assistant.core.models import Models
from assistant.core.settings import Settings
from assistant.core.text import shorten
from assistant.evaluation.histories import HistoryQuestion, read_locomo, read_longmemeval
from assistant.inference.loader import open_models
from assistant.persona.secrets import MASK, masked

SAMPLE = 500


def false_alarms(models: Models, name: str, texts: list[str]) -> None:
    began = time.process_time()
    changed = [
        shorten(new[max(0, new.find(MASK) - 50) :], 110) for text in texts if (new := masked(models, text)) != text
    ]
    each = (time.process_time() - began) / len(texts) * 1000
    print(f"{name}: {len(changed)} of {len(texts)} changed, {each:.0f} ms of CPU each", *changed, sep="\n  ")


def sample(questions: list[HistoryQuestion]) -> list[str]:
    said = sorted({one["content"] for question in questions for one in question.messages if one["role"] == "user"})
    return random.Random(1).sample(said, SAMPLE)


def main(data: list[Path]) -> None:
    models = open_models(Settings())
    lines = [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()]
    marked = [text for label, text in lines if label == "secret"]
    stored = {text: masked(models, re.sub(r"[][]", "", text)) for text in marked}
    missed = [text for text in marked if any(value in stored[text] for value in re.findall(r"\[(.+?)\]", text))]
    print(f"Secrets: {len(marked) - len(missed)} of {len(marked)} masked", *missed, sep="\n  ")
    false_alarms(models, "Look-alikes", [text for label, text in lines if label == "ordinary"])
    if data:
        false_alarms(models, "LoCoMo", sample([questions[0] for questions in read_locomo(data[0])]))
        false_alarms(models, "LongMemEval", sample(read_longmemeval(data[1])))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
