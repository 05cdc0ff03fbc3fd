import io
import json
import zipfile

import openpyxl
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from domain.errors import BadInput
from domain.outcomes import Outcome
from letrachica.operations import backups
from letrachica.publishing.serving import create_app
from letrachica.research.studies import StudyRequest, list_studies, run_study
from letrachica.settings import load_settings
from reports.studies.intervals import wilson
from storage.archive import Archive
from storage.models import AssessmentRow, DocumentRow, VersionRow
from storage.queries.topics import save_topic
from tests.support.history import settings_of
from tests.support.stories import ARBITRATION, FAIR, SHARING, SHORT_GUARANTEE, Story, at

FORMULA = '=HYPERLINK("https://x.example") {id}'


@pytest.fixture
def story(tmp_path):
    """In March: two of four shops shorten the guarantee, one in its returns policy. Four more must be left out."""
    with Archive(tmp_path / "archive.db") as archive:
        story = Story(archive)
        story.shop("pudu", "Electrónica", name=FORMULA)
        story.shop("loica", "finance")
        story.night("2024-06-01", antigua=(*FAIR, ARBITRATION))
        story.night("2026-01-10", pudu=FAIR, huemul=FAIR, loica=(*FAIR, SHARING), degu=FAIR, cerrada=FAIR, ida=FAIR)
        story.march = story.night(
            "2026-03-10", pudu=(SHORT_GUARANTEE, ARBITRATION), muda=Outcome.BLOCKED, cerrada=Outcome.PARKED
        )
        story.night("2026-03-10", kind="returns", huemul=(SHORT_GUARANTEE,))
        story.night("2026-03-10", kind="privacy", degu=(ARBITRATION,))
        story.set("ida", unlisted_at=at("2026-02-01"))
        for slug, region in {"pudu": "Ñuble", "huemul": "ñuble", "loica": "Maule"}.items():
            story.set(slug, extra={"Región": region})
        yield story


def study(story, out=None, **request):
    return run_study(settings_of(story.archive), StudyRequest(**request), out)


def figure(rows, category, **where):
    where = {"sector": None, "group": None, "check": None, "category": category} | where
    (row,) = [row for row in rows if where.items() <= row.items()]
    return row["merchants"], row["sample"]


def sheets(file):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(file)}


@pytest.mark.parametrize(
    ("successes", "sample", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (29, 29, (0.8830, 1)),
        (0, 0, (0, 1)),
    ],
)
def test_wilsons_interval(successes, sample, interval):
    assert wilson(successes, sample) == pytest.approx(interval, abs=1e-4)


def test_shares_count_merchants_across_documents_by_sector_and_by_a_column(story):
    rows = study(story, by=["region"])
    assert [figure(rows, name) for name in ("legal-guarantee", "access-to-justice", "data-sharing", "any")] == [
        (2, 4),
        (1, 4),
        (0, 4),
        (2, 4),
    ]
    assert [figure(rows, "any", sector=sector) for sector in ("electronics", "finance")] == [(2, 3), (0, 1)]
    assert [figure(rows, "any", group=region) for region in ("Ñuble", "Maule", "")] == [(2, 2), (0, 1), (0, 1)]
    assert figure(study(story, sectors=["ELECTRONICA"]), "any") == (2, 3)


def test_the_sample_is_that_of_the_day(story):
    assert figure(study(story, day="31/01/2026"), "any") == (0, 6)
    assert figure(study(story, day="2024-12-31"), "any") == (1, 1)
    assert figure(study(story, within=30), "any") == (1, 1)
    (row, *_) = study(story, day="2020-01-01")
    assert (row["sample"], row["share"]) == (0, None)


def test_what_was_not_read_whole_or_not_analysed_is_not_counted_as_clean(story):
    story.night("2026-03-11", assess=False, loica=FAIR)
    with story.archive.write() as session:
        session.execute(update(VersionRow).filter_by(public_id=story.march["pudu"]).values(gaps=["scanned-pages"]))
    assert figure(study(story), "any") == (1, 2)


def test_a_formal_check_counts_where_it_could_be_made_and_a_hint_may_stand_in_any_document(story):
    results = {"pudu": ["fail"], "huemul": ["fail", "pass"], "loica": ["unknown"], "degu": ["fail", "pass"]}
    with story.archive.write() as session:
        for slug, own in results.items():
            current = (
                select(DocumentRow.current_version_id).filter_by(merchant_id=story.ids[slug]).order_by(DocumentRow.id)
            )
            for id, result in zip(session.scalars(current).all(), own, strict=True):
                checks = [
                    {"name": name, "result": result, "article": "", "hint_only": name == "hint"}
                    for name in ("hint", "own")
                ]
                session.execute(update(AssessmentRow).filter_by(version_id=id).values(formal_checks=checks))
    rows = study(story)
    assert [figure(rows, None, check=name) for name in ("hint", "own")] == [(2, 3), (3, 3)]


def test_a_topic_is_counted_like_a_category(story, tmp_path):
    with story.archive.write() as session:
        save_topic(session, "Terceros", "socios OR árbitro")
    rows = study(story, tmp_path / "a.xlsx")
    assert (figure(rows, "terceros"), figure(rows, "any")) == ((3, 4), (2, 4))
    assert ("Loica", "Tema: Terceros", SHARING) in [row[:3] for row in sheets(tmp_path / "a.xlsx")["Citas"]]


