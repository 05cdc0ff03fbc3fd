"""Who may write: a program that sends the token, or a browser that signed in with it and is on our own page."""

import hmac
from time import time

from fastapi import HTTPException, Request

from reports.web.service import service_of

COOKIE = "letrachica_session"
SESSION_SECONDS = 12 * 3600  # a working day
LARGEST_BODY = 64 * 1024  # bytes; a review's longest note takes a third of it, however it is encoded


def refuse_cross_site(request: Request) -> None:
    """Browsers say where a request comes from, and a page cannot make them lie. Programs say nothing."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        foreign = site not in ("same-origin", "none")
    else:
        foreign = origin is not None and origin.partition("://")[2] != request.headers.get("host")
    if foreign:
        raise HTTPException(403, "requests from other sites are refused")


def is_token(request: Request, given: str) -> bool:
    token = service_of(request).token
    if token is None:
        raise HTTPException(403, "this server is read-only until the setting token is set")
    return _same(given, token)


def require_bearer(request: Request) -> None:
    refuse_cross_site(request)
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if not is_token(request, given.strip()) or scheme.lower() != "bearer":
        raise HTTPException(401, "send the token as Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"})


def new_session(request: Request) -> str:
    until = int(time()) + SESSION_SECONDS
    return f"{until}.{_signed(request, f'session {until}')}"


def form_key(request: Request) -> str | None:
    """What a signed-in browser's forms must carry, and no other site can know. None if it has not signed in."""
    until, _, signature = request.cookies.get(COOKIE, "").partition(".")
    if service_of(request).token and _same(signature, _signed(request, f"session {until}")) and int(until) > time():
        return _signed(request, f"form {until}")
    return None


def require_form_key(request: Request, given: str) -> None:
    expected = form_key(request)
    if expected is None or not _same(given, expected):
        raise HTTPException(403, "sign in again to review")


async def small_body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            raise HTTPException(413, f"the request is larger than {LARGEST_BODY} bytes")
    return body


def _signed(request: Request, message: str) -> str:
    return hmac.new((service_of(request).token or "").encode(), message.encode(errors="replace"), "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
