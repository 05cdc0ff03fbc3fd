"""Failures as a page for people, and as one line of JSON for programs."""

import logging
import re

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from domain.errors import BadInput, LetraChicaError, NotInArchive
from reports.pages.wording import labels
from reports.web.service import json_response, links_of, page_response, read_for, search_choices

HANDLED = (LetraChicaError, HTTPException, RequestValidationError)
LONGEST_MESSAGE = 700  # characters; a message may quote what was typed

log = logging.getLogger("letrachica")


def answer_failure(request: Request, error: Exception) -> Response:
    status, problem = _explained(error)
    problem, path = problem[:LONGEST_MESSAGE].encode(errors="replace").decode(), links_of(request).path
    cause: dict[str, object] = {"problem": problem, "cause": in_spanish(problem)}
    if path.startswith("api/"):
        response = json_response({"error": problem}, status)
    elif path == "buscar/" and status in (400, 404):  # the form stays, with what was typed
        with read_for(request) as session:
            response = page_response(request, "search", cause | search_choices(session))
    else:
        response = page_response(request, "error", {**cause, "status": status}, status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response


def in_spanish(problem: str) -> str | None:
    """The Spanish for an error's message, if `labels.toml` has a pattern for it."""
    for pattern, spanish in labels()["problems"].items():
        if found := re.match(pattern, problem):
            return str(spanish.format(*found.groups()))
    return None


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, f"{first['loc'][-1] if first['loc'] else 'body'}: {first['msg']}"
    if isinstance(error, BadInput):
        return 404 if isinstance(error, NotInArchive) else 400, str(error)
    log.error("%s", error)  # it may name the database, which is not for visitors
    return 503, "the archive could not answer; the server's log has the cause"
