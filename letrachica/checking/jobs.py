"""What the web app asks of its other processes."""

import html
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from crawler.extraction import extract
from crawler.extraction.decoding import decode
from crawler.extraction.formats import Format, sniff
from crawler.locating import terms_link
from domain.documents import Clause, Page
from domain.findings import Verdict
from letrachica.checking.analyzing import before_verdicts
from reports.check.analysed import Analysed

if TYPE_CHECKING:
    from analysis.analyzer import Analyzer
    from letrachica.settings import Settings


def read(page: Page, plain: bool) -> tuple[Analysed, str | None]:
    """The document and, for a shop's other pages, the link to its terms. `plain` is for pasted text and .txt files."""
    is_markup = sniff(page) is Format.HTML
    if plain and is_markup and not (text := decode(page.body)).lstrip().startswith("<"):
        # Prose that mentions a tag. Read as HTML, it would lose its paragraphs and all that follows a <script>.
        page = replace(page, body=f"<html><pre>{html.escape(text)}</pre></html>".encode())
    extraction = extract([page])
    link = terms_link(page) if page.rendered and is_markup and not extraction.is_terms else None
    return before_verdicts(extraction), link


def judge(settings: "Settings", clauses: Sequence[Clause], language: str) -> tuple[str, list[Verdict]]:
    """The analyzer's version and its verdicts."""
    analyzer = _analyzer(settings)
    return analyzer.version, analyzer.analyze(clauses, language=language)


@cache
def _analyzer(settings: "Settings") -> "Analyzer":
    if sys.platform == "linux":  # a parser's ceiling on memory is too low for torch
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    from letrachica.models.analyzers import load_analyzer

    return load_analyzer(settings)
