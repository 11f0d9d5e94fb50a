"""What a server's error says, in a few words: it may be JSON, plain text or a whole web page."""

import json
import re
from contextlib import suppress
from typing import Any

from assistant.core.text import printable, shorten

QUOTED_CHARACTERS = 200


def complaint(body: Any) -> str:
    """`body` is the text of an answer, or a value from its JSON."""
    if isinstance(body, str):
        with suppress(ValueError):
            body = json.loads(body)
    while isinstance(body, dict | list) and body:
        body = body[0] if isinstance(body, list) else _reason(body)
    text = str(body or "").strip()
    if text.startswith("<"):
        from bs4 import BeautifulSoup

        page = BeautifulSoup(text, "html.parser")
        text = (page.title or page.h1 or page).get_text(" ").strip()
    first = re.split(r"(?<=[.!?])\s|\n", text, maxsplit=1)[0]
    return shorten(printable(first), QUOTED_CHARACTERS).rstrip(".")


def _reason(error: dict[str, Any]) -> Any:
    return next((error[key] for key in ("error", "message", "detail", "msg") if error.get(key)), str(error))
