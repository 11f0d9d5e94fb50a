"""The endings of the files that are read as documents."""

TEXT_SUFFIXES = {".md", ".markdown", ".txt", ".text", ".rst", ".org"}
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
PACKED_SUFFIXES = {".pdf", ".docx", ".epub"}
DOCUMENT_SUFFIXES = TEXT_SUFFIXES | HTML_SUFFIXES | PACKED_SUFFIXES
