"""The parts of a document that its page only links or shows: chapters, the full text as a file, images of text."""

import re
from dataclasses import dataclass, replace

from lxml.html import HtmlElement

from crawler.extraction import base_url
from crawler.locating.addresses import absolute, download_address, host, path_labels, split, words
from crawler.locating.countries import CHILE, country_of, named_country
from crawler.locating.keywords import PRIVACY, PROMOTIONS, keywords
from crawler.locating.links import link_target, link_text, page_tree
from crawler.locating.ranking import link_score
from crawler.locating.rules import ANSWER, text_score
from domain.documents import Extraction, Gap, Page
from domain.kinds import KINDS, TERMS

SHORT_PAGE = 3000  # characters; a page with more is the document, unless it says otherwise
ONLY_A_CAPTION = 600  # characters beside images of text
_LEAST_IMAGE_SIDE = 500  # pixels
_MOST_LINKS = 5000
_CHROME = "ancestor::header or ancestor::footer"
_BESIDE = f"{_CHROME} or ancestor::nav or ancestor::aside"
_NUMBER = re.compile(r"(?:(?:cap[ií]tulo|cap\.|t[ií]tulo|parte|anexo|secci[oó]n|chapter|part|section) ([\dIVX]{1,5})\b"
                     r"|(\d{1,2}|[IVX]{1,5}) ?[.):–-](?!\d)(?=.*[^\W\d]{3}))", re.I)  # fmt: skip
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()  # noqa: SIM905
_NEXT = re.compile(r"\W*(?:(?:cap[ií]tulo|secci[oó]n) )?(?:siguiente|next)\b", re.I)
_HELP_SECTION = re.compile(r"/(?:sections?|categories|collections|folders)/")
_ARTICLE = re.compile(r"/articles?/")
_OTHER_EDITION = re.compile(
    r"\b(?:(?:19|20)\d\d|v \d+|versi(?:on|ones)|anterior(?:es)?|historic[oa]s?|archivo|archived?|previous|old"
    r"|english|ingles|portugues|imprimir|print|feed|amp)\b|^(?:en|pt|fr|de|es)$"
)
_SUPERSEDED = re.compile(r"\b(?:anterior(?:es)?|historic[oa]s?|previous|archived|english|ingles|formulario)\b")
_FILE = re.compile(r"\.(?:pdf|docx)\b|download|descarga", re.I)
_OFFERS_A_FILE = re.compile(r"\b(?:descarg\w+|download|pdf|completos?|integro|aqui|ver documento|full)\b")
_SAYS_IT_IS_A_SUMMARY = re.compile(
    r"\b(?:es (?:s[oó]lo )?un (?:resumen|extracto)|este (?:resumen|extracto)|is (?:only )?a summary"
    r"|(?:texto|versi[oó]n|documento|contrato|condiciones|t[eé]rminos) (?:complet|[ií]ntegr)[oa]s?\b"
    r"|full (?:text|terms|version))",
    re.I,
)
_DECORATION = re.compile(r"logo|icon|banner|sprite|avatar|pixel|badge|loader|spinner|\.(?:svg|gif)\b", re.I)


@dataclass(frozen=True, slots=True)
class Parts:
    chapters: tuple[str, ...] = ()
    file: str | None = None
    images: tuple[str, ...] = ()
    following: str | None = None  # where its "Siguiente" leads, which may be a chapter or another document
    announced: bool = False  # the page says that the file, or the images, are the document

    def __bool__(self) -> bool:
        return bool(self.chapters or self.file or self.images)


