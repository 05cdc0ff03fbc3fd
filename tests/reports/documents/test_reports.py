import ctypes

import pypdfium2
import pytest
from lxml import html

from domain.documents import Clause, Extraction, PageKind
from domain.findings import Verdict, VerdictStatus
from domain.versions import Source
from reports.check.analysed import Analysed
from reports.documents.layout import MARGIN
from reports.documents.pdf import as_pdf
from reports.documents.single import loose_text, merchant_report, text_report
from reports.pages.rendering import Publisher
from storage.queries.merchants import merchant_profile
from tests.support.pages import ON_SQLITE, words
from tests.support.stories import ARBITRATION, SHARING, SHORT_GUARANTEE, findings_in, market

PUBLISHER = Publisher("errores@observatorio.example")


def pdf_words(report):
    return " ".join(
        " ".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(as_pdf(report))).split()
    )


def loose(clauses, verdicts):
    return loose_text(Analysed(Extraction(tuple(clauses), PageKind.TERMS), tuple(verdicts)), "Pegado")


def judged(*texts):
    return loose([Clause(text) for text in texts], [Verdict(0.9, findings_in(text)) for text in texts])


@ON_SQLITE
def test_the_html_and_the_pdf_hold_all_that_a_complaint_needs(archive):
    story = market(archive)
    story.review(f"{story.april['pudu']}-3-access-to-justice", "confirm", note="Revisado contra la ley.")
    profile = story.ask(merchant_profile, "pudu")
    report = merchant_report(profile, PUBLISHER)

    for text in (words(report), pdf_words(report)):
        for wanted in (
            "Electro Pudú",
            "Nota D, provisional",
            SHORT_GUARANTEE,
            "Ley 19.496, arts. 20 y 21",
            "Potencialmente abusiva. Un motivo en castellano.",
            "Confianza: 87 %",
            "Sin revisión humana",
            "Confirmado por una persona",
            "Revisado contra la ley.",
            "Está en castellano.",
            "Resultados al 10 de abril de 2026",
            "Entre el 10 de febrero de 2026 y el 10 de marzo de 2026",
            "Ya estaba en la primera lectura",
            "https://pudu.example/terminos",
            "10 de abril de 2026, 03:00",
            profile.documents[0].current.evidence[0].sha256,
            "errores@observatorio.example",
        ):
            assert wanted in text
        assert "17 B" not in text
    assert all(link.startswith(("https://", "mailto:")) for link in html.fromstring(report).xpath("//@href | //@src"))
    assert as_pdf(report) == as_pdf(report)
    assert "financial and insurance contracts" in pdf_words(
        merchant_report(story.ask(merchant_profile, "loica"), PUBLISHER, "en")
    )


@ON_SQLITE
def test_a_dated_file_is_given_no_hour_that_nobody_saw(archive):
    story = market(archive)
    story.slot_in("pudu", "2026-05-01", (ARBITRATION,), source=Source.FILE)
    text = words(merchant_report(story.ask(merchant_profile, "pudu"), PUBLISHER))
    assert "1 de mayo de 2026, según quien la importó" in text
    assert "UTC" not in text


def test_no_page_of_the_pdf_ends_between_a_label_and_what_it_names():
    clauses = [Clause(f"{ARBITRATION} {'Más palabras. ' * 3 * n}", ("Encabezado",)) for n in range(40)]
    text = loose(clauses, [Verdict(0.9, findings_in(ARBITRATION))] * len(clauses))
    for page in pypdfium2.PdfDocument(as_pdf(text_report(text, PUBLISHER))):
        last = page.get_textpage().get_text_bounded(bottom=MARGIN).splitlines()[-1]
        assert not last.startswith(("Encabezado", "[Probable]"))


def test_the_pdf_keeps_every_letter_inside_the_margins_and_in_its_font():
    long, signs = "w" * 300, r"(a) \ b) ¿€ñ?"
    page = pypdfium2.PdfDocument(as_pdf(f"<h1>T</h1><p><code>{long}</code> <em>{signs}</em> <strong>z</strong></p>"))[0]
    text, fonts = page.get_textpage(), []
    inside = text.get_text_bounded(MARGIN, MARGIN, page.get_width() - MARGIN)
    assert "".join(inside.split()) == f"T{long}{signs}z".replace(" ", "")
    for letter in "Twñz":
        name = ctypes.create_string_buffer(64)
        pypdfium2.raw.FPDFText_GetFontInfo(text, text.get_text_range().index(letter), name, len(name), None)
        fonts.append(name.value.decode())
    assert fonts == ["Times-Bold", "Courier", "Helvetica-Oblique", "Helvetica-Bold"]


def test_a_text_outside_the_archive_is_graded_and_reported_alike():
    text = judged(ARBITRATION, SHARING)
    report = text_report(text, PUBLISHER)
    assert (text.grade.letter, text.grade.categories) == ("C", ("access-to-justice",))
    assert "Un ejemplo propio." in report
    assert "sin licencia" not in report


@pytest.mark.parametrize("status", [VerdictStatus.PENDING, VerdictStatus.UNSUPPORTED_LANGUAGE])
def test_a_text_that_was_not_analysed_has_no_grade(status):
    text = loose([Clause("Irgendein Text.")], [Verdict(0, status=status)])
    assert text.grade is None
    assert "No hay hallazgos" not in text_report(text, PUBLISHER)


def test_markup_odd_characters_and_great_length_stay_text_in_the_pdf():
    hostile = '<img src="/no/such/file"/> <font size="x"> &amp; “árbitro” ● 中 ❌ ✔️ Łódź ≥ \x07'
    text = pdf_words(text_report(judged(hostile, "palabra " * 2000, "x" * 1000), PUBLISHER))
    assert (
        '<img src="/no/such/file"/> <font size="x"> &amp; “árbitro” • [cjk unified ideograph-4e2d] [marca de cruz]'
        in text
    )
    assert "U+" not in text
    assert text.count("palabra") == 2000
