"""Telling a page's boilerplate (menus, footers, banners, dialogs) by the names in its markup."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from lxml.etree import XPath, _Element

from crawler.extraction.blocks import Block
from crawler.extraction.vocabulary import legal_words, mentions, refers_to_itself, unfolds
from domain.text import split_number


class Role(Enum):
    BOILERPLATE = auto()  # left out unread
    DIALOG = auto()  # left out too, but may be where the terms are
    CONSENT = auto()  # a cookie banner if it asks for a click, else the terms' own section on cookies
    SUSPECT = auto()  # the name alone proves nothing: its text decides
    HEADER = auto()  # the page's if it is made of links, else a section's
    TOGGLE = auto()  # the title of a fold-out
    UNSEEN = auto()  # icons and hints for screen readers


_BY_TAG = {
    **dict.fromkeys(("nav", "footer", "contentinfo", "navigation", "menu", "menubar", "tablist"), Role.BOILERPLATE),
    **dict.fromkeys(("listbox", "combobox", "tooltip", "search"), Role.BOILERPLATE),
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
            Role.BOILERPLATE,
            r"(?<!card-)(?<!panel-)(?<!table-)(?<!has-)(?<!no-)(?:site|page|main)?footer|colophon|pie-pagina",
        ),
        (Role.BOILERPLATE, r"announcement-?bar|top-?bar"),
        (Role.BOILERPLATE, r"comments?-?(?:list|area)|(?:article|post)-comments|testimonials?"),
        (Role.DIALOG, r"modal|popup|pop-up|drawer|offcanvas|lightbox|minicart"),
        (
            Role.SUSPECT,
            r"(?:mega|sub|main)?menu|nav|navbar|navigation|sidebar|breadcrumbs?|toc|share|sharing|social|newsletter"
            r"|subscribe|related|recent|comments?|announcement|promo|cta|cart|pagination|votes?|feedback"
            r"|dropdown|copyright|ads?|advert[a-z]*|carousel|swiper|chat|whatsapp|author|byline|login",
        ),
        (Role.HEADER, r"header|masthead|banner"),
    )
]
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CONTROLS = XPath(".//button | .//input[@type='submit'] | .//*[@role='button']")
has_a_field = XPath("boolean(.//input[not(@type='hidden' or @type='checkbox' or @type='radio')])")
_MOST_CONTROLS = 200  # looked at in one element; a consent dialog has its buttons before its list of vendors ends
_ACCEPTS = re.compile(
    r"\A\W*+(?:s[ií], )?(?:i |yo |alle |tout |j.)?(?:ac+ept(?:ar|o|er?)?|aceitar|accetta"
    r"|agree|allow|permitir|entendido|entiendo|de acuerdo"
    r"|got it|ok(?:ay)?|close|dismiss"
    r"|understand|rechazar|reject|decline|confirm|akzeptieren|zustimmen|continuar|cerrar)\b.{0,25}+\s*+",
    re.I,
)
_HAS_FEW_LINKS = XPath("count(.//a) < 3 and not(contains(., '©') or @role='contentinfo')")
_CLOSES_A_TEXT = XPath("boolean(ancestor::article or ancestor::main)")
# Accordions call the whole of themselves a list of tabs.
_HOLDS_PANELS = XPath("boolean(.//*[@role='tabpanel' or @role='region']) or string-length(normalize-space()) > 500")
_SIGN_UP = ("suscr", "subscri", "newsletter", "darse de baja")
_PRICE = re.compile(r"[^\d.]{0,20}[$€£] ?\d")
_A_SECTION = 600  # characters of running text; a widget has less


def role_of(element: _Element, tag: str) -> Role | None:
    if tag in ("main", "body"):
        return None
    if (tag == "footer" or "footer" in element.get("class", "")) and _closes_a_text(element):
        return Role.SUSPECT
    if tag == "nav" and element.find(".//a") is None and element.find(".//p") is not None:
        return Role.SUSPECT  # a fold-out's panel, in some builders
    stated = element.get("role")
    if stated == "tablist" and _HOLDS_PANELS(element):
        return None
    declared = _BY_TAG.get(stated or tag) or _BY_TAG.get(tag)
    if declared in (Role.BOILERPLATE, Role.TOGGLE):
        return declared
    named = role_by_name(tag if "-" in tag else element.get("class"))
    # A heading's or a section's id is often made from its own words, so only a box's id counts.
    if named is None and tag == "div":
        named = role_by_name(element.get("id"))
    return declared if declared is Role.DIALOG and named is not Role.CONSENT else named or declared


def _closes_a_text(footer: _Element) -> bool:
    if not _HAS_FEW_LINKS(footer):
        return False
    return bool(_CLOSES_A_TEXT(footer)) or refers_to_itself(str(footer.xpath("normalize-space()")))


@lru_cache(maxsize=8192)
def role_by_name(names: str | None) -> Role | None:
    if not names:
        return None
    # Utility classes such as "lg:pl-sidebar" mention the boilerplate without being it.
    words = " ".join(name for name in names.split() if ":" not in name and "[" not in name and "(" not in name)
    words = _WORD_START.sub("-", words).lower()
    return next((role for role, pattern in _BY_NAME if pattern.search(words)), None)


def asks_for_consent(element: _Element) -> bool:
    controls = islice(element.iter("button", "a", "input"), _MOST_CONTROLS)
    labels = (control.get("value") or "".join(map(str, control.itertext())).strip() for control in controls)
    return any(_ACCEPTS.fullmatch(label) for label in labels)


def is_of_the_document(block: Block) -> bool:
    return bool(block.prose) and refers_to_itself(block.text)


def is_a_prompt(element: _Element, blocks: Sequence[Block]) -> bool:
    """Whether it is a sign-up form, an age gate or a cookie notice, whatever it is called."""
    if has_a_field(element) or asks_for_consent(element):
        return True
    if blocks[0].emphasised:  # a fold-out
        return False
    is_notice = len(blocks) <= 2 and not blocks[0].level and any("cookie" in block.text.lower() for block in blocks)
    labels = (str(control.xpath("normalize-space()")) for control in _CONTROLS(element))
    return is_notice or (not blocks[0].level and any(not (unfolds(label) or "menos" in label) for label in labels))


def is_an_unnamed_notice(element: _Element, blocks: Sequence[Block]) -> bool:
    """Whether it is a cookie notice or a newsletter box inside the body, with no class that says so."""
    text = " ".join(block.text for block in blocks).lower()
    if len(text) >= _A_SECTION or split_number(blocks[0].text)[0]:
        return False
    if "cookie" in text:
        return asks_for_consent(element) and not any(map(is_of_the_document, blocks))
    return mentions(text, _SIGN_UP) and bool(has_a_field(element))


def is_a_product_card(element: _Element, blocks: Sequence[Block]) -> bool:
    """Whether it is a linked picture with a price. Shops show them inside any page, and change them daily."""
    if not any(_PRICE.match(block.text) and not block.prose for block in blocks):
        return False
    return sum(block.prose for block in blocks) < _A_SECTION / 2 and element.find(".//a//img") is not None


def reads_as_boilerplate(element: _Element, role: Role, blocks: Sequence[Block]) -> bool:
    """Whether the text of an element with a doubtful name confirms the doubt."""
    prose = sum(block.prose for block in blocks)
    if prose >= _A_SECTION or (prose and any(block.level == 1 for block in blocks)):
        return False
    is_numbered_heading = len(blocks) == 1 and blocks[0].level and split_number(blocks[0].text)[0][:1].isalnum()
    if is_numbered_heading or any(map(is_of_the_document, blocks)):
        return False
    linked = sum(block.linked for block in blocks)
    mostly_links = 3 * linked > sum(len(block.text) for block in blocks)
    if role is Role.HEADER:
        return mostly_links and not prose and not any(block.level for block in blocks)
    if not prose or mostly_links or is_a_prompt(element, blocks):
        return True
    return any(block.is_link for block in blocks) and not any(legal_words(block.text) for block in blocks)
