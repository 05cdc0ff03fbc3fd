"""Why a page could not be read."""

from domain.documents import Page
from domain.outcomes import Outcome


class NotRead(Exception):
    """A page could not be read, with the outcome to record. Only that document fails, and the crawl goes on."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        super().__init__(outcome, detail)
        self.outcome = outcome
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class BadStatus(NotRead):
    """The server answered with an error status. The body may still say why."""

    def __init__(self, outcome: Outcome, detail: str, status: int = 0, page: Page | None = None) -> None:
        super().__init__(outcome, detail)
        self.status, self.page = status, page


class NoAnswer(NotRead):
    """Nothing came back at all, which is also what every site looks like from a machine that is offline."""


class Interrupted(NotRead):
    """The connection broke, so one more try is worth making."""


class OutOfTime(NotRead):
    """The visit has used up its time."""
