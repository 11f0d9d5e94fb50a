"""LongMemEval-S (Wu et al., 2025): recalling the right conversations, answering from them, and declining without."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from assistant import Assistant
from assistant.chat import prompt
from assistant.core.models import Message, Sampling
from assistant.evaluation.histories import HistoryQuestion, MessageList, read_longmemeval
from assistant.evaluation.probes import Probe
from assistant.evaluation.report import Figure, Report, mean
from assistant.evaluation.run import Run, import_messages
from assistant.language.dates import age
from assistant.language.numbers import ONE_TO_TWELVE
from assistant.language.terms import words
from assistant.memory.bm25 import Bm25

_TURNS, _CONVERSATIONS = 50, 5
_SHORT_ANSWER_WORDS = 3
_REPLY_TOKENS = 48
# The oracle sees all of its evidence, up to what one can wait for. The other baselines get Kith's budget.
_ORACLE_TOKENS = 900
_NUMBERS = {word: str(number) for number, word in enumerate(ONE_TO_TWELVE.split(), 1)}
_ANSWERS = "answers that contain the gold answer"
Row = dict[str, Any]


def evaluate(run: Run) -> Report:
    questions = read_longmemeval(run.data)
    if not {"recall", "abstention"}.intersection(run.parts):
        questions = [question for question in questions if _gold(question)]
    elif "abstention" not in run.parts:
        questions = [question for question in questions if question.answer is not None]
    rows = run.each(", ".join(run.parts), run.sample(questions), lambda question: _measure(run, question))

    def column(name: str, kind: str | None = None) -> list[float]:
        return [row[name] for row in rows if name in row and kind in (None, row["kind"])]

    figures: list[Figure] = []
    notes = ["Turns are imported and embedded; no facts are extracted."]
    if "recall" in run.parts:
        for how, target in (("all", "at least 0.94"), ("any", "at least 0.99")):
            measure = f"{how} of the evidence conversations in the top 5"
            figures.append(mean(measure, "Kith", column(f"kith {how}"), target))
            figures += [
                mean(measure, f"BM25 over {over}", column(f"{over} {how}")) for over in ("conversations", "turns")
            ]
        figures += [
            mean(f"  all, {kind}", "Kith", column("kith all", kind)) for kind in sorted({row["kind"] for row in rows})
        ]
    if "abstention" in run.parts:
        figures += [
            mean("declined, the data set's unanswerable questions", "Kith", column("unanswerable"), "at least 0.85"),
            mean("declined, with the evidence left out", "Kith", column("withheld"), "at least 0.85"),
            mean("declined, though answerable", "Kith", column("answerable"), "at most 0.05"),
        ]
    if "answers" in run.parts:
        figures.append(mean(_ANSWERS, "Kith", column("Kith"), "at least 0.70"))
        figures.append(mean(_ANSWERS, "Kith before its checks", column("Kith before its checks")))
        notes.append(f"Answers are scored where the gold answer has at most {_SHORT_ANSWER_WORDS} words.")
    if "baselines" in run.parts:
        figures += [mean(_ANSWERS, system, column(system)) for system in ("oracle evidence", "BM25", "recent history")]
    if "careful" in run.parts:
        figures.append(mean(_ANSWERS, "Kith, careful", column("careful")))
    return Report(figures, notes)


def _measure(run: Run, question: HistoryQuestion) -> Row:
    row: Row = {"kind": question.kind}
    probe, settings = Probe(run.models), {"chat.reply_tokens": _REPLY_TOKENS}
    # A request for advice can always be answered somehow, so it is never one to decline.
    declinable = "abstention" in run.parts and "preference" not in question.kind
    evidence = [m for m in question.messages if m["conversation"] in question.evidence_conversations]
    rest = [m for m in question.messages if m["conversation"] not in question.evidence_conversations]
    with run.kith(rest, settings=settings, now=lambda: question.asked_at, models=probe.models) as kith:
        if declinable and question.answer is not None:
            kith.run_jobs(only=["index"])
            row["withheld"] = probe.ask(kith, question.text, silent=False).declined
        import_messages(kith, evidence)
        kith.run_jobs(only=["index"])
        if declinable:
            declined = probe.ask(kith, question.text, silent=False).declined
            row["unanswerable" if question.answer is None else "answerable"] = declined
        if "recall" in run.parts and question.answer is not None:
            row |= _recalled(kith, question)
        if "answers" in run.parts and _gold(question):
            outcome = probe.ask(kith, question.text, silent=False)
            row |= _marked({"Kith": outcome.reply, "Kith before its checks": outcome.drafted}, question)
        if "baselines" in run.parts and _gold(question):
            row |= _marked(_baseline_answers(run, question), question)
        if "careful" in run.parts and _gold(question):
            careful = {**run.overrides, **settings, "chat.temperature": 0, "chat.careful": True}
            with Assistant.open(kith.folder, settings=careful, _models=probe.models, _now=kith.now) as slow:
                row["careful"] = contains(probe.ask(slow, question.text, silent=False).reply, _gold(question))
    return row


def _marked(replies: dict[str, str], question: HistoryQuestion) -> Row:
    return {system: contains(reply, _gold(question)) for system, reply in replies.items()}


def _recalled(kith: Assistant, question: HistoryQuestion) -> Row:
    told: dict[str, str] = {}
    for message in question.messages:
        if message["role"] == "user":
            told[message["conversation"]] = f"{told.get(message['conversation'], '')} {message['content']}"
    turns = Bm25([message["content"] for message in question.messages]).ranking(question.text)
    rankings: dict[str, Iterable[str | None]] = {
        "kith": (hit.external_conversation for hit in kith.recall(question.text, _TURNS, ["turn"], question.asked_at)),
        "conversations": (list(told)[number] for number in Bm25(list(told.values())).ranking(question.text)),
        "turns": (question.messages[number]["conversation"] for number in turns),
    }
    row: Row = {}
    for system, ranking in rankings.items():
        top = list(dict.fromkeys(ranking))[:_CONVERSATIONS]
        found = [id in top for id in question.evidence_conversations]
        row |= {f"{system} all": all(found), f"{system} any": any(found)}
    return row


def _gold(question: HistoryQuestion) -> str:
    """The answer, less any alternatives that follow it, if it is short enough to look for."""
    first = re.split(r"(?<=[a-z])\. | \(", question.answer or "")[0]
    return first if len(first.split()) <= _SHORT_ANSWER_WORDS else ""


def contains(reply: str, gold: str) -> bool:
    """Whole words, whatever the case, articles or spelling of small numbers. A quotation's age doesn't count."""

    def plain(text: str) -> str:
        return f" {' '.join(_NUMBERS.get(word, word) for word in words(text) if word not in ('a', 'an', 'the'))} "

    return plain(gold) in plain(re.sub(r", \d+ \w+ ago(?=: “)", "", reply))


def _baseline_answers(run: Run, question: HistoryQuestion) -> dict[str, str]:
    messages, budget = question.messages, run.settings.chat.recall_tokens
    ranking = Bm25([message["content"] for message in messages]).ranking(question.text)
    return {
        "oracle evidence": _answer(
            run, question, [m for m in messages if m["id"] in question.evidence], _ORACLE_TOKENS
        ),
        "BM25": _answer(run, question, [messages[number] for number in ranking], budget),
        "recent history": _answer(run, question, sorted(messages, key=lambda m: m["at"])[::-1], budget),
    }


def _answer(run: Run, question: HistoryQuestion, best_first: MessageList, budget: int) -> str:
    """The same model, asked in the same words as Kith asks it, over as many whole turns as fit."""
    chat, now = run.models.chat(), question.asked_at
    shown: list[tuple[str, str]] = []
    for message in best_first:
        text = prompt.fitted(message["content"], budget, chat.count_tokens) if not shown else message["content"]
        if (budget := budget - chat.count_tokens(text)) < 0:
            break
        who = "" if message["role"] == "user" else ", you said"
        told = age(datetime.fromisoformat(message["at"]).date(), now.date())
        shown.append((message["at"], f'- {told}{who}: "{text}"'))
    lines: Sequence[str] = [prompt.NOTES, *(line for _, line in sorted(shown, key=lambda pair: pair[0]))]
    asked = prompt.user_message(question.text, lines, (), question=True)
    messages = [Message("system", prompt.system_prompt([prompt.today(now)], able=False)), Message("user", asked)]
    return "".join(chat.stream(messages, Sampling(max_tokens=_REPLY_TOKENS)))
