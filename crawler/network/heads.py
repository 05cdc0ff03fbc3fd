"""Tidying the head of an HTTP answer as browsers do, since aiohttp refuses one with a single bad line."""

import re
from typing import Any

from aiohttp.client_proto import ResponseHandler

_LONGEST_HEAD = 262_144  # bytes, as in Chromium; a longer one goes to the parser as it is
_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"HTTP/(\d)(?:\.(\d))?[ \t]+(\d{3})", re.I)
_NAME = re.compile(rb"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_CONTROLS = bytes([*range(9), *range(10, 32), 127])
_REPEATABLE = {b"set-cookie"}


def tidy_head(head: bytes) -> bytes:
    """Return the head without the lines that a browser would ignore. What is not HTTP is left for the parser."""
    first, *lines = head.lstrip().split(b"\n")
    if not (status := _STATUS.match(first)):
        return head
    fields: dict[tuple[bytes, int], bytes] = {}
    last = None
    for number, line in enumerate(lines):
        name, colon, value = line.translate(None, _CONTROLS).partition(b":")
        if last and name.startswith((b" ", b"\t")):
            fields[last] += name + colon + value
        elif colon and _NAME.fullmatch(name := name.rstrip().lower()):
            last = name, number if name in _REPEATABLE else 0
            fields[last] = value.strip()
        else:
            last = None
    if b"chunked" in fields.pop((b"transfer-encoding", 0), b"").lower():
        fields.pop((b"content-length", 0), None)
        fields[b"transfer-encoding", 0] = b"chunked"
    elif not fields.get((b"content-length", 0), b"0").isdigit():
        del fields[b"content-length", 0]
    version = b"1.0" if status[1] == b"1" and status[2] != b"1" else b"1.1"
    tidy = [b"HTTP/%b %b -" % (version, status[3]), *(name + b": " + value for (name, _), value in fields.items())]
    return b"\r\n".join(tidy) + b"\r\n\r\n"


class TidyingProtocol(ResponseHandler):
    """Holds each answer back until its head is whole. aiohttp has no option or hook for this."""

    _head: bytes | None = None

    def set_response_params(self, **params: Any) -> None:
        self._head = b""
        super().set_response_params(**params)

    def data_received(self, data: bytes) -> None:
        if self._head is None:
            return super().data_received(data)
        data, self._head = (self._head + data).lstrip(), None
        if end := _END.search(data, 0, _LONGEST_HEAD):
            head, rest = tidy_head(data[: end.start()]), data[end.end() :]
            if not head.startswith(b"HTTP/"):
                return super().data_received(data)
            if not head.startswith(b"1", len(b"HTTP/1.1 ")):
                return super().data_received(head + rest)
            self._head = b""  # an interim answer, such as early hints
            return self.data_received(rest)
        if len(data) < _LONGEST_HEAD and b"HTTP/".startswith(data[:5].upper()):
            self._head = data
            return None
        return super().data_received(data)
