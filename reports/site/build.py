"""Deciding which parts of the site are out of date, and writing those."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from sqlalchemy.orm import Session

from domain.errors import NotInArchive
from reports.site.folder import Folder, Rendered, open_folder
from reports.site.origin import claim
from reports.site.parts import Part, Parts
from storage.archive import Archive
from storage.queries.cache import remembering
from storage.queries.marked import omit_examples
from storage.queries.scope import address
from storage.queries.stamps import StampedMerchant, merchant_stamps, stamp

WORTH_SPREADING = 200  # merchants; for fewer, starting processes costs more than it saves
SHARED = "shared"  # the group of the parts that are no one merchant's


@dataclass(frozen=True, slots=True)
class Job:
    """A merchant whose pages may be out of date."""

    slug: str
    intact: Mapping[str, str]  # the stamps of the parts that the folder has


# Renders each job's parts, in order. It lets the caller spread the work over processes.
Spread = Callable[[Parts, Sequence[Job]], Iterable[Iterable[Rendered]]]


@dataclass(frozen=True, slots=True)
class Built:
    index: Path
    rendered: tuple[str, ...]  # the parts that were out of date
    written: int  # files
    removed: int


def build_site(
    archive: Archive,
    out: Path,
    parts: Parts,
    advance: Callable[[int, int], None] = lambda *_: None,
    *,
    force: bool = False,
    spread: Spread | None = None,
) -> Built:
    """Bring the folder up to date with the archive, whose derived tables must be."""
    with open_folder(out) as folder:
        claim(folder, archive, parts, force=force)
        with reading(archive, parts) as session:
            merchants, style = list(merchant_stamps(session)), _design_stamp(parts)
            groups = {f"merchant {each.id}": each for each in merchants}
            # First, so that a withheld merchant goes even if the rest is interrupted.
            if folder.keep_only({SHARED, *groups}):
                _write_shared(folder, session, parts, merchants)
            written = folder.whole_groups()
            due = [group for group, each in groups.items() if written.get(group) != style + each.stamp]
            jobs = [Job(groups[group].slug, folder.intact(group)) for group in due]
            results = spread(parts, jobs) if spread and len(jobs) >= WORTH_SPREADING else None
            rendered = results or map(partial(render_merchant, session, parts), jobs)
            for done, (group, its_parts) in enumerate(zip(due, rendered, strict=True), 1):
                folder.put(group, style + groups[group].stamp, its_parts)
                advance(done, len(due))
            _write_shared(folder, session, parts, merchants)
        return Built(out / "index.html", tuple(folder.rendered), folder.written, folder.removed)


@contextmanager
def reading(archive: Archive, parts: Parts) -> Iterator[Session]:
    with archive.read() as session:
        address(session, parts.publisher.audience)
        omit_examples(session)
        yield session


def render_merchant(session: Session, parts: Parts, job: Job) -> Iterator[Rendered]:
    with remembering(session), suppress(NotInArchive):  # it was withheld while the site was being written
        yield from _render(parts, parts.of_merchant(session, job.slug), job.intact)


def _write_shared(folder: Folder, session: Session, parts: Parts, merchants: Sequence[StampedMerchant]) -> None:
    with remembering(session):
        folder.put(SHARED, "", _render(parts, parts.shared(session, merchants), folder.intact(SHARED)))


def _render(parts: Parts, wanted: Iterable[Part], intact: Mapping[str, str]) -> Iterator[Rendered]:
    style = _design_stamp(parts)
    for part in wanted:
        stamped = style + part.stamp
        yield Rendered(part.name, stamped, None if intact.get(part.name) == stamped else list(part.files()))


@cache
def _design_stamp(parts: Parts) -> str:
    """A stamp of the options, the code and the words that shape the pages, so that a new release renders them all."""
    digest = hashlib.sha256()
    for package in ("domain", "reports", "storage.queries"):
        for file in sorted(Path(str(files(package))).rglob("*")):
            if file.suffix in (".py", ".html", ".toml", ".css", ".svg"):
                digest.update(file.read_bytes())
    return stamp(digest.digest(), parts.publisher, parts.languages, parts.pdfs)
