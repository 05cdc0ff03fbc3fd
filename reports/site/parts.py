"""The parts of the site: sets of files that are made together, each with a stamp of what it says."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from io import BytesIO
from itertools import count
from typing import Any
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic_core import to_json
from sqlalchemy.orm import Session

from domain.clock import local_date, start_of_day
from domain.outcomes import Outcome
from domain.sectors import sector_key
from domain.taxonomy import categories
from reports.alerts.feeds import atom_feed
from reports.documents.pdf import as_pdf
from reports.documents.single import merchant_report
from reports.pages.links import Address, fields_of, fill, prefix
from reports.pages.rendering import Publisher, asset, render
from reports.pages.routes import ASSETS, FILES, REPORTS, ROUTES
from reports.site.links import SPANISH_ONLY, FileLinks, is_kept
from storage.lineage import Compare
from storage.queries.merchants import Document, Profile, merchant_profile
from storage.queries.nights import night_summaries
from storage.queries.paging import Paged
from storage.queries.rankings import DIRECTORY_PAGE, directory_page, merchant_names
from storage.queries.redlines import redline
from storage.queries.scope import sector_names
from storage.queries.stamps import StampedMerchant, stamp, version_stamps
from storage.queries.terms import version_terms
from storage.queries.topics import saved_topics
from storage.queries.versions import snapshot
from storage.summaries.steps import ANY

NIGHTS_KEPT = 30  # days with a page of their own
_LISTS = ("home", "method", "api", "ranking", "sectors", "categories", "changes", "families")

Files = Iterator[tuple[str, bytes]]


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    stamp: str
    files: Callable[[], Files]  # called only if the stamp is new


@dataclass(frozen=True, slots=True)
class Parts:
    publisher: Publisher
    languages: tuple[str, ...]
    pdfs: bool
    compare: Compare

    def shared(self, session: Session, merchants: Sequence[StampedMerchant]) -> Iterator[Part]:
        """Yield the parts that belong to no single merchant.

        Each page is stamped with its own data, so nothing has to track what it shows.
        """
        for name, path in ASSETS.items():
            yield _ready(FILES[name], asset(path).encode())
        yield from self._lists(session, merchants)
        yield self._feed(session, FILES["feed"])
        for slug in categories():
            yield self._feed(session, fill(FILES["category_feed"], (slug,)), category=slug)

        nights = [each.night for each in night_summaries(session, 1, NIGHTS_KEPT).items if each.runs]
        topics = [topic.slug for topic in saved_topics(session)]
        waiting = [Address(name) for name in (*_LISTS, "health", "last_night", "trends")]
        for name, values in (
            ("category", list(categories())),
            ("topic", topics),
            ("trend", [*categories(), *topics]),
            ("before_after", [ANY, *categories(), *topics]),
            ("night", nights),
        ):
            waiting += [Address(name, (value,)) for value in values]
        for first in waiting:
            shown_nights = nights if first.name == "health" else ()
            for address, data in _answers(session, first):
                files = partial(self._page, address, data, shown_nights)
                yield Part(address.file(), stamp(to_json(data), shown_nights), files)
                if address.name in ("category", "topic"):
                    waiting += [Address("movements", (*address.values, year)) for year in data.years]

    def _lists(self, session: Session, merchants: Sequence[StampedMerchant]) -> Iterator[Part]:
        """Yield the lists that grow in number with the archive. Stamped by their merchants, they need no query."""
        yield Part(FILES["names"], stamp([each.listed for each in merchants]), partial(_names, session))
        for page, start in enumerate(range(0, len(merchants) or 1, DIRECTORY_PAGE), 1):
            address, some = Address("companies", (), page), merchants[start : start + DIRECTORY_PAGE]
            files = partial(self._directory, session, address, [each.slug for each in some], len(merchants))
            yield Part(address.file(), stamp(len(merchants), [each.listed for each in some]), files)
        groups = defaultdict[tuple[str, str], list[str]](list)
        groups.update({("sector", key): [*names] for key, names in sector_names(session).items()})
        for each in merchants:
            groups["sector", sector_key(each.sector)].append(each.listed)
            if each.family:
                groups["family", each.family].append(each.listed)
        for (name, key), stamps in groups.items():
            address = Address(name, (key,))
            yield Part(address.file(), stamp(stamps), partial(self._list, session, address))

    def _directory(self, session: Session, address: Address, slugs: Sequence[str], total: int) -> Files:
        return self._page(address, directory_page(session, slugs, address.page, total))

    def _list(self, session: Session, first: Address) -> Files:
        for address, data in _answers(session, first):
            yield from self._page(address, data)

    def of_merchant(self, session: Session, slug: str) -> Iterator[Part]:
        profile = merchant_profile(session, slug)
        for document in profile.documents:
            stamps = version_stamps(session, document)
            for version in document.versions:
                yield Part(version.id, stamps[version.id], partial(self._version, session, version.id))
                if old := version.previous:
                    both = stamp(stamps[old], stamps[version.id])
                    yield Part(f"{old}-{version.id}", both, partial(self._redline, session, old, version.id))
        yield self._feed(session, fill(FILES["merchant_feed"], (slug,)), merchant=slug)
        settled = replace(profile, documents=tuple(map(_without_nightly_details, profile.documents)))
        yield Part("page", stamp(to_json(settled)), partial(self._merchant, settled))

    def _merchant(self, profile: Profile) -> Files:
        slug = (profile.company.slug,)
        yield from self._page(Address("company", slug), profile)
        if any(document.versions for document in profile.documents):  # in Spanish alone, as a complaint is
            report = merchant_report(profile, self.publisher, exact=False)
            yield fill(REPORTS["report_html"], slug), report.encode()
            if self.pdfs:
                yield fill(REPORTS["report_pdf"], slug), as_pdf(report)

    def _version(self, session: Session, version: str) -> Files:
        terms = version_terms(session, version)
        yield from self._page(Address("version", (version,)), terms)
        for page in terms.evidence:
            if not page.private:
                zipped = _zipped(f"{page.sha256}.{page.suffix}", snapshot(session, version, page.number))
                yield fill(FILES["evidence"], (version, page.number, "zip")), zipped

    def _redline(self, session: Session, old: str, new: str) -> Files:
        return self._page(Address("redline", (old, new)), redline(session, old, new, compare=self.compare))

    def _page(self, address: Address, data: Any, nights: Collection[date] = ()) -> Files:
        languages = self.languages[:1] if address.name in SPANISH_ONLY else self.languages
        for language in languages:
            links = FileLinks(address.path, language, here=address, languages=languages, pdfs=self.pdfs, nights=nights)
            page = render(ROUTES[address.name].template, links, self.publisher, data=data)
            yield prefix(language) + address.file(), page.encode()
        if data is not None:
            yield address.file("json"), to_json(data)

    def _feed(self, session: Session, path: str, merchant: str | None = None, category: str | None = None) -> Part:
        base_url = self.publisher.public_url or "../" * path.count("/") or "./"
        return _ready(path, atom_feed(session, base_url=base_url, merchant=merchant, category=category))


def _ready(path: str, content: bytes) -> Part:
    return Part(path, stamp(content), lambda: iter([(path, content)]))


def _names(session: Session) -> Files:
    names = [(slug, name, urlsplit(url).hostname or "") for slug, name, url in merchant_names(session)]
    yield FILES["names"], f"self.merchants = {json.dumps(names, separators=(',', ':'))};".encode()


def _answers(session: Session, first: Address) -> Iterator[tuple[Address, Any]]:
    """Yield the data of a page, and of those that follow it and are kept."""
    route = ROUTES[first.name]
    arguments = dict(zip(fields_of(route.path), first.values, strict=True))
    for page in count(1):
        data = route.query and route.query(session, **arguments, **({"page": page} if page > 1 else {}))
        yield replace(first, page=page), data
        if not (_has_more(data) and is_kept(first.name, page + 1)):
            return


def _has_more(data: object) -> bool:
    lists = (data, *(getattr(data, name) for name in getattr(data, "__dataclass_fields__", ())))
    return any(each.more for each in lists if isinstance(each, Paged))


def _without_nightly_details(document: Document) -> Document:
    """Leave out what changes on a quiet night: of a good reading, only its month remains."""
    watch = replace(document.watch, checked_at=None)
    if not watch.failing:
        month = watch.read_at and start_of_day(local_date(watch.read_at).replace(day=1))
        watch = replace(watch, outcome=watch.outcome if watch.outcome is Outcome.ALTERNATING else None, read_at=month)
    return replace(document, watch=watch)


def _zipped(name: str, body: bytes) -> bytes:
    output, member = BytesIO(), ZipInfo(name)  # with a fixed date, so that the same page gives the same bytes
    member.external_attr = 0o644 << 16
    with ZipFile(output, "w") as bundle:
        bundle.writestr(
            member, body, ZIP_DEFLATED, compresslevel=3
        )  # half the time of the default, and nearly as small
    return output.getvalue()
