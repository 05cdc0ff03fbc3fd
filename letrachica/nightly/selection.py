"""Choosing which merchants a run checks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import BadInput
from domain.merchants import Merchant, Origin, address_key, slugify
from letrachica.merchants.lists import SHIPPED_LIST, read_merchant_list
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from storage import listings
from storage.archive import Archive
from storage.bulk import BATCH, batches
from storage.merchants import all_merchants, has_own_merchants, paused_ids, register
from storage.merges import surviving_ids

SHIPPED = "shipped"  # stands for the shipped list where a file is expected
MAX_PROBLEMS_SHOWN = 200
MAX_NAMES_SHOWN = 10
MANY = 10  # merchants; a list that loses this many, and over half of its own, was probably cut short


@dataclass(frozen=True, slots=True)
class Selection:
    merchants: Path | None = None
    only: Sequence[str] = ()
    limit: int | None = None

    def is_side_list(self, settings: Settings) -> bool:
        """Whether it names a list other than the one in the settings."""
        return bool(self.merchants and settings.merchants and self.merchants.resolve() != settings.merchants.resolve())


@dataclass(frozen=True, slots=True)
class Candidate:
    merchant: Merchant
    origin: Origin
    id: int | None = None  # None until it is in the archive
    slug: str = ""


@dataclass(frozen=True, slots=True)
class Roster:
    """The merchants that a run may check."""

    candidates: list[Candidate]
    list_name: str | None = None  # of the list that they come from, if it may take merchants off
    skipped_names: set[str] = field(default_factory=set)  # a slip in a merchant's row does not take it off


def is_shipped(file: Path) -> bool:
    return str(file) == SHIPPED and not file.exists()


def listed_merchants(settings: Settings, selection: Selection, progress: Progress) -> Roster | None:
    """The merchants of the list that was named, if one was."""
    file = selection.merchants or settings.merchants
    if file is None:
        return None
    usual = listings.USUAL_LIST if settings.merchants and not selection.is_side_list(settings) else None
    if is_shipped(file):
        return Roster(_shipped(), usual)
    listed = read_merchant_list(file)
    for problem in listed.problems[:MAX_PROBLEMS_SHOWN]:
        progress.warn(problem)
    if len(listed.problems) > MAX_PROBLEMS_SHOWN:
        progress.warn(f"and {len(listed.problems) - MAX_PROBLEMS_SHOWN} more rows were left out")
    name = usual or (str(file.resolve()) if file.is_file() else None)  # every pipe has the same name
    return Roster([Candidate(merchant, Origin.LIST) for merchant in listed.merchants], name, listed.skipped_names)


def default_merchants(archive: Archive, progress: Progress) -> Roster:
    """The archive's merchants, or the shipped list while the archive holds none of the user's own."""
    with archive.read() as session:
        stored = [Candidate(merchant, origin, id, slug) for id, slug, origin, merchant in all_merchants(session)]
        if has_own_merchants(session):
            progress.say(
                f"Using the {len(stored)} merchants of your archive; `--merchants {SHIPPED}` uses the shipped list."
            )
            return Roster(stored)
    known = {address_key(candidate.merchant.url) for candidate in stored}
    return Roster(stored + [each for each in _shipped() if address_key(each.merchant.url) not in known])


def with_discovered(archive: Archive, roster: Roster) -> Roster:
    """Add the merchants that `discover` found, which the usual list does not name."""
    if roster.list_name != listings.USUAL_LIST:
        return roster
    listed = {address_key(each.merchant.url) for each in roster.candidates}
    with archive.read() as session:
        found = [
            Candidate(merchant, origin, id, slug)
            for id, slug, origin, merchant in all_merchants(session)
            if origin is Origin.DISCOVERED and address_key(merchant.url) not in listed
        ]
    return replace(roster, candidates=roster.candidates + found)


def narrow(candidates: Sequence[Candidate], selection: Selection) -> list[Candidate]:
    if selection.limit is not None and selection.limit < 1:
        raise BadInput("the limit must be at least 1")
    if selection.only:
        wanted = {candidate for text in selection.only for candidate in _matching(candidates, text)}
        candidates = [candidate for candidate in candidates if candidate in wanted]
    return list(candidates[: selection.limit])


def enrol(
    archive: Archive, candidates: Sequence[Candidate], progress: Progress = QUIET, roster: Roster | None = None
) -> list[int]:
    """The ids of the chosen candidates that are not paused. It adds the new ones, and notes who left the list."""
    ids = [candidate.id for candidate in candidates if candidate.id is not None]
    for origin in (Origin.LIST, Origin.SHIPPED):
        fresh = [each.merchant for each in candidates if each.id is None and each.origin is origin]
        # A transaction a batch: other writers should not wait for a long list.
        for number, batch in enumerate(batches(fresh)):
            with archive.write() as session:
                ids += register(session, batch, origin, now())
            if len(fresh) > BATCH:
                progress.advance("Listing", number * BATCH + len(batch), len(fresh))
    with archive.write() as session:
        ids = surviving_ids(session, ids)  # a list may still have the address of one that was merged
        listings.put_on_list(session, ids, roster.list_name if roster else None)
        if roster and len(candidates) == len(roster.candidates):
            _unlist_the_absent(session, roster, set(ids), progress)
        paused = paused_ids(session).intersection(ids)
    if paused:
        progress.say(f"Paused and left out: {len(paused)}. `letrachica merchant resume` brings a merchant back.")
    return [id for id in dict.fromkeys(ids) if id not in paused]


def _unlist_the_absent(session: Session, roster: Roster, present: Collection[int], progress: Progress) -> None:
    """Stop watching the merchants that have left this list. Those of other lists stay."""

    def absent(names: dict[int, str]) -> dict[int, str]:
        return {id: name for id, name in names.items() if id not in present and name not in roster.skipped_names}

    members = listings.members(session, roster.list_name) if roster.list_name else {}
    gone = absent(members)
    if len(gone) >= MANY and 2 * len(gone) > len(members):
        progress.warn(
            f"the list lacks {len(gone)} of its {len(members)} merchants, and may have been cut short; "
            f"they count as watched until they have missed {listings.NIGHTS_LEFT_OUT} nights"
        )
        gone = {}
    if gone := gone | absent(listings.long_left_out(session)):
        listings.unlist(session, gone, now())
        names = ", ".join(sorted(gone.values())[:MAX_NAMES_SHOWN]) + ", …" * (len(gone) > MAX_NAMES_SHOWN)
        progress.warn(f"off the list, and no longer watched ({len(gone)}): {names}. Listing one again brings it back")


def _shipped() -> list[Candidate]:
    return [Candidate(merchant, Origin.SHIPPED) for merchant in read_merchant_list(SHIPPED_LIST).merchants]


def _matching(candidates: Sequence[Candidate], text: str) -> list[Candidate]:
    """Return the merchants with that whole name, slug or address; failing that, with part of one."""
    wanted = slugify(text.rpartition("://")[2].removeprefix("www."))
    names = [
        (each, (each.slug, slugify(each.merchant.name), slugify(address_key(each.merchant.url)))) for each in candidates
    ]
    found = [each for each, known_as in names if wanted in known_as]
    found = found or [each for each, known_as in names if any(wanted in name for name in known_as)]
    if not found:
        raise BadInput(f"no merchant of the list matches {text!r}")
    return found
