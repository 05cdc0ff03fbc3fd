"""The way to Chile's version of a page: its alternate link, or its country list or selector."""

import re
from collections.abc import Iterator
from urllib.parse import urlencode

from lxml.html import HtmlElement

from crawler.extraction import base_url
from crawler.locating.addresses import absolute, site, words
from crawler.locating.countries import CHILE, country_of
from crawler.locating.links import link_target, link_text, page_tree
from domain.documents import Page

_MAY_OFFER_CHILE = re.compile(rb"Chile|CHILE|[-_](?:CL|cl)[/\"'\s>]|/cl/?[\"'\s>]")
_ONLY_A_FLAG = ("", "🇨🇱", "CL")
_CHILES_FOLDER = re.compile(r"/(?:es[-_])?cl/?$", re.I)
_LANGUAGE = r"(?:espanol|spanish|es|cl|clp)"
_CHILE = re.compile(
    rf"(?:{_LANGUAGE} |(?:ir a|go to|bandera de|sitio de|terminos y condiciones(?: de| para)?) )?chile(?: {_LANGUAGE})*"
)


def chile_link(page: Page) -> str | None:
    """Return the address that the page offers for Chile, on the same seller's sites."""
    if not _MAY_OFFER_CHILE.search(page.body) or (tree := page_tree(page)) is None:
        return None
    base, brand = base_url(page, tree), _brand(page.url)
    alternates = tree.xpath("//*[@hreflang][@href]")
    stated = [link.get("href") for link in alternates if link.get("hreflang").lower().replace("_", "-") == "es-cl"]
    if url := next(filter(None, (absolute(base, href) for href in stated)), None):
        return url if url != page.url else None
    urls = [url for href in _choices(tree) if (url := absolute(base, href)) and url != page.url]
    own = [url for url in urls if brand in _brand(url) or _brand(url) in brand]
    # A list of countries on a terms page comes before the site's selector, which leads to a home page.
    folder = page.url.rstrip("/")
    return min(own, key=lambda url: (not url.startswith(folder), country_of(url) != CHILE), default=None)


def _choices(tree: HtmlElement) -> Iterator[str]:
    for element in tree.iter("a", "area", "button", "option"):
        text = link_text(element)
        is_a_flag = text in _ONLY_A_FLAG and _CHILES_FOLDER.search(element.get("href", ""))
        if not is_a_flag and ("chile" not in text.lower() or not _CHILE.fullmatch(words(text))):
            continue
        target, value = link_target(element), element.get("value", "")
        if target and not target.startswith("#"):
            yield target
        elif "/" in value or "?" in value:
            yield value
        elif query := _form_query(element, value):
            yield query


def _form_query(option: HtmlElement, value: str) -> str | None:
    """Return where a GET form that only chooses a country leads, or None. A POST form is never sent."""
    form, field = (next(option.iterancestors(tag), None) for tag in ("form", "select"))
    name = (option if field is None else field).get("name")
    if form is None or not name or not value or form.get("method", "get").lower() != "get":
        return None
    if form.xpath(".//textarea | .//input[not(@type='hidden' or @type='submit')]"):
        return None
    hidden = {one.get("name"): one.get("value", "") for one in form.xpath(".//input[@type='hidden'][@name]")}
    return f"{form.get('action', '').partition('?')[0]}?{urlencode({**hidden, name: value})}"


def _brand(url: str) -> str:
    return site(url).partition(".")[0]
