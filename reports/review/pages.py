"""A reviewer's pages. Each takes what a refused form held and why it was refused, or nothing."""

from collections.abc import Callable
from io import BytesIO
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response

from domain.clock import local_date, now
from domain.errors import BadInput
from reports.dossier.packing import pack
from reports.review.forms import Form
from reports.web import access
from reports.web.service import links_of, page_response, search_choices, service_of
from storage.exports.history import list_headings
from storage.exports.scope import Scope
from storage.queries import reviewing
from storage.queries.paging import LAST_PAGE
from storage.queries.review_cases import case_against
from storage.queries.review_queue import context_of, review_queue
from storage.queries.scope import sector_names
from storage.studies.frozen import frozen_studies

Problem = tuple[str, str]  # in Spanish and in English
Show = Callable[[Request, Form, Problem | None], Response]


def queue(request: Request, typed: Form, problem: Problem | None) -> Response:
    asked, reviewer = request.query_params, access.reviewer_of(request)
    reference, sector, category = (asked.get(name, "").strip() or None for name in ("company", "sector", "category"))
    page = min(max(int(number), 1), LAST_PAGE) if (number := asked.get("page", "")[:9]).isdecimal() else 1
    with service_of(request).archive.read() as session:
        last = reviewing.last_action(session, reviewer=reviewer.name if reviewer else "")
        values: dict[str, Any] = {"sectors": sector_names(session), "last": last, "data": None, "unknown": None}
        try:
            values["data"] = review_queue(session, reference, sector, category, page, size=1)
        except BadInput as error:  # the filter stays, to be mended
            values["unknown"] = str(error)
    return _page(request, "queue", values, typed, problem)


def finding(request: Request, typed: Form, problem: Problem | None) -> Response:
    with service_of(request).archive.read() as session:
        place, found = reviewing.locate_finding(session, request.path_params["finding"])
        values = {
            "data": found,
            "context": context_of(session, place.clause_id),
            "notes": reviewing.notes_on(session, place.normal_hash, found.finding.category),
            "last": reviewing.last_action(session, finding=found.finding.id),
        }
    return _page(request, "finding", values, typed, problem)


def clause(request: Request, typed: Form, problem: Problem | None) -> Response:
    with service_of(request).archive.read() as session:
        place = reviewing.find_place(session, request.path_params["clause"])
        values = {"clause": place.clause, "context": context_of(session, place.clause_id)}
    return _page(request, "clause", values, typed, problem)


def case(request: Request, typed: Form, problem: Problem | None) -> Response:
    with service_of(request).archive.read() as session:
        values = {"data": case_against(session, request.path_params["company"]), "today": local_date(now())}
    return _page(request, "case", values, typed, problem)


def dossier(request: Request, typed: Form, problem: Problem | None) -> Response:
    service, file = service_of(request), BytesIO()
    with service.archive.read() as session:
        found = case_against(session, request.path_params["company"])
        if not found.claims:
            return Response(status_code=303, headers={"Location": "./"})
        with_saved_files = "saved" in request.query_params
        pack(session, found, file, service.publisher, now(), links_of(request).language, with_saved_files)
    name = f'attachment; filename="expediente-{found.profile.company.slug}.zip"'
    headers = {"Content-Disposition": name, "Cache-Control": "private, no-store"}
    return Response(file.getvalue(), media_type="application/zip", headers=headers)


def study(request: Request, typed: Form, problem: Problem | None) -> Response:
    with service_of(request).archive.read() as session:
        values = search_choices(session) | {
            "columns": list_headings(session, Scope()),
            "studies": frozen_studies(session)[::-1],
            "today": local_date(now()),
        }
    return _page(request, "study", values, typed or dict(request.query_params), problem)


def sign_in(request: Request, problem: Problem | None = None, typed: Form | None = None) -> Response:
    """Show the sign-in form. Every other review page shows it too until the visitor has signed in."""
    links, typed = links_of(request), typed or {}
    asked = f"{links.path}?{urlencode(links.query)}".rstrip("?")
    onward = f"revision/{links.query['finding']}/" if "finding" in links.query else typed.get("next", asked)
    values = {"next": onward, "open": access.can_sign_in(request)}
    return _page(request, "sign_in", values, typed, problem, refused=403)


def _page(
    request: Request, template: str, values: dict[str, Any], typed: Form, problem: Problem | None, refused: int = 400
) -> Response:
    session = {"reviewer": access.reviewer_of(request), "form_key": access.form_key(request)}
    values = values | session | {"typed": typed, "problem": problem}
    response = page_response(request, f"review/{template}", values, refused if problem else 200)
    response.headers["Cache-Control"] = "private, no-cache"
    return response
