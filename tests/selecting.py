"""The selector by itself, for tests of what it decides. Most of them would only wait for recall and a reply."""


def step(kith, message):
    """Store a message, let the selector act on it, and store what code wrote of the reply."""
    thread = kith._thread
    thread.refresh()
    move = kith._selector.choose(thread, thread.append("user", message, pending=("extract", "plans", "traits")))
    thread.append("assistant", move.say or f"(chat) {move.follow_up}")
    return move
