"""The default locator: a link's text and address weighed together, and a page's links in order."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from crawler.locating.address_model import shipped_model
from crawler.locating.addresses import absolute, host, path_labels, query_labels, site, split, words
from crawler.locating.countries import CHILE, country_of
from crawler.locating.keywords import keywords
from crawler.locating.links import Link, page_links
from crawler.locating.rules import ANSWER, DOUBTFUL, HINT, SHARED, text_score, url_score
from domain.documents import Page
from domain.kinds import RETURNS, TERMS

AGREEMENT = 0.15  # the weaker witness's share: two beat one, but a plain name alone beats two qualified ones
ELSEWHERE_COST = 0.08  # off the footer, "términos y condiciones" is often a banner's small print
OTHER_SITE_COST = 0.05  # breaks a tie only: brands do link their parent company's terms
SITE_RULES_COST = 0.02  # a tie-break too
OTHER_LANGUAGE_COST = 0.1  # the translation that a Chilean consumer is not shown loses even from the footer
COUNTRY_WEIGHT = 0.2  # a plain link for Chile beats a footer's link for everyone
LEGAL_HUB, HELP_HUB = 0.6, 0.4  # a legal index lists the terms more often than a help centre does
MOST_CANDIDATES = 10  # more than any site's request budget
_NOT_A_DOCUMENT = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|json|xml|zip|mp4|woff2?|xlsx?)$", re.I)
_HOME = re.compile(r"(?:[a-z]{2}\b ?)*(?:index|default|home)?(?: html?| php| aspx?)?")
_COPIED_PAGE = re.compile(r"/(?:copia-de|copy-of)-[^/]*$")  # a page made from another keeps its name
_SPANISH = re.compile(r"rminos|condicion|legales|aviso|informacion|politica|contrato|reglamento")
_LOCALE = re.compile(r"/(?:en|de|fr|it|pt|zh)(?:[-_][a-zA-Z]{2})?/")
_QUOTED_PATH = re.compile(rb"""["']((?:https?:)?\\?/[\w./\\%-]{3,200})\\?["']""")
_SCRIPT_STEMS = (b"rminos", b"ondiciones", b"/terms")
_SCRIPT_WINDOW = 200  # bytes around a keyword in which its address must lie


@dataclass(frozen=True, slots=True)
class Candidate:
    url: str
    text: str
    score: float  # 0 to 1; under ANSWER it is worth a fetch, but is no answer


def link_score(url: str, text: str = "", kind: str = TERMS, guess: Callable[[str], float] | None = None) -> float:
    """How surely a link leads to the document. `guess` judges bare addresses that the rules leave open."""
    parts = split(url)
    if parts.scheme not in ("", "http", "https") or _NOT_A_DOCUMENT.search(parts.path):
        return 0.0
    by_text, by_url = text_score(text, kind, host(url)), url_score(url, kind)
    if by_url < 0 and _COPIED_PAGE.search(parts.path):
        by_url = 0.0
    if by_url < 0:
        # A decoy, unless the text owns up to one page for several policies.
        return ANSWER if by_text == SHARED else HINT if by_text >= ANSWER else 0.0
    if by_text < 0:
        return DOUBTFUL if by_url >= ANSWER else 0.0
    if guess and by_url < ANSWER and not text.strip() and _model_may_judge(url) and (guessed := guess(url)) >= ANSWER:
        return ANSWER + (guessed - ANSWER) * AGREEMENT
    weaker, stronger = sorted((by_text, by_url))
    score = stronger - AGREEMENT * (stronger - weaker)
    return max(score, ANSWER) if stronger >= ANSWER else stronger


def is_terms_link(url: str, text: str = "") -> bool:
    """Whether the link leads to a site's general terms."""
    return link_score(url, text, guess=shipped_model().chance) >= ANSWER


def candidates(page: Page, kind: str = TERMS) -> list[Candidate]:
    """The page's links that may lead to the document, the best first. A section of the terms is not a second one."""
    found = [Candidate(link.url, link.text, score_on_page(page, link, kind)) for link in page_links(page) if link.url]
    if kind == TERMS and all(candidate.score < ANSWER for candidate in found):
        found += _addresses_in_scripts(page)
    if kind == RETURNS and any(candidate.score for candidate in found):
        terms = (terms_link(page) or "").rstrip("/")
        found = [candidate for candidate in found if candidate.url.rstrip("/") != terms]
    return best_first(found, page.url)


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
    return best_first(found, page.url)


def best_first(found: Iterable[Candidate], page_url: str) -> list[Candidate]:
    """Return the candidates sorted by score, each address once.

    Chile's come before other countries', and then the shortest.
    """
    own_country = country_of(page_url)

    def rank(candidate: Candidate) -> tuple[float, int]:
        country = CHILE if "chile" in candidate.text.lower() else country_of(candidate.url)
        preference = 0 if country in (None, own_country) else COUNTRY_WEIGHT * (1 if country == CHILE else -1)
        return -candidate.score - preference, len(candidate.url)

    best: dict[str, Candidate] = {}
    for candidate in sorted((candidate for candidate in found if candidate.score > 0), key=rank):
        best.setdefault(candidate.url.rstrip("/"), candidate)
    return list(best.values())[:MOST_CANDIDATES]


def _model_may_judge(url: str) -> bool:
    """Whether the address model may judge this address.

    It may not judge a home or contact page, nor a doubtful Spanish name, of which it saw too few to tell a promotion's
    terms.
    """
    labels = " ".join([*path_labels(url), *query_labels(url)])
    if _is_a_provider(url):
        return False
    return not (_HOME.fullmatch(labels) or _SPANISH.search(labels) or keywords().other_pages.search(labels))


def score_on_page(page: Page, link: Link, kind: str) -> float:
    """Return `link_score`, adjusted for where the link stands and where it leads."""
    url = link.url or ""
    score = link_score(f"{url}#{link.fragment}" if "#" not in url else url, link.text, kind)
    if not score or _is_dead_end(page, url):
        return 0.0
    if _other_site_cost(page, url) and not link.in_footer and text_score(link.text, kind) < ANSWER:
        return min(score, DOUBTFUL)  # a partner's terms, mentioned in passing
    placed = score - _other_site_cost(page, url) - (0 if link.in_footer else ELSEWHERE_COST)
    if keywords().site_rules.search(words(link.text)):
        placed -= SITE_RULES_COST
    if (locale := _LOCALE.match(split(url).path)) and not split(page.url).path.startswith(locale[0].rstrip("/")):
        placed -= OTHER_LANGUAGE_COST
    return round(max(placed, ANSWER) if score >= ANSWER else placed, 3)


def _other_site_cost(page: Page, url: str) -> float:
    return 0.0 if site(url) == site(page.url) else OTHER_SITE_COST


def _is_dead_end(page: Page, url: str) -> bool:
    """Whether the link leads to a provider's own terms, or back to the home page as a theme's placeholder does."""
    name, parts = host(url), split(url)
    if name.removeprefix("www.") == host(page.url).removeprefix("www."):
        return parts.path in ("", "/") and not parts.query and not parts.fragment
    return site(url) != site(page.url) and _is_a_provider(url)


def _is_a_provider(url: str) -> bool:
    name = f".{host(url)}"
    return any(name.endswith(f".{provider}") for provider in keywords().providers)


def _addresses_in_scripts(page: Page) -> list[Candidate]:
    """Return candidates from the addresses in the page's scripts, which is cheaper than rendering its footer."""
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
