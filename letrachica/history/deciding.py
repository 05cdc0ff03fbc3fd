"""Is this capture a new version? A pure rule, the same for every source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import groupby

from crawler.extraction import is_of_kind, refusal
from domain.documents import Extraction
from domain.kinds import TERMS
from domain.merchants import address_key
from domain.outcomes import Outcome
from domain.ownership import Ownership, Sign, Verdict, describe
from domain.ownership.resemblance import has_little_in_common, share_in_common
from domain.text import wording_hash
from domain.versions import AsideState, Capture, Cause, Copy, Source, in_force, is_judged_anew, is_translation
from domain.visits import FoundBy, KnownDocument, Location

RECENT_VERSIONS = 6  # enough for three variants to come round twice
STILL_SWAPPING = timedelta(days=30)
CHECKS_TO_BELIEVE = 3  # a fault of the site is gone by the third night
CHECKS_TO_BELIEVE_A_MILDER = 7  # in a row; a page that serves either text by chance often repeats one
AN_EXCERPT = 0.9  # of a text's runs of words are in another, when it is only a part of that one


@dataclass(frozen=True, slots=True)
class SourcePolicy:
    live: bool = False  # a night's reading: the crawler has checked the page, and it may raise an alert
    vouched: bool = False  # a person or another archive has said what it is, and whose


POLICIES = {
    Source.CRAWL: SourcePolicy(live=True),
    Source.OPEN_TERMS_ARCHIVE: SourcePolicy(vouched=True),
    Source.FILE: SourcePolicy(vouched=True),
    Source.WARC: SourcePolicy(),
    Source.WEB_ARCHIVE: SourcePolicy(),
}


@dataclass(frozen=True, slots=True)
class Neighbour:
    """The stored version that a capture is measured against: the nearest from its own source, or else from any."""

    source: str
    url: str
    text: Extraction
    signs: frozenset[str] = frozenset()  # of its ownership
    is_later: bool = False


@dataclass(frozen=True, slots=True)
class History:
    """What the archive knows that bears on a capture."""

    copies: Sequence[Copy] = ()
    neighbour: Neighbour | None = None
    ownership: Ownership | None = None  # None if it need not be weighed
    other_country: str | None = None  # why a past capture is not the text for Chile; a night tests that itself
    kind: str = TERMS
    pinned: bool = False
    set_aside: Mapping[str, tuple[AsideState, str]] = field(default_factory=dict)  # state and id, by wording
    barred_addresses: frozenset[str] = frozenset()  # keys of those whose every text the operator has turned down
    # The rest is known only of a night's reading.
    cut_anew: bool = False  # the last version could not be cut as today's extractor and selector would
    pin_changed: bool = False  # since the last reading
    swapped_lately: bool = False
    showed_last_night: str | None = None  # the wording, if that was one that it swaps with
    points: Mapping[str, int] = field(default_factory=dict)  # of the recent wordings that have counted findings


@dataclass(frozen=True, slots=True)
class Refuse:
    outcome: Outcome
    reason: str


@dataclass(frozen=True, slots=True)
class Hold:
    reason: str


@dataclass(frozen=True, slots=True)
class Unchanged:
    version_id: int
    alternating: bool = False  # the wording is that of an earlier version, and the current one stands


@dataclass(frozen=True, slots=True)
class Store:
    cause: Cause | None = None


Result = Refuse | Hold | Unchanged | Store


def decide(capture: Capture, text: Extraction, history: History, policy: SourcePolicy) -> Result:
    """Test in order: readable, set aside, same wording, ownership, technical, alternating, different document."""
    wording = wording_hash(text.clauses)
    if capture.reextracts is not None:
        return _decide_reextraction(capture, text, wording, history)
    if not (policy.live or capture.accepted) and (refused := _unreadable(capture, text, history, policy)):
        return refused
    standing = in_force(history.copies, capture.seen_at)
    # A night keeps evidence of its own even where an imported copy has the same wording.
    if standing and standing.wording_hash == wording and (standing.source == Source.CRAWL or not policy.live):
        if not policy.live and is_judged_anew(history.kind, standing.at, capture.seen_at):
            return Store(capture.cause)
        return Unchanged(standing.version_id)
    if not capture.accepted and (doubt := _not_the_merchants(capture, wording, history, policy)):
        return doubt
    last = history.neighbour if history.neighbour and history.neighbour.source == capture.source else None
    if cause := capture.cause or (last and _our_doing(capture, last, history)):
        return Store(cause)
    if policy.live and (swapped := _swapped_with(capture, wording, history)):
        is_settled = _takes_over(capture, wording, standing, history)
        return Store(Cause.ALTERNATING) if is_settled else Unchanged(swapped.version_id, alternating=True)
    other = last if policy.live else None if policy.vouched else history.neighbour
    if other and (reason := different_document_reason(other.text, text, history.kind)):
        if capture.accepted or _replacement_confirmed(capture, text, history, policy):
            return Store(Cause.REPLACED if policy.live else None)  # an import's seam is found when it is linked
        return Refuse(Outcome.NOT_TERMS, reason)
    return Store()


def different_document_reason(old: Extraction, new: Extraction, kind: str) -> str | None:
    """Return why the text is not a new wording of the other. Terms written anew in the same language are one."""
    translated = is_translation(old.language, new.language)
    if (not translated and is_of_kind(new, kind)) or not has_little_in_common(old.clauses, new.clauses):
        return None
    if translated:
        return f"the page is in '{new.language}', and the last version in '{old.language}'"
    return f"the page reads as '{new.kind}', and has next to nothing in common with the last version"


def _decide_reextraction(capture: Capture, text: Extraction, wording: str, history: History) -> Result:
    version = next(copy for copy in history.copies if (copy.version_id, copy.sighting_id) == (capture.reextracts, None))
    if version.wording_hash == wording:
        return Unchanged(version.version_id)
    # It was accepted once, and the operator's selector may well leave very little of it.
    refused = _unreadable(capture, text, history, SourcePolicy(vouched=True))
    if refused and (refused.outcome is not Outcome.NOT_TERMS or not text.clauses):
        return refused
    return Store(Cause.EXTRACTOR)


def _unreadable(capture: Capture, text: Extraction, history: History, policy: SourcePolicy) -> Refuse | None:
    """Refuse a page that fails the crawler's validation, such as a challenge or an error page."""
    known = KnownDocument(history.kind, Location(capture.url, FoundBy.PINNED), capture.selector)
    if (near := history.neighbour) and not policy.vouched:
        known = replace(known, wording_hash=wording_hash(near.text.clauses), length=near.text.length)
        known = replace(known, last_outcome=capture.last_outcome, streak=capture.streak)
        # Terms grow over the years, so a shorter, older text is no failed load unless it is a part of the later one.
        is_whole = near.is_later and is_of_kind(text, history.kind) and not text.truncated
        if is_whole and share_in_common(near.text.clauses, text.clauses) < AN_EXCERPT:
            known = replace(known, length=min(known.length, text.length))
    found = refusal(text, known)
    if found is None or (policy.vouched and found[0] is Outcome.INCOMPLETE and text.clauses):
        return None
    return Refuse(found[0], found[1] if text.clauses else f"it has no text ({found[1]})")


