"""Failures as a page for people, and as one line of JSON for programs."""

import logging

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from domain.errors import BadInput, LetraChicaError, NotInArchive
from reports.web.service import json_response, links_of, page_response, service_of
from storage.queries.scope import sector_names

HANDLED = (LetraChicaError, HTTPException, RequestValidationError)
LONGEST_MESSAGE = 700  # characters; a message may quote what was typed

log = logging.getLogger("letrachica")


def answer_failure(request: Request, error: Exception) -> Response:
    status, problem = _explained(error)
    problem, path = problem[:LONGEST_MESSAGE].encode(errors="replace").decode(), links_of(request).path
    if path.startswith("api/"):
        response = json_response({"error": problem}, status)
    elif path == "buscar/" and status in (400, 404):  # the form stays, with what was typed
        with service_of(request).archive.read() as session:
            response = page_response(request, "search", {"problem": problem, "sectors": sector_names(session)})
    else:
        response = page_response(request, "error", {"status": status, "problem": problem}, status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response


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
