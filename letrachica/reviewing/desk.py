"""A reviewer's work, for Python and the command line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from sqlalchemy.orm import Session

from crawler.tables import read_text
from domain.clock import local_date, now
from domain.days import parse_day
from domain.errors import BadInput, NotInArchive
from domain.findings import Tier
from letrachica.archives import open_archive
from letrachica.publishing.exporting import require_unused
from letrachica.reviewing.codes import read_codes
from letrachica.settings import Settings, with_flags
from reports.review import sheet
from reports.review.measures import Agreement, Precision, agreements, precisions
from storage import reviewers
from storage.own_files import writing
from storage.queries import review_replies, reviewing
from storage.queries.categories import CurrentFinding
from storage.queries.review_queue import Queue, review_queue
from storage.queries.review_replies import FollowUp
from storage.queries.review_samples import draw_sample, record_codes
from storage.queries.scope import include_withheld
from storage.summaries.refresh import refresh

File = str | Path


@dataclass(frozen=True, slots=True)
class WrittenSample:
    file: Path
    wordings: int
    population: int
    seed: int


@dataclass(frozen=True, slots=True)
class CodingReport:
    precision: tuple[Precision, ...]
    agreement: tuple[Agreement, ...]  # for each two coders
    disputed: tuple[str, ...]  # findings on which coders differ; the codes decide nothing there
    uncoded: int
    missing: tuple[str, ...]  # findings that the archive no longer has


class Reviewing:
    """An archive, open for review. `reviewer` is the name that signs each decision, and is published."""

    def __init__(
        self, settings: Settings | None = None, *, db: File | None = None, reviewer: str = "", **flags: Any
    ) -> None:
        self._settings = with_flags(settings, db=db, **flags)
        self._archive, self._reviewer = open_archive(self._settings), reviewer

    def queue(
        self, company: str | None = None, sector: str | None = None, category: str | None = None, page: int = 1
    ) -> Queue:
        """The decisions that await, in the order of what they change, and how many remain."""
        with self._reading(withheld=bool(company)) as session:
            return review_queue(session, company, sector, category, page)

    def decide(
        self,
        finding: str,
        decision: str,
        *,
        category: str | None = None,
        note: str = "",
        same_wording: bool = False,
        sector: str | None = None,
        all_merchants: bool = False,
    ) -> CurrentFinding:
        """Confirm, dismiss, or relabel as `category`. `same_wording` decides for every company that awaits it."""
        with self._writing() as session:
            return reviewing.review_finding(
                session,
                finding,
                decision,
                now(),
                category=category,
                note=note,
                reviewer=self._reviewer,
                all_merchants=all_merchants,
                same_wording=same_wording,
                sector=sector,
            )

    def add(self, clause: str, category: str, *, quote: str = "", note: str = "") -> CurrentFinding:
        """Record a finding that the analyzer missed. It counts as a confirmed one."""
        with self._writing() as session:
            return reviewing.add_finding(
                session, clause, category, now(), quote=quote, note=note, reviewer=self._reviewer
            )

    def undo(self, finding: str | None = None) -> reviewing.Action:
        """Take back the last decision on a finding, or else this reviewer's last."""
        with self._writing() as session:
            action = reviewing.last_action(session, finding=finding, reviewer=None if finding else self._reviewer)
            if action is None:
                whose = f"on {finding}" if finding else f"by {self._reviewer}" if self._reviewer else "without a name"
                raise NotInArchive(f"there is no decision {whose} to undo")
            return reviewing.undo(session, action.id)

    def note(self, finding: str, text: str) -> reviewing.Note:
        """Leave a note for other reviewers, which is never published."""
        with self._writing() as session:
            return reviewing.add_note(session, finding, text, now(), self._reviewer)

    def sample(
        self,
        out: File,
        size: int = 100,
        seed: int = 1,
        *,
        sector: str | None = None,
        category: str | None = None,
        tier: str | None = None,
        force: bool = False,
    ) -> WrittenSample:
        """Write a random sample of distinct wordings to code, as XLSX or CSV by the file's name."""
        path = Path(out).expanduser()
        write = {".xlsx": sheet.write_workbook, ".csv": sheet.write_csv}.get(path.suffix.lower())
        if write is None:
            raise BadInput(f"{path}: a sheet's name must end in .xlsx or .csv")
        if tier and tier not in tuple(Tier):
            raise BadInput(f"unknown tier {tier!r}; the tiers are {', '.join(Tier)}")
        require_unused(self._settings, path, force=force)
        with self._reading() as session:
            drawn = draw_sample(session, size, seed, sector, category, Tier(tier) if tier else None)
        if not drawn.wordings:
            raise NotInArchive("there are no such findings to sample")
        with writing(self._settings.home, path, force=force) as draft:
            write(drawn, draft)
        return WrittenSample(path, len(drawn.wordings), drawn.population, seed)

    def import_codes(self, *files: File) -> CodingReport:
        """Take coded sheets back. Codes on which every coder agrees become reviews of the sampled findings."""
        codes, coded, missing = read_codes([Path(file).expanduser() for file in files], self._reviewer), [], []
        with self._writing() as session:
            for finding, given in codes.by_finding.items():
                try:
                    coded.append(record_codes(session, finding, given, now()))
                except NotInArchive:
                    missing.append(finding)
            if not coded:
                raise NotInArchive("none of the coded findings is in this archive")
        disputed = tuple(wording.finding for wording in coded if not wording.agreed)
        return CodingReport(precisions(coded), agreements(coded), disputed, codes.uncoded, tuple(missing))

    def add_reviewer(self, name: str) -> str:
        """Let a person review in the browser, and return their token. It cannot be read again."""
        with self._archive.write() as session:
            return reviewers.add_reviewer(session, name, now())

    def remove_reviewer(self, name: str) -> None:
        """End a person's token and sign-ins. Their decisions stay."""
        with self._archive.write() as session:
            reviewers.remove_reviewer(session, name)

    def reviewers(self) -> dict[str, datetime]:
        """Each reviewer's name, and when they were added."""
        with self._archive.read() as session:
            return {row.name: row.added_at for row in reviewers.all_reviewers(session)}

    def told(self, company: str, day: date | str | None = None, findings: Sequence[str] = ()) -> list[FollowUp]:
        """Record that a company was told of these findings, or of all that count. By default, today."""
        return self._reply(company, day, None, findings)

    def answered(
        self, company: str, answer: str | Path, day: date | str | None = None, findings: Sequence[str] = ()
    ) -> list[FollowUp]:
        """Publish a company's answer beside these findings, or beside all that it was told of. A `Path` is read."""
        return self._reply(company, day, read_text(answer) if isinstance(answer, Path) else answer, findings)

    def replies(self, company: str | None = None) -> list[FollowUp]:
        """What companies were told and answered, and whether each clause then changed."""
        with self._reading(withheld=True) as session:
            return review_replies.follow_ups(session, company)

    def forget_replies(self, company: str, findings: Sequence[str] = ()) -> None:
        """Delete notices and answers that were recorded by mistake."""
        with self._writing() as session:
            review_replies.forget_replies(session, company, _listed(findings))

    def close(self) -> None:
        self._archive.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _reply(
        self, company: str, day: date | str | None, answer: str | None, findings: Sequence[str]
    ) -> list[FollowUp]:
        today = local_date(now())
        with self._writing() as session:
            return review_replies.record_reply(
                session, company, parse_day(day or today), today, answer, _listed(findings)
            )

    @contextmanager
    def _reading(self, *, withheld: bool = False) -> Iterator[Session]:
        refresh(self._archive)
        with self._archive.read() as session:
            if withheld:
                include_withheld(session)
            yield session

    @contextmanager
    def _writing(self) -> Iterator[Session]:
        refresh(self._archive)
        with self._archive.write() as session:
            include_withheld(session)
            yield session
        refresh(self._archive)


def _listed(findings: Sequence[str]) -> Sequence[str]:
    return [findings] if isinstance(findings, str) else findings
