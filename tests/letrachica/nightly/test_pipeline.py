import json
import socket
from functools import partial

import pytest

from crawler.connectivity import ensure_online
from domain.errors import NoNetwork
from letrachica.archives import open_archive
from letrachica.demonstration.server import serving
from letrachica.demonstration.shops import Street
from letrachica.merchants.editing import list_merchants
from letrachica.nightly import crawling, opening, pipeline
from letrachica.nightly.selection import Selection
from letrachica.operations.status import status_of
from letrachica.settings import load_settings
from storage.methods import require_method

FLAGS = ("--network", "loopback", "--browser", "never", "--delay", "0")


@pytest.fixture
def street(tmp_path):
    street = Street()
    street.shops = dict(list(street.shops.items())[:3])
    with serving(street) as homes:
        street.file = tmp_path / "tiendas.csv"
        street.file.write_text("nombre;sitio\n" + "".join(f"{name};{url}\n" for name, url in homes.items()) + "Mala;\n")
        yield street


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_three_nights_from_a_list_to_a_report(street, cli, tmp_path):
    database = tmp_path / "archive.db"
    night = partial(cli, "run", "--merchants", street.file, *FLAGS, "--out", tmp_path / "report", "--db", database)
    first = night()
    assert "line 5: no address" in first.stderr
    assert "3  new" in first.stdout
    assert str(tmp_path / "report" / "index.html") in first.stdout

    (quiet,) = rows(night("--json"))
    assert quiet["crawl"]["terms"] == {"unchanged": 3}
    assert quiet["assess"] == {"versions": 0, "texts_judged": 0, "pending": 0}

    street.shops["Electro Pudú"].terms[6] = "arbitration"
    street.shops["Audio Queltehue"].down = True
    (third,) = rows(night("--json"))
    assert third["crawl"]["terms"] == {"changed": 1, "unchanged": 1, "unreachable": 1}
    assert third["assess"] == {"versions": 1, "texts_judged": 1, "pending": 0}

    findings = rows(cli("export", "findings", "--format", "jsonl", "--db", database))
    assert {row["category"] for row in findings if row["merchant"] == "Electro Pudú"} == {"access-to-justice"}
    assert any("árbitro que ella designe" in page.read_text() for page in (tmp_path / "report").rglob("*.html"))


def test_with_no_network_nobody_is_recorded_as_down(tmp_path, monkeypatch):
    def offline(*arguments, **options):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    monkeypatch.setattr(opening, "ensure_online", partial(ensure_online, resolve=offline))
    monkeypatch.setattr(crawling, "crawl_merchants", lambda *arguments: pytest.fail("the crawl started"))
    (tmp_path / "list.csv").write_text("url\n" + "".join(f"tienda{n}.example\n" for n in range(300)))
    with pytest.raises(NoNetwork, match="no network"):
        crawling.crawl(load_settings(), Selection(tmp_path / "list.csv"))
    assert list_merchants(load_settings()) == []


def test_a_site_that_cannot_be_written_costs_only_the_publishing(street, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("LETRACHICA_REPORT_DIR", str(street.file))
    assert "is a file" in cli("run", "--merchants", street.file, *FLAGS, status=2).stderr
    status = json.loads(cli("status", "--json", status=1).stdout)
    assert (status["last_whole_night"]["read"], status["totals"]["versions_pending"]) == (3, 0)
    (problem,) = status["problems"]
    assert "`report` failed" in problem and "is a file" in problem
    pipeline.report(load_settings(report_dir=tmp_path / "site"))
    cli("status")


@pytest.mark.parametrize(("method", "command"), [("extractor", ("crawl", *FLAGS)), ("analysis", ("assess",))])
def test_an_older_program_refuses_an_archive_of_newer_methods(cli, method, command):
    cli("merchant", "add", "Pudú", "pudu.example")
    with open_archive(load_settings()) as archive:
        require_method(archive, method, 10_000)
    assert "newer release" in cli(*command, status=1).stderr


def test_a_side_list_does_not_stand_for_the_usual_night(street, tmp_path):
    settings = load_settings(network="loopback", browser="never", delay=0, merchants=tmp_path / "usual.csv")
    crawling.crawl(settings, Selection(street.file))
    with open_archive(settings) as archive:
        assert status_of(archive).problems == ["no whole night has finished yet"]
