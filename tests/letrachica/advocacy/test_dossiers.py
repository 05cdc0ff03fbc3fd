"""A dossier, and checking it."""

import hashlib
import json
from dataclasses import replace
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import docx
import pypdfium2
import pytest
from sqlalchemy import update

from domain.clock import now
from domain.errors import BadInput
from letrachica.advocacy.dossiers import write_dossier
from letrachica.advocacy.verifying import verify_dossier
from letrachica.reviewing.desk import Reviewing
from letrachica.settings import Settings
from reports.dossier.letters import write_letter
from reports.dossier.members import COMPLAINT, DATA, LETTER, REPORT, SUMS
from storage.archive import Archive
from storage.models import CaptureRow
from storage.queries.review_cases import case_against
from storage.queries.timelines import Event
from tests.support.nights import DELIVERY, GUARANTEE, PAYMENT
from tests.support.pages import ON_SQLITE
from tests.support.stories import ARBITRATION, SHARING, SHORT_GUARANTEE, Story

ODD = f"{ARBITRATION} Vea <b>{{name}}</b> & [el anexo] \x07."
NIGHTS = {
    "2026-01-10": (PAYMENT, GUARANTEE, ODD, SHARING),
    "2026-02-10": (PAYMENT, SHORT_GUARANTEE, ODD, SHARING),
    "2026-03-10": (PAYMENT, DELIVERY, SHORT_GUARANTEE, ODD, SHARING),
    "2026-04-10": (PAYMENT, DELIVERY, f"{SHORT_GUARANTEE} Traiga su boleta.", ODD, SHARING),
}


def members_of(path):
    with ZipFile(path) as dossier:
        return {name: dossier.read(name) for name in dossier.namelist()}


def text_of(name, content):
    if name == REPORT:
        return " ".join(
            " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)).split()
        )
    return "\n".join(paragraph.text for paragraph in docx.Document(BytesIO(content)).paragraphs)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = tmp_path_factory.mktemp("dossier")
    settings = Settings(home=home)
    with Archive(settings.database) as archive, Reviewing(settings, reviewer="Revisora Reservada") as desk:
        story = Story(archive)
        story.shop("pudu", name="Pudú {url} <i>")
        for day, clauses in NIGHTS.items():
            version = story.night(day, pudu=clauses, loica=(SHARING,))["pudu"]
        desk.decide(f"{version}-2-legal-guarantee", "confirm", note="Comentario reservado")
        desk.note(f"{version}-2-legal-guarantee", "Nota reservada")
        desk.told("pudu", "11/04/2026")
        desk.answered("pudu", "Lo <u>estudiaremos</u>.", "2026-04-20")
    written = write_dossier(settings, "pudu", home / "pudu.zip")
    return SimpleNamespace(settings=settings, written=written, members=members_of(written.file))


def test_the_report_and_the_letters_quote_each_clause_since_when_it_stands_and_what_it_replaced(made):
    for name in (REPORT, LETTER, COMPLAINT):
        text = text_of(name, made.members[name])
        for wanted in (
            "Pudú {url} <i>",
            SHORT_GUARANTEE,
            "Ley 19.496, arts. 20 y 21",
            "entre el 10 de enero de 2026 y el 10 de febrero de 2026",  # not the later edit beside it
            GUARANTEE,
            "Vea <b>{name}</b> & [el anexo]",
            "l menos desde el 10 de enero de 2026",
        ):
            assert wanted in text, name
        assert SHARING not in text
        assert "reservad" not in text.lower()
        assert ("Lo <u>estudiaremos</u>." in text) == (name != LETTER)
    assert b"reservad" not in made.members[DATA].lower()


def test_a_letter_says_when_only_the_heading_changed_and_asks_to_check_a_name_that_we_read(made):
    with Archive(made.settings.database) as archive, archive.read() as session:
        case = case_against(session, "pudu")
    claim = replace(case.claims[0], since=replace(case.claims[0].since, event=Event.RETITLED))
    retitled = replace(case, claims=(claim,), profile=replace(case.profile, legal_name="Pudú SpA"))
    plain, text = (text_of(COMPLAINT, write_letter("complaint", each, now())) for each in (case, retitled))
    assert "se incorporó" in plain and "Cotéjelos" not in plain
    assert "se incorporó" not in text and "sección cambió entre el 10 de enero" in text and "Cotéjelos" in text


def test_only_what_nobody_reviewed_is_marked_so(made):
    assert (made.written.clauses, made.written.unreviewed) == (2, 1)
    assert "ha revisado: 1 de 2" in text_of(REPORT, made.members[REPORT])
    for name in (LETTER, COMPLAINT):
        text = text_of(name, made.members[name])
        assert text.startswith("[BORRADOR")
        assert [line.endswith("16 h) y 50 H.") for line in text.splitlines() if "SIN REVISAR" in line] == [True]


