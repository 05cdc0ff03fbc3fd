import base64
import pickle
import quopri
import textwrap
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extraction import extract, fingerprint, limits
from crawler.extraction.decoding import decode
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome
from tests.crawler.extraction.samples import INTRO, SECTIONS, TERMS, TEXTS, docx, page, pdf, read, sections, shop, texts

PLAIN = f"TÉRMINOS Y CONDICIONES\n\n{INTRO}\n" + sections("\n{n}. {title}\n\n{text}\n")
WRAPPED = [line for paragraph in PLAIN.split("\n") for line in textwrap.wrap(paragraph, 60)]
WORD_SECTION = (
    '<w:p><w:pPr><w:pStyle w:val="Ttulo2"/></w:pPr><w:r><w:t>{title}</w:t></w:r></w:p>'
    "<w:p><w:del><w:r><w:delText>Tachado.</w:delText></w:r></w:del><w:ins><w:r><w:t>{text}</w:t></w:r></w:ins></w:p>"
)
MHTML = (
    b"From: <Saved by Blink>\r\nSubject: Tienda\r\n Copihue\r\nMIME-Version: 1.0\r\n"
    b'Content-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n'
    b"--B\r\nContent-Type: %b\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n%b\r\n--B--\r\n"
)
FILES = {
    "utf-8.txt": PLAIN.encode(),
    "notepad.txt": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "windows.txt": PLAIN.encode("cp1252"),
    "saved.mhtml": MHTML % (b"text/html", quopri.encodestring(shop().encode())),
    "wrapped.txt": "\n".join(WRAPPED).encode(),
    "hashes.md": (f"# Términos\n\n{INTRO}\n" + sections("\n## {title}\n\n{text}\n")).encode(),
    "turndown": (f"Términos\n========\n\n{INTRO}\n" + sections("\n{n}\\. {title}\n-----\n\n{text}\n"))
    .replace("Ley 19.496", "[**Ley 19.496**](https://ley.example/a_b)")
    .encode(),
    "undeclared.html": shop().encode("cp1252"),
    "misdeclared.html": shop().replace("<head>", '<head><meta charset="iso-8859-1">').encode(),
    "double.html": shop().encode().decode("latin-1").encode(),
    "mixed.html": shop().encode().replace("hábiles".encode(), "hábiles".encode("cp1252")),
    "really-a-pdf.html": pdf([WRAPPED]),
    "word.docx": docx(f"<w:p><w:r><w:t>{INTRO}</w:t></w:r></w:p>{sections(WORD_SECTION)}"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_and_encoding_gives_the_same_clauses(name):
    found = read(FILES[name], name)
    assert texts(found) == TEXTS
    assert found.clauses[-1].heading[-1].endswith(SECTIONS[-1][0])
    assert (found.is_terms, found.language) == (True, "es")
    assert pickle.loads(pickle.dumps(found)) == found


def test_windows_punctuation_is_not_taken_for_another_system_s_accents():
    text = "The shop\u2019s fee\u00a0\u2014 50\u00a2 \u2013 isn\u2019t refunded."
    assert decode(text.encode("cp1252")) == text


def test_a_single_file_page_without_its_page_is_refused():
    with pytest.raises(UnreadableDocument, match="holds no page"):
        read(MHTML % (b"text/css", b"p {}"))


def test_a_page_printed_from_a_browser_loses_the_time_and_the_address():
    margins = ["3/9/26, 8:44 AM Tienda Copihue", "https://copihue.example/terminos 1/1"]
    assert texts(read(pdf([[*WRAPPED, *margins]]))) == texts(read(pdf([WRAPPED])))


def test_a_pdf_loses_its_running_lines_and_hyphenation():
    hyphenated = "\n".join(WRAPPED).replace("derecho\nde corregirlos", "derecho de corre-\ngirlos")
    assert "corre-" in hyphenated
    lines = hyphenated.split("\n")
    pages = [["Copihue SpA", *lines[n * 5 : n * 5 + 5], f"copihue.example, hoja {n + 1}"] for n in range(4)]
    assert texts(read(pdf(pages))) == TEXTS


def test_word_lists_and_tables_are_kept():
    item = (
        '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>'
    )
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>"
    table = f"<w:tbl><w:tr>{cell.format('Sur')}{cell.format('$990')}</w:tr></w:tbl>"
    found = read(docx(item.format(TEXTS[0]) + item.format(TEXTS[1]) + table))
    assert [(c.number, c.text) for c in found.clauses] == [("1.", TEXTS[0]), ("2.", TEXTS[1]), ("", "Sur | $990")]


def cloudflare(address, key):
    code = bytes([key, *(byte ^ key for byte in address.encode())]).hex()
    return f'<a href="/cdn-cgi/l/email-protection" data-cfemail="{code}">[email&#160;protected]</a>'


def joomla_script(address, key):
    name, host = address.split("@")
    script = f"var addy{key} = '{name}' + '&#64;';\naddy{key} = addy{key} + '{host}';\n"
    return f'<span id="cloak{key}">Dirección protegida.</span><script>{script}</script>'


def joomla_element(address, key):
    code = base64.b64encode(address.encode()).decode()
    return f'<joomla-hidden-mail id="{key}" text="{code}">Oculta</joomla-hidden-mail>'


@pytest.mark.parametrize("hide", [cloudflare, joomla_script, joomla_element])
def test_a_hidden_address_is_wording_and_its_key_is_not(hide):
    def terms(address, key):
        return page(shop(f"{TERMS}<p>Los reclamos van a {hide(address, key)}.</p>"))

    assert texts(extract([terms("hola@copihue.example", 7)]))[-1] == "Los reclamos van a hola@copihue.example."
    assert fingerprint(terms("hola@copihue.example", 7)) == fingerprint(terms("hola@copihue.example", 99))
    assert fingerprint(terms("hola@copihue.example", 7)) != fingerprint(terms("chao@copihue.example", 7))


BOMB = b"9 0 obj <</Filter[/FlateDecode/FlateDecode]>> stream\n%b\nendstream"
REFUSED = {
    "scan": (lambda: pdf([[], ["2"]]), Outcome.SCANNED_PDF, "scan"),
    "damaged PDF": (lambda: b"%PDF-1.7 nada", Outcome.UNREADABLE, "damaged"),
    "damaged DOCX": (lambda: docx("<w:p>"), Outcome.UNREADABLE, "damaged"),
    "picture": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), Outcome.UNREADABLE, "picture is damaged"),
    "program": (lambda: b"\x7fELF" + bytes(range(256)), Outcome.UNREADABLE, "not HTML"),
    "attributes": (lambda: b"<p %b>" % b" ".join(b"a%d='>'" % n for n in range(100_000)), Outcome.TOO_LARGE, "attrib"),
    "PDF bomb": (
        lambda: pdf([["a"]]) + BOMB % zlib.compress(zlib.compress(bytes(5 * 10**7))),
        Outcome.TOO_LARGE,
        "unpack",
    ),
    "PDF bomb in hexadecimal": (
        lambda: pdf([["a"]]) + BOMB % zlib.compress(bytes(5 * 10**7)).hex("\n", 39).encode(),
        Outcome.TOO_LARGE,
        "unpack",
    ),
    "PDF bomb after a comment": (
        lambda: pdf([["a"]]) + BOMB.replace(b">> ", b">> %%\n") % zlib.compress(bytes(5 * 10**7)),
        Outcome.TOO_LARGE,
        "unpack",
    ),
    "pages": (lambda: pdf([["a"]] * (limits.MAX_PDF_PAGES + 1)), Outcome.TOO_LARGE, "pages"),
    "bytes": (lambda: b"a" * (limits.MAX_BYTES + 1), Outcome.TOO_LARGE, "bytes"),
    "text": (lambda: b"a " * limits.MAX_CHARACTERS, Outcome.TOO_LARGE, "characters"),
    "tags": (lambda: b"<p>a" * (limits.MAX_TAGS + 1), Outcome.TOO_LARGE, "tags"),
    "lines": (lambda: b"a\n" * (limits.MAX_LINES + 1), Outcome.TOO_LARGE, "lines"),
    "nesting": (lambda: b"<div>" * 50_000, Outcome.TOO_LARGE, "deep"),
    "zip bomb": (lambda: docx(" " * limits.MAX_BYTES), Outcome.TOO_LARGE, "unpacked"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_read_has_a_named_outcome(case):
    make, outcome, cause = REFUSED[case]
    with pytest.raises(UnreadableDocument, match=cause) as refused:
        read(make())
    assert refused.value.outcome is outcome


def test_nesting_just_under_the_limit_is_read():
    assert texts(read("<div>" * (limits.MAX_DEPTH - 5) + TERMS)) == TEXTS


TAGS = ["p", "div", "h1", "h2", "ol", "li", "table", "tr", "td", "pre", "b", "a href=#", "button", "nav", "aside", "br"]
PIECES = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag.split()[0]}>" for tag in TAGS),
    INTRO,
    "1.",
    "•",
    "Términos",
    "\0",
    "<",
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join),
    st.sampled_from(["html", "md", "txt"]),
)
def test_any_markup_is_read_or_refused_by_name(markup, suffix):
    try:
        found = read(markup, f"a.{suffix}")
    except UnreadableDocument:
        return
    assert all(clause.text.strip() and "\0" not in clause.text for clause in found.clauses)
    assert read(markup, f"a.{suffix}", container=found.container) == found
