"""A merchant as a list names it, and the addresses by which it is recognised."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit, urlunsplit

from domain.errors import BadInput
from domain.text import fold, normal_hash

MAX_ADDRESS = 2000  # characters; servers commonly refuse longer ones
MAX_NAME = 200
MAX_SLUG = 60  # it becomes a folder name
_HOST = re.compile(r"(?:[a-z0-9_](?:[a-z0-9_-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+|localhost")
# Nearly every row of a long list is a bare host, which needs no parsing.
_BARE_HOST = re.compile(r"(https?://)?((?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]{2,63})/?")
_TRACKING = re.compile("utm_.*|[fg]clid|fbclid|srsltid")
# A separator and then another address. A file's name may hold spaces too, so its extension is no domain.
_SECOND_ADDRESS = re.compile(
    r"\s(?:https?://|www\.)|^[^?#]*?(?:[,;|](?:https?://|www\.)|[\s,;|](?:[\w-]+\.)+"
    r"(?!(?:pdf|docx?|odt|rtf|txt|[sx]?html?|php|aspx?|jsp|png|jpe?g)\b)[a-z]{2,}(?:[/:\s,;|)]|$))"
    r"|^(?:https?://)?[^/?#]+/(?:https?://|www\.)",
    re.IGNORECASE,
)
_FRONT_PAGE = re.compile(r"/(?:index\.(?:html?|php))?$")


class Origin(StrEnum):
    SHIPPED = "shipped"
    LIST = "list"
    ADDED = "added"
    IMPORT = "import"
    DISCOVERED = "discovered"


@dataclass(frozen=True, slots=True)
class Merchant:
    name: str
    url: str
    sector: str = ""
    terms_url: str | None = None
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)  # the list's other columns, by heading


def web_address(typed: str) -> str:
    """An absolute HTTP address from what a person typed, with or without a scheme."""
    typed = typed.strip().strip("<>")
    if len(typed) > MAX_ADDRESS:
        raise BadInput(f"the address is longer than {MAX_ADDRESS} characters")
    if bare := _BARE_HOST.fullmatch(typed):
        return f"{bare[1] or 'https://'}{bare[2]}/"
    if _SECOND_ADDRESS.search(typed):
        raise BadInput(f"{typed.rpartition('@')[2]!r} holds more than one address")
    try:
        parts = urlsplit(typed if re.match(r"\w+://", typed) else f"https://{typed.removeprefix('//')}")
        host, _ = (parts.hostname or "").rstrip(".").encode("idna").decode(), parts.port
        if not _HOST.fullmatch(host):
            ipaddress.ip_address(host)
    except ValueError:
        raise BadInput(f"{typed!r} is not a web address") from None
    if parts.scheme not in ("http", "https") or "@" in parts.netloc:
        raise BadInput(f"{typed.rpartition('@')[2]!r} is not a plain http or https address")
    return urlunsplit(parts._replace(netloc=parts.netloc.lower(), path=parts.path or "/"))


def address_key(url: str) -> str:
    """Return the host and path. The registrable domain would not do: many shops share one platform's."""
    if (bare := _BARE_HOST.fullmatch(url)) and bare[1]:
        return bare[2].removeprefix("www.")
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".").encode("idna").decode().removeprefix("www.")
    port = f":{parts.port}" if parts.port not in (None, 80, 443) else ""
    query = urlencode([pair for pair in parse_qsl(parts.query) if not _TRACKING.fullmatch(pair[0])])
    return host + port + _FRONT_PAGE.sub("", unquote(parts.path).lower()) + (f"?{query}" if query else "")


def slugify(name: str) -> str:
    """Return the name's slug. One with no Latin letter or digit gets its hash, so that it matches no other."""
    slug = re.sub("[^a-z0-9]+", "-", fold(name).replace("'", ""))[:MAX_SLUG].strip("-")
    return slug or f"empresa-{normal_hash(name)[:8]}"
