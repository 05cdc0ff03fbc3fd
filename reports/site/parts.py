"""The files of each part of the site."""

import gzip
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic_core import to_json
from sqlalchemy.orm import Session

from domain.taxonomy import categories
from reports.alerts.feeds import atom_feed
from reports.documents.pdf import as_pdf
from reports.documents.single import company_report
from reports.pages.links import LANGUAGES, Address, fields_of, fill, prefix
from reports.pages.rendering import Publisher, asset, render
from reports.pages.routes import FILES, REPORTS, ROUTES
from reports.site.links import FileLinks
from storage.lineage import Compare
from storage.queries.merchants import merchant_profile
from storage.queries.rankings import shared_families
from storage.queries.stamps import MerchantStamps, version_ids
from storage.queries.terms import Terms
from storage.queries.timelines import first_places
from storage.queries.versions import snapshot

Files = Iterator[tuple[str, bytes]]


@dataclass(frozen=True, slots=True)
class Parts:
    publisher: Publisher
    languages: tuple[str, ...]
    pdfs: bool
    compare: Compare

    def frame(self, session: Session) -> Files:
        yield FILES["style"], asset("style.css").encode()
        yield FILES["icon"], asset("icon.svg").encode()
        yield from self._pages(session, [Address("method"), Address("api")])

    def front(self, session: Session) -> Files:
        """What even a quiet night changes."""
        yield from self._pages(session, map(Address, ("home", "health", "last_night", "trends")), follow={"trend"})

    def lists(self, session: Session) -> Files:
        names = ("companies", "ranking", "sectors", "categories", "changes", "families")
        families = [Address("family", (key,)) for key in session.scalars(shared_families(session))]
        yield from self._pages(session, [*map(Address, names), *families], follow={"sector", "category", "movements"})
        yield self._feed(session, FILES["feed"])
        for slug in categories():
            yield self._feed(session, fill(FILES["category_feed"], (slug,)), category=slug)

    def standing(self, session: Session, merchant: MerchantStamps) -> Files:
        profile = merchant_profile(session, merchant.slug)
        yield from self._page(Address("company", (merchant.slug,)), profile, first_places(session, merchant.id), [])
        for language in self.languages if any(document.current for document in profile.documents) else ():
            report = company_report(profile, self.publisher, language, exact=False)
            yield prefix(language) + fill(REPORTS["report_html"], (merchant.slug,)), report.encode()
            if self.pdfs and language == LANGUAGES[0]:  # the dearest file, and a complaint is made in Spanish
                yield fill(REPORTS["report_pdf"], (merchant.slug,)), as_pdf(report)

    def texts(self, session: Session, merchant: MerchantStamps) -> Files:
        versions = [Address("version", (id,)) for id in version_ids(session, merchant.id)]
        yield from self._pages(session, versions, {"redline", "clause"}, first_places(session, merchant.id))
        yield self._feed(session, fill(FILES["merchant_feed"], (merchant.slug,)), merchant=merchant.slug)

    def night(self, session: Session, night: date) -> Files:
        return self._pages(session, [Address("night", (night,))])

    def wording(self, session: Session, wording: str) -> Files:
        return self._pages(session, [Address("wording", (wording,))])

    def _pages(
        self,
        session: Session,
        first: Iterable[Address],
        follow: Collection[str] = (),
        timelines: Mapping[str, str] | None = None,
    ) -> Files:
        """These pages, their later pages, and those of the routes in `follow` that they link to."""
        waiting = list(first)
        seen = set(waiting)
        for address in waiting:
            data, linked = self._answer(session, address), list[Address]()
            yield from self._page(address, data, timelines or {}, linked)
            if isinstance(data, Terms):
                for evidence in data.evidence:
                    place = (data.version.id, evidence.number)
                    yield f"{fill(FILES['evidence'], place)}.gz", gzip.compress(snapshot(session, *place), 6, mtime=0)
            for other in linked:
                if other not in seen and (other.name in follow or other.page > 1):
                    seen.add(other)
                    waiting.append(other)

    def _answer(self, session: Session, address: Address) -> Any:
        route = ROUTES[address.name]
        arguments = dict(zip(fields_of(route.path), address.values, strict=True))
        arguments |= {"page": address.page} if address.page > 1 else {}
        arguments |= {"compare": self.compare} if address.name == "redline" else {}
        return route.query(session, **arguments) if route.query else None

    def _page(self, address: Address, data: Any, timelines: Mapping[str, str], linked: list[Address]) -> Files:
        for language in self.languages:
            links = FileLinks(
                address.path,
                language,
                here=address,
                languages=self.languages,
                pdfs=self.pdfs,
                timelines=timelines,
                linked=linked,
            )
            yield (
                prefix(language) + address.file(),
                render(ROUTES[address.name].template, links, self.publisher, data=data).encode(),
            )
        if data is not None:
            yield address.file("json"), to_json(data)

    def _feed(
        self, session: Session, path: str, merchant: str | None = None, category: str | None = None
    ) -> tuple[str, bytes]:
        base_url = self.publisher.public_url or "../" * path.count("/") or "./"
        return path, atom_feed(session, base_url=base_url, merchant=merchant, category=category)
