import gzip
import hashlib
import uuid

import pytest
from sqlalchemy import select

from crawler.extraction.limits import MAX_BYTES
from domain.errors import BadInput
from letrachica.importing import import_warc
from letrachica.publishing.exporting import export_rows
from letrachica.settings import load_settings
from storage.models import CaptureRow, VersionRow
from tests.support.history import FAIR, rows, settings_of, story
from tests.support.nights import TERMS_URL, Watch
from tests.support.web import CHALLENGE, CLAUSES, html, terms_page


def record(day, body, url=TERMS_URL, status="200 OK", headers="", kind="response", more=""):
    body = body if isinstance(body, bytes) else body.encode()
    head = f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\n{headers}\r\n".encode()
    block = head if kind == "revisit" else head + body
    fields = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <{uuid.uuid4().urn}>\r\nWARC-Target-URI: <{url}>\r\n"
        f"WARC-Date: 2024-01-{day:02}T12:00:00Z\r\nWARC-Payload-Digest: sha256:{hashlib.sha256(body).hexdigest()}\r\n"
        f"Content-Type: application/http; msgtype=response\r\n{more}Content-Length: {len(block)}\r\n\r\n"
    )
    return fields.encode() + block + b"\r\n\r\n"


@pytest.fixture
def warc(tmp_path):
    def write(*records, name="crawl.warc"):
        (tmp_path / name).write_bytes(b"".join(records))
        return tmp_path / name

    return write


def days_stored():
    return [row["fetched_at"].day for row in export_rows(load_settings(), "versions")]


def test_only_whole_terms_become_versions_in_order_and_once(archive, warc):
    Watch(archive).sees(*FAIR)
    files = [
        warc(
            record(20, terms_page(5), kind="revisit"),
            record(10, terms_page(9), "http://www.pudu.example/terminos/"),
            record(3, terms_page(7), status="503 Unavailable"),
            record(4, CHALLENGE),
            record(5, html("<h1>Error 404</h1><p>Página no encontrada</p>")),
            record(6, terms_page(clauses=CLAUSES[:4])),
            record(7, terms_page(8), more="WARC-Truncated: length\r\n"),
            record(8, terms_page(8), headers="Content-Length: 99999\r\n"),
            record(9, gzip.compress(b" " * (MAX_BYTES + 1)), headers="Content-Encoding: gzip\r\n"),
            record(1, html("<h1>Ofertas</h1>"), "https://pudu.example/"),
            record(1, terms_page(30), "https://pudu.example/legal/terminos-y-condiciones"),
        ),
        warc(record(1, terms_page(5)), record(2, terms_page(5, "<!-- 2 -->")), name="earlier.warc"),
    ]
    report = import_warc(settings_of(archive), files)
    expected = [("2024-01-01", "first"), ("2024-01-10", "material"), ("2024-01-20", "material")]
    assert story(archive) == [*expected, ("2026-03-02", "technical")]
    assert (len(report.skipped), report.same_wording, report.merchants) == (7, 1, 0)
    assert "y-condiciones: left out" in report.notes[0]
    before = rows(archive, "versions")
    assert import_warc(settings_of(archive), files).versions == 0
    assert rows(archive, "versions") == before


def chunked(body):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (chunked(gzip.compress(terms_page().encode())), "transfer-encoding: Chunked\r\nContent-Encoding: GZIP\r\n"),
        (terms_page().encode(), "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n"),
    ],
    ids=["as sent", "decoded by the recorder"],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_packing_gives_the_same_evidence(warc, body, headers, pack):
    import_warc(load_settings(), [warc(pack(record(1, "", status="301 Moved") + record(2, body, headers=headers)))])
    (version,) = export_rows(load_settings(), "versions")
    assert (version["merchant"], version["source"]) == ("pudu.example", "warc")
    assert version["snapshot_sha256"] == hashlib.sha256(terms_page().encode()).hexdigest()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kept", [0.05, 0.1, 0.7])
