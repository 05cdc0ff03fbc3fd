"""An HTML or Markdown page to the blocks of its document."""

import re
from dataclasses import dataclass, replace

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector

from crawler.extraction.blocks import Block
from crawler.extraction.body import find_body
from crawler.extraction.decoding import decode, repair
from crawler.extraction.kinds import Surroundings
from crawler.extraction.limits import MAX_LINES, MAX_MARKDOWN, check_limit
from crawler.extraction.markup import parse_plain, stops_short
from crawler.extraction.notices import notice_in_page
from crawler.extraction.trimming import without_page_parts
from crawler.extraction.walk import UNREAD_TAGS, Walk
from domain.documents import Page
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome
from domain.text import clean

_LONGEST_HEADING = 200
_A_SHORT_BODY = 5000  # characters; a page with more is no notice
_FRONT_MATTER = re.compile(r"\A---\s*\n(?:\w[\w-]*:.*\n)+---\s*\n")


@dataclass(frozen=True, slots=True)
class ParsedPage:
    """One page of any format, read."""

    blocks: list[Block]
    around: Surroundings = Surroundings()  # noqa: RUF009  (frozen)
    container: str | None = None
    truncated: bool = False


def read_html(page: Page, selector: str | None, container: str | None) -> ParsedPage:
    root = parse_plain(page)
    around = Surroundings(
        is_web_page=True,
        title=clean(repair(root.findtext("head/title") or "")),
        heading=clean(repair(root.xpath("string((//h1[normalize-space()])[last()])")[:_LONGEST_HEADING])),
        has_scripts=next(root.iter("script", "iframe", "frame", "embed", "object"), None) is not None,
        asks_for_password=any(field.get("type") == "password" for field in root.iter("input")),
        filed_as_news=b'NewsArticle"' in page.body or b'"BlogPosting"' in page.body,
    )
    etree.strip_elements(root, *UNREAD_TAGS, with_tail=False)
    # An unclosed head swallows the elements after it that libxml2 does not know.
    for stray in root.xpath("head/*[*]"):
        root.append(stray)
    if selector is not None:
        blocks, container = _selected(root, selector), None
    else:
        blocks, container = find_body(root, container)
        blocks = without_page_parts(blocks)
    if sum(len(block.text) for block in blocks) < _A_SHORT_BODY:
        around = replace(around, notice=notice_in_page(page.body, root, around.title))
    return ParsedPage(blocks, around, container, stops_short(page.body))


def read_markdown(page: Page) -> ParsedPage:
    from markdown_it import MarkdownIt  # a crawl seldom needs it

    text = decode(page.body, page.content_type).replace("\r\n", "\n")
    check_limit(len(text), MAX_MARKDOWN, "characters of Markdown")
    check_limit(text.count("\n"), MAX_LINES, "lines")
    markup = MarkdownIt("commonmark").enable("table").render(_FRONT_MATTER.sub("", text))
    root = parse_plain(replace(page, body=markup.encode(errors="replace"), content_type=""))
    etree.strip_elements(root, *UNREAD_TAGS, with_tail=False)
    return ParsedPage(Walk(root).blocks)


def _selected(root: etree._Element, selector: str) -> list[Block]:
    try:
        matches = CSSSelector(selector, translator="html")(root)
    except (SelectorError, etree.XPathError):
        raise UnreadableDocument(Outcome.UNREADABLE, f"{selector!r} is not a CSS selector") from None
    chosen = set(matches)
    outermost = [element for element in matches if chosen.isdisjoint(element.iterancestors())]
    wrapper = root.makeelement("div")
    for element in outermost:
        element.tail = " "
        wrapper.append(element)
    return Walk(wrapper, spare=chosen.__contains__).blocks
