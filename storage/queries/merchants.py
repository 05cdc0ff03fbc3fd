"""A merchant's page and report, and the merchant behind any page address."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from urllib.parse import urlsplit

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from domain.errors import NotInArchive
from domain.grades import GRADABLE, Fault, Grade, Standing, grade_of, merchant_standing, sentence_at_fault
from domain.kinds import KINDS, TERMS
from domain.merchants import address_key, web_address
from domain.outcomes import Outcome
from domain.versions import Source
from storage import merges
from storage.models import DocumentRow, MerchantAddressRow, MerchantRow
from storage.models.summaries import SummaryRow
from storage.queries.marked import MarkedClause, awaits_review, gravity
from storage.queries.review_replies import FollowUp, follow_ups
from storage.queries.scope import MerchantRef, audience_of, find_shown_merchant, published
from storage.queries.terms import Terms, terms_of
from storage.queries.unseen import Unseen, unseen_stretches
from storage.queries.versions import Nature, Version, as_version, document_versions, find_version
from storage.summaries.search_terms import words_of

# Beginnings of words in the sector or the name of a business under the financial rules (arts. 17 B to 17 L).
FINANCIAL = ("financ", "finanz", "fintech", "banc", "bank", "insur", "seguros", "asegurador", "credit")
DEEPEST_HOME = 8  # folders of a page's address that are tried as a shop's home


@dataclass(frozen=True, slots=True)
class Watch:
    """The status of a document's recent checks."""

    outcome: Outcome | None  # of the last attempt
    detail: str  # for the operator alone
    checked_at: datetime | None
    read_at: datetime | None

    @property
    def failing(self) -> bool:
        return self.outcome is not None and not self.outcome.was_read


@dataclass(frozen=True, slots=True)
class Document:
    kind: str
    watch: Watch
    current: Terms | None  # None too once it is withdrawn
    versions: tuple[Version, ...]  # newest first
    key: str = ""  # among the merchant's documents of its kind
    unseen: tuple[Unseen, ...] = ()  # long gaps between its past copies, oldest first


@dataclass(frozen=True, slots=True)
class Profile:
    company: MerchantRef
    url: str
    legal_name: str | None
    rut: str | None
    paused: bool
    financial: bool  # special rules apply to it that we do not cover
    status: Standing
    grade: Grade | None
    family: str | None  # the template that it shares with other companies
    documents: tuple[Document, ...]  # the terms first
    unlisted: bool = False  # no longer watched
    replies: tuple[FollowUp, ...] = ()
    merged_into: MerchantRef | None = None
    absorbed: tuple[MerchantRef, ...] = ()  # its other addresses, each with its own history

    @property
    def worst(self) -> tuple[Version, MarkedClause] | None:
        """The clause whose finding costs the consumer most, of those that count."""
        texts = [document.current for document in self.documents if document.current]
        found = [(terms.version, c) for terms in texts for c in terms.text.flagged[:1] if c.findings[0].counted]
        return min(found, key=lambda pair: gravity(pair[1].findings[0]), default=None)


@dataclass(frozen=True, slots=True)
class Lookup:
    company: MerchantRef
    status: Standing
    grade: Grade | None
    watch: Watch
    last_change: Version | None
    unlisted: bool = False


def merchant_profile(session: Session, company: str) -> Profile:
    """A company's grade, current findings, formal checks, history and evidence."""
    merchant = find_shown_merchant(session, company)
    rows = session.scalars(select(DocumentRow).where(DocumentRow.merchant_id == merchant.id))
    in_order = sorted(rows, key=lambda row: (list(KINDS).index(row.kind), row.key))
    every = (_document(session, row) for row in in_order)
    documents = [document for document in every if document.versions or (document.kind, document.key) == (TERMS, "")]
    status, grade = _graded(session, [document.current for document in documents if document.current])
    kept = merges.merged_into(session, merchant.id)
    return Profile(
        company=MerchantRef.of(merchant),
        url=merchant.url,
        legal_name=merchant.legal_name,
        rut=merchant.rut,
        paused=merchant.paused,
        financial=is_financial(merchant.sector, merchant.name, merchant.legal_name or ""),
        status=status,
        grade=grade,
        family=_shared_family(session, merchant.id),
        documents=tuple(documents),
        unlisted=merchant.unlisted_at is not None,
        # Without the last reading, which would rewrite a static page every night.
        replies=tuple(replace(each, read_at=None) for each in follow_ups(session, merchant.slug)),
        merged_into=MerchantRef.of(kept) if kept and not kept.withheld else None,
        absorbed=tuple(MerchantRef.of(each) for each in merges.absorbed_by(session, merchant.id) if not each.withheld),
    )


