"""The smallest PDF that holds some given text, so that a data set's pages can be kept as text."""

import io
from collections.abc import Sequence


def as_pdf(pages: Sequence[str]) -> bytes:
    """A page with no text is all grey, like a scan. Raises `ValueError` for a letter that is not Western European."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for text in pages:
        lines = " ".join(f"<{line.encode('cp1252').hex()}> '" for line in text.splitlines())
        drawn = f"BT /F 9 Tf 12 TL 40 800 Td {lines} ET" if text else "0.5 g 0 0 595 842 re f"
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        ]
    out, offsets = io.StringIO(), []
    out.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        offsets.append(f"{out.tell():010} 00000 n \n")
        out.write(f"{number} 0 obj\n{body}\nendobj\n")
    start, size = out.tell(), len(objects) + 1
    out.write(f"xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}")
    out.write(f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n")
    return out.getvalue().encode()
