"""Installing models: `plan_setup` says what would be done, and `run_setup` does it."""

from assistant.inference.setup.plan import SetupPlan, SetupStep, plan_setup
from assistant.inference.setup.run import SetupEvent, run_setup

__all__ = ["SetupEvent", "SetupPlan", "SetupStep", "plan_setup", "run_setup"]
