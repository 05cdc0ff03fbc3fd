"""Atom feeds of merchants' own changes: all of them, one merchant's, or one category's."""

import re
import uuid
from datetime import UTC, datetime

from lxml import etree
from lxml.builder import ElementMaker
from sqlalchemy.orm import Session

from domain import taxonomy
from reports.alerts.change_text import Teller
from reports.pages.wording import Wording
from storage.identity import archive_id
from storage.news import News, latest_news
from storage.queries.scope import find_shown_merchant

ATOM, XHTML = "http://www.w3.org/2005/Atom", "http://www.w3.org/1999/xhtml"
ENTRIES = 50  # many nights' changes for a thousand merchants
NEVER = datetime(1970, 1, 1, tzinfo=UTC)  # an empty feed must have a date too, and one that does not move
_IDS = uuid.UUID("3b1f6c0e-1949-4600-9a57-6c6574726163")  # changing it would make every reader show every entry anew
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_atom = ElementMaker(namespace=ATOM, nsmap={None: ATOM})
_html = ElementMaker(namespace=XHTML, nsmap={None: XHTML})


def atom_feed(
    session: Session, *, base_url: str, merchant: str | None = None, category: str | None = None, language: str = "es"
) -> bytes:
    """Return the feed as XML.

    The same archive gives the same bytes, and ids do not depend on where the site is published.
    """
    teller = Teller(Wording(language), base_url)
    shown = find_shown_merchant(session, merchant) if merchant else None
    slug = taxonomy.category(category).slug if category else None
    page, title = "", teller.say("feed")
    if shown:
        page, title = f"empresas/{shown.slug}/", f"Letra Chica: {shown.name}"
    elif slug:
        page, title = f"categorias/{slug}/", f"Letra Chica: {teller.words.category(slug)}"
    news = latest_news(session, ENTRIES, shown.id if shown else None, slug)
    feed = _atom.feed(
        {"{http://www.w3.org/XML/1998/namespace}lang": "en" if language == "en" else "es-CL"},
        _atom.id(uuid.uuid5(_IDS, f"feed/{archive_id(session)}/{page}").urn),
        _atom.title(_text(title)),
        _atom.subtitle(teller.say("disclaimer")),
        _atom.updated(_time(max(map(_updated, news), default=NEVER))),
        _atom.author(_atom("name", "Letra Chica")),
        _atom.link(rel="self", type="application/atom+xml", href=teller.address(f"{page}feed.xml")),
        _atom.link(rel="alternate", type="text/html", href=teller.address(page)),
        *(_entry(teller, item) for item in news),
    )
    return etree.tostring(feed, xml_declaration=True, encoding="utf-8", pretty_print=True)


def _entry(teller: Teller, news: News) -> etree._Element:
    version = news.version
    lines = [f"{teller.when(version)} {teller.say('passages', count=news.passages)}", *teller.reasons(news)]
    if news.points:
        lines.append(teller.say("disclaimer"))
    named = dict.fromkeys(version.gained + version.kept + version.lost)
    return _atom.entry(
        _atom.id(uuid.uuid5(_IDS, f"version/{version.id}").urn),
        _atom.title(_text(teller.headline(version) + teller.say(f"effect.{version.effect}"))),
        _atom.published(_time(version.fetched_at)),
        _atom.updated(_time(_updated(news))),
        _atom.link(rel="alternate", type="text/html", href=teller.change_address(version)),
        *(_atom.category(term=slug, label=teller.words.category(slug)) for slug in named),
        _atom.content(_html.div(*(_html.p(_text(line)) for line in lines)), type="xhtml"),
    )


def _updated(news: News) -> datetime:
    return max(news.version.fetched_at, news.version.corrected_at or NEVER)


def _text(words: str) -> str:
    return _NOT_XML.sub("", words)


def _time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
