"""What a home page shows of selling and of Chile. It judges nothing."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from lxml import etree

from crawler.discovery.names import merchant_name
from crawler.extraction.decoding import decode
from crawler.extraction.notices import notice_in_text
from crawler.extraction.vocabulary import NOTICES, mentions, plain
from domain.documents import Page

_HEAD, _FOOT = 40_000, 10_000  # characters of text that are read; the middle of a longer page is more of its catalogue
_MOST_DATA = 200_000  # characters of structured data
_WORDS_ONLY = bytes(code if chr(code).isalnum() else 32 for code in range(128)).lower().ljust(256)
# Each pattern starts with a plain character, which makes it far quicker to search for.
_PRICE = re.compile(r"\$ ?(\d[\d.,]{0,14}\d)")
_AMOUNT = re.compile(r"\b(?:CLP|UF) ?(\d[\d.,]{0,14})|(\d[\d.,]{0,14}) ?(?:CLP|UF)\b")  # slow, and seldom needed
_PESOS = re.compile(r"\d{1,3}(?:\.\d{3})+")
_RUT = re.compile(r"\.\d{3}\.\d{3}-[\dkK]\b")
_PHONE = re.compile(r"\+ ?56\)?[ (-]{0,2}\d")
_PHONE_ABROAD = re.compile(r"\+(?:34|5[1-578]|59\d|50\d)(?=\)?[ (-]{0,2}(?:\d[ )-]{0,2}){8})")  # Spain, Latin America
_CART_LINK = re.compile(r"(?:cart|carro|carrito|checkout|basket)(?:-de-compras?)?(?:\.\w{3,4})?(?:[/?=#]|$)", re.M)
_CURRENCY = re.compile(rb'urrency(?:"\s*:\s*"|"\s+content="|\s*=\s*\{"active":")([A-Z]{3})"')
_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_DATA_NAME = re.compile(r'"(?:Organization|WebSite|\w*Store|LocalBusiness)"[^{}]{0,300}?"name"\s*:\s*"([^"\\]{2,80})"')
_NOT_SHOWN = ("script", "style", "noscript", "template", "svg", "select")  # a selector lists every country
_A_NOTICE = 2000  # characters of text; a longer notice, such as a server's welcome, says what it is at the top
_MOST_LINKS_OF_A_NOTICE = 100  # a parking page has some dozens
_WEIGHT_OF_TITLE = 3
_MOST_OF_A_WORD = 3  # so that one word in every menu does not choose the sector


@dataclass(frozen=True, slots=True)
class Signs:
    url: str
    name: str = ""
    language: str = ""  # as declared, such as "es-cl"
    length: int = 0  # of its text
    may_be_notice: bool = False  # of a parked or closed site, or a challenge
    platform: str = ""
    shop_platform: bool = False  # the platform runs nothing but shops
    cart: bool = False  # in words or as a link
    cart_in_words: bool = False
    prices: int = 0  # distinct ones
    pesos: int = 0  # of those, written as in Chile: $24.990
    currencies: frozenset[str] = frozenset()  # that its markup declares
    types: frozenset[str] = frozenset()  # of its structured data
    articles: int = 0
    offers_chile: bool = False  # it may link a version for Chile
    offer: tuple[str, ...] = ()  # this and the other tuples are the phrases of signs.toml that it has
    invitation: tuple[str, ...] = ()
    lender: tuple[str, ...] = ()
    donation: tuple[str, ...] = ()
    payment: tuple[str, ...] = ()
    business: tuple[str, ...] = ()
    chile: tuple[str, ...] = ()
    abroad: tuple[str, ...] = ()
    pause: tuple[str, ...] = ()
    newsroom: tuple[str, ...] = ()
    news: tuple[str, ...] = ()
    government: tuple[str, ...] = ()
    sectors: Mapping[str, int] = field(default_factory=dict)


def read_signs(page: Page) -> Signs:
    tree = _tree(page)
    meta = {
        (tag.get("property") or tag.get("name") or "").lower(): tag.get("content", "")[:500]
        for tag in tree.iter("meta")
    }
    title = (tree.findtext(".//title") or "")[:500]
    data = " ".join(tag.text or "" for tag in tree.iter("script") if "ld+json" in tag.get("type", ""))[:_MOST_DATA]
    links = "\n".join(_strings(tree, "//a/@href | //form/@action")).lower()
    logos = " ".join(_strings(tree, "//img/@alt"))[-_FOOT:]
    item_types = [kind.rpartition("/")[2] for kind in _strings(tree, "//@itemtype")] if b"itemtype" in page.body else []
    versions = " ".join(_strings(tree, "//link/@hreflang | //a/@hreflang | //option/text()")).lower()
    etree.strip_elements(tree, *_NOT_SHOWN, with_tail=False)
    text = " ".join(" ".join(_strings(tree, "//text()")).split())
    text = text if len(text) <= _HEAD + _FOOT else f"{text[:_HEAD]} {text[-_FOOT:]}"
    about, shown = _Words(f"{title} {meta.get('description', '')}"), _Words(f"{text} {logos}")
    prices, offer, cart_in_words = _prices(text), shown.phrases("offer"), bool(shown.phrases("cart"))
    cart = cart_in_words or bool(_CART_LINK.search(links))
    # Searching all the markup is slow, and a page of text that offers nothing is no shop on any platform.
    platform = _platform(page) if cart or prices or offer or len(text) < _A_NOTICE else ""
    chile, abroad = shown.phrases("chile") + shown.phrases("lender"), shown.phrases("abroad")
    chile += ("RUT",) * bool(_RUT.search(text))
    if _PHONE.search(text) or "tel:+56" in links or "wa.me/56" in links:
        chile += ("tel. +56",)
    elif phone := _PHONE_ABROAD.search(text):
        abroad += (f"tel. {phone[0]}",)
    stated = [meta.get("og:site_name", ""), *_DATA_NAME.findall(data), meta.get("application-name", "")]
    return Signs(
        url=page.url,
        name=merchant_name(page, stated, title, thorough=bool(prices or platform)),
        language=(tree.get("lang") or meta.get("og:locale", "")).lower().replace("_", "-"),
        length=len(text),
        may_be_notice=links.count("\n") < _MOST_LINKS_OF_A_NOTICE and _reads_as_a_notice(title, text),
        platform=platform,
        shop_platform=bool(platform) and platform not in _vocabulary()["also_without_a_shop"],
        cart=cart,
        cart_in_words=cart_in_words,
        prices=len(prices),
        pesos=sum(bool(_PESOS.fullmatch(price)) for price in prices),
        currencies=frozenset(code.decode() for code in _CURRENCY.findall(page.body)),
        types=frozenset([*_TYPE.findall(data), *item_types]),
        articles=page.body.count(b"<article"),
        offers_chile="chile" in shown.counts or any(word in versions for word in ("chile", "-cl", "_cl")),
        offer=offer,
        invitation=shown.phrases("invitation"),
        lender=shown.phrases("lender"),
        donation=shown.phrases("donation"),
        payment=shown.phrases("payment"),
        business=shown.phrases("business"),
        chile=chile,
        abroad=abroad,
        pause=shown.phrases("pause"),
        newsroom=shown.phrases("newsroom"),
        news=about.phrases("news"),
        government=about.phrases("government") + shown.phrases("lobby"),
        sectors=_sectors(about, shown),
    )


class _Words:
    def __init__(self, text: str) -> None:
        letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore")
        each = letters.translate(_WORDS_ONLY).decode().split()
        self.counts, self._line = Counter(each), f" {' '.join(each)} "

    def phrases(self, kind: str) -> tuple[str, ...]:
        return tuple(phrase for phrase, word in _phrases(kind) if word in self.counts and f" {phrase} " in self._line)


def _tree(page: Page) -> etree._Element:
    """Parse the page without extraction's costly repairs and checks. The parsers' own limits still hold."""
    markup = page.body
    try:
        markup.decode()
    except UnicodeDecodeError:
        markup = decode(markup).encode(errors="replace")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, collect_ids=False, huge_tree=True)
    markup = markup.replace(b"</html>", b"")  # browsers read on past it, and libxml2 does not
    tree = etree.fromstring(markup or b" ", parser)
    return parser.makeelement("html") if tree is None else tree


def _strings(tree: etree._Element, path: str) -> Iterator[str]:
    found: list[str] = tree.xpath(path, smart_strings=False)
    return iter(found)


def _prices(text: str) -> set[str]:
    amounts = _AMOUNT.findall(text) if "CLP" in text or "UF" in text else ()
    return {*_PRICE.findall(text), *((before or after).rstrip(".,") for before, after in amounts)}


def _reads_as_a_notice(title: str, text: str) -> bool:
    """Whether the page may be a notice or a challenge.

    It errs towards yes, since the costlier extraction then decides.
    """
    return len(text) < _A_NOTICE or bool(notice_in_text(title, text) or mentions(plain(title), NOTICES["challenge"]))


def _platform(page: Page) -> str:
    """Return the platform with the most marks on the page, or ""."""
    markup = page.body + " ".join(page.headers.values()).encode(errors="replace")
    marks = {name: sum(mark.encode() in markup for mark in each) for name, each in _vocabulary()["platforms"].items()}
    best: str = max(marks, key=lambda name: marks[name])
    return best if marks[best] else ""


def _sectors(about: _Words, shown: _Words) -> dict[str, int]:
    sector_of, scores = _sector_words(), Counter[str]()
    for word in shown.counts.keys() & sector_of.keys():
        scores[sector_of[word]] += min(shown.counts[word], _MOST_OF_A_WORD)
    for word in about.counts.keys() & sector_of.keys():
        scores[sector_of[word]] += _WEIGHT_OF_TITLE
    return dict(scores)


@cache
def _phrases(kind: str) -> list[tuple[str, str]]:
    """Return each phrase of this kind with its longest word, which is cheaper to look for first."""
    return [(phrase, max(phrase.split(), key=len)) for phrase in _vocabulary()["phrases"][kind]]


@cache
def _sector_words() -> dict[str, str]:
    sectors = _vocabulary()["sectors"]
    return {word + ending: sector for sector in sectors for word in sectors[sector] for ending in ("", "s", "es")}


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads(files("crawler.discovery").joinpath("signs.toml").read_text("utf-8"))
