"""The evaluations. Each is a module here with `evaluate(run: Run) -> Report`, imported only when it is run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evaluation:
    module: str
    summary: str
    parts: tuple[str, ...] = ()
    """Measurements that `--part` can pick. The first is the default."""


EVALUATIONS = {
    "memory": Evaluation("memory", "What is believed after short scenarios. Needs no data.", ("facts", "expand")),
    "locomo": Evaluation("locomo", "Evidence turns recalled from long conversations.", ("recall", "abstention")),
    "longmemeval": Evaluation(
        "longmemeval", "Evidence conversations recalled, and answers.", ("recall", "abstention", "answers", "careful")
    ),
    "prefeval": Evaluation("prefeval", "Stated preferences that reach the prompt.", ("prompt", "choice")),
}
