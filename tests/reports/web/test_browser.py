"""The main paths in a real Chromium, by keyboard too."""

import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from crawler.chromium import find_chromium, launch_options
from letrachica.publishing.serving import create_app
from letrachica.publishing.site import report
from letrachica.settings import load_settings
from tests.support.needs import need
from tests.support.pages import ON_SQLITE, TOKEN, listening
from tests.support.stories import market

pytestmark = [ON_SQLITE, pytest.mark.slow]
expect.set_options(timeout=30_000)


@pytest.fixture
def page():
    """It fails the test if the console shows an error, such as a blocked style or a missing file."""
    need(find_chromium(None), "Chromium is not installed")
    options, logged = launch_options(None), []
    options["args"] = [*options.get("args", []), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        page = browser.new_page()
        page.on("console", lambda message: message.type == "error" and logged.append(message.text))
        yield page
    assert logged == []


@pytest.fixture
def story(archive):
    return market(archive)


@pytest.fixture
def site(story, database):
    with listening(create_app(load_settings(db=database, token=TOKEN))) as address:
        yield address


def tab_to(page, target):
    expect(target).to_be_visible()
    element = target.element_handle()
    for _ in range(80):
        page.keyboard.press("Tab")
        if element.evaluate("element => element === document.activeElement"):
            assert element.evaluate("element => getComputedStyle(element).outlineStyle") == "solid"
            return
    pytest.fail(f"the keyboard never reaches {target}")


def enter(page, role, name):
    tab_to(page, page.get_by_role(role, name=name).first)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_from_the_front_page_to_a_clauses_history_by_keyboard_alone(page, site):
    page.goto(site)
    enter(page, "link", "Saltar al contenido")
    page.keyboard.press("Tab")
    page.keyboard.type("pudú")
    enter(page, "button", "Buscar")
    enter(page, "link", "Electro Pudú")
    expect(page.get_by_role("img", name="Nota D")).to_be_visible()
    enter(page, "link", "Historia de la cláusula")
    expect(page.locator("ins")).to_have_text("30 días")


def test_searching_comparing_and_downloading_on_a_phone(page, site, story):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(f"{site}buscar/")
    page.get_by_label("Palabras").fill("DIAS falla")
    page.get_by_role("button", name="Buscar").click()
    expect(page.locator("mark")).to_have_text(["falla", "días"])

    page.goto(f"{site}empresas/pudu/")
    for name, ending in (("Descargar PDF", ".pdf"), ("Descargar", ".html")):
        with page.expect_download() as download:
            page.get_by_role("link", name=name, exact=True).click()
        assert download.value.suggested_filename.endswith(ending)
    page.get_by_role("button", name="Comparar").click()
    expect(page.locator(".text del")).to_have_text("6 meses")
    expect(page.locator(".text del")).to_have_css("text-decoration-line", "line-through")
    page.get_by_role("link", name="English").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("What changed")

    pages = [
        "",
        "empresas/pudu/",
        "empresas/pudu/informe.html",
        f"versiones/{story.april['pudu']}/",
        "ranking/",
        "sectores/",
    ]
    for path in [*pages, "categorias/", "tendencias/", "noches/", "noches/ultima/", "buscar/?q=falla", "datos/"]:
        page.goto(site + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path


def test_the_static_site_works_from_a_folder_and_under_a_sub_path(page, story, database, tmp_path):
    index = report(load_settings(db=database, site_english=False, site_pdfs=False), tmp_path / "site")
    with listening(Starlette(routes=[Mount("/a/b", StaticFiles(directory=index.parent))])) as host:
        for start in (index.as_uri(), f"{host}a/b/index.html"):
            page.goto(start)
            found = page.get_by_role("search").get_by_role("link")
            for typed, names in {
                "panadería": [],
                "www.huemul.example": ["Huemul"],
                "eletropudu": ["Electro Pudú"],
            }.items():
                page.get_by_role("searchbox").fill(typed)
                expect(found).to_have_text(names)
            page.keyboard.press("Enter")
            page.get_by_role("link", name="Ver qué cambió").first.click()
            expect(page.locator(".text ins")).to_contain_text("árbitro")
            expect(page.locator("body")).to_have_css("background-color", "rgb(251, 249, 244)")
