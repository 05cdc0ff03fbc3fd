"""HTML to a tree, within the limits."""

import re
from collections.abc import Sized
from typing import Any

from lxml import etree, html

from crawler.extraction.decoding import decode
from crawler.extraction.emails import reveal_joomla
from crawler.extraction.limits import MAX_ATTRIBUTES, MAX_BYTES, MAX_DEPTH, MAX_TAGS, check_limit
from domain.documents import Page
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome

# Browsers read on past these, and libxml2 does not.
_EARLY_END = re.compile(rb"</(?:body|html|BODY|HTML)\s*>")
_TAG = re.compile(rb"""<[a-zA-Z](?:[^>"']++|"[^"]*+"|'[^']*+')*+""")
_TOO_DEEP = "boolean(" + "/*" * (MAX_DEPTH + 1) + ")"
_TAIL = 20_000  # bytes; caches and trackers append this much after the closing tag


def parse_html(page: Page) -> html.HtmlElement:
    """Return the page's tree, whatever its charset. An empty page gives an empty tree."""
    tree = _parse(page, html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True))
    assert isinstance(tree, html.HtmlElement)
    return tree


def parse_plain(page: Page) -> etree._Element:
    """Return the same tree without lxml.html's classes, which would double the cost of walking it."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    return _parse(page, parser)


def stops_short(body: bytes) -> bool:
    """Whether the markup was cut off. Minifiers drop the closing tags too, but leave nothing else open."""
    tail = body[-_TAIL:].lower()
    if b"</html" in tail or b"</body" in tail or b"\0" in tail:
        return False
    whole = body.lower()
    if b"</html" in whole or b"</body" in whole or b"<body" not in whole:
        return False
    return not whole.rstrip().endswith(b">") or whole.count(b"<div") > whole.count(b"</div")


def _parse(page: Page, parser: etree.HTMLParser) -> etree._Element:
    check_limit(len(page.body), MAX_BYTES, "bytes")
    if len(page.body) > 3 * MAX_TAGS:
        check_limit(page.body.count(b"<") - page.body.count(b"</"), MAX_TAGS, "tags")
    markup = reveal_joomla(decode(page.body)).encode(errors="replace")
    _check_attributes(markup)
    try:
        tree = etree.fromstring(_EARLY_END.sub(b"", markup.replace(b"\0", b"")), parser)
    except etree.LxmlError:
        tree = None
    if tree is None:
        return parser.makeelement("html")
    if tree.xpath(_TOO_DEEP):
        raise UnreadableDocument(Outcome.TOO_LARGE, f"the page nests more than {MAX_DEPTH} elements deep")
    return tree


def _check_attributes(markup: bytes) -> None:
    """Refuse a tag with too many. Scripts can look like one, so a parser that builds no tree has the last word."""
    long_tags = (tag for tag in _TAG.findall(markup) if len(tag) > 2 * MAX_ATTRIBUTES)
    if any(sum(map(tag.count, b" \t\r\n\f/\"'")) > MAX_ATTRIBUTES for tag in long_tags):
        counter: Any = _AttributeCounter()  # the stubs want every callback, and lxml does not
        etree.fromstring(markup, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=counter))


class _AttributeCounter:
    def start(self, tag: str, attributes: Sized) -> None:
        check_limit(len(attributes), MAX_ATTRIBUTES, "attributes in one tag")

    def close(self) -> None:
        pass
