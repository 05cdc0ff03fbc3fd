"""Publishing the archive as a static site."""

from html import escape
from pathlib import Path

from sqlalchemy import select

from letrachica.settings import Settings
from storage.archive import Archive
from storage.clauses import clauses_of
from storage.models import DocumentRow, MerchantRow


def refresh(archive: Archive) -> None:
    """Bring the derived tables up to date. There are none yet."""


def report(settings: Settings, out: Path | None = None) -> Path:
    """Write the site, and return its front page."""
    out = out or settings.home / "report"
    out.mkdir(parents=True, exist_ok=True)
    links = []
    with Archive(settings.database) as archive, archive.read() as session:
        query = select(MerchantRow, DocumentRow).join(DocumentRow).where(~MerchantRow.withheld)
        for merchant, document in session.execute(query.where(DocumentRow.kind == "terms")):
            clauses = clauses_of(session, document.current_version_id or 0)
            body = "".join(f"<p>{escape(stored.clause.text)}</p>" for stored in clauses)
            (out / f"empresa-{merchant.slug}.html").write_text(f"<meta charset=utf-8>{body}", "utf-8")
            links.append(f'<p><a href="empresa-{merchant.slug}.html">{escape(merchant.name)}</a></p>')
    (out / "index.html").write_text("<meta charset=utf-8>" + "".join(links), "utf-8")
    return out / "index.html"
