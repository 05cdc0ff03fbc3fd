"""What an operator decides about a text: retract it, or accept or reject one that is held."""

from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import BadInput, NotInArchive
from domain.kinds import parse_key, parse_kind
from domain.ownership import describe
from domain.text import clean
from domain.versions import AsideState
from domain.visits import FoundBy
from letrachica.archives import open_archive
from letrachica.history.retracting import restore, retract_versions
from letrachica.history.work import Work
from letrachica.progress import QUIET, Progress
from letrachica.publishing.site import update_sites
from letrachica.settings import Settings
from storage import documents, retractions
from storage.lineage import history_of
from storage.locks import run_lock
from storage.merchants import find_merchant
from storage.models import DocumentRow, MerchantRow
from storage.models.versions import SetAsideRow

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
        return retract_versions(session, document, versions, reason, work)

    return _correct(settings, step, progress)


def accept(settings: Settings, public_id: str, progress: Progress = QUIET) -> str:
    """Make a held text the merchant's, or undo a rejection or a retraction. Return the merchant's slug."""

    def step(session: Session, work: Work) -> str:
        aside = _find(session, public_id)
        document = session.get_one(DocumentRow, aside.document_id, with_for_update=True)
        restore(session, document, aside, work)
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
    """Run the step under the run's lock, then update the static sites."""
    with open_archive(settings) as archive, run_lock(archive):
        work = Work()
        result = work.write(archive, lambda session: step(session, work))
    for folder in update_sites(settings, progress):
        progress.say(f"Updated the site in {folder}. If you upload it elsewhere, do so again.")
    return result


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
