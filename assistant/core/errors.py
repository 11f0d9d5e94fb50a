"""Failures that Kith can explain. Each message says what happened and what to do next."""


class KithError(Exception):
    """A failure whose message is fit to show to the user."""


class InputError(KithError):
    """A file, argument or setting that can't be used as given."""


class ModelError(KithError):
    """A model is missing or corrupt, or failed while running."""


class UnusableAnswerError(ModelError):
    """The chat model ran, and gave none of the answers that it was offered."""


class StoreError(KithError):
    """The memory can't be opened, read or written."""


class StaleWriteError(StoreError):
    """A record that a write was based on changed or was forgotten meanwhile. Nothing was written."""


class DamageError(StoreError):
    """Files of the store are damaged or missing, which a repair mends."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} Run `kith doctor --repair`.")


class UnwritableError(StoreError):
    """The home is read-only, or its disk is full. It can still be read."""


class PassphraseNeeded(InputError):
    """The file is encrypted, and the passphrase is missing or wrong."""
