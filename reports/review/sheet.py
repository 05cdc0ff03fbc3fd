"""A sample as a sheet to code. It shows neither tiers nor earlier decisions, which would sway a coder."""

import csv
from pathlib import Path

from domain.taxonomy import categories
from reports.exports.spreadsheet import as_cell, as_text
from storage.queries.review_samples import Sample, Sampled

# Each column and its width in characters.
COLUMNS = {
    "company": 14, "heading": 16, "text": 56, "quote": 34, "category": 18, "code": 8, "right_category": 18, "note": 22,
    "coder": 14, "previous_clause": 56, "definition": 36, "finding": 40,
}  # fmt: skip
TO_FILL = ("code", "right_category", "note", "coder")
CODES = ("sí", "no", "duda")
INSTRUCTIONS = (
    "En cada fila, ¿es la cláusula potencialmente abusiva en esa categoría? En «code» escribe sí, no o duda.",
    "Si lo es, pero en otra categoría, elígela en «right_category». Escribe tu nombre una vez en «coder».",
    "For each row: is the clause potentially abusive in that category? In “code” write yes, no or unsure.",
    "If it is, but in another category, choose that in “right_category”. Write your name once in “coder”.",
)


def write_csv(sample: Sample, path: Path) -> None:
    rows = [list(map(as_text, _row(sampled))) for sampled in sample.wordings]
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=";", quoting=csv.QUOTE_ALL).writerows([list(COLUMNS), *rows])


def write_workbook(sample: Sample, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet, guide = book.worksheets[0], book.create_sheet("Guía")
    sheet.title, sheet.freeze_panes = "Muestra", "A2"
    sheet.append(list(COLUMNS))
    for sampled in sample.wordings:
        sheet.append(list(map(as_cell, _row(sampled))))
    letters = {name: get_column_letter(place) for place, name in enumerate(COLUMNS, 1)}
    wrapped, shaded = Alignment(wrap_text=True, vertical="top"), PatternFill("solid", fgColor="FDF3DC")
    ruled = Border(bottom=Side("thin", color="CFC8B9"))
    for name, letter in letters.items():
        sheet.column_dimensions[letter].width = COLUMNS[name]
        sheet[f"{letter}1"].font = Font(bold=True)
        for cell in sheet[letter]:
            cell.alignment, cell.border = wrapped, ruled
            if cell.value:
                cell.data_type, cell.quotePrefix = "s", True  # text, even if it starts with "=" and is edited
            if name in TO_FILL:
                cell.fill = shaded

    for category in categories().values():
        guide.append([category.slug, category.name_es, category.article, category.definition_es])
    guide.insert_rows(1, len(INSTRUCTIONS) + 1)
    for number, line in enumerate(INSTRUCTIONS, 1):
        guide.cell(number, 1, line)
    for letter, width in zip("ABCD", (24, 44, 40, 90), strict=True):
        guide.column_dimensions[letter].width = width
    choices = {
        "code": f'"{",".join(CODES)}"',
        "right_category": f"'Guía'!$A${len(INSTRUCTIONS) + 2}:$A${guide.max_row}",
    }
    for name, source in choices.items():
        listed = DataValidation(type="list", formula1=source, allow_blank=True)
        listed.add(f"{letters[name]}2:{letters[name]}{sheet.max_row}")
        sheet.add_data_validation(listed)
    book.save(path)


def _row(sampled: Sampled) -> list[str]:
    clause, category = sampled.clause, categories()[sampled.category]
    findings = [finding for finding in clause.findings if finding.category == sampled.category]
    cells = {
        "company": sampled.context.version.company.name,
        "heading": " › ".join(clause.heading),
        "previous_clause": "".join(sampled.context.before[-1:]),
        "text": clause.text,
        "quote": " […] ".join(finding.evidence for finding in findings),
        "category": category.name_es,
        "definition": f"{category.definition_es} {findings[0].article}",
        "finding": findings[0].id,
    }
    return [cells.get(name, "") for name in COLUMNS]
