"""What is not a page: reports, snapshots, feeds and the stylesheet."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from domain import taxonomy
from reports.alerts.feeds import atom_feed
from reports.documents.pdf import as_pdf
from reports.documents.single import merchant_report
from reports.pages.links import LANGUAGES, prefix
from reports.pages.rendering import asset
from reports.pages.routes import FILES, REPORTS
from reports.web.service import in_turn, links_of, publisher_for, read_for, service_of
from storage.queries.merchants import merchant_profile
from storage.queries.scope import find_shown_merchant
from storage.queries.versions import evidence_of, find_version, snapshot

_KEPT_AN_HOUR = {"Cache-Control": "max-age=3600"}


def router() -> APIRouter:
    routes = APIRouter()
    add = partial(routes.add_api_route, include_in_schema=False)
    add(f"/{FILES['style']}", lambda: Response(asset("style.css"), media_type="text/css", headers=_KEPT_AN_HOUR))
    for icon in (FILES["icon"], "favicon.ico"):  # browsers ask for the second when a one-file report names none
        add(f"/{icon}", lambda: Response(asset("icon.svg"), media_type="image/svg+xml", headers=_KEPT_AN_HOUR))
    add(f"/{FILES['evidence']}", _evidence)
    for name in ("feed", "merchant_feed", "category_feed"):
        add(f"/{FILES[name]}", _feed)
    for language in LANGUAGES:
        add(f"/{prefix(language)}{REPORTS['report_html']}", _report_html)
        add(f"/{prefix(language)}{REPORTS['report_pdf']}", _report_pdf)
    return routes


def _evidence(request: Request, version: str, number: int) -> Response:
    """Serve a stored page as a download, so that its scripts never run on our site."""
    with read_for(request) as session:
        body = snapshot(session, version, number)
        page = evidence_of(session, find_version(session, version).VersionRow.id)[number - 1]
    headers = {
        "Content-Disposition": f'attachment; filename="{page.sha256}.{page.suffix}"',
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Response(body, media_type="application/octet-stream", headers=headers)


def _feed(request: Request, company: str | None = None, category: str | None = None) -> Response:
    service = service_of(request)
    with in_turn(request), read_for(request) as session:
        feed = atom_feed(
            session,
            base_url=service.publisher.public_url or str(request.base_url),
            merchant=find_shown_merchant(session, company).slug if company else None,
            category=taxonomy.category(category).slug if category else None,
        )
    return Response(feed, media_type="application/atom+xml")


def _report_html(request: Request, company: str) -> Response:
    with in_turn(request):
        return HTMLResponse(_report(request, company)[1])


def _report_pdf(request: Request, company: str) -> Response:
    with in_turn(request):
        slug, report = _report(request, company)
        headers = {"Content-Disposition": f'attachment; filename="letra-chica-{slug}.pdf"'}
        return Response(as_pdf(report), media_type="application/pdf", headers=headers)


def _report(request: Request, company: str) -> tuple[str, str]:
    with read_for(request) as session:
        profile = merchant_profile(session, company)
    return profile.company.slug, merchant_report(profile, publisher_for(request), links_of(request).language)
