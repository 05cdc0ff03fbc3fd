"""Candidates from a sitemap: XML or plain text, gzipped or not, or an index of other sitemaps."""

import html
import re
import zlib
from itertools import islice

from crawler.locating.addresses import absolute, site, split
from crawler.locating.keywords import with_a_stem
from crawler.locating.ranking import Candidate, best_first, link_score
from crawler.locating.rules import DOUBTFUL
from domain.documents import Page
from domain.kinds import TERMS

MOST_BYTES = 10 * 2**20  # once unpacked; the rest is not read, and pages come before goods in most sitemaps
MOST_ADDRESSES = 50_000  # the protocol's own limit
MOST_SCORED = 2000  # addresses with a keyword; scoring costs a hundred times more than skipping
MOST_CHILDREN = 3  # a site's pages fit in one; the others list goods

# No XML parser: a cut or malformed file still gives its addresses, and entities are never expanded.
_LOCATION = re.compile(r"<(?:(?!image:|video:)\w{1,20}:)?loc>\s{0,200}(?:<!\[CDATA\[)?([^<>\]]{1,2000})")
_PLAIN_ADDRESS = re.compile(r"^(https?://\S{1,2000})", re.M)
_INDEX = re.compile(r"<(?:\w{1,20}:)?sitemapindex\b")
_PAGES = re.compile(r"page|pagina|cms|static|content|legal|polic|custom|route|institu|misc", re.I)
_GOODS = re.compile(
    r"produ|categor|collection|brand|marca|depart|blog|post(?!s-page)|news|tag|image|video|author", re.I
)


def sitemap_candidates(page: Page, kind: str = TERMS) -> tuple[list[Candidate], list[str]]:
    """The candidates that a sitemap lists, and the child sitemaps worth reading; both the best first."""
    text = _unpacked(page.body)
    pattern = _LOCATION if "loc>" in text else _PLAIN_ADDRESS
    listed = [html.unescape(found[1].strip()) for found in islice(pattern.finditer(text), MOST_ADDRESSES)]
    if _INDEX.search(text):
        return [], _children(page, listed)
    likely = with_a_stem([f"/{address.split('/', 3)[-1]}" for address in listed])
    shortest = sorted((listed[position] for position in likely), key=len)[:MOST_SCORED]
    urls = (url for address in shortest if (url := absolute(page.url, address)))
    found = (Candidate(url, "", link_score(url, kind=kind)) for url in urls)
    return best_first(candidate for candidate in found if candidate.score >= DOUBTFUL), []


def _children(page: Page, listed: list[str]) -> list[str]:
    urls = dict.fromkeys(url for address in listed[:MOST_SCORED] if (url := absolute(page.url, address)))
    names = {url: split(url).path.rpartition("/")[2] for url in urls if url != page.url}
    worth = [url for url, name in names.items() if not _GOODS.search(name)]
    return sorted(worth, key=lambda url: (not _PAGES.search(names[url]), site(url) != site(page.url)))[:MOST_CHILDREN]


def _unpacked(body: bytes) -> str:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES)
        except zlib.error:
            return ""
    return body[:MOST_BYTES].decode("utf-16" if body.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
