"""A study as a workbook: its shares with charts, its merchants, who was left out, the quotations and the method."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import IO, Any

from domain.kinds import KINDS
from domain.text import fold
from reports.exports.workbook import Sheet, Workbook, open_workbook
from reports.pages.wording import Wording
from reports.studies.charts import add_chart
from reports.studies.shares import ANY, DECIMALS, Share, cell, shares
from storage.studies.records import Draw, Member, Study

FIGURES = ("merchants", "sample", "share", "low", "high", "below", "above", "confirmed")
FIGURE_STYLES = ("plain", "plain", *["share"] * 5, "plain")
FIGURE_WIDTHS = (12, 11, 14, 11, 11, 11, 11, 15)
LONGEST_SHEET_NAME = 28  # Excel takes 31, and a repeated name gets a number
_NOT_IN_SHEET_NAMES = re.compile(r"[^\w ()%.,-]")


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(files("reports.studies").joinpath("phrases.toml").read_text("utf-8"))


def write_study(study: Study, id: str, file: IO[bytes], language: str = "es") -> None:
    with open_workbook(file) as workbook:
        _Writer(workbook, study, id, Wording(language)).write()


def frame_lines(draw: Draw, language: str) -> list[str]:
    """Describe a random sample's frame and strata, each in a line of the form heading, "|", text."""

    def say(key: str, **values: object) -> str:
        return str(Wording(language).pick(*_phrases()["draw"][key])).format(**values)

    origins = ", ".join(f"{count} {say(origin)}" for origin, count in draw.origins.items())
    strata = "; ".join(say("band" if each.band else "unranked", **asdict(each)) for each in draw.strata)
    return [
        say("frame", total=sum(draw.origins.values()), origins=origins),
        say("strata", seed=draw.seed, strata=strata),
    ]