def test_a_letter_underlines_the_words_at_fault_and_highlights_only_its_own_blanks(made):
    runs = [run for each in docx.Document(BytesIO(made.members[LETTER])).paragraphs for run in each.runs]
    assert {run.text for run in runs if run.underline} == {SHORT_GUARANTEE, ARBITRATION}
    blanks = "".join(run.text for run in runs if run.font.highlight_color)
    assert ("[RUT del proveedor]" in blanks, "anexo" in blanks) == (True, False)


def test_it_holds_the_pages_that_it_cites_byte_for_byte_and_no_others(made):
    pages = {content for name, content in made.members.items() if name.startswith("paginas/")}
    assert pages == {"\n".join(NIGHTS[day]).encode() for day in ("2026-01-10", "2026-02-10", "2026-04-10")}
    report = text_of(REPORT, made.members[REPORT]).replace(" ", "")
    assert all(hashlib.sha256(page).hexdigest() in report for page in pages)


def test_a_page_that_a_person_saved_goes_in_only_on_request(archive, database, tmp_path):
    Story(archive).night("2026-01-10", pudu=(ARBITRATION, "Hola, cliente@correo.example"))
    with archive.write() as session:
        session.execute(update(CaptureRow).values(private=True, file_name="mi-cuenta.html"))
    for wanted in (False, True):
        written = write_dossier(Settings(db=database), "pudu", tmp_path / "a.zip", "en", with_saved_files=wanted)
        everything = repr(members_of(written.file))
        assert ("cliente@correo" in everything, "mi-cuenta" in everything) == (wanted, False)
        assert (written.pages_left_out, verify_dossier(written.file).whole) == (not wanted, True)


def test_there_is_no_dossier_without_a_case_nor_over_another_file(made, tmp_path):
    (tmp_path / "mine.zip").write_text("mine")
    for company, name, cause in [
        ("loica", "a.zip", "only possible ones"),
        ("pudu", "a.pdf", ".zip"),
        ("pudu", "mine.zip", "--force"),
    ]:
        with pytest.raises(BadInput, match=cause):
            write_dossier(made.settings, company, tmp_path / name)
    assert [path.read_text() for path in tmp_path.glob("*.*")] == ["mine"]


def repacked(path, members):
    with ZipFile(path, "w") as copy:
        for name, content in members.items():
            if content is not None:
                copy.writestr(name, content)
    return verify_dossier(path)


def test_any_member_altered_removed_or_added_is_told(made, tmp_path):
    path = tmp_path / "copy.zip"
    for name, content in made.members.items():
        assert not repacked(path, made.members | {name: b"x" + content[1:]}).whole, name
        assert not repacked(path, made.members | {name: None}).whole, name
    assert repacked(path, made.members | {"otro.txt": b""}).problems == ("otro.txt was added",)
    path.write_bytes(made.written.file.read_bytes()[:-500])
    assert "cannot be read" in verify_dossier(path).problems[0]


def test_rewriting_the_list_of_hashes_does_not_hide_an_altered_page(made, tmp_path):
    name = next(name for name in made.members if name.startswith("paginas/"))
    old, new = (hashlib.sha256(content).hexdigest().encode() for content in (made.members[name], b"otra"))
    check = repacked(tmp_path / "a.zip", made.members | {name: b"otra", SUMS: made.members[SUMS].replace(old, new)})
    assert check.problems == (f"{name} was altered",)
    assert check.fingerprint != made.written.fingerprint


def test_verify_needs_no_archive_and_its_status_says_whether_the_dossier_is_whole(made, tmp_path, home, cli):
    assert made.written.fingerprint in cli("verify", made.written.file).stdout
    repacked(tmp_path / "a.zip", made.members | {REPORT: None})
    assert json.loads(cli("verify", tmp_path / "a.zip", "--json", status=1).stdout)["problems"] == [
        f"{REPORT} is missing"
    ]
    assert "no such file" in cli("verify", tmp_path / "b.zip", status=2).stderr
    assert not home.exists()


def test_a_dossier_packed_again_by_a_desktop_is_whole(made, tmp_path):
    members = {f"pudu/{name}": content for name, content in made.members.items()}
    check = repacked(tmp_path / "a.zip", members | {"pudu/": b"", "__MACOSX/pudu/._informe.pdf": b"x"})
    assert (check.whole, check.fingerprint) == (True, made.written.fingerprint)


@ON_SQLITE
def test_a_dossier_and_its_reply_on_the_command_line(archive, database, tmp_path, cli):
    Story(archive).night("2026-01-10", pudu=(ARBITRATION,))
    (tmp_path / "respuesta.txt").write_text("Será corregida.", "cp1252")
    assert "marked as unreviewed" in cli("dossier", "Pudu", "--out", tmp_path / "a.zip", "--db", database).stderr
    assert "No answer" in cli("reply", "told", "pudu", "--date", "11-01-2026", "--db", database).stdout
    cli("reply", "answer", "pudu", "--file", tmp_path / "respuesta.txt", "--db", database)
    followed = json.loads(cli("reply", "list", "--db", database, "--json").stdout)
    assert (followed["reply"]["answer"], followed["sequel"]) == ("Será corregida.", "not-read-since")
    assert cli("reply", "forget", "pudu", "--db", database).stdout == ""
