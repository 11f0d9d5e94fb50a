"""The Caffeine experiment on Multi-Session Chat."""

from assistant.evaluation.msc.experiment import evaluate

__all__ = ["evaluate"]
