"""What the routes of the app share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from pydantic_core import to_json

from reports.pages.links import LANGUAGES, Address, Links, prefix
from reports.pages.rendering import Publisher, render
from storage.archive import Archive
from storage.lineage import Compare
from storage.queries.search import Meaning


@dataclass(frozen=True, slots=True)
class Service:
    archive: Archive
    publisher: Publisher
    compare: Compare
    token: str | None = None  # without one, nothing can be written
    meaning: Meaning | None = None


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def links_of(request: Request, address: Address | None = None) -> Links:
    """A request's language is that of its path: /en/ for English."""
    path = request.scope["path"].removeprefix(request.scope.get("root_path", "")).removeprefix("/")
    language = next(language for language in reversed(LANGUAGES) if path.startswith(prefix(language)))
    return Links(path.removeprefix(prefix(language)), language, address, dict(request.query_params))


def page_response(
    request: Request, template: str, values: Mapping[str, Any], status: int = 200, address: Address | None = None
) -> HTMLResponse:
    """A page in the site's layout, in the request's language."""
    return HTMLResponse(render(template, links_of(request, address), service_of(request).publisher, **values), status)


def json_response(data: Any, status: int = 200) -> Response:
    return Response(to_json(data), status, media_type="application/json")
