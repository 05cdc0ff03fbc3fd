"""The network, parsers and browser that all of a night's visits share."""

import logging
from functools import cached_property
from typing import TYPE_CHECKING

from crawler.chromium import find_chromium
from crawler.network.web import Web
from crawler.parsing.jobs import closure
from crawler.parsing.pool import ParserPool

if TYPE_CHECKING:
    from crawler.browser.rendering import Renderer

log = logging.getLogger(__name__)


class Tools:
    def __init__(self, web: Web) -> None:
        self.web, self.options = web, web.options
        self.parsers = ParserPool(web.options.parsers, web.options.parse_timeout)
        web.closure = lambda page: self.parsers.run(closure, page)

    @cached_property
    def renderer(self) -> "Renderer | None":
        """Return the renderer, or None without a browser. Playwright is loaded only on first use."""
        if self.options.browser == "never":
            return None
        if find_chromium(self.options.chromium) is None:
            log.warning("Chromium was not found, so pages that need a browser cannot be read")
            return None
        from crawler.browser.rendering import Renderer

        return Renderer(self.web)

    async def close(self) -> None:
        self.parsers.close()
        if renderer := vars(self).get("renderer"):
            await renderer.close()
        if self.web.held:
            await self.web.held.close()
