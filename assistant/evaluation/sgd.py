"""The task engine on the hotels and restaurants of Schema-Guided Dialogue."""

from assistant.evaluation.report import Report
from assistant.evaluation.run import Run
from assistant.evaluation.sgd_data import read_sgd
from assistant.evaluation.sgd_replay import replay


def evaluate(run: Run) -> Report:
    return replay(run, read_sgd(run.data))