def find_parts(page: Page, extraction: Extraction, kind: str) -> Parts:
    is_short = extraction.length < SHORT_PAGE or Gap.LINKED_PARTS in extraction.gaps
    is_summary = any(_says_summary(clause.text) for clause in extraction.clauses)
    shows_scans = Gap.SCANNED_PAGES in extraction.gaps
    if not (is_short or is_summary or shows_scans or _number(extraction.title) or _links_below_itself(page)):
        return Parts()
    if (tree := page_tree(page)) is None:
        return Parts()
    links = _links(page, tree)
    # Each promotion under an index is a document of its own.
    chapters = _chapters(page, extraction, links, kind, is_short) if kind != PROMOTIONS else ()
    onward = (link for link in links if _NEXT.match(link.text) or "next" in link.element.get("rel", ""))
    following = next((link.url for link in onward if _may_be_a_chapter(link, page, kind)), None)
    if not chapters and following and is_below(following, page.url) and kind != PROMOTIONS:
        chapters = (following,)
    if chapters:
        return Parts(chapters, following=following)
    if (is_short or is_summary) and (
        file := _file(links, kind, must_name_it=not is_short) or _full_page(links, page, extraction)
    ):
        return Parts(file=file, following=following, announced=is_summary or Gap.LINKED_PARTS in extraction.gaps)
    may_be_images = shows_scans or extraction.length < ONLY_A_CAPTION
    return replace(_images(page, tree, kind, shows_scans) if may_be_images else Parts(), following=following)


def is_below(url: str, page_url: str) -> bool:
    """Whether an address lies under a page's own path."""
    folder = _folder(page_url)
    return (
        host(url) == host(page_url) and len(folder) > 1 and _folder(url) != folder and _folder(url).startswith(folder)
    )


@dataclass(frozen=True, slots=True)
class _Link:
    url: str
    text: str
    element: HtmlElement

    @property
    def in_body(self) -> bool:
        return not self.element.xpath(f"boolean({_BESIDE})")


def _says_summary(text: str) -> bool:
    return any(stem in text for stem in ("esumen", "xtracto", "omplet", "ntegr", "ummary", "full ")) and bool(
        _SAYS_IT_IS_A_SUMMARY.search(text)
    )


def _links_below_itself(page: Page) -> bool:
    """Whether the raw bytes mention an address under the page's own path. This spares most pages a second parsing."""
    folder = _folder(page.url).encode()
    return len(folder) > 1 and re.search(re.escape(folder) + rb"\w", page.body) is not None


def _links(page: Page, tree: HtmlElement) -> list[_Link]:
    base = base_url(page, tree)
    elements = tree.xpath(f"//*[self::a or self::button][not({_CHROME})]")[-_MOST_LINKS:]
    found = ((absolute(base, target), element) for element in elements if (target := link_target(element)))
    return [_Link(url, link_text(element), element) for url, element in found if url]


def _chapters(page: Page, extraction: Extraction, links: list[_Link], kind: str, is_short: bool) -> tuple[str, ...]:
    own_host, folder, own_number = host(page.url), _folder(page.url), _number(extraction.title)
    links = [link for link in links if host(link.url) == own_host and _folder(link.url) != folder]
    below = [link for link in links if is_below(link.url, page.url)]
    nearby = links if own_number else [link for link in links if link.in_body] if is_short else []
    if numbered := _numbered([*below, *nearby], own_number):
        # Editions and promotions are numbered too; so is a chapter on privacy, or on gift cards.
        likely = {link.url for link in links if link.url in numbered and _may_be_a_chapter(link, page, kind)}
        return numbered if 2 * len(likely) >= len(numbered) else ()
    if not is_short:
        return ()
    if _HELP_SECTION.search(folder):
        below += [link for link in links if _ARTICLE.search(link.url) and link.in_body]
    if not _is_named(extraction, page, kind):
        return ()
    chapters = {link.url: link for link in below if _may_be_a_chapter(link, page, kind)}
    whole = [url for url, link in chapters.items() if link_score(url, link.text, kind) >= ANSWER and _names(link, kind)]
    rest = [link for url, link in chapters.items() if url not in whole]
    # An index of separate documents, one of which is ours, is for the search to follow.
    is_an_index = len(whole) == 1 and all(any(_names(link, other) for other in KINDS) for link in rest)
    return () if is_an_index else tuple(chapters)


def _numbered(links: list[_Link], own_number: int | None) -> tuple[str, ...]:
    """Return the addresses of links numbered 1, 2, 3 without a gap.

    The page itself may be one of them, or an unnumbered first.
    """
    by_number: dict[int, str] = {}
    for link in links:
        if (number := _number(link.text)) and number != own_number and link.url not in by_number.values():
            by_number.setdefault(number, link.url)
    numbers = sorted({*by_number, *filter(None, [own_number])})
    if len(numbers) < 2 or numbers[0] > 2 or numbers[-1] - numbers[0] >= len(numbers):
        return ()
    return tuple(by_number[number] for number in sorted(by_number))


