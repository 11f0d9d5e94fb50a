"""Documents in the store, and keeping them in step with their files."""

from assistant.transfer.documents.library import Documents, Folder, Listed, ToDo

__all__ = ["Documents", "Folder", "Listed", "ToDo"]
