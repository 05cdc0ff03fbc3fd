"""Merchants as Open Terms Archive service declarations."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Row
from sqlalchemy.orm import Session

from domain.kinds import KINDS, TERMS
from storage.imports import located_terms

WHOLE_PAGE = "body"  # a declaration must select something, and our own choice of body is not a selector


@dataclass(frozen=True, slots=True)
class Declaration:
    file: str
    content: bytes


def declarations(session: Session) -> Iterator[Declaration]:
    """Yield a declaration for each merchant whose terms have an address that can be fetched."""
    for row in located_terms(session):
        if "#modal=" not in row.url:
            declared = {"name": row.name, "terms": {row.terms_type or KINDS[TERMS].open_terms_archive[0]: _entry(row)}}
            content = json.dumps(declared, ensure_ascii=False, indent=2) + "\n"
            yield Declaration(f"{row.service if _is_a_file_name(row.service) else row.slug}.json", content.encode())


def _entry(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    entry: dict[str, Any] = {"fetch": row.url}
    if not urlsplit(row.url).path.lower().endswith(".pdf"):
        entry["select"] = row.selector or WHOLE_PAGE
    if row.hints.get("needs_browser"):
        entry["executeClientScripts"] = True
    return entry


def _is_a_file_name(service: str | None) -> bool:
    """Whether a service's id is safe as a file name. An imported id may be any text."""
    return bool(service and service[0].isalnum() and all(char.isalnum() or char in " .-_&'+()!" for char in service))
