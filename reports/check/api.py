"""The answer for programs: one JSON object, or a line for each step to those that ask for it."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from reports.check.notices import Refused
from reports.check.steps import Advance, Steps
from reports.web.service import json_response

LINES = "application/x-ndjson"
_FIELDS = {
    "text": {"type": "string", "description": "The text, or the HTML of a page."},
    "url": {"type": "string", "description": "The page's address, for `terms_url` and `archive`. It is not fetched."},
    "only_legal": {"type": "boolean", "description": "Leave a page that is no legal text unanalysed."},
}
_FILE = {"type": "string", "format": "binary", "description": "HTML, PDF, DOCX, Markdown or plain text."}
REQUEST_BODY = {
    "required": True,
    "content": {
        "application/json": {"schema": {"type": "object", "properties": _FIELDS, "required": ["text"]}},
        "multipart/form-data": {"schema": {"type": "object", "properties": _FIELDS | {"file": _FILE}}},
        "application/octet-stream": {"schema": _FILE},
    },
}


async def api_result(request: Request, steps: Steps) -> Response:
    if LINES in request.headers.get("accept", ""):
        return StreamingResponse(_lines(steps), media_type=LINES)
    async for step in steps:
        if not isinstance(step, Advance):
            return api_refusal(step) if isinstance(step, Refused) else json_response(step)
        if await request.is_disconnected():
            break
    return Response(status_code=204)  # nobody is left to read it


def api_refusal(refused: Refused) -> Response:
    return json_response(_error(refused), refused.status)


async def _lines(steps: Steps) -> AsyncIterator[bytes]:
    async for step in steps:
        yield to_json(_error(step) if isinstance(step, Refused) else step) + b"\n"


def _error(refused: Refused) -> dict[str, Any]:
    return {"error": refused.notice.english, "notice": refused.notice}
