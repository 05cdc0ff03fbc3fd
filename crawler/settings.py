"""Scrapy's settings. What an operator may change is in `CrawlOptions`."""

from scrapy.settings import default_settings as _defaults

BOT_NAME = "letrachica"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"
LOG_LEVEL = "WARNING"

# Plain asyncio, which Playwright needs too.
TWISTED_REACTOR_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
MEMUSAGE_ENABLED = False

DOWNLOAD_HANDLERS = {
    **dict.fromkeys(_defaults.DOWNLOAD_HANDLERS_BASE),
    "http": "crawler.network.handler.GuardedHandler",
    "https": "crawler.network.handler.GuardedHandler",
}
DOWNLOAD_WARNSIZE = 0
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    "Accept-Language": "es-CL,es;q=0.9,en;q=0.5",
}

# Redirects, retries, cookies, robots.txt and pauses belong to a visit, and are in `crawler.network`. Scrapy's own
# keep state for every host ever seen, ignore Crawl-delay and Retry-After, and take a failing robots.txt as consent.
DOWNLOADER_MIDDLEWARES = {
    **dict.fromkeys(_defaults.DOWNLOADER_MIDDLEWARES_BASE),
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "crawler.network.compression.BudgetedCompression": 590,
}
CONCURRENT_REQUESTS = 0  # no limit here: `concurrency` counts whole visits
CONCURRENT_REQUESTS_PER_DOMAIN = 100_000  # likewise, since all requests share one slot
