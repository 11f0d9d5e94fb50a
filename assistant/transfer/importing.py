"""`kith import`: tell what each file is from its content, read it, and merge it in."""

import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Literal, cast

from assistant.core.cancel import current_cancel
from assistant.core.errors import InputError
from assistant.core.events import Progress
from assistant.memory.home import Home
from assistant.transfer import limits, markdown, memory_file
from assistant.transfer.encryption import PassphraseNeeded, decrypted
from assistant.transfer.formats import documents
from assistant.transfer.formats.notes import FACT_LIST, is_fact_list, pasted
from assistant.transfer.formats.recognise import Recogniser
from assistant.transfer.incoming import Message, Skip
from assistant.transfer.intake import FORGOTTEN, Intake
from assistant.transfer.items import is_json, read_items
from assistant.transfer.merge import Merge
from assistant.transfer.sources import DOCUMENT_SUFFIXES, Source, sources
from assistant.transfer.summary import ImportSummary, Tally

__all__ = ["ImportSummary", "TextAs", "import_path"]

TextAs = Literal["facts", "document"]

_FORMATS = (
    "Kith reads its own memory files, exports of ChatGPT, Claude, Open WebUI, mem0 and Letta, JSON Lines with `role` "
    "and `content`, lists of facts, and Markdown or text."
)
_OTHER_FILE = Skip("file that holds no messages, memories or plain text", fault=False)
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
    with sources(path.expanduser()) as found, home.store.database.in_bulk():
        job = _Import(home, found, dry_run, text_as, progress)
        for source in found:
            job.read(source, passphrase)
        job.intake.flush()
        if job.tally.added and not dry_run:
            home.index.settle()
    summary = job.tally.summary(dry_run)
    known = summary.already_there or any(skipped.reason == FORGOTTEN.reason for skipped in summary.skipped)
    if not (summary.added or summary.updated or summary.erased or known):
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
        found: list[Source],
        dry_run: bool,
        text_as: TextAs | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self._home, self._dry_run, self._text_as, self._progress = home, dry_run, text_as, progress
        self.tally = Tally()
        self.intake = Intake(home, self.tally, dry_run)
        self._done, self._total = 0, sum(source.size for source in found if source.wanted)

    def report(self, bytes_read: float) -> None:
        current_cancel().check()
        if self._progress:
            self._progress(Progress("import", min(self._total, self._done + int(bytes_read)), self._total))

    def read(self, source: Source, passphrase: str | None) -> None:
        """Among many files, one that can't be read is reported and doesn't stop the rest."""
        if not source.wanted:
            nested = Skip("zip inside a zip; unzip the outer one and import the folder")
            self.tally.skip(nested if source.suffix == ".zip" else _OTHER_FILE, source.name)
            return
        self.report(0)
        self.intake.next_file()
        try:
            self._read(decrypted(source, passphrase))
        except PassphraseNeeded:
            raise
        except InputError as error:
            if source.alone:
                raise
            self.tally.skip(Skip("unreadable file", str(error)))
        self._done += source.size

    def _read(self, source: Source) -> None:
        try:
            if is_json(source) and not (self._text_as and source.suffix in DOCUMENT_SUFFIXES):
                self._read_json(source)
            else:
                self._read_text(source)
        except UnicodeError as error:
            raise InputError(
                f"{source.name} is not UTF-8 or UTF-16 text. If it is text, save it as UTF-8; if not, convert it to "
                "Markdown or text first."
            ) from error
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"{source.name} is damaged inside its zip. Download it again.") from error
        except OSError as error:
            raise InputError(f"Can't read {source.name}: {error.strerror}.") from error

    def _read_json(self, source: Source) -> None:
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
                        self._take(found, where)
                if count % _ITEMS_PER_REPORT == 0:
                    self.report(cast(IO[bytes], text.buffer).tell())
        self.tally.formats |= recogniser.formats
        broken = [(skip, where) for skip, where in held if "JSON" in skip.reason]
        for skip, where in held if recogniser.formats else broken[:1] or [(_OTHER_FILE, "")] * (not source.alone):
            self.tally.skip(skip, where)

    def _read_text(self, source: Source) -> None:
        with source.text() as stream:
            text = stream.read(limits.MAX_ITEM_CHARACTERS + 1)
        if len(text) > limits.MAX_ITEM_CHARACTERS:
            raise InputError(f"{source.name} is over {limits.MAX_ITEM_CHARACTERS >> 20} MB of text. Split it.")
        if "\0" in text:
            raise InputError(f"{source.name} holds binary data (a NUL byte). Convert it to Markdown or text first.")
        if not (self._text_as or source.suffix in (*DOCUMENT_SUFFIXES, "")):
            raise InputError(
                f"{source.name} is not in a format that Kith knows. {_FORMATS} "
                "To take other text as it is, add `--as document`."
            )
        if text.startswith(markdown.TITLE) and not self._text_as:
            raise InputError(
                f"{source.name} is an export for reading. Import the memory file that `kith export` writes."
            )
        if not text.strip():
            self.tally.skip(Skip("empty file", fault=False))
            return
        # In a folder of notes, a list of "I" sentences is one more note.
        facts = self._text_as == "facts" or (not self._text_as and source.alone and is_fact_list(source.name, text))
        self.tally.formats[FACT_LIST if facts else "document"] = None
        for message in pasted(text) if facts else documents.read(source.name, text, source.modified_at):
            self._take(message, source.name)

    def _take(self, found: Message | Skip, where: str) -> None:
        if isinstance(found, Skip):
            self.tally.skip(found, where)
        elif not found.text.strip():
            self.tally.skip(Skip("message with no text", fault=False))
        elif len(found.text) > limits.MAX_MESSAGE_CHARACTERS:
            self.tally.skip(Skip(f"message of over {limits.MAX_MESSAGE_CHARACTERS >> 20} MB"), where)
        else:
            self.intake.add(found)
