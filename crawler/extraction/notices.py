"""Pages that stand in for a whole site: a parked domain, a closed shop or a bot challenge."""

import re

from lxml.etree import _Element

from crawler.extraction.vocabulary import SITE_NOTICES, mentions
from domain.documents import PageKind
from domain.text import fold

_A_NOTICE = 1500  # characters on the whole page; a living shop's menus and footer have more
_A_DEFAULT_PAGE = 5000  # a server's welcome or a parking page's adverts, which say what they are at the top
_OPENING = 150
_SMALL_PAGE = 50_000  # bytes; a challenge is smaller, and a larger page may carry the same scripts harmlessly
_CHALLENGE = re.compile(
    rb"_cf_chl_opt|captcha-delivery|px-captcha|_Incapsula_Resource\?(?!SWJ)|sgcaptcha|awsWafCookie|sucuri_cloudproxy_js"
    rb"|/akamai-block/|bm-verify=|sec-if-cpt|queueViewModel|anubis_challenge|slowAES\.decrypt|/\.lsrecap/|/jschallenge"
    rb"|ddos-guard/js-challenge"
)
_PARKING = re.compile(
    rb"data-adblockkey|adsense/domains/caf\.js|parkingcrew\.net|sedoparking\.com|window\.park ?=|parking-lander"
    rb"""|location\.href ?= ?["']/lander["']"""
)
# What a short page says of its own domain, in any order of words.
_OF_THE_DOMAIN = re.compile(
    r"\b(?:(?:este|this) (?:nombre de )?(?:dominio|domain)|el dominio \S{1,63}\.\w{2,9})\b(?:[^.?!]|\.\w){0,50}?"
    r"(?:venta|se vende|subasta|registrad|reservad|expir|venci|caduc|renovad|disponible|tuyo|suyo|for sale|yours"
    r"|available|registered|auction)"
    r"|\w\.(?:cl|com|net) (?:esta|podria estar|is|may be) (?:a la venta|en venta|for sale|estacionado|parked)"
)
_NOT_OPEN_YET = re.compile(
    r"proximamente|en construccion|en obras|estamos construyendo|pronto abri|abriremos pronto|abrimos pronto"
    r"|coming soon|opening soon|under construction"
)
_A_SIGN = 400  # characters on a page that only says one thing
_OWN_LINKS = "count(.//a[@href][not(contains(@href, ':') or contains(@href, 'login') or @href = '/' or @href = '#')])"
_SETS_A_COOKIE, _RELOADS = re.compile(rb"document\.cookie ?="), re.compile(rb"location\.reload\(")
_OUTSIDE_SCRIPT = re.compile(rb"<script[^<>]{0,300}\ssrc=", re.I)
_CLOSED = re.compile(rb"storefront_password|/cgi-sys/(?:suspendedpage|defaultwebpage)")


def notice_in_text(title: str, text: str) -> PageKind | None:
    """Return what a page's own words say that it is. `text` is all that it shows."""
    if len(text) > _A_DEFAULT_PAGE:
        return None
    said = fold(f"{title} {text if len(text) <= _A_NOTICE else text[:_OPENING]}")
    if said in ("it works!", "it works") or said.startswith("index of /"):
        return PageKind.CLOSED
    if len(text) <= _A_NOTICE and _OF_THE_DOMAIN.search(said):
        return PageKind.PARKED
    return next((PageKind(kind) for kind, phrases in SITE_NOTICES.items() if mentions(said, phrases)), None)


def notice_in_page(body: bytes, root: _Element, title: str) -> PageKind | None:
    """Return which notice the page is, if any, by its words or by the marks of parking services and firewalls.

    `root` must have its scripts removed.
    """
    text = str(root.xpath("normalize-space(body)"))
    if len(text) <= _A_DEFAULT_PAGE:
        text = " ".join(" ".join(map(str, root.itertext())).split())
    if len(body) < _SMALL_PAGE and (_CHALLENGE.search(body) or _is_a_firewalls_stub(body, text)):
        return PageKind.CHALLENGE
    if len(text) <= _A_NOTICE:
        if _PARKING.search(body):
            return PageKind.PARKED
        if _CLOSED.search(body) or _asks_only_for_a_password(root) or _is_not_open_yet(root, text):
            return PageKind.CLOSED
    return notice_in_text(title, text)


def _is_a_firewalls_stub(body: bytes, text: str) -> bool:
    """Whether the page only sets a cookie and reloads, or has nothing but Imperva's script."""
    if len(text) <= _A_SIGN and _SETS_A_COOKIE.search(body) and _RELOADS.search(body):
        return not _OUTSIDE_SCRIPT.search(body) and b"<button" not in body and b"<a " not in body
    return not text and b"_Incapsula_Resource" in body and body.lower().count(b"<script") == 1


def _is_not_open_yet(root: _Element, text: str) -> bool:
    return (
        len(text) <= _A_SIGN
        and bool(_NOT_OPEN_YET.search(fold(text)))
        and not root.xpath("count(.//a[@href]) > 6 or " + _OWN_LINKS)
    )


def _asks_only_for_a_password(root: _Element) -> bool:
    """Whether the page's only field is a password, as in a locked shop. A login also asks for a user name."""
    types = [field.get("type", "text").lower() for field in root.iter("input")]
    asked = [kind for kind in types if kind not in ("hidden", "submit", "button", "checkbox")]
    return asked == ["password"] and root.xpath("count(.//a[@href]) < 5") is True
