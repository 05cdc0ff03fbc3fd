"""Gathering what the archive knows that bears on a capture, for `decide`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from crawler.locating.countries import other_country
from domain.documents import Extraction
from domain.findings import Seller
from domain.grades import Fault, grade_faults
from domain.merchants import address_key
from domain.outcomes import Outcome
from domain.ownership import Claim, Sign, Specimen
from domain.text import wording_hash
from domain.versions import AsideState, Capture, Copy, in_force
from domain.visits import FoundBy
from letrachica.history.deciding import POLICIES, RECENT_VERSIONS, STILL_SWAPPING, History, Neighbour
from letrachica.history.ownership import weigh_page
from letrachica.history.work import Work, extraction_key
from storage.checks import had_outcome_since
from storage.clauses import text_of
from storage.documents import homes_of, pin_changed_since
from storage.lineage import history_of
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.retractions import set_aside_of
from storage.reviews import reviewed_findings
from storage.sightings import EVER, copies_of

SHOWS_THE_TEXT_OF = "shows the text of version "  # the detail of an alternating check, followed by the id


def load_history(session: Session, document: DocumentRow, capture: Capture, text: Extraction, work: Work) -> History:
    policy = POLICIES[capture.source]
    looks_back = policy.live or capture.reextracts is not None
    copies = copies_of(session, document.id, EVER if looks_back else capture.seen_at)
    history = History(copies, kind=document.kind, pinned=document.found_by == FoundBy.PINNED)
    wording = wording_hash(text.clauses)
    if any(copy.version_id == capture.reextracts and copy.wording_hash == wording for copy in copies):
        return history  # as for nearly every document after an upgrade
    earlier, later = neighbours(copies, capture)
    if near := earlier or later or in_force(copies, capture.seen_at) or next(iter(copies), None):
        version = session.get_one(VersionRow, near.version_id)
        signs = frozenset(each["sign"] for each in version.ownership.get("signs", ()))
        neighbour = Neighbour(near.source, version.url, text_of(session, version), signs, near.at > capture.seen_at)
        history = replace(history, neighbour=neighbour)
    standing = in_force(copies, capture.seen_at)
    is_known = standing and standing.wording_hash == wording
    if is_known and (not policy.live or (standing and standing.source == capture.source)):
        return history
    if history.neighbour:
        pair = (history.neighbour.text, text)
        work.start_comparing(*(pair if near and near.at <= capture.seen_at else reversed(pair)))
    # The past is usually filled in before a crawled version, which is then compared anew with each copy.
    following = later or next((copy for copy in copies if copy.at > capture.seen_at), None)
    if earlier and following:
        work.start_comparing(text, text_of(session, session.get_one(VersionRow, following.version_id)))
    if capture.reextracts is not None:
        return history
    claim = _claim(session, document, capture, text, history)
    first = capture.pages[0]
    work.start(weigh_page, claim, first.body, first.content_type)
    if not (policy.live or policy.vouched):
        history = replace(history, other_country=work.result(other_country, text, capture.url))
    history = replace(history, ownership=work.result(weigh_page, claim, first.body, first.content_type))
    history = _with_set_aside(session, document, history)
    return _with_last_nights(session, document, capture, history) if policy.live and not capture.accepted else history


def neighbours(copies: Sequence[Copy], capture: Capture) -> tuple[Copy | None, Copy | None]:
    """Return the copies from the capture's own source just before and just after it."""
    alike = [copy for copy in copies if copy.source == capture.source]
    earlier = [copy for copy in alike if copy.at <= capture.seen_at]
    return next(reversed(earlier), None), next(iter(alike[len(earlier) :]), None)


def _claim(session: Session, document: DocumentRow, capture: Capture, text: Extraction, history: History) -> Claim:
    merchant, near = session.get_one(MerchantRow, document.merchant_id), history.neighbour
    claim = Claim(merchant.name, homes_of(session, merchant.id), Specimen(capture.url, text.clauses, text.title))
    if POLICIES[capture.source].vouched:
        return replace(claim, imported=True)
    return replace(
        claim,
        stored=Specimen(near.url, near.text.clauses, near.text.title) if near else None,
        stored_page_named_it=near is not None and Sign.PAGE_NAMES_IT in near.signs,
        seller=Seller(merchant.legal_name, merchant.rut),
        pinned=document.url if history.pinned else None,
        redirects=capture.redirects,
        home_ended_at=capture.home_ended_at,
    )


def _with_set_aside(session: Session, document: DocumentRow, history: History) -> History:
    rows = set_aside_of(session, document.id)
    if not rows:
        return history
    turned_down = {address_key(row.url) for row in rows if row.state != AsideState.HELD and "://" in row.url}
    versions = history_of(session, document.id)
    wordings = {version.wording_hash for version in versions}  # a text that still stands elsewhere is not barred
    return replace(
        history,
        set_aside={r.wording_hash: (AsideState(r.state), r.public_id) for r in rows if r.wording_hash not in wordings},
        barred_addresses=frozenset(turned_down - {address_key(each.url) for each in versions if "://" in each.url}),
    )


def _with_last_nights(session: Session, document: DocumentRow, capture: Capture, history: History) -> History:
    last, _ = neighbours(history.copies, capture)
    if last is None:
        return history
    shown = select(VersionRow.wording_hash).filter_by(public_id=document.last_detail.removeprefix(SHOWS_THE_TEXT_OF))
    return replace(
        history,
        cut_anew=document.extracted_with != extraction_key(document.selector),
        pin_changed=pin_changed_since(session, document, document.last_read_at or last.at),
        swapped_lately=had_outcome_since(session, document.id, Outcome.ALTERNATING, capture.seen_at - STILL_SWAPPING),
        showed_last_night=session.scalar(shown) if document.last_outcome == Outcome.ALTERNATING else None,
        points=_points(session, [copy for copy in history.copies if copy.source == capture.source][-RECENT_VERSIONS:]),
    )


def _points(session: Session, copies: Sequence[Copy]) -> dict[str, int]:
    """Weigh each wording's counted findings, if the page has come back to one."""
    wordings = {copy.version_id: copy.wording_hash for copy in copies}
    if len(set(wordings.values())) == len(wordings):
        return {}
    found, faults = reviewed_findings(list(wordings)), defaultdict[str, list[Fault]](list)
    for row in session.execute(select(*found.c["version_id", "category", "position"]).where(found.c.counted)):
        faults[wordings[row.version_id]].append(Fault(row.category, str(row.position)))
    return {wording: grade_faults(some).points for wording, some in faults.items()}
