"""From a file of each format to its sections, or to the reason why not."""

import random
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.core.errors import InputError
from assistant.transfer import limits
from assistant.transfer.documents.cutting import PASSAGE_CHARACTERS, cut
from assistant.transfer.reading import read_file
from assistant.transfer.reading.files import from_text
from tests.transfer.papers import docx, epub, paragraph, pdf, zipped

OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100)
SAMPLES = {
    "a.pdf": pdf("Oil the hinge.", "Sand the door."),
    "a.docx": docx(paragraph("Hinge", "Heading1"), paragraph("Oil it.")),
    "a.epub": epub("<h1>Hinge</h1><p>Oil it.</p>"),
}


def places(document):
    return [(section.place, section.body) for section in document.sections]


def test_a_pdf_is_cited_by_page_and_its_pages_without_text_are_named(kith, save):
    summary = kith.import_file(save(pdf("Descale it monthly.", "", "The fuse is 13 amps. Café."), "kettle.pdf"))
    [hit] = kith.recall("fuse", k=1)
    assert (hit.speaker, hit.external_id, hit.text) == ("kettle.pdf", "page 3", "The fuse is 13 amps. Café.")
    assert "page with no text, which is blank or scanned (kettle.pdf: page 2)" in summary.describe()


def test_a_page_that_moves_is_cited_where_it_now_is(kith, save):
    kith.import_file(save(pdf("The fuse is 13 amps."), "2025-01-01.pdf"))
    kith.import_file(save(pdf("", "The fuse is 13 amps."), "2025-01-01.pdf"))
    assert [hit.external_id for hit in kith.recall("fuse")] == ["page 2"]


def test_the_lines_of_a_paragraph_are_joined_and_those_of_a_table_are_not(save):
    prose = [
        "Once a year the filter has to be taken out and sent to the depot in",
        "Kendal, which returns it within a",
        "fortnight.",
    ]
    rows = ["Washer for the inlet of the cold water hose, in packs of ten 4.20", "Hose 9.00", "Clip 0.50"]
    page = read_file(save(pdf("\n".join(["Care", *prose, *rows])), "a.pdf")).sections[0]
    assert page.body.splitlines() == ["Care", " ".join(prose), *rows]


def test_a_long_pdf_keeps_every_page_in_order(save):
    document = read_file(save(pdf(*(f"Leaf {n}" for n in range(1, 206))), "long.pdf"))
    assert places(document) == [(f"page {n}", f"Leaf {n}") for n in range(1, 206)]
    assert document.text.startswith("[page 1]\nLeaf 1\n\n[page 2]")


def test_word_gives_headings_tables_and_the_text_as_last_edited(save):
    table = "".join(
        f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in row)}</w:tr>"
        for row in (("Room", "Rent"), ("Attic", "410"))
    )
    edited = (
        "<w:p><w:del><w:r><w:delText>Cats</w:delText></w:r></w:del><w:ins><w:r><w:t>No pets.</w:t></w:r></w:ins></w:p>"
    )
    blocks = paragraph("Prices", "Heading1"), f"<w:tbl>{table}</w:tbl>", paragraph("Rules", "Heading2"), edited
    [prices, rules] = places(read_file(save(docx(*blocks), "lease.docx")))
    assert prices[0] == "Prices" and "| Attic | 410 |" in prices[1]
    assert rules == ("Rules", "No pets.")


def test_a_web_page_gives_what_a_reader_sees_in_the_encoding_that_it_declares(save):
    page = """<!DOCTYPE html><meta charset="windows-1252"><title>Tab</title><style>p {}</style><script>track()</script>
    <h2>Crêpes</h2><p>Rest
    the <a href="batter.html">batter</a>&nbsp;an <b>hour</b>.<img src="data:image/png;base64,AA">
    <ul><li><input type="checkbox">Buy flour</li></ul>"""
    document = read_file(save(page.encode("cp1252"), "saved.html"))
    assert places(document) == [("Crêpes", "Rest the batter an hour.\n\n- Open to-do: Buy flour")]


def test_a_book_is_read_in_the_order_of_its_spine_even_if_its_fonts_are_scrambled(save):
    book = epub("<h1>Ebb</h1><p>Out.</p>", "<h1>Flow</h1><p>In.</p>", locked=["font.otf"])
    assert places(read_file(save(book, "tides.epub"))) == [("Ebb", "Out."), ("Flow", "In.")]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("saved_as", ["download", "wrong.txt", "LOUD.PDF"])
