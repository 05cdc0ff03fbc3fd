"""robots.txt as RFC 9309 has it, with Crawl-delay. Unlike there, a refusal to show it allows nothing."""

import asyncio
import math
import re
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from protego import Protego
from yarl import URL

from crawler.failures import NotRead, OutOfTime
from crawler.network.answers import is_refusal
from crawler.options import ROBOTS_TOKEN
from domain.outcomes import Outcome

PARSED_BYTES = 500 * 1024  # the least that the RFC lets a crawler read
_AGENT_LINE = re.compile(r"(?:^|(?<=[\r\n]))[ \t]*user-agent[ \t]*:[ \t]*([a-z_-]+)[^\r\n]*", re.I)
# Storage services and API gateways answer 403 for a file that does not exist.
_NO_SUCH_OBJECT = re.compile(rb"<Error>\s*<Code>(?:AccessDenied|MissingKey)</Code>|Missing Authentication Token")
Download = Callable[[URL], Awaitable[tuple[int, bytes]]]


class Rules:
    def __init__(self, body: bytes = b"") -> None:
        whole_lines = body if len(body) <= PARSED_BYTES else body[:PARSED_BYTES].rpartition(b"\n")[0]
        self._parsed = Protego.parse(_AGENT_LINE.sub(_whole_token, whole_lines.decode("utf-8-sig", "replace")))
        delay = self._parsed.crawl_delay(ROBOTS_TOKEN) or 0.0
        self.crawl_delay = delay if math.isfinite(delay) and delay > 0 else 0.0
        self.sitemaps = list(self._parsed.sitemaps)

    def allows(self, url: URL) -> bool:
        return self._parsed.can_fetch(str(url), ROBOTS_TOKEN)


@dataclass(slots=True)
class _Entry:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    answer: Rules | NotRead | None = None


class Robots:
    """A cache of robots.txt rules for the origins used last. Each is fetched once however many visits ask."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[tuple[str, str], _Entry] = OrderedDict()

    async def rules(self, url: URL, download: Download) -> Rules:
        key = (url.scheme, url.raw_authority)
        entry = self._entries.get(key) or self._entries.setdefault(key, _Entry())
        self._entries.move_to_end(key)
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)
        async with entry.lock:
            if entry.answer is None:
                entry.answer = await _ask(url.with_path("/robots.txt"), download)
        if isinstance(entry.answer, NotRead):
            raise type(entry.answer)(entry.answer.outcome, entry.answer.detail)
        return entry.answer


def _whole_token(line: re.Match[str]) -> str:
    """Rewrite a User-agent line so that only our exact name matches.

    Protego would take "Letra" for our name, and not "LetraChica/1.0", which a site copies from its logs.
    """
    return f"User-agent: {ROBOTS_TOKEN if line[1].lower() == ROBOTS_TOKEN.lower() else 'another'}"


async def _ask(url: URL, download: Download) -> Rules | NotRead:
    try:
        status, body = await download(url)
    except OutOfTime:
        raise  # that is the visit's trouble, and says nothing of the host
    except NotRead as failure:
        return Rules() if failure.outcome is Outcome.TOO_MANY_REDIRECTS else failure.with_traceback(None)
    if status >= 500:
        return NotRead(Outcome.UNREACHABLE, f"{url} answers {status}, which forbids reading the site")
    if is_refusal(status) and not _NO_SUCH_OBJECT.search(body):
        return NotRead(Outcome.BLOCKED, f"{url} answers {status}, which is no permission to read the site")
    return Rules(body if status < 300 else b"")