def test_a_list_gives_the_sample_and_its_columns(story, tmp_path):
    (file := tmp_path / "lista.csv").write_text("url,Tamaño\npudu.example,grande\nloica.example,chica\n")
    rows = study(story, merchants=file, by=["tamano"])
    assert (figure(rows, "any"), figure(rows, "any", group="grande")) == ((1, 2), (1, 1))
    file.write_text("url\nnueva.example\n")
    with pytest.raises(BadInput, match=r"not in the archive .nueva"):
        study(story, merchants=file)


def test_a_frozen_study_gives_the_same_numbers_whatever_happens_later(story, tmp_path):
    rows = study(story, tmp_path / "a.xlsx")
    id, book = rows[0]["study"], (tmp_path / "a.xlsx").read_bytes()
    assert study(story) == rows and len(list_studies(settings_of(story.archive))) == 1

    story.review(f"{story.march['pudu']}-0-legal-guarantee", "dismiss")
    story.assess("second", phrases={})
    assert study(story)[0]["study"] != id
    assert study(story, tmp_path / "a.xlsx", id=id) == rows
    assert (tmp_path / "a.xlsx").read_bytes() == book

    story.set("huemul", withheld=True)
    assert study(story, tmp_path / "a.xlsx", id=id) == rows
    assert "huemul" not in str(sheets(tmp_path / "a.xlsx")).lower()


def test_a_study_has_the_same_id_on_postgresql(story, postgres):
    backups.copy(settings_of(story.archive), target := postgres.new_database())
    assert run_study(load_settings(db=target), StudyRequest(by=["Región"])) == study(story, by=["Región"])


def test_the_workbook_is_whole_and_holds_no_formula(story, cli, tmp_path):
    story.review(f"{story.march['pudu']}-1-access-to-justice", "confirm")
    story.set("degu", withheld=True, extra={"a/b[1]": "x"})
    story.set("loica", extra={"a/b[1]": "y"})
    done = cli("study", "--out", tmp_path / "a.xlsx", "--by", "a/b[1]", "--json", "--db", story.archive.path)
    rows, book = list(map(json.loads, done.stdout.splitlines())), sheets(tmp_path / "a.xlsx")
    assert figure(rows, "access-to-justice", confirmed=1) == (1, 3)
    assert "2 de 3 hallazgos no han sido revisados" in book["Resumen"][2][0]
    assert [row[0] for row in book["Empresas"][1:]] == ["Huemul", "Loica", FORMULA]
    assert sum("(provisional)" in str(row) for row in book["Empresas"]) == 2
    reasons = {row[0]: row[1] for row in book["Excluidas"][1:]}
    assert list(reasons) == ["Antigua", "Cerrada", "Ida", "Muda", "(empresa reservada)"]
    assert len(set(reasons.values())) == 5 and "degu" not in str(book).lower()
    assert {row[2] for row in book["Citas"][1:]} == {SHORT_GUARANTEE, ARBITRATION}
    assert rows[0]["study"] in str(book["Método"]) and story.march["pudu"] in str(book["Textos"])
    with zipfile.ZipFile(tmp_path / "a.xlsx") as parts:
        assert sum("charts/chart" in name for name in parts.namelist()) == 4
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist() if "worksheets/sheet" in name)
    assert (
        "legal-guarantee"
        in cli("study", "--language", "en", "--out", tmp_path / "a.xlsx", "--db", story.archive.path).stdout
    )


def test_bad_requests_are_named_and_freeze_nothing(story, tmp_path):
    (tmp_path / "mine.xlsx").write_text("mi planilla")
    for request, cause in [
        ({"by": ["comuna"]}, "its other columns are Región"),
        ({"sectors": ["pesca"]}, "the sectors are electronics, finance"),
        ({"topics": ["ia"]}, "no topic"),
        ({"day": "2199-01-01"}, "in the future"),
        ({"id": "nope"}, "no study"),
        ({"id": "nope", "day": "2026-01-01"}, "cannot be changed"),
        ({"out": tmp_path / "a.csv"}, "must end in .xlsx"),
        ({"out": tmp_path / "mine.xlsx"}, "--force"),
    ]:
        with pytest.raises(BadInput, match=cause):
            study(story, **request)
    assert list_studies(settings_of(story.archive)) == []
    with pytest.raises(BadInput, match="holds no terms"):
        run_study(load_settings(), StudyRequest())


def test_only_the_operator_can_download_a_study(story):
    def download(headers=None, **settings):
        app = create_app(settings_of(story.archive, token="t" * 20, **settings))
        with TestClient(app, "http://localhost") as client:
            return client.get("/en/estudio.xlsx?sector=finance&date=", headers=headers)

    public = {"public_url": "https://vigia.example/", "publish_provisional": True}
    assert download({"Host": "vigia.example"}, **public).status_code == 403
    assert download({"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert list_studies(settings_of(story.archive)) == []
    answer = download()
    assert study(story, sectors=["finance"])[0]["study"] in answer.headers["Content-Disposition"]
    assert [row[0] for row in sheets(io.BytesIO(answer.content))["Companies"][1:]] == ["Loica"]
    assert (
        download({"Host": "vigia.example", "Authorization": f"Bearer {'t' * 20}"}, **public).content == answer.content
    )


def test_a_random_sample_states_its_frame_and_keeps_its_id(story, tmp_path):
    rows = study(story, tmp_path / "sample.xlsx", sample=5, seed=7)
    method = dict(sheets(tmp_path / "sample.xlsx")["Método"])
    assert "Las 7 empresas" in method["Marco muestral"]  # the one that left the list is outside it
    assert "semilla 7" in method["Sorteo"]
    assert study(story, sample=5, seed=7) == study(story, id=rows[0]["study"]) == rows
    with pytest.raises(BadInput, match="give its size"):
        study(story, seed=7)
