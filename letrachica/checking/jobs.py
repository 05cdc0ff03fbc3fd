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
from domain.clock import local_date, now
from domain.documents import Clause, Page
from domain.findings import Verdict
from letrachica.checking.analyzing import before_verdicts
from reports.check.analysed import Analysed

if TYPE_CHECKING:
    from analysis.analyzer import Analyzer
    from analysis.decision.verdicts import Placed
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


def place(settings: "Settings", clauses: Sequence[Clause], language: str) -> tuple[str, list["Placed"]]:
    """The analyzer's version, and each clause with its context in the whole document, which a batch would lose."""
    analyzer = _analyzer(settings)
    return analyzer.version, analyzer.place(clauses, local_date(now()), language, None)


def judge(settings: "Settings", clauses: Sequence["Placed"]) -> list[Verdict]:
    return _analyzer(settings).decide(clauses)


@cache
def _analyzer(settings: "Settings") -> "Analyzer":
    if sys.platform == "linux":  # a parser's ceiling on memory is too low for torch
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    from letrachica.models.analyzers import load_analyzer

    return load_analyzer(settings)
