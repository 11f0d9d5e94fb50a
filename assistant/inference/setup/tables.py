"""Fitting the tables of labelled examples to the embedder at set-up, so that no first message waits for that."""

from collections.abc import Iterator
from typing import get_args

from assistant.core.models import Models, Table
from assistant.inference.setup.run import SetupEvent


def fit_tables(models: Models) -> Iterator[SetupEvent]:
    if models.has("embedder"):
        yield SetupEvent("progress", "embedder", "Fitting the labelled examples")
        for table in get_args(Table):
            models.classify(table, ["A table is fitted when it is first used."])