def test_a_file_cut_short_gives_what_is_whole_and_says_so(warc, pack, kept):
    last = pack(record(3, terms_page(7)))
    file = warc(pack(record(1, terms_page(5))), pack(record(2, terms_page(6))), last[: int(kept * len(last))])
    assert "cut short" in import_warc(load_settings(), [file]).skipped[0]
    assert days_stored() == [1, 2]


def test_a_page_that_stays_short_has_shrunk(warc):
    short = terms_page(clauses=CLAUSES[:5])
    file = warc(record(1, terms_page()), *(record(day, short) for day in (2, 3, 4, 5)))
    for _ in range(2):
        import_warc(load_settings(), [file])
        assert days_stored() == [1, 4]


def test_an_unrelated_text_at_another_address_is_not_a_change(archive, warc):
    Watch(archive)
    other = [(heading, f"En la tarjeta, {text}") for heading, text in CLAUSES]
    import_warc(settings_of(archive), [warc(record(1, terms_page()))])
    elsewhere = "https://docs.example/d/123"
    file = warc(record(2, terms_page(clauses=other), elsewhere), record(3, terms_page(9)))
    import_warc(settings_of(archive), [file], merchant="electro-pudu", url=elsewhere)
    assert story(archive) == [("2024-01-01", "first"), ("2024-01-02", "technical")]


def test_what_holds_no_terms_is_an_error(warc):
    for content, message in [(b"", "not a WARC"), (b"\x1f\x8bxx", "not a WARC"), (record(1, CHALLENGE), "nothing was")]:
        with pytest.raises(BadInput, match=message):
            import_warc(load_settings(), [warc(content)])
    assert list(export_rows(load_settings(), "merchants")) == []


def replayed(year, body, address=f"id_/{TERMS_URL}", status="200 OK", link=True):
    headers = f"Memento-Datetime: 10 May {year} 15:00:00 GMT\r\nX-Archive-Orig-Set-Cookie: a=1\r\n"
    headers += f'Link: <{TERMS_URL}>; rel="original", <https://archive.example/t>; rel="timemap"\r\n' * link
    return record(1, body, f"https://archive.example/web/{year}0510150000{address}", status, headers)


def test_replayed_captures_are_the_sites_own_at_their_own_time(archive, warc):
    file = warc(
        replayed(2023, terms_page(9), "/https%3A//pudu.example/terminos", link=False),
        replayed(2019, terms_page(5)),
        replayed(2020, terms_page(5), "id_/http://www.pudu.example:80/terminos"),
        replayed(2021, terms_page(6), status="404 Not Found"),
        record(1, terms_page(7), f"https://archive.example/web/20220510150000id_/{TERMS_URL}"),
    )
    report = import_warc(settings_of(archive), [file])
    assert story(archive) == [("2019-05-10", "first"), ("2023-05-10", "material")]
    assert (report.same_wording, "404" in report.skipped[0], "of its own" in report.skipped[1]) == (1, True, True)
    assert {(row["merchant"], row["url"], row["source"]) for row in rows(archive, "versions")} == {
        ("pudu.example", TERMS_URL, "web-archive")
    }
    with archive.read() as session:
        assert all("archive.example/web/20" in url for url in session.scalars(select(VersionRow.archive_url)))
        assert list(session.scalars(select(CaptureRow.headers))) == [{}, {}]


def test_a_page_recorded_with_a_cookie_is_private(archive, warc):
    block = b"GET /terminos HTTP/1.1\r\nCookie: session=1\r\n\r\n"
    url = f"{TERMS_URL}?auth=4f9a"
    head = f"WARC/1.0\r\nWARC-Type: request\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    other = record(1, terms_page(), "https://otra.example/terminos")
    import_warc(settings_of(archive), [warc(record(1, terms_page(), url), head.encode() + block + b"\r\n\r\n", other)])
    with archive.read() as session:
        assert {row.url: row.private for row in session.scalars(select(CaptureRow))} == {
            TERMS_URL: True,
            "https://otra.example/terminos": False,
        }
