"""What reading one address gives."""

from dataclasses import dataclass, replace
from typing import Self

from crawler.locating.countries import ForeignText
from domain.documents import Extraction, Gap, Page
from domain.outcomes import Outcome
from domain.visits import Hints

ELSEWHERE = {Outcome.NOT_FOUND, Outcome.NOT_TERMS}  # the address is not the document's, as against "not tonight"
SHUT_DOWN = {Outcome.PARKED, Outcome.CLOSED}
MOST_DETOURS = 3  # refreshes and frames in a row
FETCHABLE_GAPS = {Gap.CLOSED_PANELS, Gap.SCRIPT_CONTENT, Gap.LINKED_PARTS}  # another night may fill them
_GAP_WORDS = {
    Gap.CUT_OFF: "the page is cut off",
    Gap.SCANNED_PAGES: "some of it is in images",
    Gap.CLOSED_PANELS: "some panels are only filled on a click",
    Gap.SCRIPT_CONTENT: "some of it is loaded by a script or a frame",
    Gap.LINKED_PARTS: "some of it is on other pages or in a file",
}


@dataclass(frozen=True, slots=True)
class Document:
    address: str
    pages: tuple[Page, ...]
    extraction: Extraction
    wording_hash: str
    hints: Hints
    foreign: ForeignText | None = None
    redirects: tuple[str, ...] = ()
    smallest_font_px: float | None = None
    gap_cause: str = ""

    @property
    def unread(self) -> str:
        """Describe the parts that were not read. The same gaps always give the same text."""
        return "; ".join(_GAP_WORDS.get(gap, gap.value) for gap in self.extraction.gaps)

    def with_gap(self, gap: Gap, cause: str) -> Self:
        gaps = tuple(dict.fromkeys((*self.extraction.gaps, gap)))
        return replace(self, extraction=replace(self.extraction, gaps=gaps), gap_cause=cause)

    def without_gap(self, gap: Gap) -> Self:
        gaps = tuple(other for other in self.extraction.gaps if other is not gap)
        return replace(self, extraction=replace(self.extraction, gaps=gaps))


@dataclass(frozen=True, slots=True)
class Same:
    """The result when a shortcut shows that the page has not changed since the last reading."""

    address: str
    hints: Hints
    pages: tuple[Page, ...] = ()  # none if the server answered 304


def has_scripts(page: Page) -> bool:
    return any(mark in page.body for mark in (b"<script", b"<SCRIPT", b"onclick", b"onClick"))
