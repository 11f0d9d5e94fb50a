"""The chat model's rewording of a disambiguated fact, and the checks that it must pass."""

from assistant.core.models import Message, Models, Sampling
from assistant.language.terms import keywords
from assistant.persona.learn import ENTAILED

_SENTENCE = Sampling(max_tokens=56, stop=("\n",), grammar='root ::= ("I" | "My" | "We") [^\\n]+')
_SAYS_WHEN = 0.5
_QUALIFY = (
    Message("system", "Rewrite the fact as one sentence that says when or where it is true. Use only the words given."),
    Message("user", "Said: Exam weeks are hard. I sleep badly.\nFact: I sleep badly."),
    Message("assistant", "I sleep badly in exam weeks."),
    Message("user", "Said: How are you around new people? I am quiet.\nFact: I am quiet."),
    Message("assistant", "I am quiet around new people."),
)


def qualified(models: Models, fact: str, dialogue: str) -> str | None:
    """The fact with the circumstances in which it was said, if it lacks them and its dialogue gives any."""
    own, said = set(keywords(fact)), set(keywords(f"{dialogue} {fact}"))
    if not models.has("chat") or own == said or _says_when(models, fact):
        return None
    text = models.chat().complete([*_QUALIFY, Message("user", f"Said: {dialogue}\nFact: {fact}")], _SENTENCE).strip()
    if not (own < set(keywords(text)) <= said and text.endswith(".") and _says_when(models, text)):
        return None
    return text if models.nli().judge([(dialogue, text)])[0].entailment >= ENTAILED else None


def _says_when(models: Models, fact: str) -> bool:
    return models.classify("wordings", [fact])[0]["exception"] >= _SAYS_WHEN
