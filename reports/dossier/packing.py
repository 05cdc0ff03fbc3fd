"""Writing a dossier. It holds no reviewer's name or note, and no page that a person saved unless asked to."""

import hashlib
import json
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sqlalchemy.orm import Session

from domain.clock import SANTIAGO, local_date
from domain.taxonomy import law_url
from reports.dossier import members
from reports.pages.links import PackedLinks
from reports.pages.rendering import Publisher, render
from storage.queries.review_cases import Case, Claim
from storage.snapshots import read_snapshot


@dataclass(frozen=True, slots=True)
class Packed:
    pages: int
    pages_left_out: int
    fingerprint: str


def pack(
    session: Session,
    case: Case,
    file: IO[bytes],
    publisher: Publisher,
    when: datetime,
    language: str = "es",
    with_saved_files: bool = False,
) -> Packed:
    from reports.documents.pdf import as_pdf  # these two load libraries that the server seldom needs
    from reports.dossier.letters import write_letter

    sums: dict[str, str] = {}
    enclosed: dict[str, str] = {}  # each page's member, by its hash
    with ZipFile(file, "w") as dossier:

        def add(name: str, content: bytes) -> None:
            entry = ZipInfo(name, when.astimezone(SANTIAGO).timetuple()[:6])
            entry.external_attr = 0o644 << 16
            dossier.writestr(entry, content, ZIP_DEFLATED)
            sums[name] = hashlib.sha256(content).hexdigest()

        pages = [page for exhibit in case.exhibits for page in exhibit.pages]
        for page in pages:
            if page.sha256 not in enclosed and (with_saved_files or not page.private):
                body = read_snapshot(session, page.sha256)
                name = f"{local_date(page.fetched_at)}-{page.sha256[:12]}.{page.suffix}"
                enclosed[page.sha256] = f"{members.PAGES}/{name}"
                add(enclosed[page.sha256], body)
        links = PackedLinks("", language, public_url=publisher.public_url)
        values = {"data": case, "enclosed": enclosed, "when": when, "law_url": law_url}
        add(members.REPORT, as_pdf(render("dossier/report", links, publisher, **values)))
        add(members.LETTER, write_letter("letter", case, when))
        add(members.COMPLAINT, write_letter("complaint", case, when))
        add(members.DATA, json.dumps(_data(case, enclosed, when), ensure_ascii=False, indent=1, default=str).encode())
        add(members.GUIDE, files("reports.dossier").joinpath(members.GUIDE).read_bytes())
        add(members.SUMS, "".join(f"{sha256}  {name}\n" for name, sha256 in sorted(sums.items())).encode())
    return Packed(len(enclosed), len({page.sha256 for page in pages} - enclosed.keys()), sums[members.SUMS])


def _data(case: Case, enclosed: dict[str, str], when: datetime) -> dict[str, Any]:
    profile = case.profile
    return {
        "made_at": when,
        "company": {
            "name": profile.company.name,
            "url": profile.url,
            "legal_name": profile.legal_name,
            "rut": profile.rut,
        },
        "clauses": [_claim(claim) for claim in case.claims],
        "versions": [
            {
                "id": exhibit.version.id,
                "document": exhibit.version.kind,
                "source": exhibit.version.source,
                "pages": [
                    {"url": p.url, "fetched_at": p.fetched_at, "sha256": p.sha256, "file": enclosed.get(p.sha256)}
                    for p in exhibit.pages
                ],
            }
            for exhibit in case.exhibits
        ],
    }


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.clause.id,
        "text": claim.clause.text,
        "since_version": claim.since.version.id,
        "before": claim.since.before if claim.was_changed else None,
        "findings": [
            {"category": f.category, "article": f.article, "quote": f.evidence, "reviewed": f.review is not None}
            for f in claim.findings
        ],
    }
