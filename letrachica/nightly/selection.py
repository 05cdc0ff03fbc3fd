"""Choosing which merchants a run checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from domain.clock import now
from domain.errors import BadInput
from domain.merchants import Merchant, Origin, address_key, slugify
from letrachica.merchants.lists import SHIPPED_LIST, read_merchant_list
from letrachica.progress import QUIET, Progress
from storage.archive import Archive
from storage.bulk import BATCH, batches
from storage.merchants import all_merchants, paused_ids, register

SHIPPED = "shipped"  # stands for the shipped list where a file is expected
MAX_PROBLEMS_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Selection:
    merchants: Path | None = None
    only: Sequence[str] = ()
    limit: int | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    merchant: Merchant
    origin: Origin
    id: int | None = None  # None until it is in the archive
    slug: str = ""


def is_shipped(file: Path) -> bool:
    return str(file) == SHIPPED and not file.exists()


def listed_merchants(file: Path | None, progress: Progress) -> list[Candidate] | None:
    """The merchants of the list that was named, if one was."""
    if file is None:
        return None
    if is_shipped(file):
        return _shipped()
    listed = read_merchant_list(file)
    for problem in listed.problems[:MAX_PROBLEMS_SHOWN]:
        progress.warn(problem)
    if len(listed.problems) > MAX_PROBLEMS_SHOWN:
        progress.warn(f"and {len(listed.problems) - MAX_PROBLEMS_SHOWN} more rows were left out")
    return [Candidate(merchant, Origin.LIST) for merchant in listed.merchants]


def default_merchants(archive: Archive, progress: Progress) -> list[Candidate]:
    """The archive's merchants, and the shipped ones unless the archive was built from the user's own list."""
    with archive.read() as session:
        stored = [Candidate(merchant, origin, id, slug) for id, slug, origin, merchant in all_merchants(session)]
    origins = {candidate.origin for candidate in stored}
    if Origin.LIST in origins and Origin.SHIPPED not in origins:
        progress.say(
            f"Using the {len(stored)} merchants of your archive; `--merchants {SHIPPED}` uses the shipped list."
        )
        return stored
    known = {address_key(candidate.merchant.url) for candidate in stored}
    return stored + [candidate for candidate in _shipped() if address_key(candidate.merchant.url) not in known]


def narrow(candidates: Sequence[Candidate], selection: Selection) -> list[Candidate]:
    if selection.limit is not None and selection.limit < 1:
        raise BadInput("the limit must be at least 1")
    if selection.only:
        wanted = {candidate for text in selection.only for candidate in _matching(candidates, text)}
        candidates = [candidate for candidate in candidates if candidate in wanted]
    return list(candidates[: selection.limit])


def enrol(archive: Archive, candidates: Sequence[Candidate], progress: Progress = QUIET) -> list[int]:
    """The ids of those that are not paused, adding the ones that are new."""
    ids = [candidate.id for candidate in candidates if candidate.id is not None]
    for origin in (Origin.LIST, Origin.SHIPPED):
        fresh = [each.merchant for each in candidates if each.id is None and each.origin is origin]
        # A transaction a batch: a long list takes minutes, which other writers would not wait.
        for number, batch in enumerate(batches(fresh)):
            with archive.write() as session:
                ids += register(session, batch, origin, now())
            if len(fresh) > BATCH:
                progress.advance("Listing", number * BATCH + len(batch), len(fresh))
    with archive.read() as session:
        paused = paused_ids(session).intersection(ids)
    if paused:
        progress.say(f"Paused and left out: {len(paused)}. `letrachica merchant resume` brings a merchant back.")
    return [id for id in dict.fromkeys(ids) if id not in paused]


def _shipped() -> list[Candidate]:
    return [Candidate(merchant, Origin.SHIPPED) for merchant in read_merchant_list(SHIPPED_LIST).merchants]


def _matching(candidates: Sequence[Candidate], text: str) -> list[Candidate]:
    """By whole name, slug or address; failing that, by part of one."""
    wanted = slugify(text.rpartition("://")[2].removeprefix("www."))
    names = [
        (each, (each.slug, slugify(each.merchant.name), slugify(address_key(each.merchant.url)))) for each in candidates
    ]
    found = [each for each, known_as in names if wanted in known_as]
    found = found or [each for each, known_as in names if any(wanted in name for name in known_as)]
    if not found:
        raise BadInput(f"no merchant of the list matches {text!r}")
    return found
