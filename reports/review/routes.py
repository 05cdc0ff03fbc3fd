"""The addresses of a reviewer's pages, and what all of them check."""

from collections.abc import Callable
from importlib.resources import files
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from domain.errors import BadInput
from reports.decisions import page as decisions
from reports.pages.links import LANGUAGES, prefix
from reports.review import forms, pages
from reports.review.forms import Form, Submit
from reports.review.pages import Show
from reports.web import access
from reports.web.errors import in_spanish
from reports.web.service import links_of, service_of
from storage.queries.reviewing import BadReview
from storage.reviewers import LONGEST_NAME, sign_out
from storage.summaries.refresh import refresh

Body = Annotated[bytes, Depends(access.small_body)]
# Each page, and what its forms do. The address of a finding comes last, since it would match the others.
PAGES: dict[str, tuple[Show, Submit | None]] = {
    "revision/": (pages.queue, forms.in_queue),
    "revision/clausula/{clause}/": (pages.clause, forms.add_missed),
    "revision/empresa/{company}/": (pages.case, forms.record_reply),
    "revision/empresa/{company}/expediente.zip": (pages.dossier, None),
    "revision/estudio/": (pages.study, forms.on_topic),
    decisions.PATH: (decisions.show, decisions.submit),
    "revision/{finding}/": (pages.finding, forms.on_finding),
}
_ASSETS = {"review.css": "text/css", "review.js": "text/javascript"}


def router() -> APIRouter:
    routes = APIRouter()
    same_site = [Depends(access.refuse_cross_site)]
    for name, kind in _ASSETS.items():
        routes.add_api_route(f"/revision/{name}", _asset(name, kind), include_in_schema=False)
    gets: dict[str, Callable[[Request], Response]] = {"entrar/": pages.sign_in}
    gets |= {path: _for_reviewers(show) for path, (show, _) in PAGES.items()}
    posts: dict[str, Callable[[Request, Body], Response]] = {"entrar/": _sign_in, "salir/": _sign_out}
    posts |= {path: _submitting(submit, show) for path, (show, submit) in PAGES.items() if submit}
    for start in map(prefix, LANGUAGES):
        for path, page in gets.items():
            routes.add_api_route(f"/{start}{path}", _with_request(page), include_in_schema=False)
        for path, post in posts.items():
            routes.add_api_route(
                f"/{start}{path}", post, methods=["POST"], dependencies=same_site, include_in_schema=False
            )
    return routes


def _with_request(page: Callable[[Request], Response]) -> Callable[[Request], Response]:
    """Hide a page's other parameters from FastAPI, which would let a visitor give them."""

    def endpoint(request: Request) -> Response:
        return page(request)

    return endpoint


def _for_reviewers(show: Show) -> Callable[[Request], Response]:
    return lambda request: show(request, {}, None) if access.form_key(request) else pages.sign_in(request)


def _submitting(submit: Submit, show: Show) -> Callable[[Request, Body], Response]:
    def endpoint(request: Request, body: Body) -> Response:
        form, archive = _form(body), service_of(request).archive
        try:
            reviewer = access.require_form_key(request, form.get("form_key", ""))
        except HTTPException:
            return pages.sign_in(
                request, ("Tu sesión terminó, y no guardamos nada.", "Your session ended, and nothing was saved.")
            )
        try:
            with archive.write() as session:
                onward = submit(session, request, form, reviewer.name)
        except BadInput as error:  # the page again, with the cause and what was typed
            spanish = error.spanish if isinstance(error, BadReview) else in_spanish(str(error))
            return show(request, form, (spanish or str(error), str(error)))
        refresh(archive)
        return RedirectResponse(onward, 303)

    return endpoint


def _sign_in(request: Request, body: Body) -> Response:
    form, links = _form(body), links_of(request)
    cookie = access.new_session(request, form.get("token", "").strip(), form.get("name", "")[:LONGEST_NAME])
    if cookie is None:
        return pages.sign_in(request, ("Esa no es la clave.", "That is not the token."), form)
    onward = form.get("next", "")
    if "finding" in form:
        onward = f"revision/{form['finding']}/"
    response = RedirectResponse(links.other(onward if onward.startswith("revision/") else "revision/"), 303)
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(access.COOKIE, cookie, access.SESSION_SECONDS, secure=secure, httponly=True, samesite="strict")
    return response


def _sign_out(request: Request, body: Body) -> Response:
    service = service_of(request)
    if access.form_key(request):
        access.require_form_key(request, _form(body).get("form_key", ""))
        with service.archive.write() as session:
            sign_out(session, request.cookies[access.COOKIE], service.token)
    response = RedirectResponse(links_of(request).other(""), 303, {"Clear-Site-Data": '"cache"'})
    response.delete_cookie(access.COOKIE)
    return response


def _form(body: bytes) -> Form:
    return dict(parse_qsl(body.decode(errors="replace")))


def _asset(name: str, kind: str) -> Callable[[], Response]:
    return lambda: Response(files("reports.review").joinpath(name).read_bytes(), media_type=kind)
