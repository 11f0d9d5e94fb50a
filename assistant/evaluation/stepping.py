"""A turn without the chat model's reply, for evaluations of what the selector and the task engine do."""

from assistant import Assistant
from assistant.dialogue.move import Move


def step(kith: Assistant, message: str) -> Move:
    """Store a message, let the selector act on it, and store what code wrote of the reply."""
    thread = kith._thread
    thread.refresh()
    move = kith._selector.choose(thread, thread.append("user", message, pending=("extract", "plans", "traits")))
    thread.append("assistant", move.say or f"(chat) {move.follow_up}")
    return move
