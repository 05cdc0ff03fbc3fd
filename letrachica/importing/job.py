"""One import under way, and its account of what it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from crawler.extraction import EXTRACTOR_VERSION
from domain.errors import BadInput, UnreadableDocument
from letrachica.archives import open_archive
from letrachica.history.deciding import Hold, Refuse, Store, Unchanged
from letrachica.history.recording import Recorded
from letrachica.progress import Progress
from letrachica.settings import Settings
from storage.archive import Archive
from storage.locks import run_lock
from storage.methods import require_method
from storage.summaries.refresh import refresh

MOST_ITEMS = 1_000_000  # their names and dates are sorted in memory
LONGEST_MESSAGE = 500  # characters; it may quote a name from the source


@dataclass(slots=True)
class ImportReport:
    merchants: int = 0  # added
    pins: int = 0  # addresses or selectors set
    versions: int = 0  # added
    known: int = 0  # already in the archive
    same_wording: int = 0  # as the version before them, so kept as sightings
    held: int = 0  # they may be someone else's, and wait for the operator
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

    def count(self, recorded: Recorded | None) -> None:
        """Count what `Timeline.add` returned. Raises `BadInput` for a copy that was refused."""
        match recorded and recorded.result:
            case None:
                self.report.known += 1
            case Refuse(outcome, reason):
                raise UnreadableDocument(outcome, reason)
            case Hold():
                self.report.held += 1
            case Unchanged():
                self.report.same_wording += 1
            case Store():
                self.report.versions += 1

    @contextmanager
    def item(self, name: object) -> Iterator[None]:
        """On `BadInput`, record the item as skipped and continue."""
        try:
            yield
        except BadInput as error:
            self.skip(name, error)


@contextmanager
def importing(settings: Settings, progress: Progress) -> Iterator[Job]:
    """Hold the run's lock, since a crawl assumes that nobody else moves its documents' versions."""
    with open_archive(settings, create=True) as archive, run_lock(archive):
        require_method(archive, "extractor", int(EXTRACTOR_VERSION))
        job = Job(archive, progress)
        yield job
        refresh(archive)
    done = job.report
    if not (done.merchants or done.pins or done.versions or done.known or done.same_wording or done.held):
        causes = [*done.skipped, *done.notes, "there are no terms in it"]
        others = f" (and {len(done.skipped) - 1} more)" if len(done.skipped) > 1 else ""
        raise BadInput(f"nothing was imported: {causes[0]}{others}")


def check_count(items: int, source: object) -> None:
    if items > MOST_ITEMS:
        raise BadInput(f"{source} has more than {MOST_ITEMS:,} items; import it in parts")
