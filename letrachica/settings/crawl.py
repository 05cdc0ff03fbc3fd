"""Settings of the crawl."""

from typing import Literal

from pydantic import BaseModel, Field

from crawler.options import CrawlOptions

_DEFAULT = CrawlOptions()


class CrawlSettings(BaseModel):
    network: Literal["public", "loopback"] = Field(
        default=_DEFAULT.network, description="`public` refuses private addresses; `loopback` refuses everything else."
    )
    browser: Literal["auto", "never"] = Field(
        default=_DEFAULT.browser, description="Use Chromium for pages that need it."
    )
    delay: float = Field(default=_DEFAULT.delay, ge=0, le=600, description="Seconds between requests to one host.")
    contact: str | None = Field(
        default=None,
        pattern=r"^[ -~]{1,200}$",
        description="Your web or e-mail address, in ASCII. It goes in the user agent, so that sites can reach you.",
    )
    concurrency: int = Field(default=_DEFAULT.concurrency, ge=1, le=2000, description="Merchants visited at once.")
    parsers: int | None = Field(
        default=None, ge=1, description="Most processes that read pages. By default, one for each core."
    )
    chromium: str | None = Field(
        default=None, description="Chromium's path or command. By default, the one on PATH, else Playwright's own."
    )
    browsers: int = Field(default=_DEFAULT.browsers, ge=1, le=64, description="Most Chromium instances at once.")
    max_body_mb: float = Field(
        default=_DEFAULT.max_body_mb, gt=0, le=500, description="Largest page in megabytes, also once decompressed."
    )
    max_redirects: int = Field(default=_DEFAULT.max_redirects, ge=0, le=50, description="Most redirects in a row.")
    search_budget: int = Field(
        default=_DEFAULT.search_budget, ge=1, le=200, description="Most addresses tried in search of one document."
    )
    request_timeout: float = Field(default=_DEFAULT.request_timeout, gt=0, description="Seconds for one download.")
    parse_timeout: float = Field(default=_DEFAULT.parse_timeout, gt=0, description="Seconds to parse one document.")
    render_timeout: float = Field(
        default=_DEFAULT.render_timeout, gt=0, description="Seconds for one page in the browser."
    )
    site_timeout: float = Field(
        default=_DEFAULT.site_timeout,
        gt=0,
        description="Seconds that one merchant may take, without our own pauses and queues.",
    )
