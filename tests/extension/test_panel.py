"""The real extension in Chromium, against the real server and a fictional shop."""

import json
import unicodedata
from html import escape

import pytest
from playwright.sync_api import expect

from letrachica.checking.extension import install_extension
from letrachica.settings import Settings
from reports.check.admission import EXTENSION_ORIGIN
from storage.archive import Archive
from tests.extension.browser import with_extension
from tests.support.checking import MARKUP, NO_LIABILITY, ONE_SIDED, UNFAIR, serving
from tests.support.processes import wait_until
from tests.support.stories import FAIR, SHORT_GUARANTEE, Story
from tests.support.web import CLAUSES, TERMS_LINK, Answer, Shop, home_page, html, terms_markup, terms_page

pytestmark = pytest.mark.slow
SPACED = "<style>body { max-width: 44rem; margin: auto } h2 { margin-top: 12rem }</style>"
ESCAPED = [(heading, escape(text)) for heading, text in UNFAIR]
TERMS = terms_page(clauses=ESCAPED, extra=SPACED)
PAINTED = "layer => [...CSS.highlights.get(`letrachica-${layer}`) ?? []].map(String).join('')"
CHOSEN_TOP = "[...CSS.highlights.get('letrachica-chosen')][0].getBoundingClientRect().top / innerHeight"


def with_more(markup):
    return html(f"<main>{terms_markup(clauses=CLAUSES)}{markup}</main>{SPACED}", "Términos y condiciones")


@pytest.fixture(scope="module")
def shop():
    pages = {
        "/terminos": Answer(TERMS, headers={"Content-Security-Policy": "script-src 'none'"}),
        "/": home_page(TERMS_LINK, ("/privacidad", "Política de privacidad")),
        "/conocida/producto": home_page(),
    }
    with Shop(pages) as opened:
        yield opened


@pytest.fixture(scope="module")
def server(tmp_path_factory, shop):
    folder = tmp_path_factory.mktemp("server")
    (folder / "home").mkdir()
    with Archive(str(folder / "home" / "archive.db")) as archive:
        story = Story(archive)
        story.shop("quillay", name="Tienda <i>Quillay</i>", url=f"{shop.url}/conocida/")
        story.night("2026-01-10", quillay=FAIR)
        story.night("2026-03-10", quillay=(*FAIR[:2], SHORT_GUARANTEE))
    with serving(folder) as running:
        yield running


@pytest.fixture(scope="module")
def installed(tmp_path_factory, server):
    folder = tmp_path_factory.mktemp("browser")
    extension, _ = install_extension(Settings(home=folder), server=server.url)
    with with_extension(extension, folder / "profile") as browser:
        yield browser


@pytest.fixture
def browser(installed):
    yield installed
    for page in installed.context.pages[1:]:
        if not page.url.startswith("chrome-extension:"):
            page.close()


def painted(page):
    return page.evaluate(PAINTED, "likely") + page.evaluate(PAINTED, "possible")


def test_one_click_lists_the_findings_and_highlights_them_in_place(browser, shop):
    page = browser.open(f"{shop.url}/terminos")
    untouched = page.content()
    panel = browser.open_panel(page)

    card = panel.locator(".card", has_text=NO_LIABILITY)
    expect(card).to_contain_text("Potencialmente abusiva.")
    expect(card.get_by_role("link").first).to_contain_text("16 e)")
    card.get_by_text("Cláusulas parecidas").first.click()
    expect(card.locator("details blockquote").first).to_be_visible()
    expect(panel.locator(".card", has_text=ONE_SIDED)).to_be_visible()
    assert panel.locator(".checked .grade").inner_text() in ("B", "C", "D", "E")
    assert NO_LIABILITY in painted(page)
    assert ONE_SIDED in painted(page)
    assert dict(CLAUSES)["Precios"] not in page.evaluate(PAINTED, "clause")
    assert page.content() == untouched
    assert f"chrome-extension://{browser.id}" == EXTENSION_ORIGIN


def test_closing_the_panel_clears_the_highlights(browser, shop):
    page = browser.open(f"{shop.url}/terminos")
    panel = browser.open_panel(page)
    expect(panel.locator(".checked")).to_contain_text("provisional")
    assert painted(page)
    panel.close()
    wait_until(lambda: page.evaluate("CSS.highlights.size") == 0)


def test_choosing_a_finding_scrolls_to_it_with_the_mouse_or_the_keyboard(browser, shop):
    page = browser.open(f"{shop.url}/terminos")
    panel = browser.open_panel(page)
    expect(page.get_by_text(ONE_SIDED)).not_to_be_in_viewport()

    panel.locator(".card > blockquote", has_text=ONE_SIDED).click()
    expect(page.get_by_text(ONE_SIDED)).to_be_in_viewport()
    assert ONE_SIDED in page.evaluate(PAINTED, "chosen")

    page.evaluate("scrollTo(0, 0)")
    panel.locator(".card", has_text=NO_LIABILITY).get_by_role("button").press("Enter")
    expect(page.get_by_text(NO_LIABILITY)).to_be_in_viewport()
    assert ONE_SIDED not in page.evaluate(PAINTED, "chosen")


def test_markup_inside_a_clause_stays_text(browser, shop):
    sentence = f"{NO_LIABILITY[:-1]}, ni por el aviso {MARKUP.partition('aviso ')[2]}"
    shop.pages["/marcado"] = with_more(f"<h2>&lt;u&gt;Exención&lt;/u&gt;</h2><p>{escape(sentence)}</p>")
    page = browser.open(f"{shop.url}/marcado")
    panel = browser.open_panel(page)

    expect(panel.locator(".card > blockquote", has_text=sentence)).to_be_visible()
    expect(panel.get_by_text("<u>Exención</u>")).to_be_visible()
    assert sentence in painted(page)
    assert panel.locator("img, b, u").count() == page.locator("img, b, u").count() == 0
    assert "roto" not in panel.title() + page.title()


