"""Single documents, outside the archive: their clauses, their findings and their differences."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from crawler.extraction import extract
from crawler.parsing.pool import shared_pool
from domain.documents import Extraction, Page
from domain.errors import BadInput, UnreadableDocument
from domain.findings import Finding, Verdict
from domain.outcomes import Outcome

MAX_FILE_BYTES = 50 * 2**20  # refused unread; each format has a lower limit of its own


def extract_file(path: Path, selector: str | None = None) -> Extraction:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_FILE_BYTES + 1)
        if len(body) > MAX_FILE_BYTES:
            raise UnreadableDocument(Outcome.TOO_LARGE, f"larger than {MAX_FILE_BYTES // 2**20} MB")
        return shared_pool().call(partial(extract, selector=selector), [Page(path.name, body)])
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except UnreadableDocument as error:
        raise UnreadableDocument(error.outcome, f"{path}: {error}") from None


def describe_extraction(file: str | Path, extraction: Extraction) -> dict[str, Any]:
    return {
        "file": str(file),
        "is_terms": extraction.is_terms,
        "kind": extraction.kind.value,
        "title": extraction.title,
        "language": extraction.language,
        "gaps": [gap.value for gap in extraction.gaps],
        "ocr": extraction.ocr,
        "clauses": [
            {"text": clause.text, "heading": clause.heading_path, "number": clause.number}
            for clause in extraction.clauses
        ],
    }


def describe_verdict(verdict: Verdict) -> dict[str, Any]:
    return {
        "abusive": verdict.abusive,
        "score": round(verdict.score, 4),
        "status": verdict.status.value,
        "findings": [_describe_finding(finding) for finding in verdict.findings],
    }


def diff_files(old: Path, new: Path) -> dict[str, Any]:
    from analysis.diff import compare  # `analyze` starts sooner without it

    earlier, later = _with_text(old), _with_text(new)
    before, after = earlier.clauses, later.clauses
    comparison = shared_pool().call(compare, before, after, earlier.ocr or later.ocr)
    changes = [change.described(before, after) for change in comparison.changes]
    return {"material": comparison.material, "changes": changes}


def _with_text(path: Path) -> Extraction:
    extraction = extract_file(path)
    if not extraction.clauses:
        raise BadInput(f"{path} has no text to compare")
    return extraction


def _describe_finding(finding: Finding) -> dict[str, Any]:
    return asdict(finding) | {
        "confidence": round(finding.confidence, 4),
        "tier": finding.tier.value,
        "rationale": finding.rationale,
    }
