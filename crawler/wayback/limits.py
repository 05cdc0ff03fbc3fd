"""How fast the archive may be asked, and when to leave it alone. No I/O."""

from dataclasses import dataclass

from crawler.options import Network
from domain.errors import LetraChicaError

# The Internet Archive allows 30 and 600 a minute, and asks clients to keep to 80% of that.
INDEX_A_MINUTE, CAPTURES_A_MINUTE = 24, 480
PAUSE_AFTER_429 = 60.0  # seconds, for every request; it blocks for longer those who go on
LONGEST_PAUSE = 600.0  # seconds; a longer Retry-After ends the run
MOST_REFUSALS = 5  # in a row
MOST_FAULTS = 12  # in a row, after which the archive is taken to be down
TRIES = 3  # of one request, after a fault that may pass


class ArchiveUnavailable(LetraChicaError):
    """The web archive is down or refuses our requests, which says nothing about any merchant."""

    def __str__(self) -> str:
        return f"{self.args[0]}; nothing is lost, and the next backfill resumes from here"


@dataclass(frozen=True, slots=True)
class Pace:
    """Seconds between two requests of each kind."""

    index: float = 60 / INDEX_A_MINUTE
    capture: float = 60 / CAPTURES_A_MINUTE
    after_429: float = PAUSE_AFTER_429

    def pause_after(self, refusals: int, retry_after: float | None) -> float:
        """Return how long every request waits after that many 429s in a row, or raise ArchiveUnavailable."""
        if refusals >= MOST_REFUSALS or (retry_after or 0) > LONGEST_PAUSE:
            raise ArchiveUnavailable("the web archive asks us to stay away (429)")
        # A time that was named and proved too short is not believed again.
        return retry_after if retry_after is not None and refusals == 1 else max(retry_after or 0, self.after_429)


def pace_for(network: Network, delay: float | None) -> Pace:
    """Return the pace. `delay` can only slow it down, except for an archive on loopback."""
    limits = Pace()
    if delay is None:
        return limits
    return Pace(delay, delay) if network == "loopback" else Pace(max(delay, limits.index), max(delay, limits.capture))
