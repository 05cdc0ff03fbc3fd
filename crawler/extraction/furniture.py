"""Telling a page's furniture (menus, footers, banners, dialogs) by the names in its markup."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from lxml.etree import XPath, _Element

from crawler.extraction.blocks import Block
from crawler.extraction.vocabulary import legal_words


class Role(Enum):
    FURNITURE = auto()  # left out unread
    DIALOG = auto()  # left out too, but may be where the terms are
    CONSENT = auto()  # a cookie banner if it asks for a click, else the terms' own section on cookies
    SUSPECT = auto()  # the name alone proves nothing: its text decides
    HEADER = auto()  # the page's if it is made of links, else a section's
    TOGGLE = auto()  # the title of a fold-out
    UNSEEN = auto()  # icons and hints for screen readers


_BY_TAG = {
    **dict.fromkeys(("nav", "footer", "contentinfo", "navigation", "menu", "menubar", "tablist"), Role.FURNITURE),
    **dict.fromkeys(("listbox", "combobox", "tooltip", "search"), Role.FURNITURE),
    **dict.fromkeys(("dialog", "alertdialog"), Role.DIALOG),
    **dict.fromkeys(("aside", "form", "complementary", "alert", "status"), Role.SUSPECT),
    **dict.fromkeys(("header", "banner"), Role.HEADER),
    **dict.fromkeys(("summary", "dt"), Role.TOGGLE),
}
_BY_NAME = [
    (role, re.compile(rf"(?<![a-z])(?:{names})(?![a-z])"))
    for role, names in (
        (Role.UNSEEN, r"sr-only|visually-?hidden|screen-reader-text|material-(?:icons|symbols)"),
        (
            Role.TOGGLE,
            r"(?:accordion|toggle|collapsible|collapse|tab)[a-z_-]{0,8}(?:title|header|heading|button|trigger)",
        ),
        (Role.CONSENT, r"cookies?[a-z]*|consent[a-z]*|gdpr|onetrust|ot-sdk|cybot|cmplz|cky|usercentrics|didomi|osano"),
        (
            Role.FURNITURE,
            r"(?<!card-)(?<!panel-)(?<!table-)(?<!has-)(?<!no-)(?:site|page|main)?footer|colophon|pie-pagina",
        ),
        (Role.DIALOG, r"modal|popup|pop-up|drawer|offcanvas|lightbox|minicart"),
        (
            Role.SUSPECT,
            r"(?:mega|sub|main)?menu|nav|navbar|navigation|sidebar|breadcrumbs?|toc|share|sharing|social|newsletter"
            r"|subscribe|related|recent|comments?|announcement|topbar|promo|cta|cart|pagination|votes?|feedback"
            r"|dropdown|copyright|ads?|advert[a-z]*|carousel|swiper|chat|whatsapp|author|byline|login",
        ),
        (Role.HEADER, r"header|masthead|banner"),
    )
]
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASKS_FOR_INPUT = XPath("boolean(.//button | .//input[not(@type='hidden')] | .//select | .//*[@role='button'])")
_ASKS_FOR_CLICK = XPath("boolean(.//a[not(@href) or @href='#' or @onclick or starts-with(@href, 'javascript')])")
_A_SECTION = 600  # characters of running text; a widget has less


def role_of(element: _Element, tag: str) -> Role | None:
    if tag in ("main", "body"):
        return None
    declared = _BY_TAG.get(element.get("role") or tag) or _BY_TAG.get(tag)
    if declared in (Role.FURNITURE, Role.TOGGLE):
        return declared
    named = role_by_name(element.get("class"))
    # A heading's or a section's id is often made from its own words, so only a box's id counts.
    if named is None and tag == "div":
        named = role_by_name(element.get("id"))
    return declared if declared is Role.DIALOG and named is not Role.CONSENT else named or declared


@lru_cache(maxsize=8192)
def role_by_name(names: str | None) -> Role | None:
    if not names:
        return None
    # Utility classes such as "lg:pl-sidebar" mention the furniture without being it.
    words = " ".join(name for name in names.split() if ":" not in name and "[" not in name and "(" not in name)
    words = _WORD_START.sub("-", words).lower()
    return next((role for role, pattern in _BY_NAME if pattern.search(words)), None)


def asks_for_a_click(element: _Element) -> bool:
    return bool(_ASKS_FOR_INPUT(element) or _ASKS_FOR_CLICK(element))


def reads_as_furniture(element: _Element, role: Role, blocks: Sequence[Block]) -> bool:
    """Whether the text of an element with a doubtful name confirms the doubt."""
    if sum(block.prose for block in blocks) >= _A_SECTION:
        return False
    mostly_links = 3 * sum(block.linked for block in blocks) > sum(len(block.text) for block in blocks)
    if role is Role.HEADER:
        return mostly_links and not any(block.level or block.prose for block in blocks)
    is_legal = any(block.prose and legal_words(block.text) for block in blocks)
    return mostly_links or not is_legal or bool(_ASKS_FOR_INPUT(element))
