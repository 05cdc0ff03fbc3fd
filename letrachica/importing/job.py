"""One import under way, and its account of what it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from domain.errors import BadInput
from letrachica.archives import open_archive
from letrachica.progress import Progress
from letrachica.settings import Settings
from storage.archive import Archive
from storage.locks import run_lock
from storage.summaries.refresh import refresh

MOST_ITEMS = 1_000_000  # their names and dates are sorted in memory
LONGEST_MESSAGE = 500  # characters; it may quote a name from the source


@dataclass(slots=True)
class ImportReport:
    merchants: int = 0  # added
    pins: int = 0  # addresses or selectors set
    versions: int = 0  # added
    known: int = 0  # already in the archive
    same_wording: int = 0  # as the version before them
    skipped: list[str] = field(default_factory=list)  # each item that could not be used, and why
    notes: list[str] = field(default_factory=list)  # what was left out on purpose, or assumed


@dataclass(frozen=True, slots=True)
class Job:
    archive: Archive
    progress: Progress
    report: ImportReport = field(default_factory=ImportReport)

    def skip(self, item: object, why: object) -> None:
        self.report.skipped.append(f"{item}: {why}"[:LONGEST_MESSAGE])

    def note(self, message: str) -> None:
        self.report.notes.append(message[:LONGEST_MESSAGE])

    @contextmanager
    def item(self, name: object) -> Iterator[None]:
        """A bad one costs only itself."""
        try:
            yield
        except BadInput as error:
            self.skip(name, error)


@contextmanager
def importing(settings: Settings, progress: Progress) -> Iterator[Job]:
    """It holds the run's lock, since a crawl assumes that nobody else moves its documents' versions."""
    with open_archive(settings, create=True) as archive, run_lock(archive):
        job = Job(archive, progress)
        yield job
        refresh(archive)
    done = job.report
    if not (done.merchants or done.pins or done.versions or done.known or done.same_wording):
        causes = [*done.skipped, *done.notes, "there are no terms in it"]
        others = f" (and {len(done.skipped) - 1} more)" if len(done.skipped) > 1 else ""
        raise BadInput(f"nothing was imported: {causes[0]}{others}")


def check_count(items: int, source: object) -> None:
    if items > MOST_ITEMS:
        raise BadInput(f"{source} has more than {MOST_ITEMS:,} items; import it in parts")
