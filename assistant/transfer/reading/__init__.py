"""From a file to its text, by page or by heading. Nothing here knows of the store."""

from assistant.transfer.reading.document import Document, Section
from assistant.transfer.reading.files import read_file

__all__ = ["Document", "Section", "read_file"]
