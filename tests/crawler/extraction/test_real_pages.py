import csv
import lzma

from analysis.diff import compare
from crawler.extraction import refusal
from domain.kinds import TERMS
from domain.visits import FoundBy, KnownDocument, Location
from tests.crawler.extraction.samples import read

PINNED = Location("https://copihue.example/terminos", FoundBy.PINNED)


def rows(folder):
    with (folder / "index.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def saved(file, **options):
    return read(lzma.decompress(file.read_bytes()), **options)


def test_real_histories_alarm_exactly_when_the_wording_changed(shared_data):
    wrong, previous = [], None
    for row in rows(shared_data / "history"):
        is_first = row["step"] == "first"
        found = saved(shared_data / "history" / row["file"], container=None if is_first else previous.container)
        if not is_first and compare(previous.clauses, found.clauses).material != (row["step"] == "changed"):
            wrong.append(row["file"])
        previous = found
    assert wrong == []


def test_real_error_pages_are_refused_even_with_no_version_to_compare_with(shared_data):
    folder, known = shared_data / "blocked", KnownDocument(TERMS, PINNED)
    assert [row["file"] for row in rows(folder) if refusal(saved(folder / row["before"]), known)] == []
    assert [row["file"] for row in rows(folder) if not refusal(saved(folder / row["file"]), known)] == []
