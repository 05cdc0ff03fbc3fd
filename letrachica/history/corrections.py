"""What an operator decides about a text: retract it, or accept or reject one that is held."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS, parse_key, parse_kind
from domain.ownership import describe
from domain.text import clean
from domain.versions import SEAMS, AsideState, Cause, Source
from domain.visits import FoundBy, Location
from letrachica.archives import open_archive
from letrachica.history.recording import merge_repeat, record, settle
from letrachica.history.work import Work
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from storage import documents, retractions
from storage.clauses import text_of
from storage.lineage import history_of
from storage.locks import run_lock
from storage.merchants import find_merchant
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.models.versions import SetAsideRow
from storage.sightings import copies_of
from storage.snapshots import unpack
from storage.summaries.refresh import refresh_merchants
from storage.versions import last_crawled

Result = TypeVar("Result")
MAX_REASON = 2000  # characters


def retract(
    settings: Settings,
    reference: str,
    reason: str,
    *,
    kind: str | None = None,
    key: str = "",
    progress: Progress = QUIET,
) -> list[str]:
    """Retract a version by its id or, with `kind`, all of that document of the merchant. Return the versions' ids."""
    reason = _checked(reason)

    def step(session: Session, work: Work) -> list[str]:
        if kind is None:
            versions = retractions.cuts_of(session, reference.strip().lower())
            if not versions:
                raise NotInArchive(f"no version {reference!r}; to retract a merchant's whole document, give its kind")
            document = session.get_one(DocumentRow, versions[0].document_id, with_for_update=True)
        else:
            document = documents.find_document(
                session, find_merchant(session, reference), parse_kind(kind), parse_key(key)
            )
            if not (versions := history_of(session, document.id)):
                raise NotInArchive(f"that document of {reference} has no versions")
            documents.pin(session, document, None, now())
            document.selector = None
        ids = [version.public_id for version in versions]
        _retract(session, document, versions, reason, work)
        return ids

    return _correct(settings, step, progress)


def accept(settings: Settings, public_id: str, progress: Progress = QUIET) -> str:
    """Make a held text the merchant's, or undo a rejection or a retraction. Return the merchant's slug."""

    def step(session: Session, work: Work) -> str:
        aside = _find(session, public_id)
        document = session.get_one(DocumentRow, aside.document_id, with_for_update=True)
        aside.restored_at = now()
        for packed in aside.captures:
            capture = replace(unpack(session, document.id, packed), accepted=True)
            record(session, capture, work.parse(capture), work)
        retractions.restore_checks(session, aside)
        _follow_the_history(session, document, aside.url)
        return session.get_one(MerchantRow, document.merchant_id).slug

    return _correct(settings, step, progress)


def reject(settings: Settings, public_id: str, reason: str) -> str:
    """Say that a held text is not the merchant's, so that it is not held again. Return the merchant's slug."""
    with open_archive(settings) as archive, archive.write() as session:
        aside = _find(session, public_id)
        if aside.state != AsideState.HELD:
            raise BadInput(f"{aside.public_id} is already {aside.state}")
        aside.state, aside.reason, aside.set_aside_at = AsideState.REJECTED, _checked(reason), now()
        document = session.get_one(DocumentRow, aside.document_id, with_for_update=True)
        if document.url == aside.url and document.found_by != FoundBy.PINNED and not document.current_version_id:
            documents.forget_address(document)
        return session.get_one(MerchantRow, document.merchant_id).slug


def held(settings: Settings, public_id: str | None = None, *, decided: bool = False) -> list[dict[str, Any]]:
    """Return the texts that wait for the operator; with `decided`, the whole audit trail; or one, with its clauses."""
    with open_archive(settings) as archive, archive.read() as session:
        rows = retractions.audit_trail(session, public_id and public_id.strip().lower())
        if public_id and not rows:
            raise NotInArchive(f"no text {public_id!r} is held, rejected or retracted")
        described = [_described(*row) | ({"clauses": row[0].clauses} if public_id else {}) for row in rows]
    return [row for row in described if public_id or decided or row["state"] == AsideState.HELD]


def _correct(settings: Settings, step: Callable[[Session, Work], Result], progress: Progress) -> Result:
    from letrachica.publishing.site import update_sites  # it loads the pages, which a listing can spare

    with open_archive(settings) as archive, run_lock(archive):
        work = Work()
        result = work.write(archive, lambda session: step(session, work))
    for folder in update_sites(settings, progress):
        progress.say(f"Updated the site in {folder}. If you upload it elsewhere, do so again.")
    return result


def _retract(session: Session, document: DocumentRow, versions: Sequence[VersionRow], reason: str, work: Work) -> None:
    gone, address = {version.id for version in versions}, versions[-1].url
    seam = next((version.cause for version in versions if version.cause and version.cause not in SEAMS), None)
    orphans = [id for version in reversed(versions) for id in retractions.retract(session, version, reason, now())]
    orphans = [id for id in orphans if id not in gone]
    for orphan in (session.get_one(VersionRow, id) for id in orphans):
        _bridge(session, orphan, seam)
    # The versions on both sides of the gap may be one text.
    before = [c for c in copies_of(session, document.id) if c.sighting_id is None and c.at <= versions[0].fetched_at]
    orphans += merge_repeat(session, document, before[-1], crawled_too=True) if before else []
    settle(session, document, work, orphans)
    if document.url == address and document.found_by != FoundBy.PINNED and not last_crawled(session, document.id):
        documents.forget_address(document)
    _follow_the_history(session, document, None)


def _bridge(session: Session, version: VersionRow, seam: str | None) -> None:
    """The version now follows an earlier one. Whatever of ours came between the two is still no merchant's change."""
    history = history_of(session, version.document_id)
    earlier = next((each for each in history[: history.index(version)][::-1] if each.source == version.source), None)
    cause = version.cause if version.cause and version.cause not in SEAMS else seam
    if earlier and cause == Cause.PIN and earlier.url == version.url:
        cause = None  # the wrong pin has left no trace
    if earlier and version.source == Source.CRAWL and not cause:
        known = (earlier.extractor, (earlier.confirmed_with or "").partition(" ")[0])
        cause = None if version.extractor in known else Cause.EXTRACTOR
    version.cause, version.last_seen_before = cause, None


def _follow_the_history(session: Session, document: DocumentRow, accepted_url: str | None) -> None:
    """Bring all that was taken from the document's last version into line with the one that is last now."""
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


def _find(session: Session, public_id: str) -> SetAsideRow:
    if aside := retractions.find_set_aside(session, public_id.strip().lower()):
        return aside
    raise NotInArchive(f"no text {public_id!r} is held, rejected or retracted")


def _checked(reason: str) -> str:
    if not 0 < len(clean(reason)) <= MAX_REASON:
        raise BadInput(f"give a reason of between 1 and {MAX_REASON:,} characters")
    return clean(reason)


def _described(aside: SetAsideRow, document: DocumentRow, merchant: MerchantRow) -> dict[str, Any]:
    return {
        "id": aside.public_id,
        "slug": merchant.slug,
        "merchant": merchant.name,
        "kind": document.kind,
        "key": document.key,
        "state": "accepted" if aside.restored_at else aside.state,
        "reason": aside.reason,
        "set_aside_at": aside.set_aside_at,
        "accepted_at": aside.restored_at,
        "url": aside.url,
        "fetched_at": aside.fetched_at,
        "title": aside.title,
        "evidence": describe(aside.ownership, "en"),
        "snapshot_sha256": aside.captures[0]["pages"][0]["sha256"],
    }
