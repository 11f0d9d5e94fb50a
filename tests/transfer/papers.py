"""The smallest files of each format that hold some given text."""

import io
import zipfile
from xml.sax.saxutils import escape

from assistant.evaluation.pdfs import as_pdf

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def pdf(*pages, locked=False):
    """Nobody knows the password of a locked one."""
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<00> <00>]"
    return as_pdf(pages).replace(b"/Root 1 0 R", f"/Root 1 0 R {lock * locked}".encode())


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def paragraph(text, style=""):
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{styled}<w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def docx(*blocks):
    return zipped({"word/document.xml": f"<w:document {_WORD}><w:body>{''.join(blocks)}</w:body></w:document>"})


def epub(*chapters, locked=()):
    """The files of the chapters sort against their reading order. `locked` names those under DRM."""
    names = [f"part {len(chapters) - number}.xhtml" for number in range(len(chapters))]
    items = "".join(f'<item id="c{n}" href="{name.replace(" ", "%20")}"/>' for n, name in enumerate(names))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(names)))
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/all.opf"/></rootfiles></container>',
        "book/all.opf": f'<package xmlns="http://www.idpf.org/2007/opf"><manifest>{items}</manifest>'
        f"<spine>{spine}</spine></package>",
        **{f"book/{name}": f"<html><body>{body}</body></html>" for name, body in zip(names, chapters, strict=True)},
    }
    if locked:
        references = "".join(f'<CipherReference URI="book/{name}"/>' for name in locked)
        members["META-INF/encryption.xml"] = f"<encryption>{references}</encryption>"
    return zipped(members)
