"""The chat model reads a message for facts, and code and NLI check each one against the message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from assistant.core.models import ChatModel, Message, Models, Sampling, Skill
from assistant.language.numbers import digit_runs, figures
from assistant.language.person import FIRST_PERSON, THIRD_PERSON, first_person, has_finite_verb, is_common_word
from assistant.language.sentences import clauses, sentence
from assistant.language.terms import keywords, names_in, term_set, written_words

# Of the facts that the reference model proposes, nearly all true ones pass this, and few false ones.
_ENTAILED = 0.6
# A model that is made to try again makes more up. An allergy, though, is often told by its signs, which NLI doubts.
_ENTAILED_WHEN_PRESSED, _LIMIT_IMPLIED, _TELLS_A_LIMIT = 0.75, 0.25, 0.5
# NLI takes "my friend Jo" for granted, so a relation that the model has supplied is put to it outright.
_MINE = re.compile(r"\b[Mm]y (?P<noun>[a-z][a-z-]+)(?: (?P<name>[A-Z]\w+))?")
_NONE = "none"
_MOST_TOKENS = 100
# A clause is read again by itself if it is this likely to tell something, and the facts hold little of it.
_TELLS, _CLAUSES_READ_AGAIN, _LEAD_UP_CHARS = 0.8, 3, 120
_FRAGMENT_KEYWORDS, _INTRODUCTION_WORDS, _INTRODUCES = 3, 4, 0.05
_INSTRUCTION = (
    "List what each message tells about its writer's own life, people and pets. One short fact a line, in the first"
    " person, each complete on its own: write who or what is meant, never he, she or it. Keep the writer's own words,"
    " names and numbers. Add nothing. Skip questions, chatter, and words that are someone else's or made up. If there"
    f" is no fact, write {_NONE}."
)


@dataclass(frozen=True)
class ToRead:
    """What the reader is given."""

    message: str
    before: str = ""
    """The turns that lead up to it."""
    people: Sequence[str] = ()
    """A sentence on each known person whom it mentions."""

    @property
    def context(self) -> str:
        return " ".join(filter(None, (*self.people, self.before)))

    @property
    def prompt(self) -> Message:
        return Message("user", f"(Background: {self.context})\n" * bool(self.context) + f"Message: {self.message}")

    @property
    def premise(self) -> str:
        return f"{self.context} I wrote: {self.message}".strip()


_EXAMPLES = (
    (
        ToRead("yo its Ferran, 52, crane driver down at the docks, living in Vigo"),
        "My name is Ferran.\nI am 52 years old.\nI am a crane driver.\nI work at the docks.\nI live in Vigo.",
    ),
    (
        ToRead("ugh. Tamsin got let go by the ferry company. any tips for cheering her up"),
        "Tamsin was let go by the ferry company.",
    ),
    (
        ToRead("hes nine. cant go near lupin flour, swells right up", "cake ideas for my nephew Bruno"),
        "My nephew Bruno is nine years old.\nMy nephew Bruno is allergic to lupin flour.",
    ),
    (
        ToRead("flogged the old dinghy at last, got a Laser. 2400 all in, wallet hurts lol"),
        "I sold my dinghy.\nI have a Laser now.\nI paid 2400 for my Laser.",
    ),
    (ToRead("proofread this line for Gus pls: I have worked as a baker in Lyon for six years"), _NONE),
    (
        ToRead("Ilse packed in the library, shes at the town archive these days", people=["Ilse is my wife."]),
        "My wife Ilse no longer works at the library.\nMy wife Ilse works at the town archive now.",
    ),
    (
        ToRead("dads off to Fiji, hes got glaucoma so im worried. me i cant stand the heat, whats good to pack"),
        "My dad is going to Fiji.\nMy dad has glaucoma.\nI can't stand the heat.",
    ),
    (
        ToRead("which glue for cork tiles? 20 yrs of laying floors and i still have to ask"),
        "I have been laying floors for 20 years.",
    ),
    (
        ToRead("got a newt, Basalt. bit lazy. cello and banjo is all i play"),
        "I have a newt called Basalt.\nI play the cello.\nI play the banjo.",
    ),
    (
        ToRead("Malta's off, boo. and im done with the brass band. still doing archery tho"),
        "My trip to Malta is cancelled.\nI am no longer in the brass band.\nI still do archery.",
    ),
    (
        ToRead("imagine if i owned a vineyard. anyway back to gritting roads, Odile's minding the hens (got 4)"),
        "I grit roads.\nI have 4 hens.\nOdile is minding my hens.",
    ),
    (
        ToRead("mocktail ideas? Remy drinks anything but one sip of tonic and Yara's on a drip, its the quinine"),
        "Yara is allergic to quinine.",
    ),
    (
        ToRead("no its fridays now, same hall. mile swim 41:05 today btw!!", "choir is on sundays"),
        "My choir is on Fridays now.\nI swam a mile in 41:05 today.",
    ),
)


def read(models: Models, passage: ToRead, *, surely_tells: bool = False) -> list[str]:
    """The facts that the model finds and that stand up to the checks.

    A small model gives up on untidy typing, so where the message `surely_tells` something, it has to try. It also
    skips and muddles parts of a busy message, which it then gets one at a time.
    """
    facts = _verified(models, passage, _proposed(models.chat(), passage, surely_tells), _ENTAILED)
    parts = clauses(passage.message) if surely_tells else []
    telling = [
        one for one, kind in zip(parts, models.classify("messages", parts), strict=True) if kind["news"] >= _TELLS
    ]
    for _ in range(_CLAUSES_READ_AGAIN):
        if (clause := next((one for one in telling if _is_missed(one, facts)), None)) is None:
            break
        telling.remove(clause)
        # Only what draws on the clause: pressed, the model also goes over the rest of the message again.
        missed = set(keywords(clause)) - term_set(" ".join(facts))
        proposed = [one for one in _proposed_for(models.chat(), passage, clause) if missed & term_set(one)]
        facts += _verified(models, passage, proposed, _ENTAILED_WHEN_PRESSED)
    return list(dict.fromkeys(facts))


def _verified(models: Models, passage: ToRead, proposed: Sequence[str], least: float) -> list[str]:
    own = [fact if FIRST_PERSON.search(fact) else sentence(first_person(fact)) for fact in proposed]
    sound = [fact for fact in own if _is_sound(fact, passage) and _is_of_someone(fact, passage)]
    facts = list(dict.fromkeys(filter(None, (_without_guessed_relation(models, one, passage) for one in sound))))
    verdicts = models.nli().judge([(passage.premise, fact) for fact in facts])
    return [
        fact
        for fact, verdict in zip(facts, verdicts, strict=True)
        if (verdict.entailment >= least and not _is_guessed_name(models, fact, passage))
        or (verdict.entailment >= _LIMIT_IMPLIED > verdict.contradiction and _is_implied_limit(models, fact, passage))
    ]


def _is_implied_limit(models: Models, fact: str, passage: ToRead) -> bool:
    """Whether it and the message both read as an allergy, and it adds one word at most."""
    own, *said = models.classify("facts", [fact, passage.message, *clauses(passage.message)])
    close = len(set(keywords(fact)) - term_set(passage.premise)) <= 1
    return close and min(own["allergy"], max(one["allergy"] for one in said)) >= _TELLS_A_LIMIT


def _is_guessed_name(models: Models, fact: str, passage: ToRead) -> bool:
    """NLI lets any name in a message pass for its writer's, so the message has to read as an introduction."""
    if not fact.startswith("My name is") or term_set(fact) <= term_set(passage.premise):
        return False
    given = fact.removeprefix("My name is").strip()
    if (first := given.partition(" ")[0]).islower() and not keywords(first):
        return True  # No name opens with a word of grammar.
    name = term_set(given)
    said = [one for one in re.split(r"[,.;:!?\n]", passage.message) if name <= term_set(one)]
    long = [one for one in said if len(one.split()) > _INTRODUCTION_WORDS]
    return said == long and all(kind["name"] < _INTRODUCES for kind in models.classify("facts", long))


