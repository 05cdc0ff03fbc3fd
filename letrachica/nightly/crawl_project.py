"""The settings that `scrapy.cfg` names: the crawler's own, and the way to the archive."""

from crawler.settings import *  # noqa: F403

ARCHIVE_NIGHT = "letrachica.nightly.crawling.night_for_spider"
