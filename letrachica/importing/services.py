"""Open Terms Archive's services: which merchant each one is, and which of our kinds each of its documents is."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import BadInput
from domain.kinds import KINDS, TERMS
from domain.merchants import MAX_NAME, Merchant, Origin, slugify
from domain.text import clean, fold
from letrachica.importing.job import Job
from storage import documents, imports, merchants
from storage.models import DocumentRow, MerchantRow, ServiceRow


@dataclass(frozen=True, slots=True)
class Place:
    """Which of its merchant's documents a terms type is."""

    type: str
    kind: str
    key: str

    @property
    def is_the_terms(self) -> bool:
        return (self.kind, self.key) == (TERMS, "")


def kind_of_type(name: str) -> str | None:
    return next((slug for slug, kind in KINDS.items() if fold(name) in map(fold, kind.open_terms_archive)), None)


class Services:
    def __init__(self, job: Job, terms_type: str | None) -> None:
        """`terms_type` names the type that stands for the terms, in place of the usual ones."""
        self._job, self._asked = job, terms_type
        with job.archive.read() as session:
            self._named = imports.merchants_by_name(session)

    def places(self, session: Session, id: str, offered: Sequence[Sequence[str]]) -> list[Place | None]:
        """Place each document, given by the names that its type has had. None for one that is of none of our kinds.

        The one that an earlier import took as the terms stays so.
        """
        wanted = [self._asked] if self._asked else list(KINDS[TERMS].open_terms_archive)
        if (known := session.get(ServiceRow, clean(id))) and known.terms_type:
            both = {fold(known.terms_type), fold(self._asked or known.terms_type)}
            if len(both) > 1 and not any(both <= set(map(fold, names)) for names in offered):
                raise BadInput(f"its terms are already its {known.terms_type!r}, and one history cannot hold both")
            wanted = [known.terms_type]
        terms = next((name for each in wanted for names in offered for name in names if fold(name) == fold(each)), None)
        return [Place(terms, TERMS, "") if terms and terms in names else _other_place(names) for names in offered]

    def document(self, session: Session, id: str, place: Place, name: str = "", url: str | None = None) -> DocumentRow:
        """Return the service's document, adding it and its merchant if need be."""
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
            service = ServiceRow(id=id, merchant_id=found.id, terms_type="")
            session.add(service)
        if place.is_the_terms:
            service.terms_type = service.terms_type or place.type
        merchant = session.get_one(MerchantRow, service.merchant_id)
        if url and not merchant.url:
            merchant.name = name
            if home := next((each for each in (site_of(url), url) if not merchants.merchant_at(session, each)), None):
                merchants.move(session, merchant, home, now())
            else:
                self._job.note(f"{id}: another merchant has its address, so it will not be crawled")
        return documents.document_of(session, merchant.id, place.kind, place.key)

    def follow_name(self, session: Session, id: str, document_id: int, name: str) -> None:
        """If that document is the service's terms, remember its type's latest name, which its declaration has."""
        document = session.get_one(DocumentRow, document_id)
        if (document.kind, document.key) == (TERMS, ""):
            session.get_one(ServiceRow, clean(id)).terms_type = name

    def _existing(self, session: Session, id: str, name: str, url: str | None) -> MerchantRow | None:
        """Find the service's merchant by name, unless the addresses disagree, or else by site. Services share none."""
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


def _other_place(names: Sequence[str]) -> Place | None:
    """Return the kind and key of a type other than the terms. A kind's closest type has the empty key."""
    for name in names:
        if kind := kind_of_type(name):
            is_first = kind != TERMS and fold(name) == fold(KINDS[kind].open_terms_archive[0])
            return Place(name, kind, "" if is_first else slugify(name))
    return None


def site_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/"


def _same_site(home: str, url: str) -> bool:
    """Whether both addresses have one host, or one is a subdomain of the other."""
    site, host = ((urlsplit(each).hostname or "").removeprefix("www.") for each in (home, url))
    return f".{host}".endswith(f".{site}") or f".{site}".endswith(f".{host}")