class _Writer:
    def __init__(self, workbook: Workbook, study: Study, id: str, words: Wording) -> None:
        self.workbook, self.study, self.id, self.words = workbook, study, id, words
        self.total = len(study.members) + study.withheld
        self.names = {ANY: self.say("any")} | {c.slug: words.pick(c.name_es, c.name_en) for c in study.categories}
        self.names |= {topic.slug: self.say("topic", name=topic.name_es) for topic in study.topics}
        self.articles = {category.slug: category.article for category in study.categories}
        self.headings = list({fold(name): name for member in study.members for name in member.extra}.values())

    def write(self) -> None:
        rows = shares(self.study)
        overall = [row for row in rows if row.sector is None and row.by is None]
        self.summary([row for row in overall if row.category])
        self.checks([row for row in overall if row.check])
        if by_sector := [(self.words.sector(row.sector), row) for row in rows if row.sector]:
            self.groups(self.say("sheets.sectors"), self.say("columns.sector"), by_sector)
        for heading in self.study.groups:
            grouped = [(row.group or self.say("blank"), row) for row in rows if row.by == heading]
            self.groups(self.sheet_name(self.say("sheets.group", heading=heading)), heading, grouped)
        self.merchants()
        self.left_out()
        self.quotations()
        self.texts()
        self.method()

    def summary(self, rows: Sequence[Share]) -> None:
        sheet = self.sheet("summary", [48, 34, *FIGURE_WIDTHS])
        findings = [q for member in self.study.sample for q in member.quotations if q.subject in self.articles]
        waiting = sum(not finding.confirmed for finding in findings)
        sheet.add([self.say("title", day=self.words.day(self.study.day))], "title")
        sheet.add([self.say("summary", id=self.id, sample=len(self.study.sample), total=self.total)])
        sheet.add([self.say("unreviewed" if waiting else "reviewed", count=waiting, total=len(findings))])
        sheet.add([])
        rows = sorted(rows, key=lambda row: (row.category != ANY, -row.merchants))
        labelled = [(self.subject(row), self.articles.get(row.category or ""), row) for row in rows]
        charted = sum(bool(row.merchants) for row in rows if row.category != ANY) + 1
        self.figures(sheet, self.columns("subject", "article"), labelled, "categories", charted)

    def checks(self, rows: Sequence[Share]) -> None:
        sheet = self.sheet("checks", [48, 34, *FIGURE_WIDTHS])
        sheet.add([self.say("hints")])
        sheet.add([])
        rows = sorted(rows, key=lambda row: (not row.sample, -(row.share or 0)))
        labelled = [(self.subject(row), self.study.checks[row.check or ""], row) for row in rows]
        self.figures(sheet, self.columns("check", "article"), labelled, "checks", sum(bool(row.sample) for row in rows))

    def groups(self, name: str, heading: str, rows: Sequence[tuple[str, Share]]) -> None:
        """Add a sheet of shares by group. The rows for any category come first, since the chart is drawn from them."""
        leading = sorted((pair for pair in rows if pair[1].category == ANY), key=lambda pair: -(pair[1].share or 0))
        ordered = [*leading, *(pair for pair in rows if pair[1].category != ANY)]
        labelled = [(group, self.subject(row), row) for group, row in ordered]
        sheet = self.workbook.sheet(name, [28, 54, *FIGURE_WIDTHS])
        self.figures(sheet, [heading, *self.columns("subject")], labelled, "groups", len(leading))

    def figures(
        self,
        sheet: Sheet,
        headings: Sequence[str],
        rows: Sequence[tuple[str, str | None, Share]],
        chart: str,
        charted: int,
    ) -> None:
        """Add a table with two labels and the figures in each row, and beside it a chart of the first rows."""
        first, fields = sheet.row + 1, FIGURES[:-1] if chart == "checks" else FIGURES
        cells = ([label, detail, *_figures(row)[: len(fields)]] for label, detail, row in rows)
        sheet.table([*headings, *self.columns(*fields)], cells, ("plain", "plain", *FIGURE_STYLES))
        bars = [(label, row) for label, _, row in rows[:charted] if row.sample]
        columns = {name: place for place, name in enumerate(fields, len(headings))}
        add_chart(self.workbook, sheet, self.say(f"charts.{chart}"), bars, first, columns)

    def merchants(self) -> None:
        subjects, checks = [slug for slug in self.names if slug != ANY], list(self.study.checks)

        def row(member: Member) -> list[Any]:
            has = {quotation.subject for quotation in member.quotations}
            grade = self.say("provisional", letter=member.grade) if member.provisional else member.grade
            results = (member.checks.get(check) for check in checks)
            return [
                *(*self.about(member), grade, member.read_at, int(bool(has & self.articles.keys()))),
                *(int(slug in has) for slug in subjects),
                *(None if passed is None else int(not passed) for passed in results),
            ]

        about = [*self.columns("merchant", "sector", "url"), *self.headings, *self.columns("grade", "read_at")]
        counts = [*self.names.values(), *map(self.check, checks)]
        sheet = self.sheet("merchants", [30, 18, 30, *[16] * len(self.headings), 16, 19, *[16] * len(counts)])
        sheet.table([*about, *counts], map(row, self.study.sample))

    def left_out(self) -> None:
        def row(member: Member) -> list[Any]:
            name, *about = self.about(member)
            outcome = member.last_outcome and self.words.label("outcomes", member.last_outcome)
            return [name, self.say(f"left_out.{member.left_out}"), outcome, member.read_at, *about]

        rows = [row(member) for member in self.study.members if member.left_out]
        if self.study.withheld:
            rows.append([self.say("unnamed"), self.say("withheld", count=self.study.withheld)])
        headings = self.columns("merchant", "reason", "last_outcome", "read_at", "sector", "url")
        self.sheet("left_out", [30, 50, 34, 19, 18, 30, *[16] * len(self.headings)]).table(
            [*headings, *self.headings], rows
        )

    def quotations(self) -> None:
        rows = (
            (
                *(member.name, self.names.get(each.subject, each.subject), each.words, each.article),
                each.finding and self.say("confirmed" if each.confirmed else "likely"),
                *(self.kind(each.kind), each.finding),
            )
            for member in self.study.sample
            for each in member.quotations
            if member.slug
        )
        headings = self.columns("merchant", "subject", "words", "article", "review", "document", "finding")
        self.sheet("quotations", [26, 30, 90, 24, 18, 22, 40]).table(headings, rows, "wrapped")

    def texts(self) -> None:
        rows = (
            (member.name, self.kind(text.kind), text.version, text.first_seen_at, text.url, text.sha256)
            for member in self.study.sample
            for text in member.texts
        )
        headings = self.columns("merchant", "document", "version", "first_seen_at", "url", "sha256")
        self.sheet("texts", [30, 32, 20, 21, 50, 68]).table(headings, rows)

    def method(self) -> None:
        study, sheet = self.study, self.sheet("method", [24, 130])
        values = {
            "id": self.id,
            "day": self.words.day(study.day),
            "sample": len(study.sample),
            "total": self.total,
            "sectors": ", ".join(map(self.words.sector, study.sectors)) or self.words.pick("todos", "all"),
            "within": study.within_days,
            "analyzer": study.analyzer,
        }
        for key in _phrases()["method"]:
            if key != "unnamed" or not all(member.slug for member in study.members):
                sheet.add(self.say(f"method.{key}", **values).split("|", 1), ("heading", "wrapped"))
        for line in frame_lines(study.draw, self.words.pick("es", "en")) if study.draw else ():
            sheet.add(line.split("|", 1), ("heading", "wrapped"))
        for topic in study.topics:
            sheet.add([self.names[topic.slug], topic.query], ("heading", "wrapped"))

    def about(self, member: Member) -> list[str]:
        named = (member.name or self.say("unnamed"), member.sector and self.words.sector(member.sector), member.url)
        return [*named, *(cell(member, heading) for heading in self.headings)]

    def subject(self, row: Share) -> str:
        return self.check(row.check) if row.check else self.names[row.category or ANY]

    def check(self, name: str) -> str:
        return self.say(f"checks.{name}") if name in _phrases()["checks"] else name

    def kind(self, kind: str) -> str:
        return self.words.pick(KINDS[kind].spanish, KINDS[kind].english) if kind in KINDS else kind

    def columns(self, *names: str) -> list[str]:
        return [self.say(f"columns.{name}") for name in names]

    def sheet(self, key: str, widths: Sequence[float]) -> Sheet:
        return self.workbook.sheet(self.say(f"sheets.{key}"), widths)

    def sheet_name(self, wanted: str) -> str:
        name = _NOT_IN_SHEET_NAMES.sub(" ", wanted)[:LONGEST_SHEET_NAME].strip()
        taken = [sheet.name.lower() for sheet in self.workbook.raw.worksheets()]
        return f"{name} {len(taken)}" if name.lower() in taken else name

    def say(self, key: str, **values: object) -> str:
        table, _, name = key.rpartition(".")
        return str(self.words.pick(*(_phrases()[table] if table else _phrases())[name])).format(**values)


def _figures(row: Share) -> list[float | None]:
    """Return a row's numeric cells. With no sample there is no share and no interval."""
    if row.share is None:
        return [row.merchants, row.sample]
    margins = (round(row.share - row.low, DECIMALS), round(row.high - row.share, DECIMALS))
    return [row.merchants, row.sample, row.share, row.low, row.high, *margins, row.confirmed]