def _not_the_merchants(capture: Capture, wording: str, history: History, policy: SourcePolicy) -> Refuse | Hold | None:
    state, public_id = history.set_aside.get(wording, (None, ""))
    if state in (AsideState.REJECTED, AsideState.RETRACTED):
        return Refuse(Outcome.NOT_TERMS, f"it is the text of {public_id}, which was {state}")
    if policy.vouched:
        return None
    if history.other_country:
        return Refuse(Outcome.OTHER_COUNTRY, history.other_country)
    ownership = history.ownership
    if ownership and (ownership.verdict is Verdict.DOUBTFUL or (capture.needs_a_tie and not _is_tied(ownership))):
        return Hold("it may be someone else's. " + " ".join(describe(ownership.stored(), "en")))
    if address_key(capture.url) in history.barred_addresses and not history.pinned:
        return Hold("another text at this address was turned down")
    return None


def _is_tied(ownership: Ownership) -> bool:
    """Whether more than its address ties a text to the merchant. A domain's former owner had the same address."""
    signs = {sign for sign, _ in ownership.signs}
    continues = Sign.CONTINUES in signs and Sign.NO_LONGER_NAMED not in signs
    return continues or not signs.isdisjoint({Sign.SAME_COMPANY, Sign.TEXT_NAMES_IT, Sign.PAGE_NAMES_IT})


def _our_doing(capture: Capture, last: Neighbour, history: History) -> Cause | None:
    if history.pin_changed and capture.url != last.url:
        return Cause.PIN
    return Cause.EXTRACTOR if history.cut_anew else None


def _swapped_with(capture: Capture, wording: str, history: History) -> Copy | None:
    """Return the recent version that the page has swapped back to. A first return counts as a plain change."""
    recent = [copy for copy in history.copies if copy.source == Source.CRAWL][-RECENT_VERSIONS:]
    wordings = [each for each, _ in groupby(copy.wording_hash for copy in recent)]
    has_returned = len(set(wordings)) < len(wordings)
    if capture.accepted or not has_returned or wording not in wordings[:-1] or wording == wordings[-1]:
        return None
    if recent[-1].at < capture.seen_at - STILL_SWAPPING and not history.swapped_lately:
        return None
    return next(copy for copy in reversed(recent) if copy.wording_hash == wording)


def _takes_over(capture: Capture, wording: str, standing: Copy | None, history: History) -> bool:
    """Whether a text that the page swaps with becomes the current one. While both are served, the worse one counts."""
    harsher_by = history.points.get(wording, 0) - history.points.get(standing.wording_hash if standing else "", 0)
    is_repeated = history.showed_last_night == wording
    if harsher_by < 0:
        return is_repeated and capture.streak + 1 >= CHECKS_TO_BELIEVE_A_MILDER
    return is_repeated or harsher_by > 0


def _replacement_confirmed(capture: Capture, text: Extraction, history: History, policy: SourcePolicy) -> bool:
    """Whether a different document may take the last one's place. One of another kind needs a pin."""
    if not (is_of_kind(text, history.kind) or (policy.live and history.pinned)):
        return False
    if text.language == "es" and not policy.live:
        return True  # past captures come in any order, and the translation may have come first
    return capture.last_outcome is Outcome.NOT_TERMS and capture.streak + 1 >= CHECKS_TO_BELIEVE
