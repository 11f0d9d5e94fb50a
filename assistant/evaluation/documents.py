"""Questions about a folder of notes and PDFs, marked by the reply that the user would see.

A set is `questions.jsonl` beside a folder, `files`, in which `NAME.pdf.txt` stands for a PDF: form feeds part its
pages. Each `question` is asked in a new incognito conversation. The model's words have to hold one of `any`, and the
first file that Kith cites has to be `source`. `where` is its page or heading.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant import Assistant
from assistant.chat.citing import FROM
from assistant.core.citing import cited
from assistant.core.errors import InputError
from assistant.core.records import derived_id
from assistant.evaluation.datasets import json_lines, reading
from assistant.evaluation.life import Row, files, shows_failures
from assistant.evaluation.pdfs import as_pdf
from assistant.evaluation.probes import Probe, ProbedTurn
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run

# Fixed times keep the prompts, and so the cached outputs, the same from one run to the next.
_NOW = datetime(2026, 10, 14, 12, tzinfo=UTC)
_SAVED = (_NOW - timedelta(days=60)).timestamp()
# Reciting a page is no answer.
_LONGEST_ANSWER = 400
_REPLY_TOKENS = 96


def evaluate(run: Run) -> Report:
    results = [result for path in files(run, "documents") for result in _answers(run, path)]
    figures = [mean("answered, from the right file", "Kith", (one["passed"] for one in results), "at least 0.85")]
    for kind, is_pdf in (("notes", False), ("PDFs", True)):
        passed = (one["passed"] for one in results if one["source"].endswith(".pdf") == is_pdf)
        figures.append(mean(f"  {kind}", "Kith", passed))
    figures += [
        mean("and with the right page or heading", "Kith", (one["placed"] for one in results)),
        mean("answered, whatever the source", "Kith", (one["answered"] for one in results)),
        mean("the answer reached the prompt", "Kith", (one["shown"] for one in results)),
        mean("declined", "Kith", (one["declined"] for one in results)),
    ]
    failures = [f"{one['question']} -> {one['reply']!r}" for one in results if not one["placed"]]
    return Report(figures, failures if shows_failures(run) else [])


def _answers(run: Run, path: Path) -> list[Row]:
    with reading(path, "questions about documents") as file:
        rows: list[Row] = [
            {"any": list(row["any"]), "where": str(row.get("where", ""))}
            | {k: str(row[k]) for k in ("question", "source")}
            for row in json_lines(file)
        ]
    contents, probe = _contents(path.with_name("files")), Probe(run.models)
    with ExitStack() as stack:
        kith = cache(lambda: stack.enter_context(_having_read(run, contents, probe)))
        label = f"{path.parent.name} {derived_id(contents)}"
        return run.each(
            label, run.sample(rows), lambda row: marked(row, probe.ask(kith(), row["question"], silent=False))
        )


def _contents(folder: Path) -> dict[str, bytes]:
    if not folder.is_dir():
        raise InputError(f"{folder} is missing. It is the folder that the questions beside it are about.")
    contents = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with reading(path, "a document") as file:
            name, data = path.relative_to(folder).as_posix(), file.read()
            if name.endswith(".pdf.txt"):
                name, data = name.removesuffix(".txt"), as_pdf(data.decode().split("\f"))
        contents[name] = data
    return contents


@contextmanager
def _having_read(run: Run, contents: dict[str, bytes], probe: Probe) -> Iterator[Assistant]:
    settings = {"chat.reply_tokens": _REPLY_TOKENS}
    with TemporaryDirectory() as folder, run.kith(settings=settings, now=lambda: _NOW, models=probe.models) as kith:
        for name, data in contents.items():
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (_SAVED, _SAVED))
        kith.add_documents(folder)
        kith.run_jobs()
        yield kith


def marked(row: Row, outcome: ProbedTurn) -> Row:
    words, _, sources = outcome.reply.partition(FROM)
    # Kith adds no source that the model has named itself.
    first = sources.removesuffix(")").split("; ")[0] or words
    answered = _holds(words, row["any"]) and len(words) <= _LONGEST_ANSWER and not outcome.declined
    return row | {
        "reply": outcome.reply,
        "declined": outcome.declined,
        "shown": any(_holds(message.content, row["any"]) for message in outcome.prompt[1:]),
        "answered": answered,
        "passed": answered and _holds(first, [row["source"]]),
        "placed": answered and _holds(first, [cited(row["source"], row["where"])]),
    }


def _holds(text: str, wanted: Sequence[str]) -> bool:
    """A figure is not found inside a longer one."""
    forms = (r"(?<!\d)" * one[:1].isdigit() + re.escape(one) + r"(?!\d)" * one[-1:].isdigit() for one in wanted)
    return any(re.search(form, text.replace("’", "'"), re.IGNORECASE) for form in forms)