def test_it_reads_what_scripts_show_and_finds_clauses_in_awkward_places(browser, shop):
    split = unicodedata.normalize("NFD", NO_LIABILITY).replace("responsable", "<b>respon</b>sable\n  ")
    shadow = f"<script>box.attachShadow({{mode: 'open'}}).innerHTML = '<p>{ONE_SIDED}</p>'</script>"
    closed = f"<details><summary>Exención</summary><ol><li>{split}</li></ol></details>"
    shop.pages["/dificil"] = with_more(f"{closed}<h2>Cambios</h2><div id=box></div>{shadow}")
    page = browser.open(f"{shop.url}/dificil")
    panel = browser.open_panel(page)

    panel.locator(".card", has_text=NO_LIABILITY).get_by_role("button").click()
    expect(page.locator("details b")).to_be_in_viewport()
    assert NO_LIABILITY in " ".join(unicodedata.normalize("NFC", painted(page)).split())
    assert ONE_SIDED in painted(page)


def test_it_scrolls_to_the_sentence_in_a_frame_whose_text_is_one_element(browser, shop):
    lines = [text for _, text in (*CLAUSES[:2], ("", ONE_SIDED), *CLAUSES[2:])]
    shop.pages["/dentro"] = html(f"<h1>Términos y condiciones</h1><div>{('<br>' * 12).join(lines)}</div>")
    shop.pages["/marco"] = html("<main><iframe src=/dentro width=700 height=300></iframe></main>")
    page = browser.open(f"{shop.url}/marco")
    panel = browser.open_panel(page)

    panel.locator(".card", has_text=ONE_SIDED).get_by_role("button").click()
    page.frames[1].wait_for_function("CSS.highlights.has('letrachica-chosen')")
    assert 0 < page.frames[1].evaluate(CHOSEN_TOP) < 0.9


def test_another_page_offers_the_terms_link_and_follows_it(browser, shop):
    page = browser.open(f"{shop.url}/")
    panel = browser.open_panel(page)

    expect(panel.locator(".offer .address")).to_have_text(f"{shop.url}/terminos")
    assert panel.locator(".grade, .card").count() == 0
    panel.get_by_role("button", name="Abrir y analizar los términos").click()
    expect(panel.locator(".card", has_text=NO_LIABILITY)).to_be_visible()
    assert page.url == f"{shop.url}/terminos"


def test_a_known_shop_shows_its_grade_and_what_changed_last(browser, shop, server):
    panel = browser.open_panel(browser.open(f"{shop.url}/conocida/producto"))

    known = panel.locator(".archive")
    expect(known.get_by_role("img", name="Nota C")).to_be_visible()
    expect(known).to_contain_text("Tienda <i>Quillay</i>")
    expect(known).to_contain_text("Empeoró")
    expect(known).to_contain_text("potencialmente abusivo: Garantía legal limitada.Sin revisión humana.")
    expect(known).to_contain_text("entre el 10 de enero de 2026 y el 10 de marzo de 2026")
    known.get_by_text("Ver el texto que cambió").click()
    expect(known.locator("blockquote")).to_have_text([FAIR[2], SHORT_GUARANTEE])
    for link in known.get_by_role("link").all():
        assert browser.context.request.get(link.get_attribute("href")).ok

    panel.get_by_role("button", name="English").click()
    expect(known).to_contain_text("Got worse")
    panel.get_by_role("button", name="Español").click()


def test_it_sends_the_page_only_on_a_click_only_to_the_server_and_without_what_was_typed(browser, shop, server):
    form = "<input value=secreto-1><textarea>secreto-2</textarea><p data-session=secreto-3><script>'secreto-4'</script>"
    shop.pages["/formulario"] = terms_page(clauses=ESCAPED, extra=form)
    page = browser.open(f"{shop.url}/")
    panel = browser.open_panel(page)
    expect(panel.locator(".offer")).to_be_visible()
    panel.evaluate("""() => {
        window.real = fetch.bind(window);
        window.sent = [];
        window.fetch = async (url, how) => (sent.push([url, await how.body.get("file").text()]), real(url, how));
    }""")

    page.goto(f"{shop.url}/formulario")
    expect(panel.get_by_text("Cambiaste de página")).to_be_visible()
    assert panel.evaluate("sent") == []

    browser.click_icon(page)
    expect(panel.locator(".card", has_text=NO_LIABILITY)).to_be_visible()
    ((url, copy),) = panel.evaluate("sent")
    assert url == f"{server.url}/api/v1/check"
    assert NO_LIABILITY in copy
    assert "secreto" not in copy
    assert panel.evaluate("url => real(url).catch(() => 'blocked')", f"{shop.url}/fuga") == "blocked"
    assert "/fuga" not in shop.paths


def test_a_shop_s_own_script_cannot_call_the_analysis(browser, shop, server):
    page = browser.open(f"{shop.url}/")
    with page.expect_response(f"{server.url}/api/v1/check") as answer:
        page.evaluate(
            "url => fetch(url, {method: 'POST', mode: 'no-cors', body: 'hola'}).catch(() => {})",
            f"{server.url}/api/v1/check",
        )
    assert answer.value.status == 403


def test_the_manifest_asks_for_no_site(tmp_path):
    folder, _ = install_extension(Settings(home=tmp_path))
    manifest = json.loads((folder / "manifest.json").read_bytes())

    assert manifest["permissions"] == ["activeTab", "scripting", "sidePanel"]
    assert not manifest.keys() & {"host_permissions", "content_scripts", "externally_connectable"}
