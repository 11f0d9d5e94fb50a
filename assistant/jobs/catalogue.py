"""The jobs, in the order in which they run."""

from assistant.jobs.queue import Job, marked_job
from assistant.memory import backups, erasure
from assistant.memory.home import Home
from assistant.persona import lapse, profile, reread, traits
from assistant.persona.expand import expand_facts
from assistant.persona.extract import extract_facts
from assistant.persona.refine import refine_facts
from assistant.tasks.agenda import told
from assistant.tasks.agenda.keeping import keep_plans


def _untidy(home: Home) -> int:
    return len(home.store.database.untidy())


def _finish_erasing(home: Home) -> int:
    waiting = erasure.unfinished(home)
    erasure.finish(home)
    return int(waiting)


def _compact(home: Home) -> int:
    tables = home.store.database.untidy()
    home.store.compact(tables)
    return len(tables)


_extract = marked_job("extract", extract_facts, batch=16, needs=("embedder",), uses=("nli",))
_refine = marked_job("refine", refine_facts, batch=8, needs=("nli",))

# Oldest first and in one batch, since a message may call off what an earlier one planned.
_plans = marked_job(told.JOB, keep_plans, batch=10_000, needs=("nli",))

_index = Job(
    "index", lambda home: home.index.waiting(home.models), lambda home: home.index.step(home.models), ("embedder",)
)

# New facts are indexed before they are refined, which looks for their neighbours. Expansion is the slowest job and
# the least urgent, and is wasted on a fact that refinement is about to retire.
JOBS = (
    Job("erase", lambda home: int(erasure.unfinished(home)), _finish_erasing),
    _index,
    Job(
        "extract",
        lambda home: _extract.waiting(home) or reread.waiting(home),
        lambda home: reread.step(home) or _extract.step(home),
        _extract.needs,
        heavy=True,
    ),
    _index,
    Job("lapse", lapse.waiting, lapse.step, precedes="refine"),
    _refine,
    Job(told.JOB, lambda home: 0 if _extract.waiting(home) else _plans.waiting(home), _plans.step, _plans.needs, True),
    Job("profile", profile.waiting, profile.step),
    marked_job("traits", traits.read_cues, batch=50, uses=("embedder",)),
    marked_job("expand", expand_facts, batch=1, needs=("nli",)),
    Job("compact", _untidy, _compact),
    Job("backup", backups.waiting, backups.step),
)
