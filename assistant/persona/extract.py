"""The `extract` job: code proposes statements from the speaker's own words, and NLI verifies them.

The chat model is asked only to join a short answer to a question of an unusual shape.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from assistant.core.models import Message, Sampling
from assistant.core.records import ASSISTANT, USER, Record, Turn
from assistant.memory.home import Home
from assistant.persona.language import answers
from assistant.persona.language.filler import is_filler
from assistant.persona.language.own_words import asks_for_writing, in_role_play, own_words
from assistant.persona.language.statements import Statement, noted, statements
from assistant.persona.language.words import content, has_verb, sentence, tokens
from assistant.persona.learn import ENTAILED, Learning
from assistant.persona.secrets import holds_secret

# Earlier turns add little to a fact's context, and each would lengthen a refinement's prompt.
_FRAGMENT_TURNS = 3
# A statement that code cut from the speaker's own words needs only to be more likely entailed than not.
_OWN_WORDS_ENTAILED = 0.5

_ITS_OWN = re.compile(r"(?:From now on,? )?I\b|[Mm]y (?:name|favou?rite)\b")

_JOIN_PROMPT = (
    Message("system", "Join the question and its answer into one short sentence, spoken by the person who answered."),
    Message("user", "Question: Are you more of a tea or a coffee person?\nAnswer: Tea, always."),
    Message("assistant", "I am a tea person."),
    Message("user", "Question: What got you into climbing?\nAnswer: A school trip."),
    Message("assistant", "I got into climbing on a school trip."),
    Message("user", "Question: And your surname?\nAnswer: Varga"),
    Message("assistant", "My surname is Varga."),
)
_ONE_SENTENCE = Sampling(max_tokens=32, stop=("\n",), grammar='root ::= ("I" | "My") [^\\n.?]+ "."')


def extract_facts(home: Home, turns: Sequence[Turn]) -> None:
    learning = Learning(home)
    logs = {id: home.store.turns(id) for id in {turn.conversation for turn in turns}}
    for turn in sorted(turns, key=lambda turn: turn.order):
        earlier = [other for other in logs[turn.conversation] if other.order < turn.order]
        found = noted(turn.text) if turn.role == "note" else _asserted(home, turn, earlier, learning)
        fragment = [] if turn.role == "note" or not found else _fragment(earlier, learning)
        for number, statement in enumerate(found):
            if safe := _without_secret(statement):
                learning.add(turn, number, safe, fragment)
    finished = ("extract", [turn.id for turn in turns])
    home.store.write(learning.changed.values(), done=finished, unchanged=learning.relied_on)


def _without_secret(statement: Statement) -> Statement | None:
    """The statement, or as much of it as comes before a comma and a secret."""
    if not (holds_secret(statement.text) or holds_secret(statement.quote)):
        return statement
    start, _, rest = statement.text.partition(", ")
    clean = holds_secret(rest) and not holds_secret(start) and has_verb(start) and not is_filler(start)
    return Statement(sentence(start), start, start) if clean else None


def _asserted(home: Home, turn: Turn, earlier: list[Turn], learning: Learning) -> list[Statement]:
    said = [other.text for other in earlier if other.role == "user"]
    if in_role_play(said) and in_role_play([*said, turn.text]):
        return []
    before = earlier[-1] if earlier else None
    if turn.speaker == ASSISTANT and before and asks_for_writing(before.text):
        return []
    # Past its opening, an assistant's "I" is usually someone else's, in a draft or an example.
    text = turn.text.partition("\n\n")[0] if turn.speaker == ASSISTANT else turn.text
    prompted = before.text[-600:] if before and before.speaker != turn.speaker else ""
    # The other speaker's "my sister" is not this speaker's, but their "your sister" is.
    context = prompted.replace("my ", "that ").replace("My ", "That ").replace(" have ", " know ")
    found = statements(text, context, learning.acquaintances(turn.speaker), promises=turn.speaker == ASSISTANT)
    if turn.speaker == ASSISTANT:
        # An assistant writes whole sentences, and most of them are about the user. Only its plain "I" is itself.
        found = _not_echoed(home, turn, [s for s in found if _ITS_OWN.match(s.quote)], said[-3:], learning)
    verdicts = iter(home.models.nli().judge([(s.premise, s.text) for s in found if not _verbatim(s)]))
    verified = [s for s in found if _verbatim(s) or next(verdicts).entailment >= _OWN_WORDS_ENTAILED]
    return (
        [*_answered(home, prompted, text, verified), *verified] if prompted and turn.speaker != ASSISTANT else verified
    )


def _verbatim(statement: Statement) -> bool:
    """Whether it is its whole sentence, or an instruction, which NLI can't judge."""
    return tokens(statement.text) == tokens(statement.premise) or statement.text.startswith(
        ("I want you to", "I like to be called")
    )


def _not_echoed(home: Home, turn: Turn, found: list[Statement], said: list[str], learning: Learning) -> list[Statement]:
    """A small model repeats the user's "I" as its own, from their message or from what was recalled."""
    if not found:
        return found
    recalled = [getattr(record, "text", "") for record in home.store.get_many(Record, turn.recalled).values()]
    others = [content(text) for text in (*said, *recalled, *(fact.text for fact in learning.of(USER)))]
    return [s for s in found if " you" in s.text or not any(content(s.text) <= words for words in others)]


def _answered(home: Home, reply: str, message: str, stated: list[Statement]) -> list[Statement]:
    question = answers.asked(reply)
    answer = answers.short_answer(own_words(message)) if question else None
    if not question or not answer or holds_secret(f"{question}: {answer}"):
        return []
    if any(s.quote in answer and (not answers.is_polar(answer) or content(s.text) & content(question)) for s in stated):
        return []
    needed = _OWN_WORDS_ENTAILED
    text = answers.combined(question, answer)
    if text is None and not answers.is_polar(answer) and home.models.has("chat"):
        asking = Message("user", f"Question: {question}?\nAnswer: {answer}")
        text, needed = home.models.chat().complete([*_JOIN_PROMPT, asking], _ONE_SENTENCE), ENTAILED
        if not content(answer) & content(text) or content(text) - content(f"{question} {answer}"):
            return []
    if not text or is_filler(text):
        return []
    statement = Statement(sentence(text), answer, f'I was asked "{question}?" I answered: "{answer}."')
    return [statement] if home.models.nli().judge([(statement.premise, statement.text)])[0].entailment >= needed else []


def _fragment(earlier: list[Turn], learning: Learning) -> list[str]:
    """The turns since the last one that held a fact."""
    recent = earlier[-_FRAGMENT_TURNS:]
    bearing = {
        id for speaker in {turn.speaker for turn in recent} for fact in learning.of(speaker) for id in fact.sources
    }
    since = [turn.id for turn in takewhile(lambda turn: turn.id not in bearing, reversed(recent))]
    # An answer needs its question, even if that turn held a fact too.
    return since[::-1] or [turn.id for turn in recent[-1:] if "?" in turn.text]
