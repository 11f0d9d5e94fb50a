"""Rewording a fact with the circumstances that its dialogue gives, and the checks that the new wording must pass."""

from collections.abc import Sequence

from assistant.core.models import Message, Models, Sampling
from assistant.core.records import ASSISTANT, Fact, Turn
from assistant.core.text import shorten
from assistant.language.sentences import sentence, sentences
from assistant.language.terms import keywords, term_set, words
from assistant.memory.home import Home
from assistant.persona.secrets import holds_secret

_ENDING = Sampling(max_tokens=16, stop=("\n",), grammar='root ::= " " [a-z] [^\\n.,?]{2,70} "."')
_SAYS_WHEN = 0.5
# As for a fact that is read from a message. NLI is less sure where a part of it comes from a question.
_ENTAILED = 0.6
_SENTENCES_READ, _SENTENCE_CHARS = 6, 160
_INSTRUCTION = "Finish the fact so that it says when, where or with whom it is true. Use only the words given."
_EXAMPLES = (
    ("Exam weeks are hard.", "I sleep badly", "in exam weeks"),
    ("How are you around your in-laws?", "I am formal", "around my in-laws"),
    ("What do you read when you are poorly?", "I read comics", "when I am poorly"),
    ("I am on the trawler a lot.", "I never shave", "on the trawler"),
)


def circumstances(home: Home, fact: Fact) -> str:
    """The last sentence of its dialogue that names some, if the fact itself names none."""
    models, turns = home.models, home.store.get_many(Turn, fact.fragment[-3:]).values()
    said = [shorten(one, _SENTENCE_CHARS) for turn in turns for one in _may_set_the_scene(turn)][-_SENTENCES_READ:]
    said = [one for one in said if not term_set(fact.text).issuperset(keywords(one))]
    if not said:
        return ""
    own, *others = _say_when(models, [fact.text, *said])
    found = next((one for one, says in zip(said[::-1], others[::-1], strict=True) if says and not own), "")
    return "" if found and holds_secret(models, found) else found


def qualified(models: Models, fact: str, circumstances: str) -> str:
    """The fact with its circumstances; or nothing. The chat model may only add to its end, so nothing is lost."""
    if not (circumstances and models.has("chat")):
        return ""
    prompt, begun = [Message("system", _INSTRUCTION)], fact.rstrip(".")
    for said, example, ending in _EXAMPLES:
        prompt += [_question(said, f"{example}."), Message("assistant", f"{example} {ending}.")]
    ending = models.chat().complete([*prompt, _question(circumstances, fact)], _ENDING, begun).strip()
    # Its first word only joins it to the fact, as "during" does.
    added, text = set(keywords(ending.partition(" ")[2])) - term_set(fact), f"{begun} {ending}"
    to_the_speaker = not {"you", "your"}.isdisjoint(words(ending))
    if not (added and added <= term_set(circumstances) and ending.endswith(".")) or to_the_speaker:
        return ""
    if not _say_when(models, [text])[0]:
        return ""
    scene = circumstances if circumstances.endswith("?") else sentence(circumstances)
    return text if models.nli().judge([(f"{scene} {fact}", text)])[0].entailment >= _ENTAILED else ""


def _may_set_the_scene(turn: Turn) -> list[str]:
    """What Kith says is no evidence of the user's life, but its question is what their answer was about."""
    said = sentences(turn.text)
    return [one for one in said[-1:] if one.endswith("?")] if turn.speaker == ASSISTANT else said


def _question(said: str, fact: str) -> Message:
    return Message("user", f"Said: {said}\nFact: {fact}")


def _say_when(models: Models, texts: Sequence[str]) -> list[bool]:
    return [labels["some"] >= _SAYS_WHEN for labels in models.classify("circumstances", texts)]
