"""The archive's replay of a capture (RFC 7089): what to ask, and what its answers mean. No I/O."""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import quote, unquote

from crawler.failures import NotRead
from crawler.wayback.index import STAMP, moment_of
from domain.documents import Page
from domain.errors import BadInput
from domain.merchants import web_address
from domain.outcomes import Outcome

_REPLAY = re.compile(r"[^?#]*?/(\d{4,14})(?:[a-z]{2}_)?/(https?(?::/|%3A).*|www\..*)", re.IGNORECASE)
_ORIGINAL = re.compile(r"""<([^<>]*)>\s*;\s*rel="?(?:[a-z]+ )*original\b""", re.IGNORECASE)
_SITES_OWN = "x-archive-orig-"
_REDIRECTS = {301, 302, 303, 307, 308}


class Unusable(NotRead):
    """The capture is no page, and asking again would not change that."""


@dataclass(frozen=True, slots=True)
class Redirect:
    """A redirect to another capture. Only its time and page are kept, so that it cannot lead out of the archive."""

    at: datetime
    url: str
    archived: bool  # the site itself redirected; otherwise the archive offers its nearest capture


def replay_address(archive: str, at: datetime, url: str, *, raw: bool = True) -> str:
    """Return a capture's address.

    `raw` asks for the bytes as they were captured, without the archive's toolbar and rewritten links.
    """
    page = quote(url.partition("#")[0], safe=string.punctuation, errors="replace")
    return f"{archive}/web/{at:{STAMP}}{'id_' * raw}/{page}"


def is_capture(headers: Mapping[str, str]) -> bool:
    """Whether the answer is a capture, whose status is the site's. Any other answer is the archive's own."""
    return "memento-datetime" in headers


def read_replay(status: int, answer: Page) -> Page | Redirect:
    """Return the page under its own address and time, or where to look next. Raises NotRead."""
    headers = answer.headers
    if status in _REDIRECTS:
        return _redirect(headers)
    if not is_capture(headers):
        if status == 404:
            raise Unusable(Outcome.NOT_FOUND, "the archive lists the capture, and does not have it")
        raise NotRead(Outcome.UNREACHABLE, f"the archive answers {status} with a page of its own, not with a capture")
    if status not in (200, 203):
        raise Unusable(Outcome.NOT_FOUND if status in (404, 410) else Outcome.BLOCKED, f"the site answered {status}")
    served = sites_own(headers)
    if served.get("cf-mitigated") == "challenge":
        raise Unusable(Outcome.BLOCKED, "the site answered with a challenge")
    try:
        at = parsedate_to_datetime(headers["memento-datetime"])
        at = at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
        url = web_address(replayed_address(answer.url, headers) or "")
    except (ValueError, OverflowError, BadInput):
        raise Unusable(Outcome.UNREADABLE, "the capture's date or address is not valid") from None
    return Page(url, answer.body, answer.content_type, served, at)


def replayed_address(address: str, headers: Mapping[str, str]) -> str | None:
    """Return the site's own address, if the answer is a web archive's."""
    if is_capture(headers) and (named := _ORIGINAL.search(headers.get("link", ""))):
        return named[1]
    replay = _REPLAY.fullmatch(address)
    return _unescaped(replay[2]) if replay else None


def sites_own(headers: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(_SITES_OWN): value for name, value in headers.items() if name.startswith(_SITES_OWN)}


def _redirect(headers: Mapping[str, str]) -> Redirect:
    replay = _REPLAY.fullmatch(headers.get("location", "").strip())
    if not replay or not (at := moment_of(replay[1])):
        raise Unusable(Outcome.REFUSED_ADDRESS, "the archive redirects to something that is not a capture")
    return Redirect(at, _unescaped(replay[2]), is_capture(headers))


def _unescaped(url: str) -> str:
    return re.sub("^(https?):/+", r"\1://", url if ":" in url[:6] else unquote(url))
