import hashlib
import json
import shutil
import zipfile
from datetime import date
from functools import partial
from pathlib import Path

import duckdb
import openpyxl
import pytest
from sqlalchemy import select, update

from domain.errors import BadInput
from domain.findings import UNLICENSED_SOURCE
from domain.outcomes import Outcome
from letrachica.models.training import read_labelled
from letrachica.publishing.exporting import ExportFilter, export_dataset, export_file, export_rows, export_table
from letrachica.settings import load_settings
from reports.exports import formats
from reports.exports.dictionary import tables
from storage.assessments import active_analyzer, prune_replaced
from storage.models import CheckRow, DocumentRow, ExplanationRow, MerchantRow
from tests.support.history import FAIR, assess, review, rows, settings_of, withhold
from tests.support.nights import NO_LIABILITY, Watch
from tests.support.stories import PHRASES, SHARING, Story

ARBITRATION = "Toda controversia será resuelta obligatoriamente por un árbitro que designará la empresa."

CREDIT = {"author": 'Taller "Ñ": derecho', "licence": "CC-BY-4.0"}


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "archive.db")


@pytest.fixture
def watch(archive):
    watch = Watch(archive)
    watch.sees(*FAIR, ARBITRATION)
    watch.sees(*FAIR, NO_LIABILITY)
    watch.fails(Outcome.BLOCKED)
    assess(archive)
    return watch


def test_the_commands_keep_their_contract(watch, cli, database):
    def exported(table):
        return list(map(json.loads, cli("export", table, "--format", "jsonl", "--db", database).stdout.splitlines()))

    assert [(row["merchant"], row["url"], row["fetched_at"][:10]) for row in exported("versions")] == [
        ("Electro Pudú", "https://pudu.example/terminos", day) for day in ("2026-03-02", "2026-03-03")
    ]
    (pair,) = exported("changes")
    assert (pair["merchant"], pair["material"], pair["effect"]) == ("Electro Pudú", True, "worse")
    assert [change["after"] for change in pair["changes"] if change["after"]] == [NO_LIABILITY]
    assert {(row["text"], bool(row["category"] and row["article"])) for row in exported("findings")} == {
        (NO_LIABILITY, True)
    }


def test_tables_and_filters(watch, archive):
    Watch(archive, "Otra", "https://otra.example/").sees(*FAIR)
    assert [row["text"] for row in rows(archive, "clauses", merchant="Electro Pudú")] == [*FAIR, NO_LIABILITY]
    assert {row["text"] for row in rows(archive, "findings", history=True)} == {ARBITRATION, NO_LIABILITY}
    assert [(row["outcome"], row["was_read"]) for row in rows(archive, "checks", since="03/03/2026")] == [
        ("changed", True),
        ("blocked", False),
    ]
    assert [row["analysis"] for row in rows(archive, "versions", until=date(2026, 3, 2))] == ["analysed", "pending"]
    assert [(row["slug"], bool(row["grade"])) for row in rows(archive, "merchants")] == [
        ("electro-pudu", True),
        ("otra", False),
    ]
    with pytest.raises(BadInput, match="after the last"):
        rows(archive, "checks", since=date(2026, 3, 3), until=date(2026, 3, 2))


