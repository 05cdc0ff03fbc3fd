"""The links to a merchant's documents other than its general terms."""

from dataclasses import dataclass

from crawler.locating.addresses import download_address, site, split
from crawler.locating.links import page_links
from crawler.locating.ranking import Candidate, best_first, score_on_page
from crawler.locating.rules import ANSWER
from domain.documents import Page
from domain.kinds import KINDS, RETURNS, TERMS

# A link that two kinds name equally well is the earlier one's. Returns come last, since their words cover guarantees.
_KINDS = sorted((kind for kind in KINDS if kind != TERMS), key=lambda kind: kind == RETURNS)


@dataclass(frozen=True, slots=True)
class PolicyLinks:
    by_kind: dict[str, list[Candidate]]
    addresses: list[str]  # of every link with a keyword, whatever it names


def policy_links(page: Page) -> PolicyLinks:
    """Return the page's sure links, each under one kind, the best first."""
    found: dict[str, list[Candidate]] = {kind: [] for kind in _KINDS}
    links = page_links(page)
    for link in links:
        if link.url and (link.in_footer or _may_be_own(link.url, page)):
            scores = {kind: score_on_page(page, link, kind) for kind in _KINDS}
            if scores[kind := max(scores, key=lambda kind: scores[kind])] >= ANSWER:
                found[kind].append(Candidate(link.url, link.text, scores[kind]))
    by_kind = {kind: best_first(found[kind], page.url) for kind in KINDS if kind != TERMS}
    return PolicyLinks(by_kind, [link.url for link in links if link.url])


def _may_be_own(url: str, page: Page) -> bool:
    """Whether the link is to the same site or to a file.

    Outside the footer, another site's policy is a carrier's or a bank's.
    """
    is_a_file = split(url).path.lower().endswith((".pdf", ".docx")) or download_address(url) != url
    return is_a_file or site(url) == site(page.url)
