"""Each route of the table as a page in each language and as JSON, with the query's own parameters."""

import inspect
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy.orm import Session

from reports.pages.links import LANGUAGES, Address, fields_of, prefix
from reports.pages.routes import API, ROUTES, Route
from reports.web.service import in_turn, json_response, links_of, page_response, read_for, search_choices, service_of
from storage.queries.merchants import lookup

Endpoint = Callable[..., Response]


def router() -> APIRouter:
    routes = APIRouter()
    for name, route in ROUTES.items():
        for language in LANGUAGES if route.template else ():
            path = f"/{prefix(language)}{route.path}"
            routes.add_api_route(path, _page(name, route), name=name, include_in_schema=False)
        if route.api and route.query:
            _add_json(routes, name, route.api, route.query)
    _add_json(routes, "lookup", "lookup", lookup)
    for language in LANGUAGES:
        routes.add_api_route(f"/{prefix(language)}comparar/", _compare, include_in_schema=False)
    return routes


def _page(name: str, route: Route) -> Endpoint:
    def page(request: Request, **arguments: Any) -> Response:
        address = Address(name, tuple(arguments[field] for field in fields_of(route.path)))
        with in_turn(request):
            with read_for(request) as session:
                values = {"data": route.query and _run_query(request, session, route.query, arguments)}
                values |= search_choices(session) if name == "search" else {}
            return page_response(request, route.template, values, address=address)

    return _with_parameters(page, route.query)


def _add_json(routes: APIRouter, name: str, path: str, query: Callable[..., Any]) -> None:
    def answer(request: Request, **arguments: Any) -> Response:
        with in_turn(request), read_for(request) as session:
            return json_response(_run_query(request, session, query, arguments))

    routes.add_api_route(
        f"/{API}{path}",
        _with_parameters(answer, query),
        name=f"api {name}",
        operation_id=name,
        summary=name.replace("_", " ").capitalize(),
        description=inspect.getdoc(query),
        response_model=query.__annotations__["return"],
    )


def _run_query(request: Request, session: Session, query: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    """A query's keyword-only parameters are services of the app, never something that a visitor gives."""
    services = inspect.getfullargspec(query).kwonlyargs
    return query(session, **arguments, **{name: getattr(service_of(request), name) for name in services})


def _with_parameters(endpoint: Endpoint, query: Callable[..., Any] | None) -> Endpoint:
    request = inspect.signature(endpoint).parameters["request"]
    _, *asked = inspect.signature(query).parameters.values() if query else [request]
    endpoint.__dict__["__signature__"] = inspect.Signature(
        [request, *(p for p in asked if p.kind is not p.KEYWORD_ONLY)]
    )
    return endpoint


def _compare(request: Request, old: str, new: str) -> Response:
    """Redirect the comparison form to the redline's own address."""
    return RedirectResponse(str(links_of(request).page("redline", old, new)), 303)
