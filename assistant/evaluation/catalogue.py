"""The evaluations. Each is a module here with `evaluate(run: Run) -> Report`, imported only when it is run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evaluation:
    module: str
    summary: str
    parts: tuple[str, ...] = ()
    """Measurements that `--part` can pick. The first is the default."""


EVALUATIONS = {
    "extraction": Evaluation("extraction", "Facts found in Multi-Session Chat, against its human personas."),
    "memory": Evaluation("memory", "What is believed after short scenarios. Needs no data.", ("facts", "expand")),
    "msc": Evaluation("msc", "The Caffeine experiment: replies and LLM calls, by policy.", ("replies", "calls")),
    "atomic": Evaluation("atomic", "The expander's inferences against ATOMIC's, beside COMET-BART's."),
    "locomo": Evaluation("locomo", "Evidence turns recalled from long conversations.", ("recall", "abstention")),
    "longmemeval": Evaluation(
        "longmemeval", "Evidence conversations recalled, and answers.", ("recall", "abstention", "answers", "careful")
    ),
    "prefeval": Evaluation("prefeval", "Stated preferences that reach the prompt.", ("prompt", "choice")),
    "routing": Evaluation(
        "routing",
        "The dialogue chosen for a message. Its first part needs no data.",
        ("labelled", "longmemeval", "msc"),
    ),
    "reminders": Evaluation("reminders", "Reminders stored with the right time and text. Needs no data."),
    "clarifying": Evaluation("clarifying", "Ambiguous and clear requests that get a question. Needs no data."),
    "clariq": Evaluation(
        "clariq",
        "What clarifying questions add to recall, and how like people a simulated user answers them.",
        ("retrieval", "single-turn", "multi-turn", "poor-questions"),
    ),
    "sgd": Evaluation(
        "sgd", "Hotel and restaurant tasks, replayed or with a simulated user.", ("replay", "simulated", "judged")
    ),
}
