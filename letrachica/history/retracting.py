"""Taking versions out of a history, and putting them back."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from domain.clock import now
from domain.kinds import TERMS
from domain.versions import SEAMS, Cause, Source
from domain.visits import FoundBy, Location
from letrachica.history.recording import merge_repeat, record, settle
from letrachica.history.work import Work
from storage import documents, retractions
from storage.clauses import text_of
from storage.lineage import history_of
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.models.versions import SetAsideRow
from storage.sightings import copies_of
from storage.snapshots import unpack
from storage.summaries.refresh import refresh_merchants
from storage.versions import last_crawled


def retract_versions(
    session: Session, document: DocumentRow, versions: Sequence[VersionRow], reason: str, work: Work
) -> list[str]:
    """Set the versions aside, link those on both sides of the gap, and return their ids. Call it in `work.write`."""
    versions = _with_their_repeats(history_of(session, document.id), versions)
    public_ids = [version.public_id for version in versions]
    gone, address = {version.id for version in versions}, versions[-1].url
    seam = next((version.cause for version in versions if version.cause and version.cause not in SEAMS), None)
    orphans = [id for version in reversed(versions) for id in retractions.retract(session, version, reason, now())]
    orphans = [id for id in orphans if id not in gone]
    for orphan in (session.get_one(VersionRow, id) for id in orphans):
        _carry_cause_over_gap(session, orphan, seam)
    # The versions on both sides of the gap may be one text.
    before = [c for c in copies_of(session, document.id) if c.sighting_id is None and c.at <= versions[0].fetched_at]
    orphans += merge_repeat(session, document, before[-1], crawled_too=True) if before else []
    settle(session, document, work, orphans)
    if document.url == address and document.found_by != FoundBy.PINNED and not last_crawled(session, document.id):
        documents.forget_address(document)
    _update_from_last_version(session, document, None)
    return public_ids


def restore(session: Session, document: DocumentRow, aside: SetAsideRow, work: Work) -> None:
    """Record a text that was set aside as the merchant's own. Call it inside `work.write`."""
    aside.restored_at = now()
    for packed in aside.captures:
        capture = replace(unpack(session, document.id, packed), accepted=True)
        record(session, capture, work.parse(capture), work)
    retractions.restore_checks(session, aside)
    _update_from_last_version(session, document, aside.url)


def _with_their_repeats(history: Sequence[VersionRow], versions: Sequence[VersionRow]) -> list[VersionRow]:
    """A text that stood through a reform is several versions, and they go together."""
    first_of: dict[int | None, int] = {}
    for version in history:
        first_of[version.id] = first_of[version.previous_id] if version.cause == Cause.REFORM else version.id
    wanted = {first_of[version.id] for version in versions}
    return [version for version in history if first_of[version.id] in wanted]


def _carry_cause_over_gap(session: Session, version: VersionRow, seam: str | None) -> None:
    """Keep a version technical if a technical change came between it and the one that it now follows."""
    history = history_of(session, version.document_id)
    earlier = next((each for each in history[: history.index(version)][::-1] if each.source == version.source), None)
    cause = version.cause if version.cause and version.cause not in SEAMS else seam
    if earlier and cause == Cause.PIN and earlier.url == version.url:
        cause = None  # the wrong pin has left no trace
    if earlier and version.source == Source.CRAWL and not cause:
        known = (earlier.extractor, (earlier.confirmed_with or "").partition(" ")[0])
        cause = None if version.extractor in known else Cause.EXTRACTOR
    version.cause, version.last_seen_before = cause, None


def _update_from_last_version(session: Session, document: DocumentRow, accepted_url: str | None) -> None:
    """Take the document's address, and the merchant's legal name and RUT, from the version that is last now."""
    from analysis.formal import identify_seller  # it loads the statute rules

    document.extracted_with, document.hints = None, {}
    crawled = last_crawled(session, document.id)
    if crawled and document.found_by != FoundBy.PINNED and accepted_url in (None, crawled.url):
        found_by = FoundBy(document.found_by or FoundBy.LINK)
        documents.set_location(session, document, Location(crawled.url, found_by), now())
    if (document.kind, document.key) == (TERMS, ""):
        current = session.get(VersionRow, document.current_version_id or 0)
        seller = identify_seller(text_of(session, current).clauses if current else ())
        merchant = session.get_one(MerchantRow, document.merchant_id)
        merchant.legal_name, merchant.rut = seller.legal_name, seller.rut
    session.flush()
    refresh_merchants(session, [document.merchant_id])
