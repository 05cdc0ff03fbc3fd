"""The only writes: a reviewer's pages, and reviewing a finding through the API."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from domain.clock import now
from reports.pages.routes import API
from reports.review import routes as review_pages
from reports.web import access
from reports.web.service import json_response, service_of
from storage.queries.categories import CurrentFinding
from storage.queries.reviewing import review_finding
from storage.reviewers import Reviewer
from storage.summaries.refresh import refresh


class NewReview(BaseModel):
    model_config = ConfigDict(extra="forbid")

    decision: Literal["confirm", "dismiss", "relabel"]
    category: str | None = Field(default=None, description="The new category, for relabel.")
    note: str = Field(default="", description="It is published beside the finding.")
    reviewer: str = Field(default="", description="It is published too. A reviewer's own token signs with their name.")
    all_merchants: bool = Field(default=False, description="Bind every company that has the same wording.")
    same_wording: bool = Field(default=False, description="Decide too for the companies where it awaits review.")


def router() -> APIRouter:
    routes = review_pages.router()
    body = {"required": True, "content": {"application/json": {"schema": NewReview.model_json_schema()}}}
    routes.add_api_route(
        f"/{API}findings/{{finding}}/reviews",
        review,
        methods=["POST"],
        operation_id="review",
        status_code=201,
        response_model=CurrentFinding,
        openapi_extra={"requestBody": body},
    )
    return routes


def review(
    request: Request,
    finding: str,
    reviewer: Annotated[Reviewer, Depends(access.require_bearer)],
    body: Annotated[bytes, Depends(access.small_body)],
) -> Response:
    """Confirm, dismiss or relabel a finding. Send a token as `Authorization: Bearer TOKEN`."""
    try:
        new = NewReview.model_validate_json(body)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    new.reviewer = new.reviewer if reviewer.operator else reviewer.name
    archive = service_of(request).archive
    with archive.write() as session:
        saved = review_finding(session, finding, when=now(), **new.model_dump())
    refresh(archive)
    return json_response(saved, 201)
