"""Nights whose counts point to a fault of ours rather than to the merchants."""

from collections.abc import Mapping

from domain.outcomes import READ, Outcome

ENOUGH_TO_JUDGE = 10  # among fewer merchants, half may well change or fail together
MOST_CHANGED = 0.5  # real terms change a few times a year
LEAST_OF_USUAL_COVERAGE = 0.5


def merchants_read(outcomes: Mapping[str, int]) -> int:
    return sum(count for outcome, count in outcomes.items() if outcome in READ)


def run_warnings(outcomes: Mapping[str, int], before: Mapping[str, int] | None = None) -> list[str]:
    checked, read, changed = sum(outcomes.values()), merchants_read(outcomes), outcomes.get(Outcome.CHANGED, 0)
    found = []
    if checked and not read:
        found.append(f"none of the {checked} merchants could be read")
    elif before and merchants_read(before) >= ENOUGH_TO_JUDGE and checked >= ENOUGH_TO_JUDGE:
        usual = merchants_read(before) / sum(before.values())
        if read / checked < LEAST_OF_USUAL_COVERAGE * usual:
            found.append(f"only {read / checked:.0%} of the merchants were read, against {usual:.0%} the night before")
    if read >= ENOUGH_TO_JUDGE and changed >= MOST_CHANGED * read:
        found.append(f"{changed} of the {read} merchants read seem to have changed, which is implausible")
    if lost := outcomes.get(Outcome.NOT_STORED):
        found.append(f"{lost} merchants were read but could not be stored")
    return found
