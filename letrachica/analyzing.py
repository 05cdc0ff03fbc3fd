"""Findings for documents and loose clauses that are not in the archive."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from analysis.analyzer import Analyzer

from analysis.formal import formal_checks
from domain.clock import local_date, now
from domain.documents import HEADING_SEPARATOR, Clause, Extraction, Presentation
from domain.errors import BadInput
from domain.findings import Verdict
from domain.language import detect_language
from letrachica.documents import describe_extraction, describe_verdict
from letrachica.tables import read_json_lines

MAX_CLAUSE = 100_000  # characters; longer than most whole documents


@dataclass(frozen=True, slots=True)
class LooseClause:
    clause: Clause
    as_of: date | None = None


def read_clauses(path: Path) -> list[LooseClause]:
    clauses = []
    for line, row in read_json_lines(path):
        try:
            clauses.append(loose_clause(row))
        except BadInput as error:
            raise BadInput(f"{path}, line {line}: {error}") from None
    return clauses


def loose_clause(row: dict[str, Any]) -> LooseClause:
    text, heading, as_of = row.get("text"), row.get("heading") or (), row.get("as_of")
    if not isinstance(text, str):
        raise BadInput('"text" is missing or is not a string')
    if len(text) > MAX_CLAUSE:
        raise BadInput(f'"text" is longer than {MAX_CLAUSE} characters')
    path = heading if isinstance(heading, list | tuple) else str(heading).split(HEADING_SEPARATOR)
    try:
        day = datetime.fromisoformat(str(as_of).strip()).date() if as_of else None
    except ValueError:
        raise BadInput(f'"as_of" is {as_of!r}; write it as YYYY-MM-DD') from None
    return LooseClause(Clause(text, tuple(map(str, path))), day)


def analyze_clauses(
    analyzer: Analyzer, clauses: Sequence[LooseClause], *, language: str | None = None, assume_abusive: bool = False
) -> list[dict[str, Any]]:
    """Loose clauses may come from many documents, so each is judged in its own language and by its own date."""
    groups = defaultdict(list)
    for position, loose in enumerate(clauses):
        groups[language or detect_language(loose.clause.text), loose.as_of].append(position)
    verdicts: dict[int, Verdict] = {}
    for (found, as_of), positions in groups.items():
        some = [clauses[position].clause for position in positions]
        judged = analyzer.analyze(some, as_of=as_of, language=found, assume_abusive=assume_abusive)
        verdicts.update(zip(positions, judged, strict=True))
    return [describe_verdict(verdicts[position]) for position in range(len(clauses))]


def analyze_extraction(
    analyzer: Analyzer,
    file: str | Path,
    extraction: Extraction,
    *,
    language: str | None = None,
    assume_abusive: bool = False,
) -> dict[str, Any]:
    language = language or extraction.language
    described = describe_extraction(file, extraction)
    verdicts = analyzer.analyze(extraction.clauses, language=language, assume_abusive=assume_abusive)
    for clause, verdict in zip(described["clauses"], verdicts, strict=True):
        clause |= describe_verdict(verdict)
    checks = formal_checks(extraction.clauses, language, Presentation(), local_date(now()))
    return described | {"analyzer": analyzer.version, "formal_checks": [asdict(check) for check in checks]}
