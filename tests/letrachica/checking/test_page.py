"""The page in Chromium, on the real server."""

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from crawler.chromium import find_chromium, launch_options
from tests.support.checking import MARKUP, NO_LIABILITY, ONE_SIDED, RECIPE, UNFAIR, as_text
from tests.support.needs import need


@pytest.fixture(scope="module")
def browser():
    need(find_chromium(None), "Chromium is not installed")
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)  # the first check loads the models
        yield playwright.chromium.launch(**launch_options(None))


def test_pasted_terms_come_back_marked_with_scripts_off(browser, server):
    page = browser.new_page(java_script_enabled=False, viewport={"width": 360, "height": 700})
    page.goto(server.url)
    page.get_by_role("link", name="Analizar un texto").click()
    page.get_by_label("Pega aquí el texto").fill(as_text())
    page.get_by_role("button", name="Analizar").click()

    expect(page.locator(".verdict")).to_contain_text("Nota ")
    expect(page.locator(".clause")).to_have_count(len(UNFAIR))
    clause = page.locator(".clause", has_text=NO_LIABILITY)
    for words in (MARKUP, "Potencialmente abusiva", "Ley 19.496", "Confianza", "Ejemplos parecidos"):
        expect(clause).to_contain_text(words)
    assert page.locator("main img, main b").count() == page.locator("progress:visible").count() == 0
    expect(page.get_by_role("heading", name="Requisitos de forma")).to_be_visible()
    page.locator(".marked a").last.click()
    expect(page.locator(".clause", has_text=ONE_SIDED)).to_be_in_viewport()


def test_an_upload_in_english_that_is_not_terms_gets_no_grade(browser, server):
    page = browser.new_page()
    page.goto(f"{server.url}/en/analizar/")
    page.get_by_label("Or upload").set_input_files({"name": "<i>.txt", "mimeType": "", "buffer": RECIPE.encode()})
    page.get_by_role("button", name="Analyse").click()

    expect(page.locator(".verdict")).to_contain_text("No grade")
    expect(page.locator(".verdict")).to_contain_text("does not read as a whole set of terms")
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>.txt")


@pytest.mark.parametrize("scripts", [True, False])
@pytest.mark.slow
def test_a_file_over_the_limit_is_told_so(browser, server, scripts):
    page = browser.new_page(java_script_enabled=scripts)
    page.goto(f"{server.url}/analizar/")
    expect(page.locator("aside")).to_contain_text("hasta 3 MB")
    chooser = page.get_by_label("O sube")
    chooser.set_input_files({"name": "a.txt", "mimeType": "", "buffer": b"a" * 3_100_000})
    page.get_by_role("button", name="Analizar").click()

    said = chooser.evaluate("field => field.validationMessage") if scripts else page.get_by_role("alert").inner_text()
    assert "supera el límite de 3 MB" in said


def test_pasted_text_survives_a_refusal_and_back(browser, server):
    page, text = browser.new_page(), f"\n{as_text()} </textarea>"
    page.goto(f"{server.url}/analizar/")
    box, send = page.get_by_label("Pega aquí el texto"), page.get_by_role("button", name="Analizar")
    box.fill("https://tienda.example/terminos")
    send.click()
    expect(page.get_by_role("alert")).to_contain_text("Eso es una dirección")
    expect(box).to_have_value("https://tienda.example/terminos")

    box.fill(text)
    send.click()
    expect(page.locator(".verdict")).to_be_visible()
    page.get_by_role("link", name="Analizar otro texto").click()
    expect(box).to_have_value("")
    page.go_back()
    expect(page.locator(".verdict")).to_be_visible()
    page.go_back()
    expect(box).to_have_value(text)


def test_progress_is_sent_before_the_result(server):
    long = as_text([(heading, f"{text} Véase el anexo {n}.") for n in range(10) for heading, text in UNFAIR])
    page = httpx.post(f"{server.url}/analizar/", data={"text": long}, timeout=120).text
    assert page.index("Analizando: 50 de 140") < page.index("Analizando: 100 de 140") < page.index('class="verdict"')
