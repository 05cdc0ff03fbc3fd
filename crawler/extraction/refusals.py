"""Whether what was read may become a version."""

from crawler.extraction.kinds import is_policy_on
from crawler.extraction.vocabulary import LANGUAGES, POLICIES, legal_words, named_kinds, names_a_legal_text
from domain.documents import Extraction, PageKind
from domain.kinds import RETURNS, TERMS
from domain.outcomes import Outcome
from domain.text import wording_hash
from domain.visits import KnownDocument

_NEVER = {
    PageKind.CHALLENGE: (Outcome.BLOCKED, "the site answered with a challenge"),
    PageKind.LOGIN: (Outcome.BLOCKED, "the site asks to log in"),
    PageKind.ERROR: (Outcome.NOT_FOUND, "the page is an error notice"),
    PageKind.PARKED: (Outcome.PARKED, "the domain is parked or for sale"),
    PageKind.CLOSED: (Outcome.CLOSED, "the site is closed: suspended, never set up, or behind a password"),
    PageKind.SHELL: (Outcome.NEEDS_BROWSER, "the page has no text until its scripts run"),
}
_CUT_OFF = (Outcome.INCOMPLETE, "the page was cut off before its end")
_LEGAL_TITLES = {"terms", "returns", "privacy", "policy"}
_EXPECTED = {TERMS: PageKind.TERMS, RETURNS: PageKind.RETURNS}

SUSPECT_SHRINK = 0.5  # an edit seldom removes half of a document; a failed load usually does
CHECKS_TO_BELIEVE_A_SHRINK = 3  # a loading fault is gone by the third night
_SAME_SIZE = 0.8  # within this ratio of the known length, a borderline page is still the known document
_LEGAL_SHARE = 0.3  # of the text, in clauses with legal words; home pages and articles have less
_A_POLICY = 150  # characters, at least
_A_PARAGRAPH = 120  # bytes, which weigh all scripts about alike; longer than a caption
_LONG_TEXT = 2000  # bytes in paragraphs; more than a notice has, or most home pages


def refusal(extraction: Extraction, known: KnownDocument) -> tuple[Outcome, str] | None:
    """Return the outcome to record and its reason, or None when the extraction is the document."""
    if extraction.kind in _NEVER:
        return _NEVER[extraction.kind]
    if extraction.length == known.length and wording_hash(extraction.clauses) == known.wording_hash:
        return None
    if not _is_the_document(extraction, known):
        return Outcome.NOT_TERMS, f"the page reads as '{extraction.kind}', not as '{known.kind}'"
    if extraction.truncated and _ends_mid_sentence(extraction):
        return _CUT_OFF
    if known.last_outcome is Outcome.INCOMPLETE and known.streak + 1 >= CHECKS_TO_BELIEVE_A_SHRINK:
        return None
    if extraction.length < SUSPECT_SHRINK * known.length:
        return Outcome.INCOMPLETE, f"only {extraction.length:,} of the {known.length:,} known characters are there"
    if extraction.truncated and extraction.length < known.length:
        return _CUT_OFF
    return None


def is_of_kind(extraction: Extraction, kind: str) -> bool:
    """Whether the text can be a document of this kind. A policy on one matter is often plain prose."""
    if kind in _EXPECTED:
        return extraction.kind is _EXPECTED[kind]
    if extraction.kind is not PageKind.OTHER or extraction.length < _A_POLICY:
        return extraction.kind.is_legal
    return kind not in POLICIES or is_policy_on(kind, extraction.clauses, extraction.title)


def _is_the_document(extraction: Extraction, known: KnownDocument) -> bool:
    if is_of_kind(extraction, known.kind):
        return True
    pinned = known.selector is not None or (known.location is not None and known.location.pinned)
    same_size = _SAME_SIZE * known.length < extraction.length < known.length / _SAME_SIZE
    if extraction.kind.is_legal:
        return pinned or same_size
    paragraphs = sum(size for clause in extraction.clauses if (size := len(clause.text.encode())) >= _A_PARAGRAPH)
    if not pinned or extraction.kind is PageKind.ARTICLE or paragraphs < _LONG_TEXT:
        return False
    if sum(len(c.text) for c in extraction.clauses if legal_words(c.text)) >= _LEGAL_SHARE * extraction.length:
        return True
    return (same_size or not known.length) and (known.selector is not None or _may_be_legal(extraction))


def _may_be_legal(extraction: Extraction) -> bool:
    """Whether a text without legal words has a legal title, or is in a language outside our vocabulary."""
    is_named = names_a_legal_text(extraction.title) or not _LEGAL_TITLES.isdisjoint(named_kinds(extraction.title))
    return is_named or extraction.language not in LANGUAGES


def _ends_mid_sentence(extraction: Extraction) -> bool:
    return not extraction.clauses or extraction.clauses[-1].text[-1].isalpha()
