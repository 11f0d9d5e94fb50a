"""The evaluations. Each is a module here with `evaluate(run: Run) -> Report`, imported only when it is run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evaluation:
    module: str
    summary: str
    parts: tuple[str, ...] = ()
    """Measurements that `--part` can pick. The first is the default."""
    trains: bool = False
    """Whether it also has the part `train`, which downloads and takes long, and so is not among `all`."""


_HALVES = ("sealed", "open")

EVALUATIONS = {
    "life": Evaluation("life", "Replies to questions after a year of untidy messages. Needs no data.", _HALVES),
    "general": Evaluation("general", "General questions with “I” or “my” that are declined. Needs no data.", _HALVES),
    "chats": Evaluation("chats", "What is learned and changed in short, untidy chats. Needs no data.", _HALVES),
    "tasks": Evaluation("tasks", "Reminders, lists and the agenda in short, untidy chats. Needs no data.", _HALVES),
    "documents": Evaluation("documents", "Answers from notes and PDFs, and their sources. Needs no data.", _HALVES),
    "extraction": Evaluation("extraction", "Facts found in Multi-Session Chat, against its human personas."),
    "memory": Evaluation(
        "memory", "What is believed after short scenarios. Needs no data.", ("facts", "expand", "sealed")
    ),
    "refinement": Evaluation(
        "refinement", "Current values given and true facts lost, by policy. Needs no data.", _HALVES
    ),
    "disambiguation": Evaluation("disambiguation", "Facts that hold in different circumstances. Needs no data."),
    "msc": Evaluation(
        "msc", "The Caffeine experiment: replies and LLM calls, by policy.", ("replies", "calls", "likelihood")
    ),
    "atomic": Evaluation("atomic", "The expander's inferences against ATOMIC's, beside COMET-BART's."),
    "locomo": Evaluation("locomo", "Evidence turns recalled from long conversations.", ("recall", "abstention")),
    "longmemeval": Evaluation(
        "longmemeval",
        "Evidence conversations recalled, and answers.",
        ("recall", "abstention", "answers", "baselines", "careful"),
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
        trains=True,
    ),
    "sgd": Evaluation(
        "sgd", "Hotel and restaurant tasks, replayed or with a simulated user.", ("replay", "simulated", "judged")
    ),
}
