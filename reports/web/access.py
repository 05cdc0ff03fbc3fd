"""Who is a reviewer: a program that sends a token, or a browser that signed in with one."""

import hmac
from datetime import UTC, datetime, timedelta
from time import time

from fastapi import HTTPException, Request

from reports.web.service import service_of
from storage.reviewers import Reviewer, all_reviewers, checked_name, sign_in, signed_in, token_holder

COOKIE = "letrachica_session"
SESSION_SECONDS = 12 * 3600  # a working day
LARGEST_BODY = 64 * 1024  # bytes; a merchant's longest answer fits, as browsers encode Spanish


def reviewer_of(request: Request) -> Reviewer | None:
    """The reviewer behind a request, by its bearer token or else its cookie."""
    if not hasattr(request.state, "reviewer"):
        request.state.reviewer = _identify(request)
    reviewer: Reviewer | None = request.state.reviewer
    return reviewer


def can_sign_in(request: Request) -> bool:
    """Whether any token exists. Without one the server is read-only."""
    service = service_of(request)
    with service.archive.read() as session:
        return bool(service.token or all_reviewers(session))


def refuse_cross_site(request: Request) -> None:
    """Raise 403 if a browser says that the request comes from another site. Programs send no such header, and pass."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        foreign = site not in ("same-origin", "none")
    else:
        foreign = origin is not None and origin.partition("://")[2] != request.headers.get("host")
    if foreign:
        raise HTTPException(403, "requests from other sites are refused")


def require_bearer(request: Request) -> Reviewer:
    refuse_cross_site(request)
    if _bearer_token(request) and (reviewer := reviewer_of(request)):
        return reviewer
    if not can_sign_in(request):
        raise HTTPException(403, "this server is read-only until the setting token is set or a reviewer is added")
    raise HTTPException(401, "send the token as Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"})


def new_session(request: Request, token: str, name: str = "") -> str | None:
    """Sign in with a token and return the cookie, or None if the token is wrong. Only the operator chooses a `name`."""
    service = service_of(request)
    with service.archive.read() as session:
        holder = token_holder(session, token, service.token)
    if holder is None:
        return None
    name, until = checked_name(name) if holder.operator else holder.name, _now() + timedelta(seconds=SESSION_SECONDS)
    with service.archive.write() as session:
        return sign_in(session, token, name, _now(), until)


def form_key(request: Request) -> str | None:
    """Return the anti-forgery key that a signed-in browser's forms must carry, or None if it has not signed in."""
    cookie = request.cookies.get(COOKIE)
    if cookie and reviewer_of(request):
        return hmac.new(cookie.encode(errors="replace"), b"form", "sha256").hexdigest()
    return None


def require_form_key(request: Request, given: str) -> Reviewer:
    reviewer, expected = reviewer_of(request), form_key(request)
    if not (reviewer and expected and hmac.compare_digest(given.encode(errors="replace"), expected.encode())):
        raise HTTPException(403, "sign in again to review")
    return reviewer


async def small_body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            raise HTTPException(413, f"the request is larger than {LARGEST_BODY} bytes")
    return body


def _identify(request: Request) -> Reviewer | None:
    service, token, cookie = service_of(request), _bearer_token(request), request.cookies.get(COOKIE, "")
    if not (token or cookie):
        return None
    with service.archive.read() as session:
        if token:
            return token_holder(session, token, service.token)
        return signed_in(session, cookie, service.token, _now())


def _bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _now() -> datetime:
    return datetime.fromtimestamp(time(), UTC)
