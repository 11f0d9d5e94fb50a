"""A correction takes effect in the turn that makes it, without waiting for the user to be idle."""

from assistant.core.errors import StaleWriteError
from assistant.core.events import Changed
from assistant.core.records import Fact, Refinement, Turn
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home
from assistant.persona.amending import CORRECTS
from assistant.persona.extract import extract_facts
from assistant.persona.refine import refine_facts

# What is corrected may have been said moments ago, and not yet read.
_EARLIER_MESSAGES = 2


def correct(home: Home, thread: Thread, turn: Turn) -> list[Changed]:
    """If the message corrects something, read it now, and refine what it says. Returns what that changed."""
    models, store = home.models, home.store
    if (
        thread.incognito
        or not models.has("nli")
        or models.classify("requests", [turn.text])[0]["correction"] < CORRECTS
    ):
        return []
    said = [one.id for one in thread.turns if one.role == "user"][-_EARLIER_MESSAGES - 1 :]
    known = set(store.ids(Refinement))
    try:
        extract_facts(home, [one for one in store.get_many(Turn, said).values() if "extract" in one.pending])
        if models.has("embedder"):
            home.index.step(models)
        new = [fact for fact in store.all(Fact) if "refine" in fact.pending and not set(said).isdisjoint(fact.sources)]
        refine_facts(home, new, at_once=True)
    except StaleWriteError:
        return []  # Another process is doing this very work, and will tell of it.
    made = [
        one for one in store.all(Refinement) if one.id not in known and one.strategy == "resolution" and one.retired
    ]
    pairs = [(one.id, list(store.get_many(Fact, one.inputs).values())) for one in made]
    return [
        Changed(id, " → ".join(fact.text for fact in facts))
        for id, facts in pairs
        if all(fact.origin != "inferred" for fact in facts)
    ]
