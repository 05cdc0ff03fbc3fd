"""A sample goes out as a sheet and comes back coded."""

import csv
import json

import openpyxl
import pytest

from domain.errors import BadInput
from letrachica.reviewing.desk import Reviewing
from tests.support.pages import ON_SQLITE
from tests.support.stories import ARBITRATION, SHARING, Story

WORDINGS = [f"=1+{number} {ARBITRATION}" for number in range(10)]


@pytest.fixture
def desk(archive, database):
    Story(archive).night("2026-01-10", pudu=(*WORDINGS, SHARING), huemul=WORDINGS[:3])
    with Reviewing(db=database) as desk:
        yield desk


def drawn(desk, path, **how):
    desk.sample(path, **how)
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), delimiter=";"))


def coded(path, rows, codes, **more):
    with path.open("w", newline="", encoding="cp1252") as file:
        lines = [[row["finding"], code, *more.values()] for row, code in zip(rows, codes, strict=False)]
        csv.writer(file).writerows([["Mi muestra"], [], ["Finding", "CÓDIGO", *more], *lines])
    return path


def test_a_seed_draws_the_same_distinct_wordings_whatever_was_reviewed(desk, tmp_path):
    first = drawn(desk, tmp_path / "a.csv", size=5)
    desk.decide(first[0]["finding"], "dismiss", all_merchants=True)
    everything = drawn(desk, tmp_path / "a.csv", size=50)

    assert everything[:5] == first != drawn(desk, tmp_path / "b.csv", size=5, seed=2)
    assert sorted(row["text"] for row in everything) == sorted([*(f"'{text}" for text in WORDINGS), SHARING])
    assert [row["text"] for row in drawn(desk, tmp_path / "c.csv", tier="possible")] == [SHARING]


def test_two_coders_give_precision_agreement_and_reviews_only_where_they_agree(desk, tmp_path):
    rows = drawn(desk, tmp_path / "a.csv", tier="likely")
    one = coded(tmp_path / "1.csv", rows, ["Sí"] * 7 + ["NO"] * 3, coder="Uno")
    other = coded(tmp_path / "2.csv", rows, ["1"] * 6 + ["0", "1,0", "no", "no"], coder="Dos")
    assert desk.import_codes(one).precision[0].precision == 0.7

    report = desk.import_codes(other)

    (pair,), overall = report.agreement, report.precision[0]
    assert (overall.right, overall.low, overall.high) == pytest.approx((7, 0.3968, 0.8922), abs=1e-4)
    assert (pair.agreement, pair.kappa) == pytest.approx((0.8, (0.8 - 0.58) / 0.42))
    assert report.disputed == (rows[6]["finding"], rows[7]["finding"])
    waiting = {each.finding.id for each in desk.queue("pudu").pending.items if each.finding.counted}
    assert waiting == set(report.disputed)
    assert desk.import_codes(one, other) == report


@ON_SQLITE
def test_a_workbook_comes_back_through_the_command_line(desk, database, tmp_path, cli):
    path = tmp_path / "muestra.xlsx"
    cli("review", "sample", "--out", path, "--size", 4, "--tier", "likely", "--db", database)
    book = openpyxl.load_workbook(path)
    sheet = book.worksheets[0]
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
    assert sheet["C2"].value in WORDINGS
    sheet["F2"], sheet["G3"], sheet["F4"], sheet["I2"] = True, "Ley extranjera", "duda", "Uno"
    sheet["M1"], sheet["M2"] = "code Dos", "sí"
    book.save(path)

    report = json.loads(cli("review", "import", path, "--db", database, "--json").stdout)

    assert (report["precision"][0]["precision"], report["uncoded"]) == (0.5, 2)
    assert report["agreement"] == [{"coders": ["Dos", "Uno"], "wordings": 1, "agreement": 1, "kappa": None}]
    assert "Precision, likely: 0.50 (1 of 2" in cli("review", "import", path, "--db", database).stdout
    assert "relabel access-to-justice" in cli("review", "undo", "--reviewer", "Uno", "--db", database).stdout
    assert "--force" in cli("review", "sample", "--out", path, "--db", database, status=2).stderr


@ON_SQLITE
def test_a_sample_never_replaces_the_list_in_use(desk, database, cli, tmp_path, monkeypatch):
    cli("export", "merchants", "--out", tmp_path / "lista.csv", "--db", database)
    monkeypatch.setenv("LETRACHICA_MERCHANTS", str(tmp_path / "lista.csv"))
    assert "list in use" in cli("review", "sample", "--out", tmp_path / "lista.csv", "--db", database, status=2).stderr


@ON_SQLITE
def test_a_sheet_with_a_mistake_stores_nothing(desk, tmp_path):
    rows, before = drawn(desk, tmp_path / "a.csv"), desk.queue()
    for some, codes, more, cause in [
        (rows, ["sí", "quizás"], {"coder": "Uno"}, "line 5: the code is 'quizás'"),
        (rows, ["sí"], {}, "say who coded it"),
        (rows, ["", ""], {"coder": "Uno"}, "no row is coded"),
        ([rows[0]] * 2, ["sí", "no"], {"coder": "Uno"}, "twice, differently"),
        ([rows[0], {"finding": "7"}], ["sí", "no"], {"coder": "Uno"}, "not a finding's id"),
        ([{"finding": f"{'0' * 16}-1-bad-faith"}], ["sí"], {"coder": "Uno"}, "none of the coded findings"),
    ]:
        with pytest.raises(BadInput, match=cause):
            desk.import_codes(coded(tmp_path / "b.csv", some, codes, **more))
    assert desk.queue() == before


@ON_SQLITE
def test_the_queue_and_its_decisions_on_the_command_line(desk, database, cli):
    def review(*arguments):
        return cli("review", *arguments, "--db", database).stdout

    finding = review("queue").split()[0]
    review("note", finding, "Preguntar al abogado.")
    assert "Preguntar al abogado." in review("queue", "--sector", "electronics")
    assert "dismissed" in review("dismiss", finding, "--same-wording")
    assert "Decisions that remain: 9," in review("queue")
    assert "and 1 more" in review("undo")
    assert "(confirmed)" in review("confirm", finding)
    assert "bad-faith (confirmed)" in review("add", finding.removesuffix("-access-to-justice"), "bad-faith")
    assert len(json.loads(review("reviewers", "--add", "Equipo", "--json"))["token"]) > 40
    assert "Equipo" in review("reviewers")
