from playwright.sync_api import expect

from tests.extension.browser import with_extension
from tests.support.ollama import dead_server
from tests.support.web import Shop, terms_page


def test_with_the_server_off_it_says_how_to_start_it(cli, tmp_path):
    with dead_server() as server, Shop({"/terminos": terms_page()}) as shop:
        cli("extension", "--out", tmp_path / "extension", "--server", server)
        with with_extension(tmp_path / "extension", tmp_path / "profile") as browser:
            panel = browser.open_panel(browser.open(f"{shop.url}/terminos"))

            expect(panel.get_by_role("alert")).to_contain_text(f"letrachica serve --port {server.rpartition(':')[2]}")
            expect(panel.get_by_role("button", name="Reintentar")).to_be_visible()
            assert panel.locator(".grade").count() == 0
