"""The data dictionary: each table's columns, and where its rows come from."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

from sqlalchemy.orm import Session

from storage.exports import history, labels, wording
from storage.exports.scope import Record, Scope

_SOURCES: dict[str, Callable[[Session, Scope], Iterator[Record]]] = {
    "merchants": history.merchants,
    "versions": history.versions,
    "changes": history.changes,
    "clauses": wording.clauses,
    "findings": wording.findings,
    "checks": history.checks,
    "reviews": labels.reviews,
}


class Type(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    DATE = "date"
    TIME = "time"
    TEXTS = "list of text"
    RECORDS = "list of records"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: Type
    meaning: str
    fields: tuple["Column", ...] = ()  # of each of its records


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    about: str
    columns: tuple[Column, ...]

    def rows(self, session: Session, scope: Scope) -> Iterator[Record]:
        names = [column.name for column in self.columns]
        return ({name: record[name] for name in names} for record in _SOURCES[self.name](session, scope))


@cache
def tables() -> dict[str, Table]:
    data = tomllib.loads(files("reports.exports").joinpath("dictionary.toml").read_text("utf-8"))

    def columns(entries: Record, records: Record) -> Iterator[Column]:
        for name, entry in entries.items():
            kind, meaning = data["shared"][name] if entry == "shared" else entry
            yield Column(name, Type(kind), meaning, tuple(columns(records.get(name, {}), {})))

    return {
        name: Table(name, table["about"], tuple(columns(table["columns"], table.get("records", {}))))
        for name, table in data["tables"].items()
    }


def as_markdown() -> str:
    lines = []
    for table in tables().values():
        lines += [f"### {table.name}", "", table.about, "", "| Column | Type | Meaning |", "|---|---|---|"]
        for column in table.columns:
            lines.append(f"| `{column.name}` | {column.type} | {column.meaning} |")
            lines += [f"| `{column.name}.{field.name}` | {field.type} | {field.meaning} |" for field in column.fields]
        lines.append("")
    return "\n".join(lines)
