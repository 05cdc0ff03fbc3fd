import json
from datetime import date

import pytest
from sqlalchemy import select

from domain.errors import BadInput
from letrachica.importing import import_file, import_table
from reports.documents.pdf import as_pdf
from storage.locks import AlreadyRunning, run_lock
from storage.models import CaptureRow
from tests.support.history import FAIR, rows, settings_of, story
from tests.support.nights import Watch
from tests.support.web import CHALLENGE, returns_page, terms_page


@pytest.fixture
def bring(archive, tmp_path):
    def bring(content, day, company="Electro Pudú", **more):
        (tmp_path / "copy.html").write_text(content, "utf-8")
        return import_file(settings_of(archive), tmp_path / "copy.html", company, date(2024, 1, day), **more)

    return bring


def test_copies_slot_in_by_date_whatever_their_order(archive, bring):
    watch = Watch(archive)
    watch.sees(*FAIR)
    current = watch.document.current_version_id
    for days, day in ((9, 20), (5, 1), (7, 10)):
        assert bring(terms_page(days), day).versions == 1
    assert (bring(terms_page(7), 10).known, bring(terms_page(7, "<!-- saved again -->"), 15).same_wording) == (1, 1)
    assert [nature for _, nature in story(archive)] == ["first", "material", "material", "technical"]
    assert ["7 días" in pair["changes"][0]["before"] for pair in rows(archive, "changes")[:2]] == [False, True]
    assert watch.document.current_version_id == current


@pytest.mark.parametrize("day", [1, 20])
def test_our_new_way_of_reading_is_not_the_merchants_change(archive, bring, day):
    Watch(archive)
    page = terms_page().replace("<h2>Ley aplicable</h2><p>", '<h2>Ley aplicable</h2><p class="last">')
    bring(page, 10)
    bring(page, day, selector="h1, h2, p:not(.last)")
    assert [nature for _, nature in story(archive)] == ["first", "technical"]


@pytest.mark.parametrize("day", [1, 20])
def test_a_printed_copy_beside_a_saved_one_is_not_the_merchants_change(archive, bring, tmp_path, day):
    Watch(archive)
    bring(terms_page(), 10)
    (tmp_path / "printed").write_bytes(as_pdf(terms_page(extra="<p>Suscríbete y recibe nuestras ofertas.</p>")))
    report = import_file(settings_of(archive), tmp_path / "printed", "Electro Pudú", date(2024, 1, day))
    assert [nature for _, nature in story(archive)] == ["first", "technical"]
    assert "2024-01-10 differ in format" in report.notes[0]


def test_an_address_copied_while_signed_in_loses_its_session(archive, bring):
    bring(terms_page(), 1, url="pudu.example/terminos?page_id=3&session=4f9a#rosa@correo.example")
    assert [row["url"] for row in rows(archive, "versions")] == ["https://pudu.example/terminos?page_id=3"]


def test_refusals_leave_nothing_behind(archive, bring):
    with pytest.raises(BadInput, match="--url"):
        bring(terms_page(), 1)
    with pytest.raises(BadInput, match="challenge"):
        bring(CHALLENGE, 1, url="pudu.example/terminos")
    with run_lock(archive), pytest.raises(AlreadyRunning):
        bring(terms_page(), 1, url="pudu.example/terminos")
    assert rows(archive, "merchants") == []


def test_the_command(cli, tmp_path):
    (tmp_path / "t.html").write_text(terms_page(), "cp1252")
    command = ("import", "file", tmp_path / "t.html", "--company", "Nueva", "--url", "nueva.example/t", "--date")
    first = cli(*command, "03-02-2024")
    assert first.stdout == "Versions added: 1, merchants added: 1.\n" and "letrachica assess" in first.stderr
    assert json.loads(cli(*command, "2024-02-03", "--json").stdout)["known"] == 1
    assert "future" in cli(*command, "2099-01-01", status=2).stderr


def test_two_names_in_another_script_are_two_companies(archive, bring):
    bring(terms_page(), 1, "中文", url="https://una.example/terminos")
    bring(terms_page(), 2, "日本", url="https://otra.example/terminos")

    assert sorted(row["merchant"] for row in rows(archive, "versions")) == ["中文", "日本"]


def test_a_saved_file_is_private_and_its_name_is_not_its_address(archive, tmp_path):
    Watch(archive)
    for day, name in enumerate(["reclamo de Ana.HTML", "reclamo.de Ana"], 1):
        (tmp_path / name).write_text(terms_page(day), "utf-8")
        import_file(settings_of(archive), tmp_path / name, "electro-pudu", f"0{day}/01/2024")
    assert [row["url"] for row in rows(archive, "versions")] == ["archivo.html", "archivo"]
    with archive.read() as session:
        assert {(row.private, "Ana" in row.file_name) for row in session.scalars(select(CaptureRow))} == {(True, True)}


def test_a_table_of_files_as_a_spreadsheet_saves_it(archive, tmp_path):
    (tmp_path / "Copias").mkdir()
    for name, page in {"Pudú 1": terms_page(5), "2": terms_page(9), "3": returns_page(), "4": CHALLENGE}.items():
        (tmp_path / "Copias" / f"{name}.html").write_text(page, "utf-8")
    lines = [
        "Mis copias;;;;;",
        "Archivo;Empresa;Fecha;Dirección;Rubro;Tipo",
        "copias/2.html;Electro Pudú;5 de marzo de 2024;pudu.example/terminos;;",
        "Copias\\pudu 1.html;ELECTRO PUDÚ;05/04/2022;;Retail;",
        "Copias/Pudú 1.html;Electro Pudú;2023-03-05;;;",
        "Copias/3.html;Electro Pudú;2023-03-05;;;Devoluciones",
        ";;;;;",
        "Copias/2.html;Electro Pudú;pronto;;;",
        "Copias/4.html;Otra;2023-03-05;otra.example;;",
        "Copias/2.html;Sin sitio;2023-03-05;;;",
        "Copias/5.html;Electro Pudú;2023-03-05;;;",
    ]
    (tmp_path / "tabla.csv").write_text("\r\n".join(lines), "cp1252")
    report = import_table(settings_of(archive), tmp_path / "tabla.csv")
    assert (report.merchants, report.versions, report.same_wording) == (1, 3, 1)
    causes = ("line 8: the date is 'pronto'", "line 11, 5.html: cannot read", "challenge", "`url` column")
    assert all(cause in line for cause, line in zip(causes, report.skipped, strict=True))
    assert [(row["url"], row["sector"]) for row in rows(archive, "merchants")] == [("https://pudu.example/", "retail")]
    assert sorted(story(archive)) == [("2022-04-05", "first"), ("2023-03-05", "first"), ("2024-03-05", "material")]
    assert import_table(settings_of(archive), tmp_path / "tabla.csv").known == 4


def test_a_table_with_the_month_first_is_refused_whole(archive, tmp_path):
    (tmp_path / "t.csv").write_text("file,company,date\na.html,Pudú,3/5/2024\nb.html,Pudú,3/15/2024\n", "utf-8")
    with pytest.raises(BadInput, match="line 3: 3/15/2024 has the month first"):
        import_table(settings_of(archive), tmp_path / "t.csv")
