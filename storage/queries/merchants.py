"""A company's page and report, and the company behind any page address."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.errors import NotInArchive
from domain.grades import Grade, grade_categories
from domain.kinds import TERMS
from domain.merchants import address_key, web_address
from domain.outcomes import Outcome
from storage.models import DocumentRow, MerchantAddressRow, MerchantRow
from storage.models.summaries import SummaryRow
from storage.queries.scope import MerchantRef, find_shown_merchant, published
from storage.queries.terms import Terms, terms_of
from storage.queries.versions import Nature, Version, as_version, document_versions
from storage.summaries.fulltext import words_of
from storage.summaries.histories import Status, merchant_status

# Beginnings of words in the sector or the name of a business under the financial rules (arts. 17 B to 17 L).
FINANCIAL = ("financ", "finanz", "fintech", "banc", "bank", "insur", "seguros", "asegurador", "credit")
DEEPEST_HOME = 8  # folders of a page's address that are tried as a shop's home


@dataclass(frozen=True, slots=True)
class Watch:
    """How the reading of a document is going."""

    outcome: Outcome | None  # of the last attempt
    detail: str
    checked_at: datetime | None
    read_at: datetime | None

    @property
    def failing(self) -> bool:
        return self.outcome is not None and not self.outcome.was_read


@dataclass(frozen=True, slots=True)
class Document:
    kind: str
    watch: Watch
    current: Terms | None
    versions: tuple[Version, ...]  # newest first


@dataclass(frozen=True, slots=True)
class Profile:
    company: MerchantRef
    url: str
    legal_name: str | None
    rut: str | None
    paused: bool
    financial: bool  # special rules apply to it that we do not cover
    status: Status
    grade: Grade | None
    family: str | None  # the template that it shares with other companies
    documents: tuple[Document, ...]  # the terms first


@dataclass(frozen=True, slots=True)
class Lookup:
    company: MerchantRef
    status: Status
    grade: Grade | None
    watch: Watch
    last_change: Version | None


def merchant_profile(session: Session, company: str) -> Profile:
    """A company's grade, current findings, formal checks, history and evidence."""
    merchant, documents = find_shown_merchant(session, company), []
    rows = session.scalars(select(DocumentRow).where(DocumentRow.merchant_id == merchant.id))
    for row in sorted(rows, key=lambda row: (row.kind != TERMS, row.kind)):
        history = document_versions(session, row.id)
        if history or row.kind == TERMS:
            outcome = Outcome(row.last_outcome) if row.last_outcome else None
            watch = Watch(outcome, row.last_detail, row.last_checked_at, row.last_read_at)
            current = terms_of(session, history[-1]) if history else None
            documents.append(Document(row.kind, watch, current, tuple(map(as_version, reversed(history)))))
    texts = {document.kind: document.current.text for document in documents if document.current}
    status = merchant_status((kind, text.status) for kind, text in texts.items())
    counted = (f.category for text in texts.values() for clause in text.clauses for f in clause.findings if f.counted)
    return Profile(
        company=MerchantRef.of(merchant),
        url=merchant.url,
        legal_name=merchant.legal_name,
        rut=merchant.rut,
        paused=merchant.paused,
        financial=is_financial(merchant.sector, merchant.name, merchant.legal_name or ""),
        status=status,
        grade=grade_categories(counted) if status is Status.ANALYSED else None,
        family=_shared_family(session, merchant.id),
        documents=tuple(documents),
    )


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
    if merchant is None or merchant.withheld:
        raise NotInArchive("no company in the archive has a page at that address")
    profile = merchant_profile(session, merchant.slug)
    changes = (v for document in profile.documents for v in document.versions if v.nature is Nature.MATERIAL)
    last_change = max(changes, key=lambda version: version.fetched_at, default=None)
    return Lookup(profile.company, profile.status, profile.grade, profile.documents[0].watch, last_change)


def _with_document_at(session: Session, url: str) -> MerchantRow | None:
    holders = session.scalars(select(MerchantRow).join(DocumentRow).where(DocumentRow.url == url).distinct()).all()
    return holders[0] if len(holders) == 1 else None


def _shared_family(session: Session, merchant_id: int) -> str | None:
    family = select(SummaryRow.family).where(SummaryRow.merchant_id == merchant_id).correlate(None).scalar_subquery()
    others = select(SummaryRow.family).join(MerchantRow, MerchantRow.id == SummaryRow.merchant_id)
    return session.scalar(
        others.where(SummaryRow.family == family, MerchantRow.id != merchant_id, published(session)).limit(1)
    )
