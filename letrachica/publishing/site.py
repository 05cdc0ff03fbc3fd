"""Publishing the archive: the static site, a company's report in one file, and who is left out."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from analysis.diff import compare
from domain.audience import Audience, audience_of_pages
from domain.errors import BadInput, LetraChicaError
from letrachica.archives import open_archive
from letrachica.progress import QUIET, Progress
from letrachica.publishing.site_workers import render_on_every_core
from letrachica.settings import Settings, load_settings
from reports.documents import single
from reports.documents.pdf import as_pdf
from reports.pages.links import LANGUAGES, check_language
from reports.pages.rendering import Publisher, compiled_in
from reports.site.build import build_site
from reports.site.folder import RECORD, open_folder
from reports.site.origin import OtherArchive, as_last_written
from reports.site.parts import Parts
from storage.archive import Archive
from storage.merchants import find_merchant
from storage.own_files import writing
from storage.queries.merchants import merchant_profile
from storage.queries.scope import address, include_withheld, withheld_slugs
from storage.queries.sites import site_folders
from storage.summaries.refresh import refresh

__all__ = ["merchant_report", "publisher", "refresh", "report", "save_report", "update_sites", "withheld", "withhold"]

TEMPLATES = ".templates"  # in the home; compiled, and safe to delete


def publisher(settings: Settings) -> Publisher:
    """As for the operator's own files, which have every finding."""
    return Publisher(contact=settings.corrections or settings.contact, public_url=settings.public_url)


def report(
    settings: Settings | None = None, out: Path | None = None, progress: Progress = QUIET, *, force: bool = False
) -> Path:
    """Write the static site, by default in the home's `report`, and give its front page."""
    settings = settings or load_settings()
    with open_archive(settings) as archive:
        refresh(archive)
        return _build(
            settings, archive, Path(out or _default_folder(settings)), _parts(settings), progress, force=force
        )


def update_sites(settings: Settings, progress: Progress = QUIET) -> list[Path]:
    """Bring up to date each site that this archive has written here, with that site's own options."""
    updated, failures = [], []
    with open_archive(settings) as archive:
        with archive.read() as session:
            folders = dict.fromkeys([*site_folders(session), _default_folder(settings).resolve()])
        for folder in (folder for folder in folders if (folder / RECORD).exists()):
            refresh(archive)
            try:
                with open_folder(folder) as opened:
                    parts = as_last_written(opened, _parts(settings))
                updated.append(_build(settings, archive, folder, parts, progress).parent)
            except OtherArchive as error:
                progress.warn(f"not updated: {error}")
            except (LetraChicaError, OSError) as error:  # the other sites must not wait for this one
                failures.append(f"{folder} ({error})")
    if failures:
        raise LetraChicaError(f"the archive has the change, but these sites were not updated: {'; '.join(failures)}")
    return updated


def _default_folder(settings: Settings) -> Path:
    return settings.report_dir or settings.home / "report"


def _parts(settings: Settings) -> Parts:
    audience = audience_of_pages(public_url=settings.public_url, publish_provisional=settings.publish_provisional)
    languages = LANGUAGES if settings.site_english else LANGUAGES[:1]
    return Parts(replace(publisher(settings), audience=audience), languages, settings.site_pdfs, compare)


def _build(
    settings: Settings, archive: Archive, folder: Path, parts: Parts, progress: Progress, *, force: bool = False
) -> Path:
    templates = settings.home / TEMPLATES
    spread = partial(render_on_every_core, str(settings.database), templates)
    with compiled_in(templates):
        return build_site(
            archive, folder, parts, partial(progress.advance, "Publishing"), force=force, spread=spread
        ).index


def merchant_report(
    reference: str, out: Path | str, language: str = "es", settings: Settings | None = None, *, force: bool = False
) -> Path:
    """Write a merchant's report as one file, HTML or PDF by its name. The operator may report on a withheld one."""
    settings, out = settings or load_settings(), Path(out)
    check_language(language)
    with open_archive(settings) as archive:
        refresh(archive)
        with archive.read() as session:
            include_withheld(session)
            address(session, Audience.WORKING_COPY)
            profile = merchant_profile(session, reference)
    return save_report(single.merchant_report(profile, publisher(settings), language), out, settings, force=force)


def save_report(html: str, out: Path, settings: Settings | None = None, *, force: bool = False) -> Path:
    """Write a one-file report, replacing only a file that we wrote."""
    if out.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise BadInput(f"{out}: a report's name must end in .html or .pdf")
    with writing((settings or load_settings()).home, out, force=force) as draft:
        draft.write_bytes(as_pdf(html) if out.suffix.lower() == ".pdf" else html.encode())
    return out


def withhold(reference: str, hidden: bool = True, settings: Settings | None = None, progress: Progress = QUIET) -> str:
    """Keep a merchant out of all that is published, the static sites included, or let it back in. Gives its slug."""
    settings = settings or load_settings()
    with open_archive(settings) as archive, archive.write() as session:
        merchant = find_merchant(session, reference)
        merchant.withheld = hidden
    for folder in update_sites(settings, progress):
        progress.say(f"Updated the site in {folder}. If you upload it elsewhere, do so again.")
    return merchant.slug


def withheld(settings: Settings | None = None) -> list[str]:
    with open_archive(settings or load_settings()) as archive, archive.read() as session:
        return withheld_slugs(session)
