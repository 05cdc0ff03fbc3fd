"""`analyze` and `extension`."""

import json
import os
from html import escape

import pytest

from crawler.options import CrawlOptions
from domain.errors import BadInput
from letrachica.checking.extension import install_extension
from letrachica.checking.sites import SiteNotRead, fetch_terms
from letrachica.settings import Settings
from tests.support.checking import MARKUP, NO_LIABILITY, ONE_SIDED, RECIPE, UNFAIR, as_text
from tests.support.processes import LOOPBACK
from tests.support.web import TERMS_LINK, Shop, home_page, terms_page

TERMS = terms_page(clauses=[(heading, escape(text)) for heading, text in UNFAIR])
PAGES = {"/": home_page(TERMS_LINK), "/p/1": home_page(TERMS_LINK), "/terminos": TERMS}


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_sites_and_files_give_one_row_each_and_nothing_is_archived(cli, tmp_path, home):
    (tmp_path / "receta.txt").write_text(RECIPE, "utf-8")
    with Shop(PAGES) as shop, Shop({"/robots.txt": "User-agent: *\nDisallow: /", **PAGES}) as closed:
        found, refused, file = rows(cli("analyze", shop.url, closed.url, tmp_path / "receta.txt", *LOOPBACK, "--json"))

    assert (found["file"], found["terms_url"], found["is_terms"]) == (shop.url, f"{shop.url}/terminos", True)
    assert [c["text"] for c in found["clauses"] if c["abusive"]] == [f"{NO_LIABILITY} {MARKUP}", ONE_SIDED]
    assert "liability-limit" in found["grade"]["categories"]
    assert (refused["outcome"], closed.paths) == ("robots", ["/robots.txt"])
    assert (file["standing"], file["grade"], file["clauses"][0]["findings"]) == ("not-terms", None, [])
    assert [path.name for path in home.iterdir()] == ["cache"]
    assert [path.name for path in (home / "cache").iterdir()] == ["indexes"]


@pytest.mark.parametrize("path", ["/p/1", "/terminos"])
def test_any_page_of_a_shop_leads_to_its_terms(path):
    with Shop(PAGES) as shop:
        reading = fetch_terms(shop.url + path, CrawlOptions(network="loopback", browser="never", delay=0))
    assert reading.location.url == f"{shop.url}/terminos"
    assert shop.paths.count("/terminos") == 1


def test_a_dead_page_is_told_to_try_the_home_page():
    with Shop(PAGES) as shop, pytest.raises(SiteNotRead, match=f"try the home page, {shop.url}/$"):
        fetch_terms(f"{shop.url}/p/2", CrawlOptions(network="loopback", browser="never", delay=0))


def test_the_guard_refuses_a_private_address_and_a_site_with_no_terms_fails_the_job(cli):
    with Shop({"/": home_page()}) as shop:
        assert "refused-address" in cli("analyze", shop.url, status=2).stderr
        assert shop.paths == []
        assert "not-found" in cli("analyze", shop.url, *LOOPBACK, status=1).stderr


def test_the_summary_is_coloured_and_a_document_cannot_drive_the_terminal(cli, tmp_path):
    file = tmp_path / "terminos\x1b]0;x.txt"
    file.write_text(as_text([*UNFAIR, ("[red]Otra", f"[link=x]{ONE_SIDED}")]), "utf-8")
    done = cli("analyze", file, "--english", env=os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""})

    for words in ("\x1b[1;31mLikely: ", "Grade ", "Ley 19.496", "[link=x]", "Formal checks", "clauses: 3 of 15."):
        assert words in done.stdout
    assert "\x1b]" not in done.stdout


def test_the_report_is_one_file_with_the_evidence(cli, tmp_path):
    with Shop(PAGES) as shop:
        cli("analyze", shop.url, *LOOPBACK, "--out", tmp_path / "informe.html")
    report = (tmp_path / "informe.html").read_text("utf-8")

    for words in ("Nota ", "Potencialmente abusiva", f"{shop.url}/terminos", "SHA-256", "&lt;img src=x"):
        assert words in report
    assert "<img" not in report


