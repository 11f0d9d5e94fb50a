"""Examples can't cover every way of naming a time, so each is shown to the models as the same one."""

import re
from collections.abc import Iterable

from assistant.language.when.finding import Mention

SOME_TIME = "tomorrow"
# A request inside quotation marks is only spoken of.
_QUOTED = re.compile(r"""(?<!\w)["“'‘]\w+(?: [\w']+){2,}["”'’](?!\w)""")


def masked(text: str, found: Iterable[Mention]) -> str:
    for mention in sorted(found, key=lambda mention: -mention.start):
        if not mention.describing:
            text = text[: mention.start] + SOME_TIME + text[mention.end :]
    return _QUOTED.sub("something", text)
