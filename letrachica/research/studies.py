"""Freezing a study, or taking up a frozen one, and writing its workbook."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

from domain.clock import now
from domain.days import parse_day
from domain.errors import BadInput, NotInArchive
from domain.merchants import Merchant
from letrachica.archives import open_archive
from letrachica.merchants.lists import read_merchant_list
from letrachica.progress import QUIET, Progress
from letrachica.publishing.exporting import whole_file
from letrachica.settings import Settings
from reports.pages.links import check_language
from reports.studies.shares import shares
from reports.studies.workbook import frame_lines, write_study
from storage.archive import Archive
from storage.merchants import merchant_at
from storage.own_files import require_replaceable
from storage.studies import frozen
from storage.studies.drawing import WITHIN_DAYS, Design, draw_study
from storage.studies.records import Study
from storage.summaries.refresh import refresh

NAMES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class StudyRequest:
    """Either the id of a frozen study, or what a new one covers."""

    id: str | None = None
    day: date | str | None = None
    within: int | None = None
    merchants: Path | None = None
    sectors: Sequence[str] = ()
    topics: Sequence[str] = ()
    by: Sequence[str] = ()
    sample: int | None = None
    seed: int | None = None


def run_study(
    settings: Settings,
    request: StudyRequest,
    out: Path | None = None,
    *,
    language: str = "es",
    force: bool = False,
    progress: Progress = QUIET,
) -> list[dict[str, Any]]:
    """The study's shares, each with its id as `study`. With `out`, its workbook is written too."""
    check_language(language)
    if out:
        if out.suffix.lower() != ".xlsx":
            raise BadInput(f"{out}: a study's name must end in .xlsx")
        require_replaceable(settings.home, out, force=force)
    with open_archive(settings) as archive:
        id, study = obtain_study(archive, request, progress)
    progress.say(
        f"Study {id}: {len(study.sample)} of {len(study.members) + study.withheld} merchants are in the sample."
    )
    if study.draw:
        progress.say(" ".join(line.replace("|", ": ", 1) for line in frame_lines(study.draw, "en")))
    if unnamed := sum(not member.slug for member in study.members):
        progress.warn(f"{unnamed} of its merchants were since withheld or had a text retracted; they count, unnamed")
    if out:
        with whole_file(settings, out, force=force) as file:
            write_study(study, id, file, language)
    return [asdict(row) | {"study": id} for row in shares(study)]


def list_studies(settings: Settings) -> list[dict[str, Any]]:
    with open_archive(settings) as archive, archive.read() as session:
        return frozen.frozen_studies(session)


def obtain_study(archive: Archive, request: StudyRequest, progress: Progress = QUIET) -> tuple[str, Study]:
    """Load the study with the request's id, or else draw and freeze a new one."""
    if request.id:
        if any(value for name, value in asdict(request).items() if name != "id"):
            raise BadInput("a frozen study cannot be changed; give either its id, or what a new one covers")
        with archive.read() as session:
            return request.id.strip().lower(), frozen.load_study(session, request.id)
    if request.seed is not None and request.sample is None:
        raise BadInput("a seed is for a random sample; give its size too")
    day = parse_day(request.day, "the date") if request.day else None
    within = WITHIN_DAYS if request.within is None else request.within
    refresh(archive)
    with archive.read() as session:
        listed = _listed(session, request.merchants, progress) if request.merchants else None
        design = Design(day, within, listed, request.sectors, request.topics, request.by)
        study = draw_study(session, replace(design, size=request.sample, seed=request.seed or 0))
    if pending := sum(member.left_out == "pending" for member in study.members):
        progress.warn(f"{pending} merchants are left out until `letrachica assess` has analysed their texts")
    with archive.write() as session:
        return frozen.freeze(session, study, now()), study


def _listed(session: Session, file: Path, progress: Progress) -> dict[int, Merchant]:
    listed = read_merchant_list(file)
    for problem in listed.problems:
        progress.warn(problem)
    found = [(merchant, merchant_at(session, merchant.url)) for merchant in listed.merchants]
    if unknown := [merchant.name for merchant, row in found if row is None]:
        raise NotInArchive(
            f"{len(unknown)} merchants of {file} are not in the archive ({', '.join(unknown[:NAMES_SHOWN])}); "
            "`letrachica run --merchants` reads them"
        )
    return {row.id: merchant for merchant, row in found if row}
