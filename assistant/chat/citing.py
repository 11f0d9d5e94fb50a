"""Naming the file, and the page or heading, that each sentence of a reply was taken from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.chat.attachments.parts import Part, passages
from assistant.chat.reply import Step
from assistant.chat.verify import Mend
from assistant.core.citing import origin
from assistant.core.events import Recalled
from assistant.core.records import Turn
from assistant.language.sentences import sentences
from assistant.language.terms import keywords, term_set

FROM = "(From "
_MOST_CITED = 4
# Under this share of a sentence's keywords, a passage has only happened to use one of its words.
_DRAWN_FROM = 1 / 3


def with_citation(steps: Iterator[Step], shown: Turn) -> Iterator[Step]:
    """The steps of a reply to `shown`, ending on its sources unless a check has something else to say."""
    in_view = passages(shown.attachment)
    for step in steps:
        if isinstance(step, Recalled):
            in_view += [Part(origin(hit) if hit.kind == "document" else "", hit.text) for hit in step.hits]
        if isinstance(step, Mend) and not step.notice:
            sources = [source for source in sources_of(step.kept, shown.text, in_view) if source not in step.kept]
            more = "; …" * (len(sources) > _MOST_CITED)
            step = replace(step, notice=f"{FROM}{'; '.join(sources[:_MOST_CITED])}{more})" * bool(sources))
        yield step


def sources_of(reply: str, question: str, in_view: Sequence[Part]) -> list[str]:
    """Each sentence goes to the passage that holds most of what it adds to the question. The first wins a tie."""
    if not any(part.source for part in in_view):
        return []
    asked, held = term_set(question), [term_set(f"{part.source} {part.text}") for part in in_view]
    found = []
    for sentence in sentences(reply):
        own = set(keywords(sentence))
        news = own - asked or own
        best = max(range(len(held)), key=lambda n: (len(news & held[n]) + len(own & held[n]), -n))
        if news & held[best] and len(own & held[best]) >= _DRAWN_FROM * len(own):
            found.append(in_view[best].source)
    return list(dict.fromkeys(filter(None, found)))
