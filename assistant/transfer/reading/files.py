"""Telling what kind of document a file is, and handing it to the reader for that kind."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from assistant.core.suffixes import HTML_SUFFIXES, TEXT_SUFFIXES
from assistant.core.text import printable
from assistant.transfer import limits
from assistant.transfer.incoming import Skip, UnreadableFile
from assistant.transfer.reading import epub, html, note, pdf, word
from assistant.transfer.reading.dating import date_in_name
from assistant.transfer.reading.document import Document, Section
from assistant.transfer.reading.outline import outline
from assistant.transfer.sources import EPUB_PART, WORD_PART, ZIP_OPENINGS, SourceFile, explained, one_file

_HEAD_BYTES = 1024
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_FORMAT_OF_SUFFIX = {".pdf": "PDF", ".docx": "Word", ".epub": "EPUB", **dict.fromkeys(HTML_SUFFIXES, "HTML")}
_HTML_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype\s+html|html)\b", re.IGNORECASE)
# Tabs, line breaks, form feeds and the escapes of a terminal's log are text.
_CONTROL = re.compile("[\x00-\x07\x0e-\x1a\x1c-\x1f\x7f]")
_MOST_CONTROL = 0.05
_BINARY = "holds binary data. Convert it to Markdown, text or PDF first."


def read_file(path: Path) -> Document:
    """A PDF, Word, HTML or EPUB file, or any text. Raises `InputError`, with the cause, for one that has no text."""
    document = read_document(one_file(path))
    if not document.sections:
        raise UnreadableFile(document.name, "has no text in it.")
    return document


def format_of(source: SourceFile) -> str:
    """By its content where that shows, and else by its name. All that is no other format is "text"."""
    head = source.head(_HEAD_BYTES)
    if head.lstrip().startswith(b"%PDF-"):
        return "PDF"
    if head.startswith(ZIP_OPENINGS):
        return "EPUB" if b"application/epub+zip" in head or source.suffix == ".epub" else "Word"
    if head.startswith(_OFFICE_CONTAINER):
        return "Word"
    return "HTML" if _HTML_OPENING.match(head) else _FORMAT_OF_SUFFIX.get(source.suffix, "text")


def read_document(source: SourceFile) -> Document:
    """An empty text file has no sections."""
    with explained(source):
        kind = format_of(source)
        if kind == "text":
            return from_text(source.name, read_text(source), source.path)
        if not source.size:
            raise UnreadableFile(source.name, "is empty. If it was being copied or downloaded, get it again.")
        most = limits.MAX_MARKUP_BYTES if kind == "HTML" else limits.MAX_DOCUMENT_BYTES
        if source.size > most:
            raise UnreadableFile(source.name, f"is over {most >> 20} MB, the limit for {kind} files. Split it.")
        data = source.head(source.size)
    left_out: list[Skip] = []
    try:
        if kind == "PDF":
            sections, left_out = pdf.pages(source.name, data)
        elif kind == "HTML":
            sections = outline(_checked(source.name, html.read(source.name, data)))
        else:
            sections = _packed(source.name, kind, data)
    except RecursionError:
        raise UnreadableFile(source.name, "nests its markup too deeply to be read. Save it as text or PDF.") from None
    return Document(
        name=source.name,
        format=kind,
        sections=_tidied(sections),
        dated=date_in_name(source.path),
        left_out=tuple(left_out),
    )


def read_text(source: SourceFile) -> str:
    with source.text() as stream:
        text = stream.read(limits.MAX_ITEM_CHARACTERS + 1)
    if len(text) > limits.MAX_ITEM_CHARACTERS:
        raise UnreadableFile(source.name, f"is over {limits.MAX_ITEM_CHARACTERS >> 20} MB of text. Split it.")
    if text.startswith("{\\rtf"):
        raise UnreadableFile(source.name, "is in Rich Text Format. Save it as plain text, Word or PDF.")
    return _checked(source.name, text)


def from_text(name: str, text: str, path: str = "") -> Document:
    """Prose is read as Markdown. Anything else, such as code or a table, stays as it is."""
    raw, text = text, printable(text.replace("\f", "\n").replace("\xa0", " "))
    if Path(name).suffix.lower() in (*TEXT_SUFFIXES, ""):
        document = note.read(name, text)
    else:
        document = Document(name=name, format="text", sections=(Section(text),))
    dated = document.dated or date_in_name(path or name)
    return replace(document, sections=_tidied(document.sections), dated=dated, raw=raw)


def _checked(name: str, text: str) -> str:
    if "\0" in text or len(_CONTROL.findall(text, 0, 2**16)) > max(1, _MOST_CONTROL * min(len(text), 2**16)):
        raise UnreadableFile(name, _BINARY)
    return text


def _packed(name: str, kind: str, data: bytes) -> list[Section]:
    """Word files and books are zips of markup."""
    if data.startswith(_OFFICE_CONTAINER):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableFile(name, "is encrypted with a password. Save a copy without one.")
        raise UnreadableFile(name, "is in Office's old binary format. Save it as .docx or PDF.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            markup = (m for m in archive.infolist() if Path(m.filename).suffix.lower() in (".xml", *HTML_SUFFIXES))
            if sum(member.file_size for member in markup) > limits.MAX_MARKUP_BYTES:
                raise UnreadableFile(name, f"holds over {limits.MAX_MARKUP_BYTES >> 20} MB of markup. Split it.")
            if EPUB_PART in archive.namelist():
                parts = [_checked(name, chapter) for chapter in epub.chapters(name, archive)]
            elif any(member.startswith(WORD_PART.removesuffix(".xml")) for member in archive.namelist()):
                parts = [word.read(data)]
            else:
                raise UnreadableFile(name, "is a zip, and neither a Word document nor an EPUB. Save it as PDF or text.")
    except RecursionError:
        raise
    # What the parsers raise depends on where the damage is.
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, RuntimeError) as error:
        raise UnreadableFile(name, f"is damaged or cut short, and can't be read as {kind}. Get it again.") from error
    if not any(map(str.strip, parts)):
        raise UnreadableFile(name, "has no text in it. If its pages are pictures, run it through OCR first.")
    return [section for part in parts for section in outline(part)]


def _tidied(sections: Iterable[Section]) -> tuple[Section, ...]:
    cleaned = (Section(printable(s.body).strip(), tuple(map(printable, s.headings)), s.page) for s in sections)
    return tuple(section for section in cleaned if section.body or section.headings)
