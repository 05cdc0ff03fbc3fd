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
_CLOSED = re.compile(rb"storefront_password|/cgi-sys/(?:suspendedpage|defaultwebpage)")


def notice_in_text(title: str, text: str) -> PageKind | None:
    """Return what a page's own words say that it is. `text` is all that it shows."""
    if len(text) > _A_DEFAULT_PAGE:
        return None
    said = fold(f"{title} {text if len(text) <= _A_NOTICE else text[:_OPENING]}")
    if said in ("it works!", "it works") or said.startswith("index of /"):
        return PageKind.CLOSED
    return next((PageKind(kind) for kind, phrases in SITE_NOTICES.items() if mentions(said, phrases)), None)


def notice_in_page(body: bytes, root: _Element, title: str) -> PageKind | None:
    """As `notice_in_text`, also by the marks that parking services and firewalls leave. `root` has no scripts left."""
    text = str(root.xpath("normalize-space(body)"))
    if len(text) <= _A_DEFAULT_PAGE:
        text = " ".join(" ".join(map(str, root.itertext())).split())
    if len(body) < _SMALL_PAGE and (_CHALLENGE.search(body) or _is_a_firewalls_stub(body, text)):
        return PageKind.CHALLENGE
    if len(text) <= _A_NOTICE:
        if _PARKING.search(body):
            return PageKind.PARKED
        if _CLOSED.search(body) or _asks_only_for_a_password(root):
            return PageKind.CLOSED
    return notice_in_text(title, text)


def _is_a_firewalls_stub(body: bytes, text: str) -> bool:
    """Imperva adds this script to ordinary pages too. Its challenge has nothing else."""
    return not text and b"_Incapsula_Resource" in body and body.lower().count(b"<script") == 1


def _asks_only_for_a_password(root: _Element) -> bool:
    """A login also asks who you are."""
    types = [field.get("type", "text").lower() for field in root.iter("input")]
    asked = [kind for kind in types if kind not in ("hidden", "submit", "button", "checkbox")]
    return asked == ["password"] and root.xpath("count(.//a[@href]) < 5") is True
