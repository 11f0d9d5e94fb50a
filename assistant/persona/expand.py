"""The `expand` job: commonsense inferences from a new fact, one for each ATOMIC relation. They are only guesses."""

from collections.abc import Sequence

from assistant.core.models import ChatModel, Commonsense, Message, Sampling
from assistant.core.records import Fact, derived_id
from assistant.memory.home import Home
from assistant.persona.language.atomic import RELATIONS, as_head, as_sentence, is_sensitive
from assistant.persona.language.claim import read_claim
from assistant.persona.language.words import content

# Caffeine's filter: an inference is dropped if it contradicts its source with more than this probability.
MOST_CONTRADICTION = 0.33

_LEADS = {
    "xAttr": "PersonX is seen as",
    "xEffect": "As a result, PersonX",
    "xIntent": "PersonX does it to",
    "xNeed": "Before that, PersonX needed to",
    "xReact": "PersonX feels",
    "xWant": "Next, PersonX wants to",
    "oEffect": "As a result, other people",
    "oReact": "Other people feel",
    "oWant": "Next, other people want to",
}
_EXAMPLES = {
    "PersonX bakes bread every week": (
        "patient|saves money|eat well|buy flour|proud|try new recipes|get fresh bread|grateful|have a slice"
    ),
    "PersonX plays in a band": (
        "musical|meets people|be creative|learn an instrument|excited|perform more|hear the songs|entertained|join in"
    ),
}
_A_FEW_WORDS = Sampling(max_tokens=8, stop=(".", "\n", ",", ";"))


class PromptedCommonsense:
    """The chat model in COMET's place, prompted for each relation."""

    def __init__(self, chat: ChatModel) -> None:
        self._chat = chat

    def infer(self, head: str, relations: Sequence[str]) -> list[list[str]]:
        # The prompt is the same for all the relations, so each costs only its lead and its tail.
        prompt = [Message("system", "Say what common sense suggests about the person, in very few words.")]
        for example, tails in _EXAMPLES.items():
            lines = (f"{lead} {tail}." for lead, tail in zip(_LEADS.values(), tails.split("|"), strict=True))
            prompt += [Message("user", f"{example}."), Message("assistant", "\n".join(lines))]
        prompt.append(Message("user", f"{head}."))
        return [self._tails(prompt, _LEADS[relation]) for relation in relations]

    def _tails(self, prompt: list[Message], lead: str) -> list[str]:
        tail = self._chat.complete(prompt, _A_FEW_WORDS, prefix=lead).strip()
        copied = " " in tail and any(tail in tails for tails in _EXAMPLES.values())
        return [] if copied else [f"to {tail}" if lead.endswith(" to") else tail]


def expander(home: Home) -> Commonsense:
    return home.models.commonsense() if home.models.has("commonsense") else PromptedCommonsense(home.models.chat())


def proposals(home: Home, fact: Fact) -> dict[str, str]:
    """For each relation, the best inference that says something new and is fit to guess."""
    # A merged fact tells of the past as well, from which nothing should be guessed.
    latest = home.store.get(Fact, fact.parents[-1]) if len(fact.parents) > 1 else None
    claim = read_claim((latest or fact).text)
    head = as_head(claim.text)
    if head is None or is_sensitive(claim.text):
        return {}
    found: dict[str, str] = {}
    for relation, tails in zip(RELATIONS, expander(home).infer(head, RELATIONS), strict=True):
        seen = [content(fact.text), *(content(text) for text in found.values())]
        for tail in tails:
            text = as_sentence(relation, tail)
            if text and not is_sensitive(text) and not any(content(tail) - {"personx"} <= words for words in seen):
                found[relation] = text
                break
    return found


def consistent(home: Home, fact: Fact, proposed: dict[str, str]) -> dict[str, str]:
    """Those of a fact's inferences that do not contradict it."""
    verdicts = home.models.nli().judge([(fact.text, text) for text in proposed.values()])
    judged = zip(proposed.items(), verdicts, strict=True)
    return dict(inference for inference, verdict in judged if verdict.contradiction <= MOST_CONTRADICTION)


def expand_facts(home: Home, facts: Sequence[Fact]) -> None:
    inferences = []
    for fact in facts:
        proposed = proposals(home, fact) if fact.status == "current" and home.settings.facts.expand else {}
        known = {f.text for f in home.store.all(Fact) if f.speaker == fact.speaker and f.status == "current"}
        now = home.now()
        inferences += [
            Fact(
                id=derived_id("inference", fact.id, relation),
                text=text,
                speaker=fact.speaker,
                origin="inferred",
                said_at=fact.said_at,
                learned_at=now,
                updated_at=now,
                sources=fact.sources,
                fragment=fact.fragment,
                parents=(fact.id,),
                relation=relation,
                pending=("refine",),
            )
            for relation, text in consistent(home, fact, proposed).items()
            if text not in known
        ]
    home.store.write(inferences, done=("expand", [fact.id for fact in facts]), unchanged=facts)
