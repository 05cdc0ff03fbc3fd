"""The default locator: a link's text and address weighed together, and a page's links in order."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from crawler.locating.address_model import shipped_model
from crawler.locating.addresses import absolute, host, path_labels, site, split, words
from crawler.locating.keywords import keywords
from crawler.locating.links import Link, page_links
from crawler.locating.rules import ANSWER, DOUBTFUL, HINT, text_score, url_score
from domain.documents import DocumentKind, Page

AGREEMENT = 0.2  # the weaker witness's share of the score: two beat one, and one is enough
ELSEWHERE_COST = 0.08  # off the footer, "términos y condiciones" is often a banner's small print
OTHER_SITE_COST = 0.05  # breaks a tie only: brands do link their parent company's terms
LEGAL_HUB, HELP_HUB = 0.6, 0.4  # a legal index lists the terms more often than a help centre does
MOST_CANDIDATES = 10  # more than any site's request budget
_NOT_A_DOCUMENT = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|json|xml|zip|mp4|woff2?|xlsx?)$", re.I)
_QUOTED_PATH = re.compile(rb"""["']((?:https?:)?\\?/[\w./\\%-]{3,200})\\?["']""")
_AGREES = re.compile(r"\b(?:acept|accept|agree\b|akzeptier|rechaz)")
_SCRIPT_STEMS = (b"rminos", b"ondiciones", b"/terms")
_SCRIPT_WINDOW = 200  # bytes around a keyword in which its address must lie


@dataclass(frozen=True, slots=True)
class Candidate:
    url: str
    text: str
    score: float  # 0 to 1; under ANSWER it is worth a fetch, but is no answer


def link_score(
    url: str, text: str = "", kind: DocumentKind = DocumentKind.TERMS, guess: Callable[[str], float] | None = None
) -> float:
    """How surely a link leads to the document. `guess` judges addresses on which the rules say too little."""
    parts = split(url)
    if parts.scheme not in ("", "http", "https") or _NOT_A_DOCUMENT.search(parts.path):
        return 0.0
    by_text, by_url = text_score(text, kind, host(url)), url_score(url, kind)
    if by_url < 0:
        # A decoy as a rule, but some shops keep all their policies on one page.
        return HINT if by_text >= ANSWER else 0.0
    if by_text < 0:
        return DOUBTFUL if by_url >= ANSWER else 0.0
    if guess and by_url < ANSWER and not text.strip() and (guessed := guess(url)) >= ANSWER:
        return ANSWER + (guessed - ANSWER) * AGREEMENT
    weaker, stronger = sorted((by_text, by_url))
    score = stronger - AGREEMENT * (stronger - weaker)
    return max(score, ANSWER) if stronger >= ANSWER else stronger


def is_terms_link(url: str, text: str = "") -> bool:
    """Whether the link leads to a site's general terms."""
    return link_score(url, text, guess=shipped_model().chance) >= ANSWER


def candidates(page: Page, kind: DocumentKind = DocumentKind.TERMS) -> list[Candidate]:
    """The page's links that may lead to the document, the best first."""
    found = [Candidate(link.url, link.text, _score_on(page, link, kind)) for link in page_links(page) if link.url]
    if kind is DocumentKind.TERMS and all(candidate.score < ANSWER for candidate in found):
        found += _addresses_in_scripts(page)
    return best_first(found)


def terms_link(page: Page) -> str | None:
    """The address of the general terms, if the page links them."""
    return next((found.url for found in candidates(page) if found.score >= ANSWER), None)


def hubs(page: Page) -> list[Candidate]:
    """Legal indexes and help centres, which may link the terms when the page does not."""
    known, found = keywords(), []
    for link in page_links(page):
        if link.url and not _is_dead_end(page, link.url) and link.url != page.url:
            names = [words(link.text), *path_labels(link.url)[-1:]]
            names = [re.sub(r" (?:html?|php|aspx?)$", "", name) for name in names]
            for pattern, score in ((known.legal_hubs, LEGAL_HUB), (known.help_hubs, HELP_HUB)):
                if any(map(pattern.fullmatch, names)):
                    found.append(Candidate(link.url, link.text, score - _other_site_cost(page, link.url)))
    return best_first(found)


def modal_triggers(page: Page) -> list[str]:
    """The texts of links and buttons that promise the terms but have no address, the best first."""
    scores = {link.text: text_score(link.text, brand=host(page.url)) for link in page_links(page) if not link.url}
    # A click on "Acepto los términos" would agree to them.
    offered = [text for text, score in scores.items() if score >= ANSWER and not _AGREES.search(words(text))]
    return sorted(offered, key=lambda text: -scores[text])[:MOST_CANDIDATES]


def best_first(found: Iterable[Candidate]) -> list[Candidate]:
    """Each address once, with its best score. Among equals, the shorter address is the more general one."""
    best: dict[str, Candidate] = {}
    for candidate in sorted(found, key=lambda candidate: (-candidate.score, len(candidate.url))):
        if candidate.score > 0:
            best.setdefault(candidate.url.rstrip("/"), candidate)
    return list(best.values())[:MOST_CANDIDATES]


def _score_on(page: Page, link: Link, kind: DocumentKind) -> float:
    url = link.url or ""
    score = link_score(f"{url}#{link.fragment}" if "#" not in url else url, link.text, kind)
    if not score or _is_dead_end(page, url):
        return 0.0
    placed = score - _other_site_cost(page, url) - (0 if link.in_footer else ELSEWHERE_COST)
    return round(max(placed, ANSWER) if score >= ANSWER else placed, 3)


def _other_site_cost(page: Page, url: str) -> float:
    return 0.0 if site(url) == site(page.url) else OTHER_SITE_COST


def _is_dead_end(page: Page, url: str) -> bool:
    """A provider's own terms, or a theme's placeholder that leads back to the home page."""
    name, parts = host(url), split(url)
    if name.removeprefix("www.") == host(page.url).removeprefix("www."):
        return parts.path in ("", "/") and not parts.query and not parts.fragment
    return site(url) != site(page.url) and any(f".{name}".endswith(f".{other}") for other in keywords().providers)


def _addresses_in_scripts(page: Page) -> list[Candidate]:
    """A footer that a script builds has its addresses in the page's data, and a fetch is cheaper than a browser."""
    paths: dict[bytes, None] = {}
    for stem in _SCRIPT_STEMS:
        at = -1
        for _ in range(MOST_CANDIDATES):
            if (at := page.body.find(stem, at + 1)) < 0:
                break
            near = _QUOTED_PATH.findall(page.body, max(0, at - _SCRIPT_WINDOW), at + _SCRIPT_WINDOW)
            paths.update(dict.fromkeys(path for path in near if stem in path))
    urls = (absolute(page.url, re.sub(r"\\u002[fF]", "/", path.decode()).replace("\\", "")) for path in paths)
    return [
        Candidate(url, "", DOUBTFUL)
        for url in urls
        if url and site(url) == site(page.url) and link_score(url) >= ANSWER
    ]