def _document(session: Session, row: DocumentRow) -> Document:
    history = document_versions(session, row.id)
    outcome = Outcome(row.last_outcome) if row.last_outcome else None
    detail = row.last_detail if audience_of(session).sees_private else ""
    current = terms_of(session, history[-1]) if history and history[-1].VersionRow.valid_until is None else None
    watch = Watch(outcome, detail, row.last_checked_at, row.last_read_at)
    crawled = all(each.VersionRow.source == Source.CRAWL for each in history)
    unseen = () if crawled else unseen_stretches(session, row.id)
    return Document(row.kind, watch, current, tuple(map(as_version, reversed(history))), row.key, unseen)


def _graded(session: Session, texts: Sequence[Terms]) -> tuple[Standing, Grade | None]:
    status = merchant_standing((terms.version.kind, terms.text.status) for terms in texts)
    if status in GRADABLE and not audience_of(session).sees_unreviewed:
        ids = (find_version(session, terms.version.id).VersionRow.id for terms in texts)
        status = Standing.IN_REVIEW if any(awaits_review(session, id) for id in ids) else status
    faults = (
        Fault(finding.category, sentence_at_fault(clause.text, finding.evidence), bool(finding.review))
        for terms in texts
        for clause in terms.text.clauses
        for finding in clause.findings
        if finding.counted
    )
    return status, grade_of(status, faults)


def is_financial(*names: str) -> bool:
    return any(word.startswith(FINANCIAL) for word in words_of(" ".join(names)))


def lookup(session: Session, url: str) -> Lookup:
    """The company whose site holds the page at this address, with its grade and its last change."""
    parts = urlsplit(web_address(url))
    folders = parts.path.split("/")[: DEEPEST_HOME + 1]
    homes = [parts._replace(path="/".join(folders[:depth]), query="") for depth in range(len(folders), 0, -1)]
    keys = [address_key(home.geturl()) for home in (parts, *homes)]
    known = select(MerchantRow).join(MerchantAddressRow)
    # The closest home wins even if it is withheld: its pages are not those of the platform that hosts it.
    closest = known.where(MerchantAddressRow.key.in_(keys)).order_by(func.length(MerchantAddressRow.key).desc())
    merchant = session.scalar(closest.limit(1)) or _with_document_at(session, url)
    if merchant and not merchant.withheld:
        merchant = session.get_one(MerchantRow, merges.surviving_ids(session, [merchant.id])[0])
    if merchant is None or merchant.withheld:
        raise NotInArchive("no company in the archive has a page at that address")
    profile = merchant_profile(session, merchant.slug)
    changes = (v for document in profile.documents for v in document.versions if v.nature is Nature.MATERIAL)
    last_change = max(changes, key=lambda version: version.fetched_at, default=None)
    return Lookup(
        profile.company, profile.status, profile.grade, profile.documents[0].watch, last_change, profile.unlisted
    )


def _with_document_at(session: Session, url: str) -> MerchantRow | None:
    holders = session.scalars(select(DocumentRow.merchant_id).where(DocumentRow.url == url).distinct()).all()
    return session.get(MerchantRow, holders[0]) if len(holders) == 1 else None


def _shared_family(session: Session, merchant_id: int) -> str | None:
    return session.scalar(_others_of_the_family().where(published(session)), {"merchant": merchant_id})


@cache  # building it takes longer than running it
def _others_of_the_family() -> Select[str | None]:
    own = SummaryRow.merchant_id == bindparam("merchant")
    family = select(SummaryRow.family).where(own).correlate(None).scalar_subquery()
    others = select(SummaryRow.family).join(MerchantRow, MerchantRow.id == SummaryRow.merchant_id)
    return others.where(SummaryRow.family == family, ~own).limit(1)
