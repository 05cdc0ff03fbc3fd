"""Where a page says that its content really is: a redirect, a frame or a next page."""

import html
import re
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

from lxml.html import HtmlElement

from crawler.extraction.formats import Format, sniff
from crawler.extraction.markup import parse_html
from domain.documents import Page
from domain.text import fold

_REFRESH = re.compile(r"\A\s*+(\d{1,6}+)[\d.]*+\s*+[;,]\s*+(?:url\s*+=\s*+)?[\"']?([^\"']+)", re.I)
_LONGEST_REDIRECT_WAIT = 15  # seconds; a longer one is a session timeout
_WIDGET = re.compile(
    r"googletagmanager|doubleclick|youtube|youtu\.be|vimeo|facebook\.com|instagram\.com|twitter\.com|spotify"
    r"|/map[as]?\b|maps\.google|captcha|challenges\.cloudflare|web-pixels|\.(?:svg|swf|mp4|png|jpe?g|gif)(?:\?|$)"
)
_DRIVE_FILE = re.compile(r"https://drive\.google\.com/file/d/([\w-]+)")
_NEXT = re.compile(r"(?:pagina )?siguiente(?: pagina)?|next(?: page)?|weiter|nachste seite")
_HREF = re.compile(rb"""href=["']?([^"'\s>]+)""")
_PAGE_NUMBER = re.compile(
    r"[?&](?:page|pagina|pag|pg|seite|p)=(\d{1,2})(?=&|$)|[/_-](?:(?:page|pagina|parte?)[/_-]?)?(\d{1,2})(?=/?$|\.\w+$)"
)


def base_url(page: Page, tree: HtmlElement) -> str:
    """Return the address that the page's relative links start from."""
    base = tree.find(".//base[@href]")
    return page.url if base is None else _absolute(page.url, base.get("href", "")) or page.url


def meta_refresh(page: Page) -> str | None:
    if not re.search(rb"=[\"']?(?:[Rr]efresh|REFRESH)", page.body) or sniff(page) is not Format.HTML:
        return None
    tree = parse_html(page)
    for meta in tree.xpath("//meta[@http-equiv][not(ancestor::noscript)]"):
        found = _REFRESH.match(meta.get("content", ""))
        if meta.get("http-equiv").lower() == "refresh" and found and int(found[1]) <= _LONGEST_REDIRECT_WAIT:
            target = _absolute(base_url(page, tree), found[2])
            return target if target != urldefrag(page.url).url else None
    return None


def frames(page: Page) -> list[str]:
    """Return the embedded documents that may hold the terms. A PDF viewer gives the file that it shows."""
    if sniff(page) is not Format.HTML:
        return []
    tree = parse_html(page)
    base, found = base_url(page, tree), []
    for frame in tree.iter("iframe", "frame", "embed", "object"):
        if frame.get("width") in ("0", "1") or frame.get("height") in ("0", "1"):
            continue
        for attribute in ("data-src", "data-lazy-src", "src", "data"):
            address = _absolute(base, frame.get(attribute, ""))
            if address and address != page.url and not _WIDGET.search(address):
                found.append(_shown_file(address))
    return list(dict.fromkeys(found))


def next_page(page: Page) -> str | None:
    """Return the linked address with the next page number. Any other "next" link leads to another document."""
    document, number = _numbered(page.url)
    if not _may_link_to(page, document, number + 1) or sniff(page) is not Format.HTML:
        return None
    tree = parse_html(page)
    base = base_url(page, tree)
    for link in tree.xpath("//*[self::a or self::link][contains(@href, $number)]", number=str(number + 1)):
        label = link.text_content().strip(" \n\t»›>→")
        says_next = "next" in link.get("rel", "").lower() or (len(label) < 20 and _NEXT.fullmatch(fold(label)))
        if says_next or label == str(number + 1):
            address = _absolute(base, link.get("href", ""))
            if address and _numbered(address) == (document, number + 1):
                return address
    return None


def _may_link_to(page: Page, document: str, number: int) -> bool:
    """Whether the raw bytes may link to that page number. This spares nearly every page the parsing."""
    digits, alone = b"%d" % number, re.compile(rb"(?<!\d)%d(?!\d)" % number)
    links = [link for link in set(_HREF.findall(page.body)) if digits in link and alone.search(link)]
    references = {html.unescape(link.decode(errors="replace")) for link in links}
    numbered = [reference for reference in references if _numbered("/" + reference.partition("#")[0])[1] == number]
    if numbered and b"<base" in page.body:
        return True
    return any(_numbered(_absolute(page.url, reference) or "") == (document, number) for reference in numbered)


def _numbered(url: str) -> tuple[str, int]:
    found = _PAGE_NUMBER.search(url)
    rest = url[: found.start()] + url[found.end() :] if found else url
    return re.sub(r"[/?&]+", "/", rest).rstrip("/"), int(found[1] or found[2]) if found else 1


def _shown_file(address: str) -> str:
    if drive := _DRIVE_FILE.match(address):
        return f"https://drive.google.com/uc?export=download&id={drive[1]}"
    query = parse_qs(urlsplit(address).query)
    for value in (value for name in ("file", "url", "src") for value in query.get(name, ())):
        if "/" in value and re.search(r"\.(?:pdf|docx)\b", value, re.I):
            return _absolute(address, value) or address
    return address


def _absolute(base: str, reference: str) -> str | None:
    path, mark, query = reference.strip().partition("?")
    try:
        address = urldefrag(urljoin(base, path.replace("\\", "/") + mark + query)).url  # as browsers read it
    except ValueError:
        return None
    return address if reference.strip() and address.lower().startswith(("http://", "https://")) else None
