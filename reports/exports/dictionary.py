"""The data dictionary: each table's columns, and where its rows come from."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from importlib.resources import files

from sqlalchemy.orm import Session

from storage.exports import decisions, history, labels, wording
from storage.exports.scope import Record, Scope

_SOURCES: dict[str, Callable[[Session, Scope], Iterator[Record]]] = {
    "merchants": history.merchants,
    "versions": history.versions,
    "sightings": history.sightings,
    "changes": history.changes,
    "clauses": wording.clauses,
    "findings": wording.findings,
    "decisions": decisions.decisions,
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
    private: tuple[str, ...] = ()  # columns that are empty in what is made to be published
    headings: tuple[tuple[str, str], ...] = ()  # the columns from the user's list: our name and theirs

    def in_scope(self, session: Session, scope: Scope) -> "Table":
        """Return the table for this scope.

        Unless published, `merchants` gains the extra columns of the operator's list.
        """
        if self.name != "merchants" or scope.publishing:
            return self
        taken, headings = {column.name for column in self.columns}, []
        for heading in history.list_headings(session, scope):
            name = heading
            while name in taken:
                name = f"list_{name}"
            taken.add(name)
            headings.append((name, heading))
        theirs = (Column(name, Type.TEXT, "From your merchant list.") for name, _ in headings)
        return replace(self, columns=(*self.columns, *theirs), headings=tuple(headings))

    def rows(self, session: Session, scope: Scope) -> Iterator[Record]:
        names = [column.name for column in self.columns]
        blank = dict.fromkeys(self.private if scope.publishing else ())
        for record in _SOURCES[self.name](session, scope):
            record |= blank | {name: record["extra"].get(heading) for name, heading in self.headings}
            yield {name: record[name] for name in names}


@cache
def tables() -> dict[str, Table]:
    data = tomllib.loads(files("reports.exports").joinpath("dictionary.toml").read_text("utf-8"))

    def columns(entries: Record, records: Record) -> Iterator[Column]:
        for name, entry in entries.items():
            kind, meaning = data["shared"][name] if entry == "shared" else entry
            yield Column(name, Type(kind), meaning, tuple(columns(records.get(name, {}), {})))

    return {
        name: Table(
            name,
            table["about"],
            tuple(columns(table["columns"], table.get("records", {}))),
            tuple(table.get("private", ())),
        )
        for name, table in data["tables"].items()
    }


def as_markdown() -> str:
    """Return the data dictionary as Markdown. A column that an earlier table has explained is only named."""
    lines, explained = [], set[Column]()
    for table in tables().values():
        lines += [f"### {table.name}", "", table.about, ""]
        if again := [f"`{column.name}`" for column in table.columns if column in explained]:
            lines += [f"As above: {', '.join(again)}.", ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        for column in table.columns:
            if column not in explained:
                private = " Empty in the dataset." * (column.name in table.private)
                lines.append(f"| `{column.name}` | {column.type} | {column.meaning}{private} |")
                lines += [f"| `{column.name}.{each.name}` | {each.type} | {each.meaning} |" for each in column.fields]
        explained.update(table.columns)
        lines.append("")
    return "\n".join(lines)