def test_a_report_replaces_only_an_earlier_report_and_its_grade_is_provisional(cli, tmp_path):
    file, out = tmp_path / "terminos.txt", tmp_path / "informe.html"
    file.write_text(as_text(), "utf-8")
    out.write_text("Mis apuntes")
    assert "--force" in cli("analyze", file, "--out", out, status=2).stderr
    assert out.read_text() == "Mis apuntes"
    cli("analyze", file, "--out", out, "--force")
    cli("analyze", file, "--out", out)
    assert "provisional" in out.read_text("utf-8")
    assert "(provisional)" in cli("analyze", file).stdout


def test_loose_clauses_follow_the_contract(cli, tmp_path):
    file = tmp_path / "clauses.jsonl"
    file.write_text("\n".join(json.dumps({"text": text, "as_of": "2026-01-01"}) for text in (NO_LIABILITY, RECIPE)))
    flagged, fair = rows(cli("analyze", "--clauses", file, "--json"))
    forced = rows(cli("analyze", "--clauses", file, "--json", "--no-rules", "--assume-abusive"))

    assert flagged["findings"][0].keys() >= {"category", "confidence", "tier", "article", "rationale"}
    assert (flagged["abusive"], fair["abusive"], fair["findings"]) == (True, False, [])
    assert [row["findings"][0]["source"] for row in forced] == ["model", "model"]


def test_a_short_clause_among_spanish_ones_is_analysed_unless_its_script_is_another(cli, tmp_path):
    file = tmp_path / "clauses.jsonl"
    texts = (NO_LIABILITY, ONE_SIDED, "Plazo de cambio: dos horas.", "商店不对延误负责。")
    file.write_text("\n".join(json.dumps({"text": text}) for text in texts))
    statuses = [row["status"] for row in rows(cli("analyze", "--clauses", file, "--json"))]
    assert statuses == ["analysed", "analysed", "analysed", "unsupported-language"]


def test_a_selector_that_matches_nothing_is_named(cli, tmp_path):
    (tmp_path / "a.html").write_text(TERMS, "utf-8")
    assert "'.nada' selects no text" in cli("analyze", tmp_path / "a.html", "--selector", ".nada", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give either"),
        (("tienda.example",), "begins with https://"),
        (("ftp://127.0.0.1/a",), "not a plain http"),
        (("a.html", "--out", "a.html"), "would overwrite"),
        (("a", "b", "--out", "c.html"), "one file or one address"),
    ],
)
def test_bad_usage_names_its_cause(cli, arguments, cause):
    assert cause in cli("analyze", *arguments, status=2).stderr


def test_the_extension_goes_to_a_folder_and_can_be_pointed_elsewhere(cli, home):
    assert "`letrachica serve`" in cli("extension").stdout
    assert "`letrachica serve --port 8123`" in cli("extension", "--server", "http://localhost:8123").stdout
    assert "Load unpacked" in cli("extension", "--server", "https://letra.example/app/").stdout

    assert '"https://letra.example/app"' in (home / "extension" / "server.js").read_text("utf-8")
    policy = json.loads((home / "extension" / "manifest.json").read_bytes())["content_security_policy"]
    assert policy["extension_pages"].endswith("connect-src https://letra.example")


def test_an_edited_copy_of_the_extension_stays_until_forced(cli, home):
    cli("extension")
    (home / "extension" / "panel.css").write_text("mine")
    assert "--force" in cli("extension", "--server", "http://localhost:8123", status=2).stderr
    assert (home / "extension" / "panel.css").read_text() == "mine"
    assert "8123" not in (home / "extension" / "server.js").read_text("utf-8")
    cli("extension", "--force")
    assert (home / "extension" / "panel.css").read_text("utf-8") != "mine"


def test_the_extension_overwrites_nobody_s_files_and_takes_only_an_address(tmp_path, home):
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(BadInput, match="holds other files"):
        install_extension(Settings(home=home), tmp_path)
    with pytest.raises(BadInput, match="not a server's address"):
        install_extension(Settings(home=home), server='http://localhost/";alert(1)//')
    assert (tmp_path / "manifest.json").read_text() == "{}"
