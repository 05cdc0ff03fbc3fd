"""Confirm or reject a candidate once its page has been read."""

from crawler.locating.addresses import host
from crawler.locating.keywords import PROMOTIONS
from crawler.locating.ranking import Candidate
from crawler.locating.rules import ANSWER, WORD, text_score
from domain.documents import Extraction, PageKind
from domain.kinds import RETURNS, TERMS

READ_AS_SUCH = 0.5  # a page that reads as the document earns this; its link and its title earn the rest
LINK_SHARE, TITLE_SHARE = 0.35, 0.15  # titles are often only the shop's name
NAMED_ONLY = 0.4  # link and title both name it, but the text does not read like it: for an operator to look at
SHORTEST_POLICY = 150  # characters; under this a page is a pointer or a form


def confirm(candidate: Candidate, extraction: Extraction, kind: str = TERMS) -> float:
    """Return the confidence that the page is the merchant's document of this kind. 0 rejects it."""
    titled = _title_score(extraction, kind, host(candidate.url))
    if kind in (TERMS, RETURNS) and extraction.kind is PageKind(kind):
        if titled < 0 and candidate.score < ANSWER:
            return 0.0
        return round(READ_AS_SUCH + LINK_SHARE * candidate.score + TITLE_SHARE * titled, 3)
    # Policies are often a few plain sentences with no legal wording. Terms never are.
    if kind == TERMS or candidate.score < ANSWER or extraction.length < SHORTEST_POLICY:
        return 0.0
    if kind == RETURNS:  # "Cambios" alone may be a bicycle shop's gears
        return NAMED_ONLY if extraction.kind in (PageKind.OTHER, PageKind.OTHER_LEGAL) and titled > WORD else 0.0
    if titled >= ANSWER:
        return round(READ_AS_SUCH + LINK_SHARE * candidate.score, 3) if extraction.kind.is_legal else NAMED_ONLY
    # Untitled, the general terms are what an address that leads nowhere often shows.
    is_a_policy = extraction.kind.is_legal and (extraction.kind is not PageKind.TERMS or kind == PROMOTIONS)
    return NAMED_ONLY if is_a_policy and (titled == 0 or kind == PROMOTIONS) else 0.0


def _title_score(extraction: Extraction, kind: str, brand: str) -> float:
    """Return the best score of the title's parts and the first heading; negative if they name only another document."""
    parts = extraction.title.replace(" - ", "|").replace(" – ", "|").replace(" — ", "|").split("|")
    heading = extraction.clauses[0].heading[:1] if extraction.clauses else ()
    scores = [text_score(name, kind, brand) for name in (*parts, *heading)]
    return max(scores) if max(scores) >= ANSWER else min(*scores, 0.0)
