"""Passphrase encryption in the age format, which the `age` and `rage` programs also read."""

import io
from dataclasses import replace

from assistant.core.errors import PassphraseNeeded
from assistant.transfer.sources import SourceFile

_OPENINGS = (b"age-encryption.org/v1", b"-----BEGIN AGE ENCRYPTED FILE-----")


def encrypt(plain: bytes, passphrase: str) -> bytes:
    import pyrage

    return bytes(pyrage.passphrase.encrypt(plain, passphrase))


def decrypted(source: SourceFile, passphrase: str | None) -> SourceFile:
    """The source itself if it is not encrypted. The plain text stays in memory, and never touches the disk."""
    if not source.head(64).startswith(_OPENINGS):
        return source
    if not passphrase:
        raise PassphraseNeeded(f"{source.name} is encrypted. Give its passphrase, or set KITH_PASSPHRASE.")
    import pyrage

    try:
        plain = pyrage.passphrase.decrypt(source.head(source.size), passphrase)
    except pyrage.DecryptError as error:
        raise PassphraseNeeded(
            f"Can't decrypt {source.name}: the passphrase is wrong, or the file is damaged."
        ) from error
    return replace(source, name=source.name.removesuffix(".age"), size=len(plain), open=lambda: io.BytesIO(plain))
