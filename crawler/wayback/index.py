"""The archive's index of captures (CDX): what to ask, and what its answers mean. No I/O."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import urlencode

from crawler.failures import NotRead
from domain.merchants import MAX_ADDRESS, address_key
from domain.outcomes import Outcome

ROWS_A_PAGE = 5000  # with no limit, the archive cuts a long answer without saying so
FIRST_CAPTURE = datetime(1991, 1, 1, tzinfo=UTC)  # the web is no older
STAMP = "%Y%m%d%H%M%S"
_FIELDS = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"]
_EXCLUSIONS = (b"AdministrativeAccessControlException", b"RobotAccessControlException")
_EMPTY_BODY = "3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"  # the base32 SHA-1 of no bytes
_LONGEST_FIELD = 100  # characters of a digest; a SHA-256 in hexadecimal has 64


class Excluded(NotRead):
    """The archive does not show this site, at its owner's request or for its robots.txt."""


@dataclass(frozen=True, slots=True)
class Row:
    at: datetime
    url: str
    status: str  # "-" for a revisit: the body of an earlier capture, seen again
    digest: str  # of the body; empty if the archive gave none

    @property
    def is_redirect(self) -> bool:
        return self.status.startswith("3")


@dataclass(frozen=True, slots=True)
class IndexPage:
    rows: list[Row]
    resume_key: str | None  # to ask for the next page


def index_address(archive: str, url: str, since: datetime, resume_key: str | None = None) -> str:
    """Return the address of a CDX query.

    There is no filter on the status, which would drop revisits, and no collapse, which would drop sightings.
    """
    query = {"url": url, "from": f"{since:{STAMP}}", "limit": ROWS_A_PAGE, "showResumeKey": "true"}
    return f"{archive}/cdx/search/cdx?{urlencode(query | ({'resumeKey': resume_key} if resume_key else {}))}"


def read_index(status: int, body: bytes) -> IndexPage:
    """Read one answer, in text or JSON. Rows with impossible dates are left out. Raises NotRead if it is no index."""
    if status == 403 and any(name in body for name in _EXCLUSIONS):
        raise Excluded(Outcome.BLOCKED, "the archive excludes this site")
    if status != 200:
        raise NotRead(Outcome.UNREACHABLE, f"the archive's index answers {status}")
    lines, resume_key = _lines(body.decode(errors="replace").strip()), None
    if len(lines) > 1 and not lines[-2] and len(lines[-1]) == 1:
        resume_key, lines = lines[-1][0], lines[:-2]
    whole = [line for line in lines if len(line) == len(_FIELDS) and line[1].isdecimal()]
    if (lines and not whole) or len(resume_key or "") > 3 * MAX_ADDRESS:
        raise NotRead(Outcome.UNREADABLE, "the archive's answer is not an index of captures")
    rows = [
        Row(at, url, status[:3], digest if 1 < len(digest) <= _LONGEST_FIELD else "")
        for _, stamp, url, _, status, digest, _ in whole
        if (at := moment_of(stamp))
    ]
    return IndexPage(rows, resume_key)


def moment_of(stamp: str) -> datetime | None:
    try:
        return datetime.strptime(stamp, STAMP).replace(tzinfo=UTC) if len(stamp) == len("20220324000000") else None
    except ValueError:
        return None


def usable(rows: Iterable[Row], url: str, since: datetime, until: datetime) -> list[Row]:
    """Return the captures of that address that may hold a page or lead to one: one for each moment, oldest first."""
    rows = [row for row in rows if since <= row.at < until and same_page(row.url, url)]
    statuses = {row.digest: row.status for row in rows if row.digest and row.status != "-"}
    statuses |= {row.digest: "200" for row in rows if row.digest and row.status == "200"}
    statuses[_EMPTY_BODY] = "302"  # an empty revisit repeats a redirect, or nothing worth asking for
    resolved = (replace(row, status=statuses.get(row.digest, "200")) if row.status == "-" else row for row in rows)
    # Redirects to different places may share a body, so their digest says nothing.
    kept = [replace(r, digest="") if r.is_redirect else r for r in resolved if r.status == "200" or r.is_redirect]
    by_moment = {row.at: row for row in sorted(kept, key=lambda row: not row.is_redirect)}
    return [by_moment[at] for at in sorted(by_moment)]


def same_page(one: str, other: str) -> bool:
    """Whether the index treats two addresses as one, ignoring scheme, case, www and the order of the query."""

    def key(url: str) -> tuple[str, list[str]]:
        path, _, query = address_key(url).partition("?")
        return path, sorted(query.lower().split("&"))

    try:
        return one.lower().startswith(("http://", "https://")) and len(one) <= MAX_ADDRESS and key(one) == key(other)
    except ValueError:
        return False


def _lines(text: str) -> list[list[str]]:
    if not text.startswith("["):
        return [line.split() for line in text.split("\n")] if text else []
    try:
        return [[str(cell) for cell in line] for line in json.loads(text) if line != _FIELDS]
    except (ValueError, TypeError, RecursionError):
        return [[text]]
