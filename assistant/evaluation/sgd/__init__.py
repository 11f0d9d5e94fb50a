"""The task engine on the hotels and restaurants of Schema-Guided Dialogue."""

from assistant.evaluation.report import Report
from assistant.evaluation.run import Run
from assistant.evaluation.sgd.data import read_sgd
from assistant.evaluation.sgd.replay import replay_all
from assistant.evaluation.sgd.simulated import simulate


def evaluate(run: Run) -> Report:
    sgd = read_sgd(run.data)
    reports = [replay_all(run, sgd)] if "replay" in run.parts else []
    reports += [simulate(run, sgd)] if {"simulated", "judged"} & set(run.parts) else []
    return Report([f for report in reports for f in report.figures], [n for report in reports for n in report.notes])
