"""What every request passes through: the check of its Host, and the headers of every answer."""

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reports.pages.rendering import content_policy

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",  # with no-referrer, browsers would send our own forms with "Origin: null"
    "Cache-Control": "private, no-cache",  # a cache must keep neither a withheld merchant nor a reviewer's page
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Guard:
    """Middleware that refuses a Host that is not one of our names, against DNS rebinding."""

    def __init__(self, app: ASGIApp, names: Collection[str], any_address: bool) -> None:
        self.app, self.any_address = app, any_address
        self.names = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", f"{content_policy()}; frame-ancestors 'none'")
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif self._is_ours(Headers(scope=scope).get("host", "")):
            # A form sends its empty fields too, and they mean "not given".
            given = b"&".join(pair for pair in scope["query_string"].split(b"&") if pair.partition(b"=")[2])
            # Feed readers and link checkers ask with HEAD. The server leaves out the body.
            method = "GET" if scope["method"] == "HEAD" else scope["method"]
            await self.app({**scope, "query_string": given, "method": method}, receive, send_guarded)
        else:
            refusal = PlainTextResponse("This host name is not in the setting allowed_hosts.", 400)
            await refusal(scope, receive, send_guarded)

    def _is_ours(self, header: str) -> bool:
        parts = _HOST.fullmatch(header.lower())
        host = (parts[1] or parts[2]).rstrip(".") if parts else ""
        # No public site has a name without a dot, and a container's neighbours call it by one.
        unspoofable = _address(host) is not None or (host != "" and "." not in host)
        return is_loopback(host) or host in self.names or (self.any_address and unspoofable)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
