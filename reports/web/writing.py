"""The only writes: signing in, and reviewing a finding from its page or through the API."""

from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from domain.clock import now
from reports.pages.links import LANGUAGES, prefix
from reports.pages.routes import API, ROUTES
from reports.web import access
from reports.web.service import json_response, links_of, page_response, service_of
from storage.queries.categories import CurrentFinding
from storage.queries.reviewing import review_finding
from storage.summaries.refresh import refresh

Body = Annotated[bytes, Depends(access.small_body)]


class NewReview(BaseModel):
    model_config = ConfigDict(extra="forbid")

    decision: Literal["confirm", "dismiss", "relabel"]
    category: str | None = Field(default=None, description="The new category, for relabel.")
    note: str = Field(default="", description="It is published beside the finding.")
    reviewer: str = Field(default="", description="It is published too.")
    all_merchants: bool = Field(default=False, description="Bind every company that has the same wording.")


def router() -> APIRouter:
    routes = APIRouter()
    for language in LANGUAGES:
        for name, endpoint in (("sign_in", _sign_in), ("finding", _review_form)):
            path, guards = f"/{prefix(language)}{ROUTES[name].path}", [Depends(access.refuse_cross_site)]
            routes.add_api_route(path, endpoint, methods=["POST"], dependencies=guards, include_in_schema=False)
    body = {"required": True, "content": {"application/json": {"schema": NewReview.model_json_schema()}}}
    routes.add_api_route(
        f"/{API}findings/{{finding}}/reviews",
        review,
        methods=["POST"],
        operation_id="review",
        status_code=201,
        dependencies=[Depends(access.require_bearer)],
        response_model=CurrentFinding,
        openapi_extra={"requestBody": body},
    )
    return routes


def review(request: Request, finding: str, body: Body) -> Response:
    """Confirm, dismiss or relabel a finding. Send the token as `Authorization: Bearer TOKEN`."""
    return json_response(_save(request, finding, body), 201)


def _review_form(request: Request, finding: str, body: Body) -> Response:
    form = _form(body)
    access.require_form_key(request, form.pop("form_key", ""))
    saved, links = _save(request, finding, form), links_of(request)
    return RedirectResponse(links.clause(saved.clause.id), 303)


def _sign_in(request: Request, body: Body) -> Response:
    form, links = _form(body), links_of(request)
    if not (cookie := access.new_session(request, form.get("token", "").strip())):
        return page_response(request, "sign_in", {"problem": "wrong token"}, 403)
    onward = links.page("finding", form["finding"]) if "finding" in form else links.page("queue")
    response = RedirectResponse(str(onward), 303)
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(access.COOKIE, cookie, access.SESSION_SECONDS, secure=secure, httponly=True, samesite="strict")
    return response


def _form(body: bytes) -> dict[str, str]:
    return dict(parse_qsl(body.decode(errors="replace")))


def _save(request: Request, finding: str, given: bytes | dict[str, Any]) -> CurrentFinding:
    try:
        new = NewReview.model_validate_json(given) if isinstance(given, bytes) else NewReview.model_validate(given)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    archive = service_of(request).archive
    with archive.write() as session:
        saved = review_finding(session, finding, when=now(), **new.model_dump())
    refresh(archive)
    return saved
