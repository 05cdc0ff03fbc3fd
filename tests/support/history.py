"""An archive with findings, and what other people's archives hold."""

from dataclasses import replace

from domain.clock import now
from letrachica.nightly import pipeline
from letrachica.publishing.exporting import ExportFilter, export_rows
from letrachica.settings import load_settings
from storage.models import MerchantRow
from storage.queries.reviewing import review_finding
from tests.support.nights import DELIVERY, GUARANTEE, PAYMENT
from tests.support.web import CLAUSES

FAIR = (PAYMENT, DELIVERY, GUARANTEE)


def settings_of(archive, **more):
    return load_settings(db=archive.url.render_as_string(hide_password=False), **more)


def assess(archive):
    pipeline.assess(settings_of(archive))


def rows(archive, table, **only):
    return list(export_rows(settings_of(archive), table, replace(ExportFilter(), **only)))


def withhold(watch):
    with watch.archive.write() as session:
        session.get_one(MerchantRow, watch.id).withheld = True


def review(archive, finding, decision, **more):
    with archive.write() as session:
        review_finding(session, finding, decision, now(), **more)


def markdown(days=5, clauses=CLAUSES):
    sections = "".join(f"{heading}\n---\n\n{text}\n\n" for heading, text in clauses)
    return "Términos y condiciones\n===\n\n" + sections.replace("5 días", f"{days} días")


def story(archive):
    """Each version's day and nature, oldest first."""
    return [(f"{row['fetched_at']:%Y-%m-%d}", _nature(row)) for row in rows(archive, "versions")]


def _nature(row):
    if not row["previous_version"]:
        return "first"
    return "material" if row["material"] else "technical" if row["technical"] else "cosmetic"
