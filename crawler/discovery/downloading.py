"""Fetching a source's list, under the same address rule and limits as any page."""

from dataclasses import replace

from yarl import URL

from crawler.discovery.sources.source import Source
from crawler.failures import NotRead
from crawler.network.fetcher import Fetcher
from crawler.network.robots import Rules
from crawler.network.web import Web
from crawler.options import CrawlOptions
from domain.clock import now
from domain.errors import LetraChicaError
from domain.outcomes import Outcome


class _ServiceFetcher(Fetcher):
    """A fetcher that skips robots.txt, for list services that document their addresses for programs."""

    async def rules(self, url: URL) -> Rules:
        return Rules()


def download_options(options: CrawlOptions) -> CrawlOptions:
    """Return the options with higher size and time limits.

    Tranco's file has about 10 MB, and Overpass may think for three minutes.
    """
    return replace(options, max_body_mb=60, request_timeout=300, site_timeout=900)


async def download(web: Web, source: Source) -> bytes:
    with _ServiceFetcher(web) as fetcher:

        async def get(address: str) -> bytes | None:
            try:
                return (await fetcher.get(address, {"Accept": "*/*"})).page.body
            except NotRead as failure:
                if failure.outcome is Outcome.NOT_FOUND:
                    return None
                raise LetraChicaError(failure.detail) from None

        return await source.fetch(get, source.address, now().date())
