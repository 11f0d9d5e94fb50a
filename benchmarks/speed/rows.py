"""The lines that the benchmark prints."""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    value: float
    unit: str
    detail: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        verdict = ""
        if self.at_most is not None:
            verdict = f"at most {self.at_most:g}: {'met' if self.value <= self.at_most else 'MISSED'}"
        elif self.at_least is not None:
            verdict = f"at least {self.at_least:g}: {'met' if self.value >= self.at_least else 'MISSED'}"
        return f"{self.name:<72} {self.value:>8.3f} {self.unit:<3} {verdict:<22} {self.detail}"


def ratio(
    name: str,
    ours: Sequence[float],
    theirs: Sequence[float],
    unit: str = "s",
    *,
    summary: Callable[[Sequence[float]], float] = statistics.median,
    at_most: float | None = None,
    at_least: float | None = None,
) -> Row:
    detail = f"{summary(ours):.3f} against {summary(theirs):.3f} {unit} (n = {len(ours)}, {len(theirs)})"
    return Row(name, summary(ours) / summary(theirs), "x", detail, at_most, at_least)


def paired(name: str, pairs: Sequence[tuple[float, float]], *, at_most: float | None = None) -> Row:
    """For pairs of seconds that each had a task of their own: the median of their ratios."""
    ratios, (ours, theirs) = [one / other for one, other in pairs], map(statistics.median, zip(*pairs, strict=True))
    detail = f"{min(ratios):.2f} to {max(ratios):.2f}; {ours:.2f} against {theirs:.2f} s (n = {len(pairs)})"
    return Row(name, statistics.median(ratios), "x", detail, at_most)


def median(name: str, values: Sequence[float], unit: str, *, at_most: float | None = None) -> Row:
    detail = f"{min(values):.3f} to {max(values):.3f} (n = {len(values)})"
    return Row(name, statistics.median(values), unit, detail, at_most)


def most_megabytes() -> int | None:
    """The target for the app and its child, on the preset in use."""
    return {"small": 1500, "medium": 3500}.get(os.environ["KITH_PRESET"])


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began
