"""What the routes of the app share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Semaphore
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from pydantic_core import to_json
from sqlalchemy.orm import Session

from domain.audience import Audience
from reports.pages.links import LANGUAGES, Address, Links, prefix
from reports.pages.rendering import Publisher, render
from storage.archive import Archive
from storage.lineage import Compare
from storage.queries import scope
from storage.queries.cache import remembering
from storage.queries.search import Meaning
from storage.queries.topics import saved_topics
from storage.queries.totals import Totals

AT_ONCE = 2  # requests; more would share one interpreter, and all finish late
TURN_SECONDS = 0.5  # after which a request goes ahead, so that slow ones cannot hold up the site


@dataclass(frozen=True, slots=True)
class Visitor:
    audience: Audience
    may_review: bool = False  # is signed in, or is the operator and can


@dataclass(frozen=True, slots=True)
class Service:
    archive: Archive
    publisher: Publisher
    compare: Compare
    token: str | None = None  # without one, nothing can be written
    meaning: Meaning | None = None
    visitor_of: Callable[[Request], Visitor] = lambda _: Visitor(Audience.PUBLIC)
    totals: Totals = field(default_factory=Totals)
    turns: Semaphore = field(default_factory=lambda: Semaphore(AT_ONCE))


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def publisher_for(request: Request) -> Publisher:
    service = service_of(request)
    visitor = service.visitor_of(request)
    return replace(service.publisher, audience=visitor.audience, reviews=visitor.may_review)


@contextmanager
def in_turn(request: Request) -> Iterator[None]:
    """Answer busy times in order of arrival."""
    turns = service_of(request).turns
    has_turn = turns.acquire(timeout=TURN_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            turns.release()


@contextmanager
def read_for(request: Request) -> Iterator[Session]:
    """A session whose queries answer with what this visitor may see."""
    service = service_of(request)
    audience = service.visitor_of(request).audience
    with service.archive.read() as session, remembering(session):
        scope.address(session, audience)
        service.totals.share(session)
        yield session


def links_of(request: Request, address: Address | None = None) -> Links:
    """Return the links of the requested page, in the language of its path: /en/ for English."""
    path = request.scope["path"].removeprefix(request.scope.get("root_path", "")).removeprefix("/")
    language = next(language for language in reversed(LANGUAGES) if path.startswith(prefix(language)))
    return Links(path.removeprefix(prefix(language)), language, address, dict(request.query_params))


def page_response(
    request: Request, template: str, values: Mapping[str, Any], status: int = 200, address: Address | None = None
) -> HTMLResponse:
    """A page in the site's layout, in the request's language."""
    return HTMLResponse(render(template, links_of(request, address), publisher_for(request), **values), status)


def search_choices(session: Session) -> dict[str, object]:
    """What the search form offers."""
    return {"sectors": scope.sector_names(session), "topics": saved_topics(session)}


def json_response(data: Any, status: int = 200) -> Response:
    return Response(to_json(data), status, media_type="application/json")
