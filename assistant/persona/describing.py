"""What a fact carries besides its words: its topic and category, the question that it answers, and whom it is about."""

import json
import re
from dataclasses import dataclass
from functools import partial

from assistant.core.models import ChatModel, Labels, Message, Models, Sampling, Skill
from assistant.core.records import Category
from assistant.language.terms import term_set
from assistant.persona.arbiter import JUDGING

_TOPICS: dict[Category, tuple[str, ...]] = {
    "limit": ("allergy", "diet", "health"),
    "preference": ("likes", "dislikes", "favourite", "preference"),
    "instruction": ("instruction",),
    "event": ("event",),
    "plan": ("plan",),
    "mood": ("mood",),
}
# What the chat model's choice of category adds to the examples' probability of it.
_MODELS_VOTE = 0.4
# A fact that lapses is lost, and an instruction colours many replies: the examples must agree, this much.
_GUARDED, _AGREES = ("plan", "mood", "instruction"), 0.5
_SELF = "me"

_INSTRUCTION = (
    "For each fact, write the short question that it answers, its kind, and the person or pet that it is about, with"
    f" what they are to me if it says so. If it is about no one else, write {_SELF}."
)
_EXAMPLES = (
    ("I moved to Vigo.", "Where do I live? | lasting | me"),
    ("My nephew Bruno is allergic to lupin.", "What is my nephew allergic to? | limit | Bruno, my nephew"),
    ("I sold my dinghy.", "What boat do I have? | event | me"),
    ("Ilse got a job at the town archive.", "Where does Ilse work? | lasting | Ilse"),
    ("I am flying to Malta on Friday.", "Where am I travelling to? | plan | me"),
    ("We got a ferret and called him Pistol.", "What is my pet ferret called? | lasting | Pistol, my ferret"),
    ("I can't stand liquorice.", "What food do I dislike? | preference | me"),
    ("My grandad hurt his wrist.", "What happened to my grandad? | event | my grandad"),
    ("I started as a crane driver at Navalia.", "What is my job? | lasting | me"),
    ("I swam a mile in 41 minutes.", "What is my swimming time? | event | me"),
    ("I am worn out today.", "How do I feel? | mood | me"),
)
_ANSWER = re.compile(r"(?P<question>[^|\n]+\?) *\| *(?P<category>\w+) *\| *(?P<name>.*?)(?:,? ?\bmy (?P<role>.+))?")
# The plainest ways in which grammar says whom a fact is about: "My sister Ana ...", "Ana is my sister".
_NAME = r"(?P<name>[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)?)"
_INTRODUCTIONS = (
    re.compile(rf"^(?:My|Our) (?:[a-z]+ )??(?!is )(?P<role>[a-z]+)(?:,|'s name is| is)?(?: called| named)? {_NAME}"),
    re.compile(rf"\ban? (?:[a-z]+ )??(?P<role>[a-z]+),? (?:called|named) {_NAME}"),
    re.compile(rf"{_NAME} is my (?:[a-z]+ )?(?P<role>[a-z]+)\."),
    re.compile(r"^(?:My|Our) (?P<role>[a-z]+)(?P<name>)"),
)
_OF_OTHERS, _OF_A_PERSON = ("family", "pet", "relationship"), 0.8
_LIMITS = ("Someone has an allergy.", "Someone has a medical condition.", "Someone avoids some food or drink.")
_MAY_BE_A_LIMIT, _SURELY_A_LIMIT = 0.05, 0.9


@dataclass(frozen=True)
class Description:
    topic: str
    category: Category
    question: str = ""
    name: str = ""
    role: str = ""


def describe(models: Models, fact: str, *, ask_model: bool) -> Description:
    (labels,) = models.classify("facts", [fact])
    answer = _answer(models.chat(), fact) if ask_model else None
    # A small model calls nearly everything lasting. Only one that can judge a change has a vote.
    category = _category(labels, answer["category"] if answer and models.calibration(JUDGING).passed else "")
    if is_limit(models, fact, labels):
        category = "limit"
    name, role = (_if_said(answer[part] or "", fact) if answer else "" for part in ("name", "role"))
    name, role = _person(models, fact, name if name.istitle() and name != "I" and "," not in name else "", role.lower())
    return Description(labels.best, category, answer["question"] if answer else "", name, role)


def _person(models: Models, fact: str, name: str, role: str) -> tuple[str, str]:
    """The model's name and role, with what it left out filled in from the fact's grammar."""
    for found in filter(None, (form.search(fact) for form in _INTRODUCTIONS)):
        if _is_a_being(models, found["role"]):
            return found["name"] or name * (role == found["role"] or fact.endswith(f"{name}.")), found["role"]
    # "I finished Wolf Hall" is not about Wolf Hall.
    return (name, "") if name and fact.startswith(name) else (name, role) if _is_a_being(models, role) else ("", "")


def _is_a_being(models: Models, role: str) -> bool:
    return bool(role) and models.classify("facts", [f"My {role} is called Sam."])[0].of(*_OF_OTHERS) >= _OF_A_PERSON


def is_limit(models: Models, fact: str, labels: Labels) -> bool:
    """The examples take any talk of food for a diet, and miss "my mother is diabetic", so NLI has to agree."""
    likely = labels.of(*_TOPICS["limit"])
    if likely < _MAY_BE_A_LIMIT or likely >= _SURELY_A_LIMIT or not models.has("nli"):
        return likely >= _AGREES
    *medical, diet = (verdict.entailment for verdict in models.nli().judge([(fact, one) for one in _LIMITS]))
    return max(medical) >= _SURELY_A_LIMIT or (likely >= _AGREES and max(*medical, diet) >= _AGREES)


def _answer(chat: ChatModel, fact: str) -> re.Match[str] | None:
    prompt = [Message("system", _INSTRUCTION)]
    for example, answer in _EXAMPLES:
        prompt += [Message("user", example), Message("assistant", answer)]
    kinds = " | ".join(map(json.dumps, ("lasting", *_TOPICS)))
    grammar = f'root ::= [A-Z] [^\\n?|]{{3,80}} "? | " ({kinds}) " | " [^\\n|]{{2,40}}'
    written = chat.complete([*prompt, Message("user", fact)], Sampling(max_tokens=40, stop=("\n",), grammar=grammar))
    return _ANSWER.fullmatch(written.strip().rstrip("."))


def _if_said(words: str, fact: str) -> str:
    return words.strip() if term_set(words) <= term_set(fact) else ""


def _category(labels: Labels, chosen: str) -> Category:
    shares: dict[Category, float] = {category: labels.of(*topics) for category, topics in _TOPICS.items()}
    shares["lasting"] = 1 - sum(shares.values())
    del shares["limit"]
    allowed = [category for category, share in shares.items() if category not in _GUARDED or share >= _AGREES]
    return max(allowed, key=lambda category: shares[category] + _MODELS_VOTE * (category == chosen))


def _trial(fact: str, asks: str, about: str, models: Models) -> bool:
    answer = _answer(models.chat(), fact)
    return bool(answer and asks in answer["question"].lower() and answer["name"].strip() == about)


DESCRIBING = Skill(
    "describing",
    1,
    [
        partial(_trial, *trial)
        for trial in (
            ("My cousin Petra is a glazier.", "what", "Petra"),
            ("I rent a room in Tartu.", "where", _SELF),
            ("My barber is called Malik.", "barber", "Malik"),
            ("I paid 900 euro for my kiln.", "how much", _SELF),
            ("I am allergic to quince.", "allerg", _SELF),
        )
    ],
    mistakes_allowed=1,
)
