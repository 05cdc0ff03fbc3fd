"""What all the fetchers of one crawl share."""

from collections.abc import Awaitable, Callable

from scrapy import Request
from scrapy.http import Response

from crawler.network.budget import DownloadBudget
from crawler.network.claims import Claims, HeldHosts
from crawler.network.outage import OutageWatch
from crawler.network.resolver import Resolver
from crawler.network.robots import Robots
from crawler.network.throttle import Throttle
from crawler.options import CrawlOptions
from domain.documents import Page
from domain.outcomes import Outcome

# The outcome and its reason, if a page is a challenge or the notice of a parked or closed site.
Closure = Callable[[Page], Awaitable[tuple[Outcome, str] | None]]
_ROBOTS_PER_VISIT = 4  # origins that a visit may have in use: with and without www, a file host, a help centre


async def _unknown(_: Page) -> None:
    return None


class Web:
    """The network state of one crawl.

    A spider makes one from its engine's `download_async`, and then a `Fetcher` for each site.
    """

    def __init__(
        self,
        options: CrawlOptions,
        resolver: Resolver,
        download: Callable[[Request], Awaitable[Response]],
        claims: Claims | None = None,
    ) -> None:
        self.options, self.resolver, self.download = options, resolver, download
        self.held = None if claims is None else HeldHosts(claims)
        self.throttle = Throttle(options.delay, self.held)
        self.robots = Robots(size=_ROBOTS_PER_VISIT * max(options.concurrency, 32))
        self.outage = OutageWatch(options, resolver)
        self.budget = DownloadBudget()
        self.closure: Closure = _unknown  # set by whoever has parsers
