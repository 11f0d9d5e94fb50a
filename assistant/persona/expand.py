"""The `expand` job: commonsense inferences from a lasting fact, along ATOMIC's relations. They are only guesses."""

import json
from collections.abc import Sequence
from functools import partial

from assistant.core.models import ChatModel, Commonsense, Message, Models, Sampling, Skill
from assistant.core.records import Fact, derived_id
from assistant.language.terms import keywords
from assistant.memory.home import Home
from assistant.persona.atomic import RELATIONS, as_head, as_sentence

# Caffeine's filter: an inference is dropped if it contradicts its source with more than this probability.
MOST_CONTRADICTION = 0.33
# A guess is plausible if its fact makes it this likely, and specific if a fact that says nothing makes it far less so.
_PLAUSIBLE, _MORE_THAN_OF_ANYONE = 0.3, 2.0
_ANYONE = "I am a person."
# Kith never guesses at, or from, health, sexuality, religion or politics, and errs towards thinking that it would.
_SENSITIVE, _MAY_BE_SENSITIVE = ("health", "allergy", "belief"), 0.15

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
_NINE_LINES = Sampling(
    max_tokens=130,
    grammar="root ::= "
    + ' "\\n" '.join(f"{json.dumps(lead)} tail" for lead in _LEADS.values())
    + '\ntail ::= " " [a-z \']{2,40} "."',
)


class PromptedCommonsense:
    """The chat model in COMET's place, with all nine relations in one call."""

    def __init__(self, chat: ChatModel) -> None:
        self._chat = chat

    def infer(self, head: str, relations: Sequence[str]) -> list[list[str]]:
        prompt = [Message("system", "Say what common sense suggests about the person, in very few words.")]
        for example, tails in _EXAMPLES.items():
            lines = (f"{lead} {tail}." for lead, tail in zip(_LEADS.values(), tails.split("|"), strict=True))
            prompt += [Message("user", f"{example}."), Message("assistant", "\n".join(lines))]
        written = self._chat.complete([*prompt, Message("user", f"{head}.")], _NINE_LINES).splitlines()
        return [_tails(written, _LEADS[relation]) for relation in relations]


def _tails(lines: Sequence[str], lead: str) -> list[str]:
    tails = [line.removeprefix(lead).strip(" .") for line in lines if line.startswith(lead)]
    own = [tail for tail in tails if " " not in tail or not any(tail in copied for copied in _EXAMPLES.values())]
    return [f"to {tail}" if lead.endswith(" to") else tail for tail in own]


def _trial(fact: str, models: Models) -> bool:
    return len(worth_keeping(models, fact, _proposed(models, PromptedCommonsense(models.chat()), fact))) >= 4


GUESSING = Skill(
    "guessing",
    1,
    [partial(_trial, fact) for fact in ("I keep bees.", "I restore old clocks.", "I coach a junior rowing crew.")],
)


def expander(home: Home) -> Commonsense:
    return home.models.commonsense() if home.models.has("commonsense") else PromptedCommonsense(home.models.chat())


def proposals(home: Home, fact: Fact) -> dict[str, str]:
    """For each relation, the best inference that says something new and is fit to guess."""
    models = home.models
    if fact.person or fact.category not in ("lasting", "preference") or _is_sensitive(models, fact.text):
        return {}
    trusted = models.has("commonsense") or models.calibration(GUESSING).passed
    return _proposed(models, expander(home), fact.text) if trusted else {}


def _proposed(models: Models, commonsense: Commonsense, fact: str) -> dict[str, str]:
    found: dict[str, str] = {}
    head = as_head(fact)
    for relation, tails in zip(RELATIONS, commonsense.infer(head, RELATIONS), strict=True) if head else ():
        seen = [set(keywords(text)) for text in (fact, *found.values())]
        for tail in tails:
            text, said = as_sentence(relation, tail), set(keywords(tail.replace("PersonX", "")))
            if text and not any(said <= words for words in seen) and not _is_sensitive(models, text):
                found[relation] = text
                break
    return found


def worth_keeping(models: Models, fact: str, proposed: dict[str, str]) -> dict[str, str]:
    """Those of a fact's inferences that are about its speaker, plausible, and not true of just anyone."""
    own = {
        relation: text
        for relation, text in proposed.items()
        if relation.startswith("x") or {"me", "my"} & {*text[:-1].split()}
    }
    verdicts = iter(models.nli().judge([(premise, text) for text in own.values() for premise in (fact, _ANYONE)]))
    return {
        relation: text
        for (relation, text), given, anyway in zip(own.items(), verdicts, verdicts, strict=False)
        if given.contradiction <= MOST_CONTRADICTION
        and given.entailment >= max(_PLAUSIBLE, _MORE_THAN_OF_ANYONE * anyway.entailment)
    }


def _is_sensitive(models: Models, text: str) -> bool:
    return models.classify("facts", [text])[0].of(*_SENSITIVE) >= _MAY_BE_SENSITIVE


def _wording(fact: Fact) -> list[tuple[str, str]]:
    return [(fact.speaker, fact.text)] * (fact.status == "current")


def expand_facts(home: Home, facts: Sequence[Fact]) -> None:
    inferences = []
    for fact in facts:
        proposed = proposals(home, fact) if fact.status == "current" and home.settings.facts.expand else {}
        wordings = [(fact.speaker, text) for text in proposed.values()]
        known = {other.text for other in home.store.grouped(Fact, _wording, wordings)} if wordings else ()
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
            for relation, text in worth_keeping(home.models, fact.text, proposed).items()
            if text not in known
        ]
    home.store.write(inferences, done=("expand", [fact.id for fact in facts]), unchanged=facts)
