"""Open Terms Archive's services: which merchant each one is, and which of its documents are its terms."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import BadInput
from domain.kinds import TERMS
from domain.merchants import MAX_NAME, Merchant, Origin, slugify
from domain.text import clean, fold
from letrachica.importing.job import Job
from reports.exports.declarations import TERMS_TYPES
from storage import documents, imports, merchants
from storage.models import DocumentRow, MerchantRow, ServiceRow


class Services:
    def __init__(self, job: Job, terms_type: str | None) -> None:
        """`terms_type` names the type that stands for the terms, in place of the usual ones."""
        self._job, self._asked = job, terms_type
        with job.archive.read() as session:
            self._named = imports.merchants_by_name(session)

    def choose(self, session: Session, id: str, offered: Collection[str]) -> str | None:
        """The type that stands for its terms, if one of those offered can. An earlier import's choice holds."""
        wanted: Sequence[str] = [self._asked] if self._asked else TERMS_TYPES
        if known := session.get(ServiceRow, clean(id)):
            if self._asked and fold(self._asked) != fold(known.terms_type):
                raise BadInput(f"its terms are already its {known.terms_type!r}, and one history cannot hold both")
            wanted = [known.terms_type]
        return next((name for each in wanted for name in offered if fold(name) == fold(each)), None)

    def terms(self, session: Session, id: str, terms_type: str, name: str = "", url: str | None = None) -> DocumentRow:
        """Of its merchant, found or added. Only a declaration gives their address and the service's name."""
        id, name = clean(id), clean(name or id)
        if not (0 < len(name) <= MAX_NAME and 0 < len(id) <= MAX_NAME):
            raise BadInput(f"its id and its name must have between 1 and {MAX_NAME} characters")
        service = session.get(ServiceRow, id)
        if service is None:
            found = self._existing(session, id, name, url)
            if found:
                self._job.note(f"{id}: taken to be the archive's merchant {found.slug}")
            else:
                found = merchants.add_merchant(session, Merchant(name, ""), Origin.IMPORT, now())
                self._job.report.merchants += 1
            service = ServiceRow(id=id, merchant_id=found.id, terms_type=terms_type)
            session.add(service)
        merchant = session.get_one(MerchantRow, service.merchant_id)
        if url and not merchant.url:
            merchant.name = name
            if home := next((each for each in (site_of(url), url) if not merchants.merchant_at(session, each)), None):
                merchants.move(session, merchant, home, now())
            else:
                self._job.note(f"{id}: another merchant has its address, so it will not be crawled")
        return documents.document_of(session, merchant.id, TERMS)

    def _existing(self, session: Session, id: str, name: str, url: str | None) -> MerchantRow | None:
        """By name, unless the addresses disagree; else by site. Two services are never one merchant."""
        slugs = {slugify(id), slugify(name)}
        named = [
            session.get_one(MerchantRow, key) for key in {key for slug in slugs for key in self._named.get(slug, ())}
        ]
        named = [each for each in named if not (url and each.url) or _same_site(each.url, url)]
        if not named and url and (at_site := merchants.merchant_at(session, site_of(url))):
            named = [at_site]
        free = [each for each in named if not imports.is_a_service(session, each.id)]
        exact = [each for each in free if each.slug == id]
        if len(exact or free) > 1:
            raise BadInput(
                f"it could be any of {', '.join(sorted(each.slug for each in free))}; import its declaration first"
            )
        return next(iter(exact or free), None)


def site_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/"


def _same_site(home: str, url: str) -> bool:
    """A help centre's subdomain counts."""
    site, host = ((urlsplit(each).hostname or "").removeprefix("www.") for each in (home, url))
    return f".{host}".endswith(f".{site}") or f".{site}".endswith(f".{host}")
