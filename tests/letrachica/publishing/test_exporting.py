import hashlib
import io
import json
import zipfile
from datetime import date

import pyarrow.parquet
import pytest
from sqlalchemy import update

from domain.errors import BadInput
from domain.findings import UNLICENSED_SOURCE
from domain.outcomes import Outcome
from letrachica.models.training import read_labelled
from letrachica.publishing.exporting import export_dataset, export_rows, export_table
from letrachica.settings import load_settings
from reports.exports import formats
from reports.exports.dictionary import tables
from storage.models import ExplanationRow
from tests.support.history import FAIR, assess, review, rows, settings_of, withhold
from tests.support.nights import NO_LIABILITY, Watch

ARBITRATION = "Toda controversia será resuelta obligatoriamente por un árbitro que designará la empresa."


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
    assert [row["text"] for row in rows(archive, "clauses", company="Electro Pudú")] == [*FAIR, NO_LIABILITY]
    assert {row["text"] for row in rows(archive, "findings", history=True)} == {ARBITRATION, NO_LIABILITY}
    assert [(row["outcome"], row["was_read"]) for row in rows(archive, "checks", since=date(2026, 3, 3))] == [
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


def test_parquet_holds_the_same_rows(watch, archive):
    for table in tables():
        file = io.BytesIO()
        export_table(settings_of(archive), table, file, "parquet")
        assert pyarrow.parquet.read_table(file).to_pylist() == rows(archive, table)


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
        assert [(row.text, row.categories, row.company) for row in read_labelled(tmp_path / name)] == [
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
    review(archive, rows(archive, "findings", company="reservada")[0]["finding"], "confirm")
    withhold(hidden)
    similar = [
        {"text": text, "categories": [], "source": source, "similarity": 0.5}
        for text, source in (("del corpus", UNLICENSED_SOURCE), ("ejemplo propio", "model-written"))
    ]
    with archive.write() as session:
        session.execute(update(ExplanationRow).values(similar=similar))

    path = export_dataset(settings_of(archive), tmp_path / "out", "jsonl")
    with zipfile.ZipFile(path) as bundle:
        files = {name.removeprefix(f"{path.stem}/"): bundle.read(name) for name in bundle.namelist()}
    sums = dict(reversed(line.split("  ")) for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    counts = json.loads(files["manifest.json"])["rows"]
    assert counts == {table: files[f"{table}.jsonl"].count(b"\n") for table in tables()}
    assert (counts["clauses"], b"`snapshot_sha256`" in files["README.md"]) == (8, True)
    everything = b"".join(files.values()).lower()
    assert (b"reservada" in everything, b"del corpus" in everything, b"ejemplo propio" in everything) == (0, 0, 1)
    assert export_dataset(settings_of(archive), tmp_path / "again.zip", "jsonl").read_bytes() == path.read_bytes()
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
        export_table(settings_of(archive), "versions", out)
    with pytest.raises(OSError, match="No space"):
        export_dataset(settings_of(archive), out.parent, "csv")
    assert [(file.name, file.read_text()) for file in out.parent.iterdir()] == [("versions.csv", "earlier")]


def test_bad_requests_are_named(cli, home, tmp_path):
    assert "xlsx" in cli("export", "versions", "--out", tmp_path / "a.xlsx", status=2).stderr
    assert "is a folder" in cli("export", "versions", "--format", "csv", "--out", tmp_path, status=2).stderr
    assert "archive itself" in cli("export", "checks", "--format", "csv", "--out", home / "archive.db", status=2).stderr


def test_an_unknown_table_fails_where_it_is_asked_for():
    with pytest.raises(BadInput, match="no table 'nope'"):
        export_rows(load_settings(), "nope")
