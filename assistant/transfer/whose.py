"""Whether a text is a list of facts about the user, or a document.

It errs towards a document. That costs `--as facts`; the other mistake gives the user someone else's allergy.
"""

import re
from collections import Counter
from pathlib import PurePosixPath
from typing import Literal

from assistant.core.models import Labels
from assistant.core.records import USER, Fact
from assistant.inference.classifier import classify
from assistant.language.person import OF_ONESELF, forms
from assistant.language.sentences import sentences
from assistant.language.terms import words
from assistant.memory.home import Home
from assistant.persona.people import own_names
from assistant.transfer.formats.notes import LONGEST_STATEMENT, headings, statements
from assistant.transfer.reading import Document
from assistant.transfer.reading.note import front_matter

Subject = Literal["user", "writer", "unnamed", "none"]
"""Whom a line speaks of: "the user", "I", whoever the title names ("Is vegan", "Age: 41"), or it is no such line."""

_MOST = 0.6
# Where only the lines vouch for a list, one in five may be of another kind, such as "Allergic to nuts".
_NEARLY_ALL = 0.8
_LIKELY = 0.5
# A title overrules the shape of the lines only when it leaves little doubt.
_SURE = 0.9
# Just under what each of the three labels gets for a title that is like no example.
_POSSIBLE = 0.3
# The lines and titles of a long list are alike, and each costs a look-up.
_JUDGED = 200
_USER = re.compile(r"(?i)(?:the )?user\b")
_FIELD = re.compile(r"[^\W\d][\w ]{0,30}: \S")
_OPENING = re.compile(r"\s*([^\W\d].*?)(?:,[ \t]*\n|[ \t]*\n\s*[-*+•\n])")


def is_fact_list(home: Home, document: Document) -> bool:
    """Grammar tells whether the lines are statements about one person, and the titles tell who that is."""
    fields, text = front_matter(document.raw)
    lines = [said for said, _ in statements(text)][:_JUDGED]
    titles = headings(text) + [fields[key] for key in ("title", "name") if isinstance(fields.get(key), str)]
    # Plain text has no mark for a title or a greeting: it is a first line that stands apart.
    opening = " ".join(found[1].split()) if (found := _OPENING.match(text)) else None
    if lines and lines[0].rstrip(",") == opening and _subject(lines[0]) == "none":
        titles.append(lines.pop(0))
    subjects = Counter(map(_subject, lines))
    share = 1 - subjects["none"] / len(lines) if lines else 0
    if share < _MOST or subjects["user"] >= _MOST * len(lines):
        return share >= _MOST
    name = " ".join(re.findall(r"[^\W\d_]{2,}", PurePosixPath(document.name).stem))
    named, *titled = _judged(home, [name, *titles[:_JUDGED]])
    if any(title["other"] > _LIKELY for title in (named, *titled)):
        return False
    if any(title["own"] > _SURE for title in (named, *titled)):
        return True
    # Lines that name no subject may take the file's name for one.
    doubtful = any(title["other"] > _POSSIBLE for title in titled + [named] * (subjects["unnamed"] > 0))
    return not doubtful and share >= _NEARLY_ALL and not _may_be_anybodys(document.name, text, lines, subjects)


def _may_be_anybodys(name: str, text: str, lines: list[str], subjects: Counter[Subject]) -> bool:
    """One sentence about "I" is prose, as are paragraphs of Markdown, which has bullets. Fields alone are a form."""
    paragraphs = name.lower().endswith(".md") and len(text.strip().split("\n\n")) >= len(lines) + len(headings(text))
    prose = subjects["writer"] == len(lines) and (paragraphs or len(lines) == 1)
    return prose or all(map(_FIELD.match, lines))


def _subject(line: str) -> Subject:
    if len(line) > LONGEST_STATEMENT or line.endswith(("?", ",")):
        return "none"
    if _USER.match(line):
        return "user"
    if OF_ONESELF.match(line):
        return "writer" if len(sentences(line)) <= 2 else "none"
    return "unnamed" if _FIELD.match(line) or _is_predicate(line) else "none"


def _is_predicate(line: str) -> bool:
    said = [word for word in words(line.replace("’", "'").replace("n't", "")) if not word.endswith("ly")]
    # Wrapped prose has lines that start in mid-sentence.
    tags = forms(said[0]) if len(said) > 1 and not line[0].islower() else set()
    # A verb in its plain form is an order, and one that another follows is a noun: "Plans are afoot".
    return bool(tags & {"VBZ", "VBD", "VBN"}) and "VB" not in tags and said[1] not in ("is", "are", "was", "were")


def _judged(home: Home, titles: list[str]) -> list[Labels]:
    """How likely each title is to announce the user's `own` facts, or some `other` subject, or to say neither."""
    embedder = home.models.embedder() if home.models.has("embedder") else None
    mine = set(words(" ".join(own_names(fact for fact in home.store.all(Fact) if fact.speaker == USER))))
    return [
        labels if (said := set(words(title))) and not said <= mine else Labels(own=float(bool(said)), other=0.0)
        for title, labels in zip(titles, classify("titles", titles, embedder, None), strict=True)
    ]
