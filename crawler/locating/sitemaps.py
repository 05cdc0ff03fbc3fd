"""Candidates from a sitemap: XML or plain text, gzipped or not, or an index of other sitemaps."""

import html
import re
import zlib
from itertools import islice

from crawler.locating.addresses import absolute, host, listed_folder, path_labels, site, split
from crawler.locating.countries import CHILE, country_of
from crawler.locating.keywords import with_a_stem
from crawler.locating.ranking import Candidate, best_first, link_score
from crawler.locating.rules import DOUBTFUL
from domain.documents import Page

MOST_BYTES = 10 * 2**20  # once unpacked; the rest is not read, and pages come before goods in most sitemaps
MOST_ADDRESSES = 50_000  # the protocol's own limit
MOST_SCORED = 2000  # addresses with a keyword; scoring costs a hundred times more than skipping
MOST_CHILDREN = 3  # a site's pages fit in one; the others list goods

# No XML parser: a cut or malformed file still gives its addresses, and entities are never expanded.
_LOCATION = re.compile(r"<(?:(?!image:|video:)\w{1,20}:)?loc>\s{0,200}(?:<!\[CDATA\[)?([^<>\]]{1,2000})")
_PLAIN_ADDRESS = re.compile(r"^(https?://\S{1,2000})", re.M)
_INDEX = re.compile(r"<(?:\w{1,20}:)?sitemapindex\b")
_PAGES = re.compile(r"page|pagina|cms|static|content|legal|polic|custom|route|institu|misc", re.I)
_DOCUMENT_HOST = re.compile(r"(?:(?:centrode)?ayuda|help|soporte|support|legal|static|cdn)\.")
_GOODS = re.compile(
    r"produ|categor|collection|brand|marca|depart|blog|post(?!s-page)|news|tag|image|video|author", re.I
)


def sitemap_candidates(page: Page, home_url: str) -> tuple[list[Candidate], list[str]]:
    """Return the candidates that a sitemap lists and the child sitemaps worth reading, both the best first.

    Each is taken on the home page's host: a sitemap often names the test site that it was built on.
    """
    text = _unpacked(page.body)
    pattern = _LOCATION if "loc>" in text else _PLAIN_ADDRESS
    listed = [html.unescape(found[1].strip()) for found in islice(pattern.finditer(text), MOST_ADDRESSES)]
    if _INDEX.search(text):
        return [], best_sitemaps([url for url in _absolute(page, listed[:MOST_SCORED]) if url != page.url], home_url)
    likely = with_a_stem([f"/{address.split('/', 3)[-1]}" for address in listed])
    shortest = sorted((listed[position] for position in likely), key=len)[:MOST_SCORED]
    urls = [_on_own_host(url, home_url) for url in _absolute(page, shortest)]
    found = [Candidate(url, "", score) for url in urls if (score := link_score(url)) >= DOUBTFUL]
    folder = listed_folder(home_url)
    inside = [candidate for candidate in found if split(candidate.url).path.startswith(folder)]
    return best_first(inside or (one for one in found if _is_for_the_whole_site(one.url)), home_url), []


def _on_own_host(url: str, home_url: str) -> str:
    if site(url) == site(home_url) and _DOCUMENT_HOST.match(host(url)):
        return url
    home = split(home_url)
    return split(url)._replace(scheme=home.scheme, netloc=home.netloc).geturl()


def _is_for_the_whole_site(url: str) -> bool:
    """Whether the address is outside the folder of any other shop or country."""
    return country_of(url) == CHILE or all(_PAGES.search(folder) for folder in path_labels(url)[:-1][:1])


def _absolute(page: Page, addresses: list[str]) -> list[str]:
    return [url for address in addresses if (url := absolute(page.url, address))]


def best_sitemaps(urls: list[str], home_url: str) -> list[str]:
    """Return the sitemaps worth reading, Chile's first. One on another host is first tried on the home page's."""
    names = {url: split(url).path.rpartition("/")[2] for url in urls}
    folder = listed_folder(home_url)

    def rank(url: str) -> tuple[int, bool, bool]:
        country = country_of(re.sub(r"(?<=sitemap)[-_.]|[-_.](?=sitemap|pages|xml)", "/", split(url).path))
        is_ours = country == CHILE or (folder != "/" and split(url).path.startswith(folder))
        return 0 if is_ours else 2 if country else 1, not _PAGES.search(names[url]), site(url) != site(home_url)

    worth = sorted((url for url, name in names.items() if not _GOODS.search(name)), key=rank)[:MOST_CHILDREN]
    return list(dict.fromkeys(each for url in worth for each in (_on_own_host(url, home_url), url)))


def _unpacked(body: bytes) -> str:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES)
        except zlib.error:
            return ""
    return body[:MOST_BYTES].decode("utf-16" if body.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