def test_the_documented_duckdb_recipe_gives_the_text_in_force(watch, archive, tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs" / "guide.md").read_text("utf-8")
    recipe = page.split("```sql\n")[1].split("```")[0]
    dataset = export_dataset(settings_of(archive), tmp_path)
    shutil.unpack_archive(dataset, tmp_path)
    monkeypatch.chdir(tmp_path / dataset.stem)
    texts = [
        [row[-1] for row in duckdb.sql(recipe.replace("03-15", day)).fetchall()] for day in ("03-01", "03-02", "03-15")
    ]
    assert texts == [[], [*FAIR, ARBITRATION], [*FAIR, NO_LIABILITY]]


def test_a_lists_other_columns_and_provisional_grades_reach_the_workbook(watch, archive, tmp_path):
    with archive.write() as session:
        session.execute(update(MerchantRow).values(extra={"Región": "Ñuble", "grade": "=A1"}))

    def exported():
        export_table(settings_of(archive), "merchants", tmp_path / "empresas.xlsx")
        return dict(zip(*openpyxl.load_workbook(tmp_path / "empresas.xlsx").active.values, strict=True))

    row = exported()
    assert (row["Región"], row["list_grade"], row["provisional"]) == ("Ñuble", "=A1", True)
    for finding in rows(archive, "findings"):
        review(archive, finding["finding"], "confirm")
    assert (exported()["grade"], exported()["provisional"]) == (row["grade"], False)


def test_every_decision_is_exported_with_its_finding(archive):
    story = Story(archive)
    first = story.night("2026-01-10", pudu=(*FAIR, SHARING, NO_LIABILITY), loica=(*FAIR, SHARING))
    story.review(f"{first['pudu']}-3-data-sharing", "dismiss", reviewer="Ana", all_merchants=True)
    story.review(f"{first['pudu']}-4-liability-limit", "relabel", category="foreign-law")
    story.night("2026-01-11", pudu=(*FAIR, NO_LIABILITY))
    fields = ("slug", "category", "decision", "tier", "current", "text")
    assert [tuple(row[name] for name in fields) for row in rows(archive, "decisions")] == [
        ("loica", "data-sharing", "dismiss", "possible", True, SHARING),
        ("pudu", "data-sharing", "dismiss", "possible", False, SHARING),
        ("pudu", "foreign-law", "confirm", None, True, NO_LIABILITY),
        ("pudu", "liability-limit", "relabel", "likely", True, NO_LIABILITY),
    ]


def test_a_decision_outlives_the_analyzer_that_made_its_finding(archive):
    story = Story(archive)
    version = story.night("2026-01-10", pudu=(*FAIR, SHARING, NO_LIABILITY))["pudu"]
    story.review(f"{version}-3-data-sharing", "dismiss")
    story.review(f"{version}-4-liability-limit", "confirm")
    for analyzer, phrases, maker in [("blind", {}, "first"), ("third", PHRASES, "third"), ("last", {}, "third")]:
        story.assess(analyzer, phrases)
        with archive.write() as session:
            prune_replaced(session, session.scalar(select(active_analyzer())))
        assert [(row["decision"], row["tier"], row["analyzer"]) for row in rows(archive, "decisions")] == [
            ("dismiss", "possible", maker),
            ("confirm", "likely", maker),
        ]


def test_reviews_shape_findings_and_can_be_trained_on(watch, archive, tmp_path):
    found = rows(archive, "findings", history=True)
    assert rows(archive, "reviews") == []
    for row in found:
        review(archive, row["finding"], "dismiss")
    current = next(row for row in found if row["text"] == NO_LIABILITY)
    review(archive, current["finding"], "relabel", category="foreign-law")

    (standing,) = rows(archive, "findings", history=True)
    assert (standing["category"], standing["reviewed"], standing["confidence"]) == ("foreign-law", True, None)
    for name in ("reviews.jsonl", "reviews.csv"):
        export_table(settings_of(archive), "reviews", tmp_path / name)
        assert [(row.text, row.categories, row.merchant) for row in read_labelled(tmp_path / name)] == [
            (ARBITRATION, (), "electro-pudu"),
            (NO_LIABILITY, ("foreign-law",), "electro-pudu"),
        ]


def test_a_clause_is_not_called_fair_while_a_finding_on_it_awaits_review(archive):
    Watch(archive).sees(*FAIR, f"{NO_LIABILITY} {ARBITRATION}")
    assess(archive)
    first, *others = rows(archive, "findings")
    review(archive, first["finding"], "dismiss")
    assert others
    assert rows(archive, "reviews") == []


def test_the_dataset_is_checkable_and_holds_only_what_may_be_published(watch, archive, tmp_path):
    hidden = Watch(archive, "Reservada", "https://reservada.example/")
    hidden.sees(*FAIR, url="https://reservada.example/t")
    hidden.sees(*FAIR, NO_LIABILITY, url="https://reservada.example/t")
    assess(archive)
    review(archive, rows(archive, "findings", merchant="reservada")[0]["finding"], "confirm")
    review(archive, rows(archive, "findings", merchant="electro-pudu")[0]["finding"], "dismiss", reviewer="secreta")
    withhold(hidden)
    similar = [
        {"text": text, "categories": [], "source": source, "similarity": 0.5}
        for text, source in (("del corpus", UNLICENSED_SOURCE), ("ejemplo propio", "model-written"))
    ]
    with archive.write() as session:
        session.execute(update(ExplanationRow).values(similar=similar))
        session.execute(update(CheckRow).values(detail="/home/secreta/letrachica/parser.py"))
        session.execute(update(MerchantRow).values(extra={"notas": "carta secreta"}))

    path = export_dataset(settings_of(archive), tmp_path / "out", "jsonl", **CREDIT)
    with zipfile.ZipFile(path) as bundle:
        files = {name.removeprefix(f"{path.stem}/"): bundle.read(name) for name in bundle.namelist()}
    sums = dict(reversed(line.split("  ")) for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    counts = json.loads(files["manifest.json"])["rows"]
    assert counts == {table: files[f"{table}.jsonl"].count(b"\n") for table in tables()}
    assert (counts["clauses"], b"`snapshot_sha256`" in files["README.md"]) == (8, True)
    everything = b"".join(files.values()).lower()
    assert (b"reservada" in everything, b"del corpus" in everything, b"ejemplo propio" in everything) == (0, 0, 1)
    assert counts["decisions"] == 1 and b"secreta" not in everything
    citation = dict(line.split(": ", 1) for line in files["CITATION.cff"].decode().splitlines())
    assert json.loads(citation["authors"]) == [{"name": CREDIT["author"]}] and b"CC-BY-4.0" in files["LICENCE.md"]
    assert (
        export_dataset(settings_of(archive), tmp_path / "again.zip", "jsonl", **CREDIT).read_bytes()
        == path.read_bytes()
    )
    assert len(rows(archive, "merchants", withheld=True)) == 2


def test_a_failed_export_leaves_the_earlier_file(archive, tmp_path, monkeypatch):
    def fill_the_disk(table, rows, file):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setitem(formats.WRITERS, "csv", fill_the_disk)
    out = tmp_path / "out" / "versions.csv"
    out.parent.mkdir()
    out.write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        export_table(settings_of(archive), "versions", out, force=True)
    with pytest.raises(OSError, match="No space"):
        export_dataset(settings_of(archive), out.parent, "csv")
    assert [(file.name, file.read_text()) for file in out.parent.iterdir()] == [("versions.csv", "earlier")]


@pytest.mark.parametrize(
    ("command", "out", "file"),
    [
        ("merchants", "a.csv", "a.csv"),
        ("dataset", "a.zip", "a.zip"),
        ("archive", "a.db", "a.db"),
        ("declarations", ".", "pudu.json"),
    ],
)
def test_an_export_replaces_only_what_we_wrote_unless_told_to(archive, database, cli, tmp_path, command, out, file):
    story, file = Story(archive), tmp_path / file
    story.night("2026-01-10", pudu=FAIR)
    with archive.write() as session:
        session.execute(update(DocumentRow).values(url="https://pudu.example/t"))
    export = partial(cli, "export", command, "--out", tmp_path / out, "--db", database)
    file.write_text("mis notas")
    assert "--force" in export(status=2).stderr
    assert file.read_text() == "mis notas"
    export("--force")
    first = file.read_bytes()
    story.set("pudu", name="Otro nombre")
    export()
    assert file.read_bytes() != first
    file.write_bytes(edited := file.read_bytes() + b" y una nota")
    export(status=2)
    assert file.read_bytes() == edited


def test_the_list_in_use_is_kept_even_if_an_export_made_it(tmp_path):
    export_table(load_settings(), "merchants", tmp_path / "lista.csv")
    with pytest.raises(BadInput, match="list in use"):
        export_table(load_settings(merchants=tmp_path / "lista.csv"), "merchants", tmp_path / "lista.csv")


def test_bad_requests_are_named(cli, home, tmp_path):
    assert "'ods'" in cli("export", "versions", "--out", tmp_path / "a.ods", status=2).stderr
    assert "is a folder" in cli("export", "versions", "--format", "csv", "--out", tmp_path, status=2).stderr
    assert "archive itself" in cli("export", "checks", "--format", "csv", "--out", home / "archive.db", status=2).stderr


def test_an_unknown_table_fails_where_it_is_asked_for():
    with pytest.raises(BadInput, match="no table 'nope'"):
        export_rows(load_settings(), "nope")


@pytest.mark.parametrize("what", ["dataset", "declarations", "archive", "checks"])
def test_python_writes_every_export_and_ignores_no_option(what, tmp_path):
    assert export_file(load_settings(), what, tmp_path / "out").exists()
    wrong = {"author": "Yo"} if what == "checks" else {"only": ExportFilter(merchant="pudu")}
    with pytest.raises(BadInput, match=r"cannot be filtered|only the dataset"):
        export_file(load_settings(), what, tmp_path / "other", **wrong)
