"""An HTML or Markdown page to the blocks of its document."""

import re
from dataclasses import replace

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector

from crawler.extraction.blocks import Block, ParsedPage, Surroundings
from crawler.extraction.body import find_body
from crawler.extraction.decoding import decode, repair
from crawler.extraction.gaps import gaps_in, mark_frames
from crawler.extraction.limits import MAX_LINES, MAX_MARKDOWN, check_limit
from crawler.extraction.markup import parse_html, parse_plain, stops_short
from crawler.extraction.notices import notice_in_page
from crawler.extraction.plain_text import text_blocks
from crawler.extraction.trimming import without_page_parts
from crawler.extraction.visibility import keep_what_is_seen, mark_icons, open_shadow_roots, style_sheet
from crawler.extraction.vocabulary import legal_words, named_kinds
from crawler.extraction.walk import UNREAD_TAGS, Walk
from domain.documents import Gap, Page
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome
from domain.text import clean

_LONGEST_HEADING = 200
_NO_BODY = 250  # characters of running text
_A_TEXT = 600
_A_SHORT_BODY = 5000  # characters; a page with more is no notice
_FRONT_MATTER = re.compile(r"\A---\s*\n(?:\w[\w-]*:.*\n)+---\s*\n")


def read_html(page: Page, selector: str | None, container: str | None) -> ParsedPage:
    root = parse_plain(page)
    open_shadow_roots(root)
    around = Surroundings(
        is_web_page=True,
        title=clean(repair(root.findtext("head/title") or "")),
        heading=clean(repair(root.xpath("string((//h1[normalize-space()])[last()])")[:_LONGEST_HEADING])),
        has_scripts=next(root.iter("script", "iframe", "frame", "embed", "object"), None) is not None,
        asks_for_password=any(field.get("type") == "password" for field in root.iter("input")),
        filed_as_news=b'NewsArticle"' in page.body or b'"BlogPosting"' in page.body,
    )
    unscripted = sum(len(element.xpath("string()")) for element in root.iter("noscript"))
    mark_frames(root)
    mark_icons(root)
    sheet = style_sheet(root)
    etree.strip_elements(root, *UNREAD_TAGS, with_tail=False)
    # An unclosed head swallows the elements after it that libxml2 does not know.
    for stray in root.xpath("head/*[*]"):
        root.append(stray)
    keep_what_is_seen(root, page.body, sheet)
    if selector is not None:
        blocks, body = _selected(root, selector)
        container = None
    else:
        blocks, body, container = find_body(root, container)
        blocks = without_page_parts(blocks)
        if sum(block.prose for block in blocks) < _NO_BODY and "terms" in named_kinds(
            f"{around.heading} {around.title}"
        ):
            has_text = unscripted + root.xpath("string-length(normalize-space(body))") > _A_TEXT
            blocks = (_by_trafilatura(page) if has_text else None) or blocks
    text = " ".join(block.text for block in blocks)
    if len(text) < _A_SHORT_BODY:
        around = replace(around, notice=notice_in_page(page.body, root, around.title))
    gaps = gaps_in(page, body, text, is_terms="terms" in named_kinds(around.heading or around.title)[:1])
    return ParsedPage(blocks, around, container, (Gap.CUT_OFF,) * stops_short(page.body) + gaps)


def _by_trafilatura(page: Page) -> list[Block] | None:
    """Return the body that trafilatura finds, if it reads as a legal text. On an empty shell it finds the banners."""
    import trafilatura  # slow to import, and seldom needed

    tree = parse_html(page)
    sheet = style_sheet(tree)
    etree.strip_tags(tree, "noscript")
    etree.strip_elements(tree, *UNREAD_TAGS, with_tail=False)  # the fingerprint would miss a change in a script
    keep_what_is_seen(tree, page.body, sheet)
    blocks = text_blocks(repair(trafilatura.extract(tree, favor_recall=True, include_comments=False) or ""))
    legal = sum(block.prose for block in blocks if legal_words(block.text) and "cookie" not in block.text.lower())
    return without_page_parts(blocks) if legal > max(_A_TEXT, sum(len(block.text) for block in blocks)) / 2 else None


def read_markdown(page: Page) -> ParsedPage:
    from markdown_it import MarkdownIt  # a crawl seldom needs it

    text = decode(page.body).replace("\r\n", "\n")
    check_limit(len(text), MAX_MARKDOWN, "characters of Markdown")
    check_limit(text.count("\n"), MAX_LINES, "lines")
    markup = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(_FRONT_MATTER.sub("", text))
    root = parse_plain(replace(page, body=markup.encode(errors="replace"), content_type=""))
    etree.strip_elements(root, *UNREAD_TAGS, with_tail=False)
    keep_what_is_seen(root, markup.encode(errors="replace"))
    return ParsedPage(Walk(root).blocks)


def _selected(root: etree._Element, selector: str) -> tuple[list[Block], etree._Element]:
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
    return Walk(wrapper, spare=chosen.__contains__).blocks, wrapper
