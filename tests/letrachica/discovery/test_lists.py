import gzip
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.discovery import Site
from domain.errors import BadInput
from domain.merchants import address_key, web_address
from letrachica.discovery import lists
from letrachica.discovery.lists import BadRow, read_sites

URLS = ["https://piden.cl/", "https://ñandú.cl/"]
CRUX = "origin,rank\nhttps://piden.cl,1000\nhttps://ñandú.cl,50000\n"


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bundle:
        for name, content in members.items():
            bundle.writestr(name, content)
    return file.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def read(tmp_path, content):
    (tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_sites(tmp_path / "list"))


@pytest.mark.parametrize(
    "content",
    [
        "piden.cl\nñandú.cl",
        "\ufeff# tiendas\r\n\r\n  https://PIDEN.cl/ \r\nñandú.cl\r\n\r\n",
        "piden.cl\rñandú.cl\r",
        "```\n- piden.cl\n- ñandú.cl\n```\n",
        "1. piden.cl\n2. ñandú.cl\n",
        "Tiendas de lana, marzo\n\npiden.cl\nñandú.cl\n",
        "piden.cl,Pidén\nñandú.cl,Ñandú\n",
        "https://piden.cl/;Pidén\nhttps://ñandú.cl/;Ñandú\n",
        'sep=;\nNombre;Sitio Web\n"Pidén; lanas";piden.cl\n;\nÑandú;"ñandú.cl"\n'.encode("cp1252"),
        "URL\tnota\npiden.cl\ta\nñandú.cl\t\n".encode("utf-16"),
        "| Nombre | URL |\n|---|---|\n| A | piden.cl |\n| B | ñandú.cl |\n",
        workbook(["Mis tiendas"], ["Nombre", "Sitio web"], ["A", "piden.cl"], ["B", "ñandú.cl"]),
    ],
    ids=range(12),
)
def test_plain_lists_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == [Site(url) for url in URLS]


@pytest.mark.parametrize(
    ("content", "source"),
    [
        (CRUX, "crux"),
        (gzip.compress(CRUX.encode()), "crux"),
        (
            "Rank;yyyymm;ORIGIN\n1.000;202610;https://piden.cl\nRank;yyyymm;ORIGIN\n50.000;202610;https://ñandú.cl",
            "crux",
        ),
        ("7,piden.cl\r\n10001,ñandú.cl\r\n", "tranco"),
        (zipped(top="7,piden.cl\n10001,ñandú.cl\n"), "tranco"),
        ("rank,domain\n7,piden.cl\n10001,ñandú.cl\n", "tranco"),
    ],
    ids=range(6),
)
def test_ranked_tables_give_their_source_and_band(tmp_path, content, source):
    assert read(tmp_path, content) == [Site(URLS[0], source, 1000), Site(URLS[1], source, 50_000)]


def test_a_bad_row_costs_only_itself_and_shows_no_password(tmp_path):
    rows = read(tmp_path, 'piden.cl\nfile:///etc/passwd\nhttps://ana:clave@x.cl\n"abierta\nñandú.cl')
    assert [row.url for row in rows if isinstance(row, Site)] == URLS
    assert [row.problem.partition(":")[0] for row in rows if isinstance(row, BadRow)] == [
        f"list, line {line}" for line in (2, 3, 4)
    ]
    assert "clave" not in repr(rows)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no web address"),
        ("origin,rank\n", "no web address"),
        ("una carta\nsin direcciones\n", "no web address"),
        ("<!doctype html>\n<a>piden.cl</a>", "a web page"),
        (b"\x89PNG\r\n\0\0", "not text"),
        (gzip.compress(CRUX.encode())[:-12], "cut short"),
        (zipped(a="piden.cl")[:-9], "cut short"),
        (zipped(a="piden.cl", b="x.cl"), "holds 2 files"),
        (gzip.compress(b"a" * 10**6), "too long"),
        (gzip.compress(b"\n" * 2000), "lines"),
    ],
    ids=range(10),
)
def test_what_is_no_list_is_refused_with_the_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(lists, "MOST_LINES", 1000)
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, content)


def test_a_ranking_saved_as_a_workbook_keeps_its_bands_and_its_credit(tmp_path):
    saved = workbook(["origin", "rank"], ["https://piden.cl", 1000], ["https://ñandú.cl", 50000])
    assert read(tmp_path, saved) == read(tmp_path, CRUX)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.from_regex(r"(https?://)?(www\.)?([a-c1]([a-c1-]{0,3}a)?\.){1,3}(cl|com)/?", fullmatch=True))
def test_a_bare_host_reads_as_it_does_when_parsed(typed):
    url = web_address(typed)
    assert (url, address_key(url)) == (web_address(f"{typed}#"), address_key(f"{url}#"))


def test_a_rank_as_programs_write_it(tmp_path):
    ranks = ("5.000", "5,000", "5 000", "5000.0", "5000,00", "5e+03", "5,000E+03", "5.000,00", "nan", "inf", "")
    table = "origin;rank\n" + "".join(f"https://piden.cl;{rank}\n" for rank in ranks)
    assert [site.band for site in read(tmp_path, table)] == [5000] * 8 + [None] * 3