def _number(text: str) -> int | None:
    if not (found := _NUMBER.match(text)):
        return None
    number = (found[1] or found[2]).upper()
    return int(number) if number.isdecimal() else _ROMAN.index(number) + 1 if number in _ROMAN else None


def _is_named(extraction: Extraction, page: Page, kind: str) -> bool:
    titles = re.split(r" [-–—] |\|", extraction.title)
    return link_score(page.url, kind=kind) >= ANSWER or any(
        text_score(t, kind, host(page.url)) >= ANSWER for t in titles
    )


def _names(link: _Link, kind: str) -> bool:
    return text_score(link.text, kind, host(link.url)) >= ANSWER


def _may_be_a_chapter(link: _Link, page: Page, kind: str) -> bool:
    """Whether a link may be a chapter.

    It is not if it names a promotion, the privacy policy, or an edition for another time, language or country.
    """
    known, text = keywords(), words(link.text)
    name = re.sub(r"^\d+ ", "", "".join(path_labels(link.url)[-1:]))  # a help centre's number is no year
    if not text or named_country(text) or country_of(link.url) not in (None, country_of(page.url)):
        return False
    if country_of(link.url) == CHILE and name in (CHILE, "chile"):
        return False
    patterns = [_OTHER_EDITION, known.other_pages, known.names[kind].narrowing]
    if kind == TERMS and _names(link, PRIVACY):
        return False
    return not any(pattern.search(label) for pattern in patterns for label in (text, name))


def _file(links: list[_Link], kind: str, *, must_name_it: bool) -> str | None:
    offers: list[tuple[bool, float, int, str]] = []
    for link in links:
        text = words(link.text)
        is_a_file = _FILE.search(link.url) or download_address(link.url) != link.url or link.element.get("download")
        if not is_a_file or _SUPERSEDED.search(text) or not link.in_body:
            continue
        score = link_score(link.url, _OFFERS_A_FILE.sub("", text), kind)
        names = [text, *path_labels(link.url)[-1:]]
        scores = {other: [text_score(_OFFERS_A_FILE.sub("", name), other) for name in names] for other in KINDS}
        names_another = min(scores.pop(kind)) < 0 or max(map(max, scores.values())) >= ANSWER
        if score >= ANSWER or (_OFFERS_A_FILE.search(text) and not names_another and not must_name_it):
            offers.append((country_of(link.url) == CHILE, score, -len(offers), link.url))
    return max(offers)[-1] if offers else None


def _full_page(links: list[_Link], page: Page, extraction: Extraction) -> str | None:
    """Return the web page that a summary links as its full text."""
    if Gap.LINKED_PARTS not in extraction.gaps:
        return None
    others = (link for link in links if host(link.url) == host(page.url) and _folder(link.url) != _folder(page.url))
    return next((link.url for link in others if link.in_body and _says_summary(link.text)), None)


def _images(page: Page, tree: HtmlElement, kind: str, announced: bool) -> Parts:
    base, found, named = base_url(page, tree), [], []
    for image in tree.xpath(f"//img[not({_BESIDE})]")[:_MOST_LINKS]:
        source = image.get("data-src") or image.get("data-lazy-src") or image.get("src", "")
        sides = [int(side) for name in ("width", "height") if re.fullmatch(r"\d{1,6}", side := image.get(name, ""))]
        url = absolute(base, source) if source else None
        if not url or _DECORATION.search(source) or max(sides, default=_LEAST_IMAGE_SIDE) < _LEAST_IMAGE_SIDE:
            continue
        names = [image.get("alt", ""), *path_labels(url.rpartition(".")[0])[-1:]]
        if any(text_score(name, kind) >= ANSWER for name in names):
            named.append(url)
        if url in named or not image.xpath("ancestor::a"):
            found.append(url)
    return Parts(images=tuple(dict.fromkeys(named or found)), announced=announced or bool(named))


def _folder(url: str) -> str:
    parts = split(url)
    return re.sub(r"(?:/index)?\.(?:html?|php|aspx?)$|/$", "", parts.path) + "/" + (parts.query and f"?{parts.query}")
