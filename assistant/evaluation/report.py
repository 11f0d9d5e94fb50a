"""An evaluation's figures, each with its sample size and 95% interval."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

_Z = 1.96
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447)
_RESAMPLES = 2000


@dataclass(frozen=True)
class Figure:
    measure: str
    system: str
    """Kith, or the baseline that was measured beside it."""
    value: float | None
    """None when there was nothing to measure."""
    n: int
    interval: tuple[float, float] | None = None
    target: str = ""


@dataclass(frozen=True)
class Report:
    figures: Sequence[Figure]
    notes: Sequence[str] = ()


def mean(measure: str, system: str, values: Iterable[float], target: str = "") -> Figure:
    """With Wilson's interval for a share of successes, and a bootstrap interval for anything else."""
    sample = np.array(list(values), dtype=float)
    if not (n := len(sample)):
        return Figure(measure, system, None, 0, None, target)
    value = float(sample.mean())
    if np.isin(sample, (0, 1)).all():
        interval = _wilson(value, n)
    else:
        interval = _middle([sample[rows].mean() for rows in _resamples(n)])
    return Figure(measure, system, value, n, interval, target)


def ratio(measure: str, system: str, values: Sequence[float], against: Sequence[float], target: str = "") -> Figure:
    """One system's total over another's on the same items, with a paired bootstrap interval."""
    top, bottom = np.array(values, dtype=float), np.array(against, dtype=float)
    if not bottom.sum():
        return Figure(measure, system, None, len(top), None, target)
    ratios = [top[rows].sum() / total for rows in _resamples(len(top)) if (total := bottom[rows].sum())]
    return Figure(measure, system, float(top.sum() / bottom.sum()), len(top), _middle(ratios), target)


def clustered(measure: str, system: str, groups: Iterable[Sequence[float]], *, share: bool = False) -> Figure:
    """The mean of values that come in groups, with a cluster-robust t interval, which holds for few groups too.

    The interval of a `share` of successes is never narrower than Wilson's, even if all groups agree.
    """
    sums, sizes = np.array([(sum(group), len(group)) for group in groups if group], dtype=float).reshape(-1, 2).T
    count, n = len(sizes), int(sizes.sum())
    value = float(sums.sum() / n) if n else None
    if value is None or count < 2:
        return Figure(measure, system, value, n)
    spread = _student(count - 1) * math.sqrt(((sums - value * sizes) ** 2).sum() * count / (count - 1)) / n
    low, high = value - spread, value + spread
    if share:
        least, most = _wilson(value, n)
        low, high = max(0, min(low, least)), min(1, max(high, most))
    return Figure(measure, system, value, n, (low, high))


def _wilson(share: float, n: int) -> tuple[float, float]:
    centre, spread = share + _Z**2 / (2 * n), _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n * n))
    return max(0, (centre - spread) / (1 + _Z**2 / n)), min(1, (centre + spread) / (1 + _Z**2 / n))


def _student(degrees: int) -> float:
    """The t that stands for `_Z`. Past the table, Fisher's expansion is right to 0.01."""
    return _T[degrees - 1] if degrees <= len(_T) else _Z + 2.372 / degrees + 2.823 / degrees**2


def _resamples(n: int) -> Iterable[np.ndarray]:
    random = np.random.default_rng(0)
    return (random.integers(n, size=n) for _ in range(_RESAMPLES))


def _middle(values: Sequence[float]) -> tuple[float, float]:
    low, high = np.quantile(values, (0.025, 0.975))
    return float(low), float(high)
