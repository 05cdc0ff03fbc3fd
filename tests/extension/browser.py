"""Chromium with the extension loaded, and its toolbar icon.

The icon is pressed through the DevTools protocol, which grants activeTab as a person's click does. So the tests
grant nothing themselves, and the manifest is the one that users load.
"""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from crawler.chromium import find_chromium, launch_options
from tests.support.needs import need

PATIENCE = 25_000  # milliseconds; the first check loads the models
PANEL = {"width": 360, "height": 800}


class Browser:
    def __init__(self, context):
        self.context = context
        self._protocol = context.browser.new_browser_cdp_session()
        self.id = None

    def load(self, folder):
        self.id = self._protocol.send("Extensions.loadUnpacked", {"path": str(folder)})["id"]
        page = self.context.pages[0]
        while not any(
            each.evaluate("chrome.action?.onClicked.hasListeners()") for each in self.context.service_workers
        ):
            page.wait_for_timeout(50)

    def open(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def click_icon(self, page):
        tabs = self._protocol.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        (tab,) = (tab for tab in tabs if tab["url"] == page.url)
        self._protocol.send("Extensions.triggerAction", {"id": self.id, "targetId": tab["targetId"]})

    def open_panel(self, page):
        with self.context.expect_page() as opened:
            self.click_icon(page)
        opened.value.set_viewport_size(PANEL)
        return opened.value


@contextmanager
def with_extension(folder, profile):
    need(find_chromium(None), "Chromium is not installed")
    options = launch_options(None)
    options["args"] += [
        "--enable-unsafe-extension-debugging",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PW_CHROMIUM_ATTACH_TO_OTHER", "1")  # or Playwright would not see a side panel
        with sync_playwright() as playwright:
            launch = playwright.chromium.launch_persistent_context
            context = launch(profile, ignore_default_args=["--disable-extensions"], **options)
            context.set_default_timeout(PATIENCE)
            expect.set_options(timeout=PATIENCE)
            browser = Browser(context)
            browser.load(folder)
            yield browser
            context.close()
