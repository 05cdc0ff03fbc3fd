"""Publishing the archive: the static site, a company's report in one file, and who is left out."""

from pathlib import Path

from analysis.diff import compare
from domain.errors import BadInput
from letrachica.archives import open_archive
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings, load_settings
from reports.documents import single
from reports.documents.pdf import as_pdf
from reports.pages.links import LANGUAGES
from reports.pages.rendering import Publisher
from reports.site.build import build_site
from reports.site.parts import Parts
from storage.merchants import find_merchant
from storage.queries.merchants import merchant_profile
from storage.queries.scope import include_withheld, withheld_slugs
from storage.summaries.refresh import refresh

__all__ = ["company_report", "publisher", "refresh", "report", "save_report", "withheld", "withhold"]


def publisher(settings: Settings) -> Publisher:
    return Publisher(contact=settings.corrections or settings.contact, public_url=settings.public_url)


def report(settings: Settings | None = None, out: Path | None = None, progress: Progress = QUIET) -> Path:
    """Write the static site, by default in the home's `report`, and give its front page."""
    settings = settings or load_settings()
    parts = Parts(
        publisher(settings), LANGUAGES if settings.site_english else LANGUAGES[:1], settings.site_pdfs, compare
    )
    with open_archive(settings) as archive:
        refresh(archive)
        folder = Path(out or settings.report_dir or settings.home / "report")
        return build_site(archive, folder, parts, lambda done, total: progress.advance("Publishing", done, total)).index


def company_report(company: str, out: Path | str, language: str = "es", settings: Settings | None = None) -> Path:
    """Write a company's report as one file, HTML or PDF by its name. The operator may report on a withheld company."""
    settings = settings or load_settings()
    if language not in LANGUAGES:
        raise BadInput(f"unknown language {language!r}; the languages are {', '.join(LANGUAGES)}")
    with open_archive(settings) as archive:
        refresh(archive)
        with archive.read() as session:
            include_withheld(session)
            profile = merchant_profile(session, company)
    return save_report(single.company_report(profile, publisher(settings), language), Path(out))


def save_report(html: str, out: Path) -> Path:
    if out.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise BadInput(f"{out}: a report's name must end in .html or .pdf")
    content = as_pdf(html) if out.suffix.lower() == ".pdf" else html.encode()
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(content)
    return out


def withhold(company: str, hidden: bool = True, settings: Settings | None = None) -> str:
    """Keep a merchant out of all that is published, or let it back in. Gives its slug."""
    with open_archive(settings or load_settings()) as archive, archive.write() as session:
        merchant = find_merchant(session, company)
        merchant.withheld = hidden
        return merchant.slug


def withheld(settings: Settings | None = None) -> list[str]:
    with open_archive(settings or load_settings()) as archive, archive.read() as session:
        return withheld_slugs(session)
