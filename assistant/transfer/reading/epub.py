"""The chapters of an EPUB, which are web pages, in reading order."""

import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring

from assistant.core.cancel import current_cancel
from assistant.transfer import limits
from assistant.transfer.incoming import UnreadableFile
from assistant.transfer.reading.html import markdown_of
from assistant.transfer.sources import EPUB_PART

_ENCRYPTION = "META-INF/encryption.xml"


def chapters(name: str, book: zipfile.ZipFile) -> Iterator[str]:
    """Each as Markdown."""
    package_path = _elements(book, EPUB_PART, "rootfile")[0].attrib["full-path"]
    if not package_path.endswith(".opf"):
        raise ValueError(package_path)
    paths = {
        item.get("id"): posixpath.normpath(
            posixpath.join(posixpath.dirname(package_path), unquote(item.attrib["href"]))
        )
        for item in _elements(book, package_path, "item")
    }
    spine = list(dict.fromkeys(paths[entry.get("idref")] for entry in _elements(book, package_path, "itemref")))
    # Many books scramble only their fonts.
    locked = _elements(book, _ENCRYPTION, "CipherReference") if _ENCRYPTION in book.namelist() else []
    if {unquote(reference.get("URI", "")) for reference in locked}.intersection(spine):
        raise UnreadableFile(name, "is encrypted (DRM), so only its seller's reader can open it.")
    if sum(book.getinfo(path).file_size for path in spine) > limits.MAX_MARKUP_BYTES:
        raise UnreadableFile(name, f"holds over {limits.MAX_MARKUP_BYTES >> 20} MB of markup. Split it.")
    for path in spine:
        current_cancel().check()
        yield markdown_of(book.read(path))


def _elements(book: zipfile.ZipFile, path: str, tag: str) -> list[Element]:
    try:
        with book.open(path) as part:
            return fromstring(part.read(limits.MAX_MARKUP_BYTES)).findall(f".//{{*}}{tag}")
    except ParseError as error:
        raise ValueError(path) from error