def _is_missed(clause: str, facts: Sequence[str]) -> bool:
    """Whether no fact has most of its words, or one of its names and numbers is in none."""
    held = term_set(" ".join(facts)).union(figures(" ".join(facts)))
    own, particulars = keywords(clause), {*keywords(_names(clause)), *figures(clause)}
    return not particulars <= held or 2 * len(held.intersection(own)) < len(own)


def _proposed(chat: ChatModel, passage: ToRead, must_try: bool, more: int = 5) -> list[str]:
    rules = f'root ::= fact ("\\n" fact){{0,{more}}}' + ("" if must_try else f' | "{_NONE}"')
    facts = _lines(chat.complete(_prompt(passage), _sampling(rules)))
    # A line that leans on "she" or "it" is begun again with a word that needs a subject after it.
    if (loose := next((n for n, fact in enumerate(facts) if _is_loose(fact)), None)) is not None:
        facts += _begun(chat, passage, facts[:loose], "My ")
    return list(dict.fromkeys(facts))


def _proposed_for(chat: ChatModel, passage: ToRead, clause: str) -> list[str]:
    if keywords(clause) == keywords(passage.message):
        return _begun(chat, passage, [], "I ")  # Asked the same again, it would answer the same.
    lead_up = passage.message[: passage.message.find(clause)].strip(" (,")[-_LEAD_UP_CHARS:] or passage.before
    return _proposed(chat, replace(passage, message=clause, before=lead_up * leans_on_context(clause)), True, more=1)


