"""A Word document as Markdown: its headings, lists, tables, text boxes and footnotes, with tracked changes made."""

import io
from xml.parsers.expat import ExpatError

from assistant.transfer.reading.html import markdown_of

_STYLES = "p[style-name='Title'] => h1:fresh"


def read(data: bytes) -> str:
    import mammoth

    try:
        converted = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        )
    except (ExpatError, AttributeError, TypeError) as error:
        raise ValueError("not a Word document's XML") from error
    return markdown_of(converted.value)
