"""Reading the pages of a WARC file as their server meant them: whole, and decoded."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from crawler.extraction.limits import MAX_BYTES, check_size
from crawler.wayback.memento import is_capture, replayed_address, sites_own
from domain.documents import Page
from domain.errors import BadInput
from domain.merchants import web_address

_GZIP = b"\x1f\x8b"
_SIGNATURES = (b"WARC/", b"filedesc:")  # the second is that of ARC, its forerunner
_DAMAGED = (ArchiveLoadFailed, StatusAndHeadersParserException, gzip.BadGzipFile, zlib.error, AttributeError)
_NEVER_TERMS = ("image/", "video/", "audio/", "font/", "text/css", "javascript", "json")


@dataclass(frozen=True, slots=True)
class Response:
    url: str  # the site's own, also if a web archive replayed it
    archive_url: str | None  # where a web archive did
    digest: str | None  # of the payload, by which a revisit names it
    revisit: bool  # it has no body, since an earlier capture had the same
    read: Callable[[], Page]  # only until the next capture; refuses with BadInput


def check_warc(path: Path) -> None:
    try:
        with _open(path) as file:
            if file.read(max(map(len, _SIGNATURES))).startswith(_SIGNATURES):
                return
    except (EOFError, *_DAMAGED):
        pass
    raise BadInput(f"{path} is not a WARC file")


def responses(path: Path, identified: set[str]) -> Iterator[Response]:
    """Yield those that could be documents. Raises `BadInput` where the file is damaged, after the ones before.

    `identified` gets each address that was asked for with a cookie or a password, as a signed-in browser does.
    """
    try:
        with _open(path) as file:
            for record in ArchiveIterator(_TruncationCheck(file), arc2warc=True):
                if record.rec_type in ("response", "resource", "revisit") and (response := _response(record)):
                    yield response
                elif record.rec_type == "request" and _is_identified(record):
                    with suppress(BadInput):
                        identified.add(web_address(record.rec_headers.get_header("WARC-Target-URI") or ""))
    except _DAMAGED:
        raise BadInput("it is damaged or cut short; the captures before that point were read") from None


class _TruncationCheck:
    """Wraps a file to detect that it is truncated, which warcio would take for its normal end."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file, self._last = file, b""

    def read(self, size: int) -> bytes:
        try:
            block = self._file.read1(size)
        except EOFError as error:
            raise ArchiveLoadFailed(error) from None
        if not block and not self._last.endswith(b"\n"):
            raise ArchiveLoadFailed("the last record does not end")
        self._last = block or self._last
        return block


def _open(path: Path) -> io.BufferedIOBase:
    """Open the file, unpacking gzip here: warcio refuses a file that was compressed whole."""
    with path.open("rb") as file:
        packed = file.read(len(_GZIP)) == _GZIP
    return gzip.open(path) if packed else path.open("rb")


def _is_identified(record: Any) -> bool:
    return bool(record.http_headers) and any(map(record.http_headers.get_header, ("cookie", "authorization")))


def _response(record: Any) -> Response | None:
    address = record.rec_headers.get_header("WARC-Target-URI") or ""
    sent = record.http_headers.headers if record.http_headers else [("content-type", record.content_type or "")]
    headers = {name.lower(): value for name, value in sent}
    if links := [value for name, value in sent if name.lower() == "link"]:
        headers["link"] = ", ".join(links)
    if not address.startswith("http") or any(kind in headers.get("content-type", "") for kind in _NEVER_TERMS):
        return None
    status = record.http_headers.get_statuscode() if record.http_headers else "200"
    if status.startswith("3"):
        return None
    original = replayed_address(address, headers)
    try:
        url, archive_url = web_address(original or address), web_address(address) if original else None
    except BadInput:
        return None
    revisit = record.rec_type == "revisit"

    def read() -> Page:
        if original and not is_capture(headers):
            raise BadInput("the web archive answered with a page of its own, not with a capture")
        if status not in ("200", "203"):
            raise BadInput(f"the site answered {status}")
        served = sites_own(headers) if original else headers
        if served.get("cf-mitigated") == "challenge":
            raise BadInput("the site answered with a challenge")
        if original:
            when = _time(parsedate_to_datetime, headers["memento-datetime"])
        else:
            when = _time(datetime.fromisoformat, record.rec_headers.get_header("WARC-Date") or "")
        return Page(url, b"" if revisit else _body(record, headers), headers.get("content-type", ""), served, when)

    return Response(url, archive_url, record.rec_headers.get_header("WARC-Payload-Digest"), revisit, read)


def _time(parse: Callable[[str], datetime], text: str) -> datetime:
    try:
        moment = parse(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadInput("its date is not valid") from None


def _body(record: Any, headers: dict[str, str]) -> bytes:
    check_size(record.length or 0)
    try:
        body: bytes = record.raw_stream.read(MAX_BYTES + 1)
    except _DAMAGED:
        raise BadInput("the capture is cut short") from None
    unread: int = getattr(record.raw_stream, "limit", 0)
    promised = headers.get("content-length", "")
    short = promised.isdecimal() and len(promised) <= len(str(MAX_BYTES)) and len(body) < int(promised)
    if short or unread or record.rec_headers.get_header("WARC-Truncated"):
        raise BadInput("the capture is cut short")
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    if (
        encoding := headers.get("content-encoding", "").strip().lower()
    ) in BufferedReader.get_supported_decompressors():
        # It passes on a body that is not packed: some recorders store the decoded one under the server's own headers.
        body = BufferedReader(io.BytesIO(body), decomp_type=encoding).read(MAX_BYTES + 1)
    check_size(len(body))
    return body
