"""Documents in the store, and keeping them in step with their files."""

from assistant.transfer.documents.library import DocumentEntry, Documents, Folder, ToDo

__all__ = ["DocumentEntry", "Documents", "Folder", "ToDo"]
