"""Findings for documents and loose clauses that are not in the archive."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.formal import formal_checks
from analysis.languages import loose_languages
from crawler.extraction import refusal
from crawler.extraction.kinds import graded_kind
from crawler.tables import read_records
from domain.clock import local_date, now
from domain.days import parse_day
from domain.documents import HEADING_SEPARATOR, Clause, Extraction, Gap, Presentation
from domain.errors import BadInput
from domain.findings import Verdict
from domain.kinds import TERMS
from domain.visits import KnownDocument
from letrachica.checking.files import describe_extraction, describe_verdict
from reports.check.analysed import Analysed

if TYPE_CHECKING:
    from analysis.analyzer import Analyzer

MAX_CLAUSE = 100_000  # characters; longer than most whole documents
TEXT_HEADERS = ("texto", "clause", "cláusula")
COLUMNS = {"text": TEXT_HEADERS, "heading": ("título", "encabezado"), "as_of": (), "sector": ("rubro",)}


@dataclass(frozen=True, slots=True)
class LooseClause:
    clause: Clause
    as_of: date | None = None
    sector: str | None = None  # the seller's, since some trades have exceptions in law


def read_clauses(path: Path) -> list[LooseClause]:
    return list(read_records(path, COLUMNS, ["text"], loose_clause))


def clause_text(row: dict[str, Any]) -> str:
    text = row.get("text")
    if not isinstance(text, str):
        raise BadInput("`text` is missing or is not a string")
    if len(text) > MAX_CLAUSE:
        raise BadInput(f"`text` is longer than {MAX_CLAUSE:,} characters")
    return text


def loose_clause(row: dict[str, Any]) -> LooseClause:
    text, heading, as_of = clause_text(row), row.get("heading") or (), row.get("as_of")
    path = heading if isinstance(heading, list | tuple) else str(heading).split(HEADING_SEPARATOR)
    day = parse_day(as_of, "`as_of`") if as_of else None
    return LooseClause(Clause(text, tuple(map(str, path))), day, str(row.get("sector") or "").strip() or None)


def judge_clauses(
    analyzer: "Analyzer",
    clauses: Sequence[LooseClause],
    *,
    language: str | None = None,
    sector: str | None = None,
    assume_abusive: bool = False,
) -> list[Verdict]:
    """Judge each clause alone, by its own language, date and sector, since they may come from many documents."""
    texts = [loose.clause.text for loose in clauses]
    languages = [language] * len(texts) if language else loose_languages(texts, analyzer.models)
    groups = defaultdict(list)
    for position, loose in enumerate(clauses):
        groups[languages[position], loose.as_of, loose.sector or sector].append(position)
    verdicts: dict[int, Verdict] = {}
    for (found, as_of, trade), positions in groups.items():
        some = [clauses[position].clause for position in positions]
        judged = analyzer.analyze(
            some, as_of=as_of, language=found, sector=trade, loose=True, assume_abusive=assume_abusive
        )
        verdicts.update(zip(positions, judged, strict=True))
    return [verdicts[position] for position in range(len(clauses))]


def analyze_clauses(
    analyzer: "Analyzer",
    clauses: Sequence[LooseClause],
    *,
    language: str | None = None,
    sector: str | None = None,
    assume_abusive: bool = False,
) -> list[dict[str, Any]]:
    """Return a verdict for each clause, as `analyze --clauses --json` prints them."""
    verdicts = judge_clauses(analyzer, clauses, language=language, sector=sector, assume_abusive=assume_abusive)
    return [describe_verdict(verdict) for verdict in verdicts]


def before_verdicts(extraction: Extraction, presentation: Presentation | None = None) -> Analysed:
    """What can be said of a document without the models. The formal checks ask only of terms."""
    if (kind := graded_kind(extraction)) is None:
        return Analysed(extraction)
    if Gap.CUT_OFF not in extraction.gaps and extraction.truncated and refusal(extraction, KnownDocument(kind)):
        extraction = replace(extraction, gaps=(*extraction.gaps, Gap.CUT_OFF))
    if kind != TERMS:
        return Analysed(extraction, is_policy=True)
    checks = formal_checks(extraction.clauses, extraction.language, presentation or Presentation(), local_date(now()))
    return Analysed(extraction, formal_checks=tuple(checks))


def judge_extraction(
    analyzer: "Analyzer",
    extraction: Extraction,
    presentation: Presentation | None = None,
    *,
    sector: str | None = None,
    assume_abusive: bool = False,
) -> Analysed:
    verdicts = analyzer.analyze(
        extraction.clauses, language=extraction.language, sector=sector, assume_abusive=assume_abusive
    )
    return replace(before_verdicts(extraction, presentation), verdicts=tuple(verdicts), analyzer=analyzer.version)


def describe_analysed(source: str | Path, analysed: Analysed) -> dict[str, Any]:
    described = describe_extraction(source, analysed.extraction)
    for clause, verdict in zip(described["clauses"], analysed.verdicts, strict=True):
        clause |= describe_verdict(verdict)
    return described | {
        "analyzer": analysed.analyzer,
        "standing": analysed.standing.value,
        "notice": analysed.caveat and analysed.caveat.english,
        "gaps": [gap.value for gap in analysed.extraction.gaps],
        "ocr": analysed.extraction.ocr,
        "grade": asdict(analysed.grade) if analysed.grade else None,
        "formal_checks": [asdict(check) for check in analysed.formal_checks],
    }
