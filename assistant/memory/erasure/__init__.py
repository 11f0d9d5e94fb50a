"""Forgetting: `plan` says what would go, and `erase` destroys it."""

from assistant.memory.erasure.erasing import commit, erase, finish, resume, take_back, unfinished
from assistant.memory.erasure.outcome import Erasure
from assistant.memory.erasure.planning import all_but_turns, plan

__all__ = ["Erasure", "all_but_turns", "commit", "erase", "finish", "plan", "resume", "take_back", "unfinished"]
