"""Which captures are worth fetching, and at which address a document was at each time. No I/O."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby, pairwise

from crawler.wayback.index import Row
from domain.errors import BadInput

# The months in a period, of which one capture is fetched. With none, every capture is.
DENSITIES = {"year": 12, "half-year": 6, "quarter": 3, "month": 1, "all": 0}
TRIES_A_PERIOD = 3  # distinct texts; a site that showed three challenges showed no terms


def months_of(density: str) -> int:
    if density not in DENSITIES:
        raise BadInput(f"the density must be one of {', '.join(DENSITIES)}, not {density!r}")
    return DENSITIES[density]


def period_of(at: datetime, months: int) -> tuple[datetime, datetime]:
    if not months:
        return at, at
    first = (12 * at.year + at.month - 1) // months * months
    start, end = (datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC) for month in (first, first + months))
    return start, end


def by_period(rows: Sequence[Row], months: int) -> list[list[Row]]:
    """Return each period's candidates, newest period first: pages before redirects, then the nearest its middle."""
    periods = []
    for (start, end), its_rows in groupby(rows, lambda row: period_of(row.at, months)):
        middle, distinct = start + (end - start) / 2, dict[object, Row]()
        for row in sorted(its_rows, key=lambda row: (row.is_redirect, abs(row.at - middle))):
            distinct.setdefault(row.digest or row.is_redirect or row.at, row)
        periods.append(list(distinct.values())[:TRIES_A_PERIOD])
    return periods[::-1]


def daily(rows: Iterable[Row]) -> list[Row]:
    """Return the first capture of each text on each day."""
    firsts: dict[object, Row] = {}
    for row in rows:
        firsts.setdefault((row.at.date(), row.digest or row.at), row)
    return list(firsts.values())


def in_use(links: Sequence[tuple[datetime, str]], captures: Mapping[str, Sequence[Row]]) -> list[Row]:
    """Return the captures of each address from the time in which the site used it, oldest first.

    `links` says where the home page led at each time, oldest first. An old address often stays up with its old text,
    and two at once would look like a merchant going back and forth.
    """
    links = [link for link in links if captures.get(link[1])]
    starts = [(datetime.min.replace(tzinfo=UTC), address) for _, address in links[:1]]
    for (last_seen, old), (first_seen, new) in pairwise(links):
        if old != new:
            served = (row.at for row in captures[new] if row.at > last_seen and not row.is_redirect)
            starts.append((min(next(served, first_seen), first_seen), new))
    eras = pairwise([*starts, (datetime.max.replace(tzinfo=UTC), "")])
    return [row for (start, address), (end, _) in eras for row in captures[address] if start <= row.at < end]
