"""`kith import`: tell what each file is from its content, read it, and merge it in."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Literal, cast

from assistant.core.cancel import current_cancel
from assistant.core.errors import InputError, PassphraseNeeded
from assistant.core.events import Progress
from assistant.core.paths import whereabouts
from assistant.core.suffixes import HTML_SUFFIXES, TEXT_SUFFIXES
from assistant.core.text import storable
from assistant.memory.home import Home
from assistant.persona.notes import refuse_table
from assistant.transfer import limits, markdown, memory_file
from assistant.transfer.calendars import import_calendar
from assistant.transfer.documents.cards import place_of, read_cards
from assistant.transfer.documents.changes import compare
from assistant.transfer.documents.edition import Edition
from assistant.transfer.documents.filing import Filing
from assistant.transfer.encryption import decrypted
from assistant.transfer.formats import ical
from assistant.transfer.formats.notes import FACT_LIST, pasted
from assistant.transfer.formats.recognise import EXPORTS_WITH_PAGES, Recogniser
from assistant.transfer.incoming import UNREADABLE, Enclosure, IncomingMessage, Skip
from assistant.transfer.intake import FORGOTTEN, Intake
from assistant.transfer.items import is_json, read_items
from assistant.transfer.merge import Merge
from assistant.transfer.reading.files import format_of, from_text, read_document
from assistant.transfer.reading.note import front_matter
from assistant.transfer.sources import SourceFile, explained, sources
from assistant.transfer.summary import ImportSummary, Tally
from assistant.transfer.whose import is_fact_list

__all__ = ["ImportSummary", "TextAs", "import_path"]

TextAs = Literal["facts", "document"]

_FORMATS = (
    "Kith reads its own memory files; exports of ChatGPT, Claude, Gemini, DeepSeek, Open WebUI, Jan, LM Studio, mem0 "
    "and Letta; JSON Lines with `role` and `content`; lists of facts; iCalendar; and PDF, Word, HTML, EPUB, "
    "Markdown and text."
)
_OTHER_FILE = Skip("file that holds no messages, memories or document", fault=False)
_EXPORT_PAGE = Skip("web page that comes with an export, and repeats or lists it", fault=False)
_MEMORY_FILE = "memory file"
_ITEMS_PER_REPORT = 200


def import_path(
    home: Home,
    path: Path,
    *,
    dry_run: bool = False,
    passphrase: str | None = None,
    text_as: TextAs | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> ImportSummary:
    """`text_as` settles whether plain text is facts about the user or a document. Raises if nothing is usable."""
    if text_as not in (None, "facts", "document"):
        raise InputError(f"Text can be read as facts or as a document, not as {text_as}.")
    with sources(path) as found, home.store.database.in_bulk():
        job = _Import(home, found, dry_run, text_as, progress)
        job.filing.note_absent(compare(found, place_of(whereabouts(path).as_posix()), read_cards(home.store)).vanished)
        # Web pages come last, when it is known whether they belong to an export.
        for source in sorted(found, key=lambda source: source.suffix in HTML_SUFFIXES):
            job.read(source, passphrase)
        job.intake.flush()
        job.filing.finish()
    summary = job.tally.summary(dry_run)
    known = summary.already_there or any(skipped.reason == FORGOTTEN.reason for skipped in summary.skipped)
    if not (summary.added or summary.updated or summary.erased or summary.removed or known):
        if summary.formats == (_MEMORY_FILE,) and not summary.skipped:
            raise InputError(f"There is nothing to import in {path}: it is the export of an empty memory.")
        reasons = "".join(f"\nSkipped {skipped.describe()}" for skipped in summary.skipped)
        raise InputError(f"There is nothing to import in {path}.{reasons}" + f"\n{_FORMATS}" * (not summary.formats))
    job.report(0)
    return summary


class _Import:
    def __init__(
        self,
        home: Home,
        found: list[SourceFile],
        dry_run: bool,
        text_as: TextAs | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self._home, self._dry_run, self._text_as, self._progress = home, dry_run, text_as, progress
        self.tally = Tally()
        self.intake = Intake(home, self.tally, dry_run)
        self.filing = Filing(home, self.tally, dry_run=dry_run)
        self._done, self._total = 0, sum(source.size for source in found if source.wanted)

    def report(self, bytes_read: float) -> None:
        current_cancel().check()
        if self._progress:
            self._progress(Progress("import", min(self._total, self._done + int(bytes_read)), self._total))

    def read(self, source: SourceFile, passphrase: str | None) -> None:
        """Among many files, one that can't be read is reported and doesn't stop the rest."""
        if source.fault:
            self.tally.skip(source.fault)
            return
        if source.suffix in HTML_SUFFIXES and self.tally.formats.keys() & EXPORTS_WITH_PAGES:
            self.tally.skip(_EXPORT_PAGE)
            self._done += source.size
            return
        if not source.wanted:
            nested = Skip("zip inside a zip; unzip the outer one and import the folder")
            self.tally.skip(nested if source.suffix == ".zip" else _OTHER_FILE, source.name)
            return
        self.report(0)
        self.intake.next_file()
        try:
            with explained(source):
                self._read(decrypted(source, passphrase))
        except PassphraseNeeded:
            raise
        except InputError as error:
            if source.alone:
                raise
            self.tally.skip(Skip(UNREADABLE, str(error)))
        self._done += source.size

    def _read(self, source: SourceFile) -> None:
        plain = format_of(source) == "text"
        if plain and is_json(source) and not (self._text_as and source.suffix in TEXT_SUFFIXES):
            self._read_json(source)
        elif plain and not self._text_as and ical.recognises(source):
            import_calendar(self._home, source, self.tally, self._dry_run)
        else:
            self._read_document(source)

    def _read_json(self, source: SourceFile) -> None:
        recogniser, held = Recogniser(source), list[tuple[Skip, str]]()
        with source.text() as text:
            for count, (line, item) in enumerate(read_items(source, text)):
                if memory_file.recognises(item) and not recogniser.formats:
                    self.tally.formats[_MEMORY_FILE] = None
                    self.intake.flush()
                    merge = Merge(self._home, source, self.tally, self._dry_run)
                    merge.run(lambda share: self.report(share * source.size))
                    return
                where = f"{source.name}, line {line}"
                for found in recogniser.read(item):
                    # An export comes with files of account details and feedback, which are no fault.
                    if isinstance(found, Skip) and not (source.alone or recogniser.formats):
                        held += [(found, where)] * (len(held) < limits.MAX_FILES)
                    else:
                        self._take(found, where, source)
                if count % _ITEMS_PER_REPORT == 0:
                    self.report(cast(IO[bytes], text.buffer).tell())
        for message in recogniser.rest():
            self._take(message, source.name, source)
        self.tally.formats |= recogniser.formats
        broken = [(skip, where) for skip, where in held if "JSON" in skip.reason]
        for skip, where in held if recogniser.formats else broken[:1] or [(_OTHER_FILE, "")] * (not source.alone):
            self.tally.skip(skip, where)

    def _read_document(self, source: SourceFile) -> None:
        document = read_document(source)
        plain, by_content = document.format == "text", not self._text_as
        if plain and by_content and source.suffix not in (*TEXT_SUFFIXES, ""):
            raise InputError(
                f"{source.name} is not in a format that Kith knows. {_FORMATS} "
                "To take other text as it is, add `--as document`."
            )
        if document.raw.startswith(markdown.TITLE) and by_content:
            raise InputError(
                f"{source.name} is an export for reading. Import the memory file that `kith export` writes."
            )
        # In a folder of notes, a list of "I" sentences is one more note.
        listed = by_content and plain and source.alone and is_fact_list(self._home, document)
        if document.sections and (listed or self._text_as == "facts"):
            lines = front_matter(document.raw)[1] if plain else "\n".join(one.text for one in document.sections)
            refuse_table(lines)
            self.tally.formats[FACT_LIST] = None
            for message in pasted(lines):
                self._take(message, source.name, source)
        else:
            self.filing.add(Edition(source, document))

    def _take(self, found: IncomingMessage | Enclosure | Skip, where: str, source: SourceFile) -> None:
        if isinstance(found, Skip):
            self.tally.skip(found, where)
        elif isinstance(found, Enclosure):
            name = storable(found.name)
            inner = SourceFile(name, f"{source.path}/{name}", modified_at=found.at or source.modified_at, packed=True)
            self.filing.add(Edition(inner, from_text(name, found.text)))
        elif not found.text.strip():
            self.tally.skip(Skip("message with no text", fault=False))
        elif len(found.text) > limits.MAX_MESSAGE_CHARACTERS:
            self.tally.skip(Skip(f"message of over {limits.MAX_MESSAGE_CHARACTERS >> 20} MB"), where)
        else:
            self.intake.add(found)
