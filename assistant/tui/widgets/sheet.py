"""A block of text whose labelled lines wrap under themselves, not under their labels."""

from textual.content import Content
from textual.widgets import Static

# `ink` drops this character, so no outside text holds one.
_HANG = "\x1f"
_NARROWEST = 10


def labelled(label: Content, text: Content) -> Content:
    return label + Content(_HANG) + text


class Sheet(Static):
    def __init__(self, text: Content | None = None) -> None:
        self._source = text or Content()
        super().__init__(Content(self._source.plain.replace(_HANG, "")))
        self._width = 0

    def show(self, text: Content) -> None:
        self._source, self._width = text, self.size.width
        lines = []
        for line in text.split(allow_blank=True):
            if (at := line.plain.find(_HANG)) < 0:
                lines.append(line)
                continue
            label, indent = line[:at], Content(" " * line[:at].cell_length)
            wrapped = line[at + 1 :].wrap(max(_NARROWEST, self._width - label.cell_length))
            lines += [(indent if index else label) + part for index, part in enumerate(wrapped)]
        self.update(Content("\n").join(lines))

    def on_resize(self) -> None:
        if self.size.width != self._width:
            self.show(self._source)
