import json

import pytest

from crawler.locating.address_model import SHIPPED, load_address_model
from crawler.locating.datasets import Dataset
from crawler.locating.evaluation import DEFAULT, evaluate
from domain.errors import BadInput
from letrachica.checking.locating import judge_links, locate, read_dataset, train_locator
from tests.crawler.locating.pages import HOME, home, link

LINKS = f"url,text\n{HOME}p/1,Términos\n{HOME}bases,Bases legales\n{HOME}terminos,\n"


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "home.html").write_bytes(home(link("/terminos", "Términos"), link("/c", "Devoluciones")).body)
    return tmp_path / "home.html"


def test_locate_a_saved_page(cli, saved):
    answer = json.loads(cli("locate", saved, "--url", HOME, "--json").stdout)
    assert (answer["terms_url"], answer["returns_url"]) == (f"{HOME}terminos", f"{HOME}c")
    assert f"Terms: {HOME}terminos" in cli("locate", saved, "--url", "www.almacen.example").stdout


def test_a_bad_row_is_named_and_keeps_its_place(cli, tmp_path):
    (tmp_path / "links.csv").write_text(f"{LINKS},Términos\n{HOME}agb,\n", "utf-8")
    done = cli("locate", "--links", tmp_path / "links.csv", "--json")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert rows[0] == {"url": f"{HOME}p/1", "is_terms": True}
    assert [row["is_terms"] for row in rows] == [True, False, True, False, True]
    assert "line 5: the address is missing" in done.stderr


def test_links_as_a_spreadsheet_saves_them(tmp_path):
    text = "Enlaces de marzo\n\n" + LINKS.replace("url,text", "Enlace,TEXTO").replace(",", ";")
    (tmp_path / "links.csv").write_text(text, "cp1252", newline="\r\n")
    assert [row.is_terms for row in judge_links(tmp_path / "links.csv")] == [True, False, True]


def test_a_page_needs_its_address(cli, saved):
    assert "--url" in cli("locate", saved, status=2).stderr


@pytest.mark.parametrize("url", ["ftp://almacen.example/", "mi tienda", "https://"])
def test_a_bad_address_is_refused(saved, url):
    with pytest.raises(BadInput, match="not a web address"):
        locate(saved, url)


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [("a.html", b" ", "empty"), ("a.pdf", b"%PDF-1.4", "not an HTML"), ("a.html.gz", b"<p>", "cannot read")],
)
def test_a_bad_page_is_refused(tmp_path, name, body, cause):
    (tmp_path / name).write_bytes(body)
    with pytest.raises(BadInput, match=cause):
        locate(tmp_path / name, HOME)


def test_a_folder_without_data_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no rows"):
        read_dataset(tmp_path)
    with pytest.raises(BadInput, match="training needs"):
        train_locator(tmp_path, tmp_path / "model.json")
    assert not (tmp_path / "model.json").exists()


@pytest.mark.slow
def test_the_shipped_weights_are_what_the_command_builds(cli, shared_data, tmp_path):
    cli("train-locator", "--data", shared_data, "--out", tmp_path / "model.json")
    rebuilt, shipped = load_address_model(tmp_path / "model.json"), load_address_model(SHIPPED)
    urls = [row.url for row in read_dataset(shared_data).links[::5]]
    # Not to the digit: the solver's last steps differ between processors.
    assert max(abs(rebuilt.chance(url) - shipped.chance(url)) for url in urls) < 0.1


@pytest.mark.slow
def test_the_default_meets_its_targets_on_real_data(shared_data):
    real = read_dataset(shared_data)
    results = evaluate(Dataset(real.links, (), real.landings), None)
    figures = {result.data: result.f1 or result.right for result in results if result.approach == DEFAULT}
    targets = {"de links": 0.96, "en links": 0.91, "es links": 0.95, "home pages": 0.95}
    assert all(figures[name] >= target for name, target in targets.items()), figures