def test_the_format_is_told_from_the_content(kith, save, stored, name, saved_as):
    kith.import_file(save(SAMPLES[name], saved_as))
    assert stored()[saved_as] == [section.text for section in read_file(save(SAMPLES[name], name)).sections]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf("", ""), "OCR"),
        ("locked.pdf", pdf("Hidden", locked=True), "encrypted with a password"),
        ("cut.pdf", pdf("Half")[:90], "damaged or cut short"),
        ("empty.pdf", b"", "is empty"),
        ("locked.docx", OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted with a password"),
        ("old.doc", OFFICE, "old binary format"),
        ("cut.docx", SAMPLES["a.docx"][:90], "damaged or cut short"),
        ("torn.docx", zipped({"word/document.xml": "<w:document"}), "damaged or cut short"),
        ("pictures.docx", docx(), "no text"),
        ("locked.epub", epub("<p>x</p>", locked=["part%201.xhtml"]), "DRM"),
        ("letter.txt", "{\\rtf1\\ansi Hello}", "Rich Text"),
        ("photo.txt", b"\x89PNG\r\n\x1a\n" + bytes(40), "not UTF-8"),
        ("dump.md", b"some text\0\0\0more", "binary data"),
        ("dump.html", random.Random(0).randbytes(3000), "binary data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_stores_nothing_and_names_the_cause(kith, save, stored, name, content, cause):
    for read in (read_file, lambda path: kith.import_file(path, text_as="document")):
        with pytest.raises(InputError, match=f"{name} .*{cause}"):
            read(save(content, name))
    assert stored() == {}


def test_a_path_that_is_no_file_is_an_error(vault, save):
    for path, cause in ((vault / "gone.md", "Can't read"), (vault, "is a folder"), (save(" \n", "a.md"), "no text")):
        with pytest.raises(InputError, match=cause):
            read_file(path)


@pytest.mark.parametrize(
    ("limit", "name", "cause"),
    [
        ("MAX_PAGES", "a.pdf", "has 2 pages, and the limit is 1"),
        ("MAX_DOCUMENT_BYTES", "a.pdf", "the limit for PDF"),
        ("MAX_MARKUP_BYTES", "a.docx", "of markup"),
        ("MAX_MARKUP_BYTES", "a.epub", "of markup"),
    ],
)
def test_a_file_past_a_limit_is_refused(save, monkeypatch, limit, name, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=cause):
        read_file(save(SAMPLES[name], name))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_and_never_gives_its_markup(save, name):
    chance, refused = random.Random(0), 0
    for _ in range(80):
        data = bytearray(SAMPLES[name])
        at = chance.randrange(8, len(data))
        data[at : at + chance.choice((1, 20, len(data)))] = chance.randbytes(chance.randrange(3))
        try:
            text = read_file(save(bytes(data), name)).text
        except InputError as error:
            refused += name in str(error)
        else:
            assert "endobj" not in text and "<w:" not in text
    assert refused


def test_front_matter_is_metadata_and_links_and_boxes_read_as_words():
    note = from_text(
        "plan.md",
        "---\nTitle: Shed\ntags: [diy]\n---\nAsk [[people/Ivo|the joiner]] about [[Roofing#Felt]].\n\n"
        "- [ ] Order felt\n- [x] Measure\n\n```sh\n# no heading\n[[ -f x ]]\n```",
    )
    assert note.text == (
        "# Shed\n\nAsk the joiner about Roofing, Felt.\n\n- Open to-do: Order felt\n- Done: Measure\n\n"
        "```sh\n# no heading\n[[ -f x ]]\n```"
    )


@pytest.mark.parametrize("text", ["---\nJust a rule above.\n---\nAnd one below.", "---\nnever: closed\n\nStill here."])
def test_what_only_looks_like_front_matter_is_kept(text):
    assert all(line in from_text("a.md", text).text for line in text.splitlines() if line != "---")


@pytest.mark.parametrize(
    ("name", "fields", "day"),
    [
        ("2020-01-02.md", "date: 2025-03-04", date(2025, 3, 4)),
        ("a.md", "Created: 'March 4, 2025 9:15 AM'", date(2025, 3, 4)),
        ("2025-03-04 standup.md", "date:", date(2025, 3, 4)),
        ("2025_03_04.md", "", date(2025, 3, 4)),
        ("202503040915 idea.md", "", date(2025, 3, 4)),
        ("4th March 2025.md", "", date(2025, 3, 4)),
        ("journal/2025/03/04.md", "", date(2025, 3, 4)),
        ("31.03.2025.md", "", date(2025, 3, 31)),
        ("04-03-2025.md", "", None),
        ("order 20259999.md", "", None),
    ],
)
def test_the_date_comes_from_the_front_matter_or_else_the_name(name, fields, day):
    note = from_text(name, f"---\n{fields}\n---\nText.")
    assert (note.dated and note.dated.date(), note.text[-5:]) == (day, "Text.")


@pytest.mark.parametrize(
    ("fields", "cause"), [("date: 03/04/2025", "ambiguous date"), ("title: a: b", "not valid YAML")]
)
def test_front_matter_that_cannot_be_used_is_named_and_the_note_is_kept(kith, save, stored, fields, cause):
    summary = kith.import_file(save(f"---\n{fields}\n---\nThe tap drips.", "tap.md"))
    assert cause in summary.skipped[0].reason and "tap.md" in summary.skipped[0].examples[0]
    assert stored()["tap.md"][-1].endswith("The tap drips.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("newline", "space"), [("\n", "\xa0"), ("\r\n", " "), ("\r", " "), ("  \n", " ")])
def test_a_note_reads_the_same_however_it_was_saved(save, encoding, newline, space):
    text = "---\ndate: 2025-03-04\n---\n# Café\n\n- [ ] Pay\n- Tip".replace(" ", space)
    note = read_file(save(text.replace("\n", newline).encode(encoding), "a.md"))
    assert (places(note), note.dated.date()) == ([("Café", "- Open to-do: Pay\n- Tip")], date(2025, 3, 4))


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["# ", "### ", "- ", "> ", "```\n", "===\n", "\n", "    ", "w ", "w\n", "w. " * 400])))
def test_cutting_a_note_loses_no_word_and_keeps_passages_short(pieces):
    first, *rest = "".join(pieces).split("w")
    text = first + "".join(f"w{number}w{piece}" for number, piece in enumerate(rest))
    passages = cut(from_text("a.md", text).sections)
    whole = {word.strip(".") for passage in passages for word in passage.text.split()}
    assert whole >= {f"w{number}w" for number in range(len(rest))}
    assert all(len(passage.body) <= PASSAGE_CHARACTERS for passage in passages)
