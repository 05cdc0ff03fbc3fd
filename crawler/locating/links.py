"""The links of a page that could matter, read once however many questions are asked of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lxml.html import HtmlElement

from crawler.extraction import base_url, parse_html
from crawler.locating.addresses import absolute
from crawler.locating.keywords import with_a_stem
from domain.documents import Page
from domain.errors import UnreadableDocument
from domain.text import clean

MOST_LINKS = 2000  # that hold a keyword; a large retailer's home page has a tenth of this
MOST_TEXT = 2_000_000  # characters in all links; only unclosed links, each holding the rest, come near it
_NOT_MARKUP = (b"%PDF", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8")
_CLICKABLE = ("a", "area", "button")
_SCRIPTED = re.compile(
    r"""(?:open\w*\(|popup\w*\(|location(?:\.href)?\s*=|assign\(|\((?=\s*['"][^'"\s]+\.(?:html?|php|aspx?|pdf)\b))"""
    r"""\s*['"]([^'"\s]*[/.][^'"\s]*)"""
)
_NO_ADDRESS = re.compile(r"$|#(?!!?/.)|javascript:|.{0,200}(?:\{\{|\$\{)", re.I)  # the last is an unfilled template
_FOOTER = re.compile(r"footer|\bpie\b|colophon|copyright", re.I)


@dataclass(frozen=True, slots=True)
class Link:
    url: str | None  # None where a click only runs a script or moves within the page
    text: str
    in_footer: bool
    fragment: str = ""


def page_links(page: Page) -> tuple[Link, ...]:
    """Return the page's links in document order. A page that cannot be parsed has none."""
    return _read(page.url, page.body, page.content_type, page.rendered)


def page_tree(page: Page) -> HtmlElement | None:
    """Return the tree of a web page, shared by its callers, who must not change it. Other formats have none."""
    return _parse(page.url, page.body, page.content_type, page.rendered)


@lru_cache(maxsize=1)
def _parse(url: str, body: bytes, content_type: str, rendered: bool) -> HtmlElement | None:
    try:
        return None if body.startswith(_NOT_MARKUP) else parse_html(Page(url, body, content_type, rendered=rendered))
    except UnreadableDocument:
        return None


@lru_cache(maxsize=2)
def _read(url: str, body: bytes, content_type: str, rendered: bool) -> tuple[Link, ...]:
    page = Page(url, body, content_type, rendered=rendered)
    if (tree := page_tree(page)) is None:
        return ()
    base, links = base_url(page, tree), []
    clickable = list(_clickable(tree))
    for position in with_a_stem([f"{href} {text}" for _, href, text in clickable])[-MOST_LINKS:]:
        element, href, text = clickable[position]
        address = None if _NO_ADDRESS.match(href) else absolute(base, href)
        if address or _NO_ADDRESS.match(href):
            links.append(Link(address, clean(text), _in_footer(element), href.partition("#")[2]))
    return tuple(links)


def _clickable(tree: HtmlElement) -> Iterator[tuple[HtmlElement, str, str]]:
    read = 0
    for element in tree.iter(*_CLICKABLE):
        text = link_text(element)
        if (read := read + len(text)) > MOST_TEXT:
            return
        yield element, link_target(element), text


def link_target(element: HtmlElement) -> str:
    href = element.get("href", "").strip()
    if href and not href.lower().startswith(("#", "javascript:")):
        return href
    scripted = _SCRIPTED.search(f"{href} {element.get('onclick', '')}"[:1000])
    return scripted[1] if scripted else element.get("data-href") or element.get("data-url") or href


def link_text(element: HtmlElement) -> str:
    if not len(element):
        text = element.text or ""
    else:
        text = " ".join(element.itertext())
        if "{" in text:  # an icon's inline style sheet
            text = " ".join(element.xpath(".//text()[not(parent::style or parent::script)]"))
    if text := " ".join(text.split()):
        return text
    label = element.get("aria-label") or element.get("title") or element.get("alt")
    return label or next((image.get("alt", "") for image in element.iter("img")), "")


def _in_footer(element: HtmlElement) -> bool:
    return any(
        parent.tag == "footer" or _FOOTER.search(f"{parent.get('id')} {parent.get('class')}")
        for parent in element.iterancestors()
        if parent.tag not in ("body", "html")
    )
