"""The routes of the page and the API."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from reports.check.admission import EXTENSION_ORIGIN, Admission, Limits, is_from_extension
from reports.check.api import REQUEST_BODY, api_refusal, api_result
from reports.check.notices import Refused
from reports.check.page import form_page, result_page
from reports.check.results import Checked
from reports.check.steps import Checker, Desk
from reports.pages.links import LANGUAGES, prefix
from reports.pages.rendering import NavEntry
from reports.pages.routes import API

MENU_ENTRY = NavEntry("analizar/", "Analizar un texto", "Check a text")
_ASSETS = {"check.css": "text/css", "check.js": "text/javascript"}
# No proxy keeps a copy, and nginx passes each step on instead of spooling it to disk.
_NOT_KEPT = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_KEPT_FOR_BACK = "private, no-cache"  # with no-store, a browser's Back gives an error in place of the page


async def _until_sent() -> AsyncIterator[ExitStack]:
    """Yield an `ExitStack` that closes after the last byte is sent or the visitor has left."""
    with ExitStack() as held:
        yield held


Held = Annotated[ExitStack, Depends(_until_sent)]


def router(checker: Checker, limits: Limits) -> APIRouter:
    desk = Desk(checker, limits, Admission(limits))

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        yield
        checker.close()

    def form(request: Request) -> Response:
        return form_page(request, limits)

    async def submit(request: Request, held: Held) -> Response:
        try:
            steps = await desk.start(request, held)
            response = _sent(request, result_page(request, steps, await desk.pasted_text(request)))
        except Refused as refused:
            pasted = await desk.pasted_text(request, refused)
            response = _sent(request, await run_in_threadpool(form_page, request, limits, refused, pasted), refused)
        response.headers["Cache-Control"] = _KEPT_FOR_BACK
        return response

    async def check(request: Request, held: Held) -> Response:
        """Analyse a text or a file, which is not stored. Only terms get a `grade`; `standing` says why not.

        With `Accept: application/x-ndjson`, lines of `{"done", "total"}` come before the result.
        """
        try:
            return _sent(request, await api_result(request, await desk.start(request, held)))
        except Refused as refused:
            return _sent(request, api_refusal(refused), refused)

    routes = APIRouter(lifespan=lifespan)
    for language in LANGUAGES:
        for method, endpoint in (("GET", form), ("POST", submit)):
            path = f"/{prefix(language)}{MENU_ENTRY.path}"
            routes.add_api_route(path, endpoint, methods=[method], include_in_schema=False)
    routes.add_api_route(f"/{MENU_ENTRY.path}{{name}}", _asset, include_in_schema=False)
    routes.add_api_route(
        f"/{API}check",
        check,
        methods=["POST"],
        operation_id="check",
        response_model=Checked,
        openapi_extra={"requestBody": REQUEST_BODY},
    )
    return routes


def _sent(request: Request, response: Response, refused: Refused | None = None) -> Response:
    response.headers.update(_NOT_KEPT | (refused.headers if refused else {}))
    if is_from_extension(request):  # so that it needs no host permission
        response.headers["Access-Control-Allow-Origin"] = EXTENSION_ORIGIN
    return response


def _asset(name: str) -> Response:
    if name not in _ASSETS:
        return Response(status_code=404)
    return Response(files("reports.check").joinpath(name).read_bytes(), media_type=_ASSETS[name])
