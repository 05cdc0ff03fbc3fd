"""Which audience a request belongs to."""

from dataclasses import dataclass

from fastapi import Request

from domain.audience import Audience, audience_of_pages
from reports.web.access import can_sign_in, reviewer_of
from reports.web.guard import is_loopback
from reports.web.service import Visitor

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


@dataclass(frozen=True, slots=True)
class Visitors:
    public_url: str | None
    publish_provisional: bool
    loopback_only: bool  # the server listens on loopback, and answers to no other name

    def __call__(self, request: Request) -> Visitor:
        if not hasattr(request.state, "visitor"):
            request.state.visitor = self._identify(request)
        visitor: Visitor = request.state.visitor
        return visitor

    def _identify(self, request: Request) -> Visitor:
        proxied = any(name in request.headers for name in _PROXY_HEADERS)
        local = self.loopback_only and not proxied and is_loopback(request.url.hostname or "")
        reviewer = reviewer_of(request) is not None
        audience = audience_of_pages(
            public_url=self.public_url, publish_provisional=self.publish_provisional, local=local, reviewer=reviewer
        )
        return Visitor(audience, reviewer or (local and audience is not Audience.PUBLIC and can_sign_in(request)))
