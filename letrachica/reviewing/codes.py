"""Reading a coded sheet, as people fill it in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crawler.tables import Row, read_table
from domain.errors import BadInput
from domain.text import fold
from storage.queries.review_samples import Code
from storage.queries.scope import find_category
from storage.queries.timelines import CLAUSE_ID
from storage.reviewers import checked_name
from storage.reviews import Decision

COLUMNS = {
    "finding": ("hallazgo",),
    "code": ("código", "decision"),
    "right_category": ("categoría correcta", "new_category"),
    "note": ("nota", "comentario"),
    "coder": ("reviewer", "codificador", "revisor"),
}
_YES = {"si", "s", "yes", "y", "1", "true", "verdadero", "confirm", "confirmar", "correcto", "correct"}
_NO = {"no", "n", "0", "false", "falso", "dismiss", "descartar", "incorrecto", "incorrect"}
_RELABEL = {"relabel", "reclasificar"}
_UNSURE = {"", "?", "-", "duda", "dudoso", "dudosa", "unsure", "na", "n/a"}
_OWN_COLUMN = re.compile(r"(?:code|c[oó]digo)[ _-]+(\S.*)", re.I)  # "code Ana": a coder who shares the sheet


@dataclass(frozen=True, slots=True)
class Codes:
    by_finding: dict[str, list[Code]]
    uncoded: int  # findings on which nobody gave a yes or a no


def read_codes(paths: Sequence[Path], reviewer: str = "") -> Codes:
    """The codes of every sheet. A row that cannot be understood is an error, before anything is stored."""
    found: dict[str, dict[str, Code]] = defaultdict(dict)
    for path in paths:
        rows = list(read_table(path, COLUMNS, ["finding", "code"]))
        names = {row.cells["coder"] for row in rows} - {""}
        usual = names.pop() if len(names) == 1 else "" if names else reviewer
        for row in rows:
            try:
                finding = row.cells["finding"].lstrip("'").lower()
                for code in _codes(row, finding, usual):
                    if found[finding].setdefault(fold(code.coder), code) != code:
                        raise BadInput(f"{code.coder} has coded this finding twice, differently")
                if CLAUSE_ID.match(finding):
                    found.setdefault(finding, {})
            except BadInput as error:
                raise BadInput(f"{path}, line {row.line}: {error}") from None
    coded = {finding: list(codes.values()) for finding, codes in found.items() if codes}
    if not coded:
        raise BadInput("no row is coded; write yes or no in the column `code`")
    return Codes(coded, len(found) - len(coded))


def _codes(row: Row, finding: str, usual_coder: str) -> list[Code]:
    if row.problem or row.overflows:
        raise BadInput(row.problem or "it has more cells than the header; put a cell with a separator in quotes")
    clause = CLAUSE_ID.match(finding)
    category = finding[clause.end() + 1 :] if clause else ""
    codes = []
    if code := _code(row.cells["coder"] or usual_coder, row.cells["code"], row.cells["right_category"], category):
        codes.append(replace(code, note=row.cells["note"]))
    for header, cell in row.extra.items():
        if (own := _OWN_COLUMN.fullmatch(header)) and (code := _code(own[1], cell, "", category)):
            codes.append(code)
    if codes and not clause:
        raise BadInput(f"{finding!r} is not a finding's id; keep the column `finding` as `review sample` wrote it")
    if not all(code.coder for code in codes):
        raise BadInput("say who coded it, in the column `coder` or with --reviewer")
    return codes


def _code(coder: str, typed: str, right_category: str, category: str) -> Code | None:
    answer, coder = re.sub(r"[.,]0*$", "", fold(typed)), checked_name(coder)
    if answer not in _YES | _NO | _RELABEL | _UNSURE:
        raise BadInput(f"the code is {typed!r}; write yes, no or unsure")
    if answer and answer in _UNSURE:
        return None
    if right_category and (slug := find_category(right_category).slug) != category:
        return Code(coder, Decision.RELABEL, slug)
    if answer in _RELABEL:
        raise BadInput("to relabel, give another category in `right_category`")
    return Code(coder, Decision.CONFIRM if answer in _YES else Decision.DISMISS) if answer else None
