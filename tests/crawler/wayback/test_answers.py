"""Reading the archive's answers: recorded ones of the real archive, and ones made to mislead."""

import json
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.backfill.choosing import by_period, daily, in_use
from crawler.failures import NotRead
from crawler.wayback.index import FIRST_CAPTURE, Excluded, Row, index_address, read_index, usable
from crawler.wayback.limits import ArchiveUnavailable, Pace, pace_for
from crawler.wayback.memento import Redirect, Unusable, read_replay, replay_address
from domain.documents import Page
from tests.support.wayback import at

URL, END = "https://pudu.example/terminos", at("2030-01-01")


@pytest.fixture
def recorded(shared_data):
    return lambda name: json.loads((shared_data / "web" / "wayback" / f"{name}.json").read_text("utf-8"))


def index_of(answer):
    return read_index(answer["status"], answer["body"].encode())


def replay_of(answer):
    headers = {name.lower(): value for name, value in answer["headers"].items()}
    return read_replay(answer["status"], Page(answer["url"], answer["body"].encode(), "", headers))


def test_a_resume_key_goes_back_as_the_archive_expects_it(recorded):
    first = index_of(recorded("cdx-resume-1"))
    asked = index_address("http://archive.example", "cnn.com", FIRST_CAPTURE, first.resume_key)

    assert len(first.rows) == 25
    assert (
        parse_qs(urlsplit(asked).query)["resumeKey"]
        == parse_qs(urlsplit(recorded("cdx-resume-2")["url"]).query)["resumeKey"]
    )
    assert (index_of(recorded("cdx-resume-last")).rows, index_of(recorded("cdx-resume-last")).resume_key) == ([], None)


def test_real_indexes(recorded, shared_data):
    repeated = index_of(recorded("cdx-simple")).rows
    impossible = (shared_data / "web" / "wayback" / "cdx-bad-timestamps.txt").read_bytes()
    revisits = usable(index_of(recorded("cdx-repeated-rows")).rows, "https://energystar.gov/", FIRST_CAPTURE, END)
    empty = usable(index_of(recorded("cdx-revisits")).rows, "https://dw.com/", FIRST_CAPTURE, END)

    assert len(repeated) > len(usable(repeated, "https://nasa.gov/", FIRST_CAPTURE, END)) > 0
    assert len(index_of(recorded("cdx-json")).rows) == 10
    assert len(read_index(200, impossible).rows) == 3
    assert {row.status for row in revisits if row.at == datetime(2020, 6, 12, 1, 40, 14, tzinfo=UTC)} == {"200"}
    assert empty[0].is_redirect
    with pytest.raises(Excluded):
        index_of(recorded("cdx-blocked-403"))


@pytest.mark.parametrize(
    ("name", "year", "url"),
    [
        ("memento-1997", 1997, "http://www.zew.de:80/"),
        ("memento-200", 2017, "https://www.fws.gov/"),
        ("memento-2025", 2008, "http://www.commoncrawl.org:80/"),
    ],
)
def test_a_capture_has_its_own_address_and_time(recorded, name, year, url):
    page = replay_of(recorded(name))

    assert (page.url, page.fetched_at.year) == (url, year)
    assert "memento-datetime" not in page.headers


@pytest.mark.parametrize(
    ("name", "day", "archived"),
    [
        ("nearest-302-23-days-away", "2017-11-24", False),
        ("archived-301-relative", "2020-10-27", True),
        ("chain-2-archived-301", "2020-02-01", True),
        ("loop-2", "2020-09-25", False),
    ],
)
def test_a_redirect_is_the_sites_or_the_archives(recorded, name, day, archived):
    found = replay_of(recorded(name))

    assert (str(found.at.date()), found.archived) == (day, archived)


@pytest.mark.parametrize(
    ("name", "for_good"),
    [("archived-404", True), ("archived-429", True), ("missing-404", True), ("blocked-200", False)],
)
def test_other_answers_are_no_page(recorded, name, for_good):
    with pytest.raises(NotRead) as raised:
        replay_of(recorded(name))

    assert isinstance(raised.value, Unusable) == for_good


@pytest.mark.parametrize("body", [b"<html>Temporarily offline</html>", b"[" * 100_000, b"[1, 2]", b'{"a": 1}', b"\xff"])
def test_what_is_no_index_is_not_taken_for_an_empty_one(body):
    with pytest.raises(NotRead, match="not an index"):
        read_index(200, body)


@given(st.text(), st.sampled_from(["", "/web/20200101000000id_/http://", "//x.example/web/20200101000000/https://"]))
def test_no_redirect_leads_out_of_the_archive(rest, start):
    try:
        found = read_replay(302, Page(URL, b"", "", {"location": start + rest}))
    except Unusable:
        return
    assert isinstance(found, Redirect)
    address = replay_address("https://archive.example", found.at, found.url)
    assert address.startswith("https://archive.example/web/")
    assert address.isascii()
    assert address.split() == [address]


def test_only_captures_of_the_page_and_time_asked_for_are_used():
    rows = [
        Row(at("2019-01-01"), "http://www.PUDU.example:80/terminos/", "200", "A"),
        Row(at("2019-02-01"), "https://other.example/terminos", "200", "B"),
        Row(at("2019-03-01"), "http://[", "200", "C"),
        Row(at("2019-04-01"), URL, "404", "D"),
        Row(at("2019-05-01"), URL, "-", "D"),
        Row(at("2019-06-01"), URL, "-", "A"),
        Row(at("2031-01-01"), URL, "200", "E"),
    ]

    assert [(row.at.month, row.status) for row in usable(rows, URL, FIRST_CAPTURE, END)] == [(1, "200"), (6, "200")]


def test_the_limits_hold_whatever_the_delay():
    assert pace_for("public", 0) == pace_for("loopback", None) == Pace(2.5, 0.125, 60)
    assert pace_for("public", 1) == Pace(2.5, 1, 60)
    assert [Pace().pause_after(*refusal) for refusal in ((1, None), (1, 5), (2, 5), (2, 90))] == [60, 5, 60, 90]
    for refusal in ((5, None), (1, 3600)):
        with pytest.raises(ArchiveUnavailable, match="resumes"):
            Pace().pause_after(*refusal)


def test_each_period_offers_its_distinct_texts_from_the_middle_out():
    days = {"2019-01-02": "A", "2019-04-01": "", "2019-06-01": "A", "2019-10-01": "B", "2020-01-01": "C"}
    rows = [Row(at(day), URL, "200" if digest else "301", digest) for day, digest in days.items()]

    assert [[row.at.month for row in period] for period in by_period(rows, 12)] == [[1], [6, 10, 4]]
    assert [len(by_period(rows, months)) for months in (6, 3, 0)] == [3, 4, 5]
    assert daily([rows[0], rows[0], rows[2]]) == [rows[0], rows[2]]


def test_an_old_address_that_stays_up_stops_counting():
    old = [Row(at(f"{year}-06-01"), "old", "200", "A") for year in (2015, 2018, 2020, 2021)]
    new = [Row(at(f"{year}-01-01"), "new", "200", "B") for year in (2017, 2020, 2022)]
    links = [(at("2018-01-01"), "old"), (at("2019-01-01"), "never captured"), (at("2021-01-01"), "new")]

    found = in_use(links, {"old": old, "new": new, "never captured": []})

    assert [(row.url, row.at.year) for row in found] == [("old", 2015), ("old", 2018), ("new", 2020), ("new", 2022)]
