"""PDFs and scans are read as a viewer shows them."""

import io
import textwrap

import pypdfium2
import pytest
from docx import Document
from docx.shared import Cm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from analysis.diff import compare
from crawler.extraction import ocr
from domain.documents import Gap
from domain.errors import UnreadableDocument
from tests.crawler.extraction.samples import TEXTS, read, texts
from tests.support.needs import need


def drawn(*pages):
    canvas = Canvas(file := io.BytesIO(), (612, 792))
    for draw in pages:
        canvas.setFont("Helvetica", 11)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines(paragraphs, width):
    """Each line with its height on the page. Paragraphs are half a line apart."""
    top = 740
    for paragraph in paragraphs:
        for line in textwrap.wrap(paragraph, width):
            yield (top := top - 14), line
        top -= 7


def body(canvas, paragraphs=TEXTS):
    for height, line in lines(paragraphs, 55):
        canvas.drawString(50, height, line)


def by_row(canvas):
    placed = [(y, x, line) for x, part in ((50, TEXTS[:3]), (320, TEXTS[3:])) for y, line in lines(part, 45)]
    for y, x, line in sorted(placed, key=lambda entry: (-entry[0], entry[1])):
        canvas.drawString(x, y, line)


def sideways(canvas):
    canvas.translate(792, 0)
    canvas.rotate(90)
    body(canvas)


def marked(canvas):
    body(canvas)
    canvas.drawString(50, 300, "Esta regla fue tachada.")
    canvas.line(50, 303, 170, 303)
    canvas.line(50, 724, 300, 724)  # an underline
    canvas.setFillGray(1)
    canvas.drawString(50, 200, "Blanco sobre blanco.")
    canvas.setFillGray(0.8)
    canvas.setFont("Helvetica", 60)
    canvas.drawString(50, 650, "BORRADOR")
    canvas.rotate(40)
    canvas.setFont("Helvetica", 11)
    canvas.drawString(400, 300, "Copia de muestra")


def on_black(canvas):
    canvas.rect(0, 0, 612, 792, fill=1)
    canvas.setFillGray(1)
    body(canvas)


@pytest.mark.parametrize("draw", [body, by_row, sideways, marked, on_black])
def test_a_page_gives_its_paragraphs_and_nothing_else(draw):
    assert texts(read(drawn(draw))) == TEXTS


def test_fields_footnote_marks_hyphens_and_tables_are_read_in_place():
    def draw(canvas):
        canvas.drawString(50, 700, "La garantía dura")
        canvas.acroForm.textfield("3 meses", x=135, y=696, width=50, height=15, fontSize=10)
        canvas.drawString(190, 700, "desde la entrega.")
        text = canvas.beginText(50, 670)
        for size, rise, words in [(11, 0, "El flete vale $2.500"), (7, 4, "1"), (11, 0, " por cada pedido.")]:
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)
        for n, line in enumerate(
            ["Escriba a post-", "venta@copihue.example por el pro-", "ducto 45-", "7 o por e-", "mail."]
        ):
            canvas.drawString(50, 640 - 14 * n, line)
        for x, y, cell in [
            (50, 500, "Producto"),
            (150, 500, "Cambio"),
            (250, 500, "Retiro"),
            (50, 485, "Ropa"),
            (260, 485, "X"),
        ]:
            canvas.drawString(x, y, cell)

    assert texts(read(drawn(draw))) == [
        "La garantía dura 3 meses desde la entrega.",
        "El flete vale $2.500 por cada pedido.",
        "Escriba a post-venta@copihue.example por el producto 45-7 o por e-mail.",
        "Producto | Cambio | Retiro\nRopa | Retiro: X",
    ]


@pytest.fixture(scope="module")
def picture():
    return pypdfium2.PdfDocument(drawn(lambda canvas: body(canvas, TEXTS[3:])))[0].render(2).to_pil()


@pytest.fixture(scope="module")
def partly_scanned(picture):
    return drawn(lambda page: body(page, TEXTS[:3]), lambda page: page.drawImage(ImageReader(picture), 0, 0, 612, 792))


def test_scans_are_recognised_and_marked(picture, partly_scanned):
    need(ocr.ocr_problem() is None, ocr.ocr_problem())
    found = read(partly_scanned)
    assert (found.ocr, found.gaps) == (True, ())
    assert not compare(read(drawn(body)).clauses, found.clauses, ocr=True).material
    picture.save(file := io.BytesIO(), "JPEG")
    assert "6 meses" in texts(read(file.getvalue()))[0]


def test_without_tesseract_a_scan_is_a_gap_or_says_how_to_get_it(picture, partly_scanned, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(ocr, "ocr_problem", ocr.ocr_problem.__wrapped__)  # without what it remembers
    found = read(partly_scanned)
    assert (texts(found), found.ocr, found.gaps) == (TEXTS[:3], False, (Gap.SCANNED_PAGES,))
    picture.save(file := io.BytesIO(), "PNG")
    with pytest.raises(UnreadableDocument, match="apt install"):
        read(file.getvalue())


def test_a_scan_is_read_upside_down_and_after_a_word_files_own_text(picture):
    need(ocr.ocr_problem() is None, ocr.ocr_problem())
    picture.rotate(180).save(scan := io.BytesIO(), "PNG", compress_level=0)
    word = Document()
    for text in TEXTS[:3] * 6:
        word.add_paragraph(text)
    word.add_picture(scan, width=Cm(16), height=Cm(20))
    word.save(file := io.BytesIO())
    found = read(file.getvalue())
    assert found.ocr
    assert "6 meses" in " ".join(texts(found))
