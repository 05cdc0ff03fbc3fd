"""Which part of the archive an export covers."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, and_, select, true
from sqlalchemy.orm import Session

from domain.clock import end_of_day, start_of_day
from domain.kinds import TERMS
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.queries.scope import published

Record = dict[str, Any]
ROWS_AT_ONCE = 1000  # narrow rows: under a megabyte
WHOSE = (
    MerchantRow.name.label("merchant"),
    MerchantRow.slug,
    DocumentRow.kind.label("document"),
    DocumentRow.key.label("document_key"),
)


@dataclass(frozen=True, slots=True)
class Scope:
    merchant_id: int | None = None
    since: date | None = None  # both days count, by Santiago's calendar
    until: date | None = None
    history: bool = False  # clauses and findings of every version, not only the current ones
    publishing: bool = False  # leave out what is for the operator alone

    def merchants(self, session: Session) -> ColumnElement[bool]:
        return published(session) & (MerchantRow.id == self.merchant_id if self.merchant_id else true())

    def covers(self, moment: SQLColumnExpression[Any]) -> ColumnElement[bool]:
        return and_(
            moment >= start_of_day(self.since) if self.since else true(),
            moment < end_of_day(self.until) if self.until else true(),
        )

    def versions(self, session: Session, *columns: SQLColumnExpression[Any]) -> Select[*tuple[Any, ...]]:
        """By merchant and document, oldest first."""
        return (
            select(*columns)
            .select_from(VersionRow)
            .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
            .join(MerchantRow, MerchantRow.id == DocumentRow.merchant_id)
            .where(self.merchants(session), self.covers(VersionRow.fetched_at))
            .order_by(
                MerchantRow.slug,
                DocumentRow.kind != TERMS,
                DocumentRow.kind,
                DocumentRow.key,
                VersionRow.fetched_at,
                VersionRow.reextracted,
                VersionRow.id,
            )
        )


def streamed(session: Session, query: Select[*tuple[Any, ...]], **values: object) -> Iterator[Record]:
    result = session.connection().execute(query, values, execution_options={"yield_per": ROWS_AT_ONCE})
    names = list(result.keys())
    for rows in result.partitions(ROWS_AT_ONCE):
        for row in rows:
            yield dict(zip(names, row, strict=True))