def leans_on_context(text: str) -> bool:
    """A small model retells whatever background it is given, so it gets some only for a pronoun or a fragment."""
    return bool(THIRD_PERSON.search(text)) or len(keywords(text)) <= _FRAGMENT_KEYWORDS


def _begun(chat: ChatModel, passage: ToRead, facts: Sequence[str], opening: str) -> list[str]:
    rest = chat.complete(_prompt(passage), _sampling("root ::= rest"), prefix="\n".join([*facts, opening]))
    return _lines(opening + rest)


def _prompt(passage: ToRead) -> list[Message]:
    examples = [one for example, answer in _EXAMPLES for one in (example.prompt, Message("assistant", answer))]
    return [Message("system", _INSTRUCTION), *examples, passage.prompt]


def _sampling(rules: str) -> Sampling:
    """A comma may only stand in a number. After any other, a small model adds a second thing, or one of its own."""
    forms = 'fact ::= [A-Z] rest\nrest ::= ([^\\n?,] | [0-9] "," [0-9]){3,160} "."'
    return Sampling(max_tokens=_MOST_TOKENS, grammar=f"{rules}\n{forms}")


def _lines(written: str) -> list[str]:
    """A server may ignore the grammar and write bullets. A line with no full stop was cut short."""
    return [fact for line in written.splitlines() if (fact := line.strip(" -*•\t")).endswith(".")]


def _is_sound(fact: str, passage: ToRead) -> bool:
    """It stands alone, draws on this message, and has no name or number of its own, which NLI often lets through."""
    particulars = keywords(" ".join([_names(fact), *digit_runs(fact)]))
    known, context = {*term_set(passage.premise), *figures(passage.premise)}, term_set(passage.context)
    from_before = term_set(fact) <= context or context.difference(term_set(passage.message)).issuperset(keywords(fact))
    return not (_is_loose(fact) or from_before) and known.issuperset(particulars)


def _is_of_someone(fact: str, passage: ToRead) -> bool:
    """A fact speaks of its writer, or is a sentence with a name or a number in it. The rest is chatter."""
    if FIRST_PERSON.search(fact):
        return True
    first = "".join(written_words(fact)[:1])
    named = bool(keywords(first)) and (first in passage.premise or not is_common_word(first))
    return has_finite_verb(fact) and bool(named or _names(fact) or figures(fact))


def _names(text: str) -> str:
    return " ".join(names_in(text))


def _is_loose(fact: str) -> bool:
    """Whether a pronoun comes before anything that it could stand for: "She is vegan", "I couldn't put it down"."""
    pronoun = THIRD_PERSON.search(fact)
    return bool(
        pronoun and (not pronoun.start() or (fact.startswith("I") and len(fact[: pronoun.start()].split()) <= 4))
    )


def _without_guessed_relation(models: Models, fact: str, passage: ToRead) -> str:
    """ "My friend Jo" becomes "Jo" if nothing says that she is one. With no name to fall back on, the fact goes."""
    for found in _MINE.finditer(fact):
        if not term_set(found["noun"]) <= term_set(passage.premise):
            claim = f"{found['name']} is my {found['noun']}." if found["name"] else f"I have a {found['noun']}."
            entailed = models.nli().judge([(passage.premise, claim)])[0].entailment
            if entailed < _ENTAILED:
                return fact.replace(found[0], found["name"]) if found["name"] else ""
    return fact


def _trial(passage: ToRead, wanted: Sequence[str], models: Models) -> bool:
    facts = [fact for fact in _proposed(models.chat(), passage, must_try=True) if _is_sound(fact, passage)]
    return all(any(term_set(fact).issuperset(keywords(words)) for fact in facts) for words in wanted)


# Each needs something that copying can't give: whom a pronoun means, or which of two things a detail goes with.
READING = Skill(
    "reading",
    1,
    [
        partial(_trial, *trial)
        for trial in (
            (ToRead("im Odile, 64, retired beekeeper in Nantes"), ["name Odile", "64", "beekeeper"]),
            (ToRead("we adopted a tortoise, the kids call him Napier"), ["tortoise", "Napier"]),
            (ToRead("nightmare week. barber Enzo retired so i go to Malik now"), ["Enzo retired", "Malik"]),
            (ToRead("new kiln arrived!! 900 euro, worth it. cheers for the glaze tips"), ["kiln 900"]),
            (ToRead("my cousin Petra is a glazier, lives out in Tartu"), ["Petra glazier", "Petra Tartu"]),
            (ToRead("shes terrified of lifts", "visiting my aunt Zofia today"), ["Zofia lifts"]),
        )
    ],
    mistakes_allowed=1,
)
