"""A small web archive that speaks the Wayback Machine's protocol, for fictional shops on loopback."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import format_datetime
from urllib.parse import parse_qsl, urlsplit

from domain.merchants import address_key

Answer = tuple[int, dict[str, str], str]  # status, headers and body
_STAMP = "%Y%m%d%H%M%S"


@dataclass
class WebArchive:
    captures: list[tuple[datetime, str, str]] = field(default_factory=list)  # time in UTC, address and page
    rows_a_page: int = 1000

    def answer(self, path: str) -> Answer:
        if path.startswith("/cdx/search/cdx?"):
            return 200, {"Content-Type": "text/plain"}, self._index(dict(parse_qsl(urlsplit(path).query)))
        if asked := re.fullmatch(r"/web/(\d{14})id_/(.+)", path):
            for at, url, page in self._of(asked[2]):
                if f"{at:{_STAMP}}" == asked[1]:
                    when = format_datetime(at, usegmt=True)
                    return 200, {"Memento-Datetime": when, "Link": f'<{url}>; rel="original"'}, page
        return 404, {}, ""

    def _index(self, query: dict[str, str]) -> str:
        rows, seen = [], set[str]()
        for at, url, page in self._of(query["url"]):
            digest = base64.b32encode(hashlib.sha1(page.encode(), usedforsecurity=False).digest()).decode()
            kind = "warc/revisit -" if digest in seen else "text/html 200"
            rows.append(f"{address_key(url)} {at:{_STAMP}} {url} {kind} {digest} {len(page)}\n")
            seen.add(digest)
        end = int(query.get("resumeKey", 0)) + self.rows_a_page
        return "".join(rows[end - self.rows_a_page : end]) + (f"\n{end}\n" if end < len(rows) else "")

    def _of(self, url: str) -> list[tuple[datetime, str, str]]:
        return sorted(capture for capture in self.captures if address_key(capture[1]) == address_key(url))
