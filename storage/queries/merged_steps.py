"""Counting a merged business once in a trend: an absorbed merchant stands in only for months that the others lack."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy.orm import Session

from storage.merges import absorbed_ids, surviving_ids
from storage.queries.cache import remembered
from storage.summaries.steps import Cause

Step = tuple[str, bool, str, int]  # its month, whether it is the denominator's, its cause and its direction


@remembered
def merged_businesses(session: Session) -> list[list[int]]:
    """Return the merchant ids of each merged business, the surviving merchant first."""
    absorbed = sorted(session.scalars(absorbed_ids()))
    businesses = defaultdict(list)
    for id, survivor in zip(absorbed, surviving_ids(session, absorbed), strict=True):
        businesses[survivor].append(id)
    return [[survivor, *ids] for survivor, ids in businesses.items()]


def counted_once(business: Sequence[int], steps: Mapping[int, Sequence[Step]]) -> Iterator[tuple[int, Step]]:
    """Yield a merged business's steps, counting in each month only the first of its merchants that is in the sample."""
    months = sorted({month for id in business for month, *_ in steps.get(id, ())})
    taken = set[str]()
    for id in business:
        own = {(month, of_sample): (cause, delta) for month, of_sample, cause, delta in steps.get(id, ())}
        sampled = flagged = 0
        was_counted = was_flagged = False
        for month in months:
            cause, delta = own.get((month, False), (Cause.SAMPLE, 0))
            flagged += delta
            sampled += own.get((month, True), (Cause.SAMPLE, 0))[1]
            is_counted = sampled > 0 and month not in taken
            is_flagged = is_counted and flagged > 0
            if is_counted:
                taken.add(month)
            if is_counted != was_counted:
                cause = Cause.SAMPLE
                yield id, (month, True, cause, is_counted - was_counted)
            if is_flagged != was_flagged:
                yield id, (month, False, cause, is_flagged - was_flagged)
            was_counted, was_flagged = is_counted, is_flagged
