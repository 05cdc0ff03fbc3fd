"""Scrapy's download handler for HTTP: it opens no socket that the address rule refuses, and uses no proxy."""

import asyncio
import errno
import os
import re
import socket
import ssl
from functools import partial
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Headers, Response
from yarl import URL

from crawler.failures import Interrupted, NoAnswer, NotRead
from crawler.network.addresses import is_allowed
from crawler.network.budget import Share
from crawler.network.heads import TidyingProtocol
from crawler.network.resolver import Resolver
from domain.outcomes import Outcome

_LONGEST_HEADER = 65_536  # bytes; content security policies run far past aiohttp's default
_MOST_HEADERS = 1000  # some shops send one for each cookie, and each script to preload
_PLAIN_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<!doctype|<html|<\?xml|%PDF-|user-agent)", re.I)
_LONGEST_IDLE = 4.0  # seconds; thousands of idle sockets would cost more than new handshakes
_UNKNOWN_ISSUER = {20, 21}  # OpenSSL's codes for a chain that stops short
_LARGEST_CERTIFICATE = 100_000  # bytes
_COMPLETED_CHAINS = 256  # above the hosts in use at once
_NO_ROUTE = {errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL, errno.ETIMEDOUT}


class GuardedHandler(BaseDownloadHandler):
    """Takes its options and resolver from the spider, and each request's limits from its `meta`."""

    lazy = True

    def __init__(self, crawler: Any) -> None:
        super().__init__(crawler)
        self._options, self._resolver = crawler.spider.options, crawler.spider.resolver
        self._contexts: dict[str, ssl.SSLContext | None] = {}  # of the hosts whose chain we tried to complete
        connector = aiohttp.TCPConnector(
            resolver=_AllowedAddresses(self._resolver),
            socket_factory=self._open_socket,
            use_dns_cache=False,
            limit=0,
            keepalive_timeout=min(self._options.delay + 0.5, _LONGEST_IDLE),
        )
        connector._factory = partial(TidyingProtocol, loop=asyncio.get_running_loop())  # type: ignore[assignment]
        self._session = aiohttp.ClientSession(
            connector=connector,
            headers={"User-Agent": self._options.user_agent},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            trust_env=False,
            read_bufsize=2**17,  # a socket may buffer twice this, outside the download budget
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
            max_headers=_MOST_HEADERS,
        )

    async def download_request(self, request: Request) -> Response:
        seconds = request.meta["download_timeout"]
        url = URL(request.url, encoded=True)
        headers = [(name.decode(), values[0].decode(errors="replace")) for name, values in request.headers.items()]
        answered = False
        try:
            async with asyncio.timeout(seconds), await self._open(url, headers) as got:
                answered = True
                body = await self._body(
                    got, request.meta["download_maxsize"], request.meta["enough"], request.meta["share"]
                )
                response = Response(request.url, status=got.status, headers=Headers(got.raw_headers), body=body)
                if "Content-Encoding" in got.headers and (got.status >= 300 or _PLAIN_START.match(body)):
                    del response.headers["Content-Encoding"]  # untrue, or of a body that nobody reads
                return response
        except TimeoutError:
            failure = NotRead if answered else NoAnswer
            raise failure(Outcome.TIMEOUT, f"{url.host} took more than {seconds:.3g} s to answer") from None
        except aiohttp.ClientPayloadError:
            raise Interrupted(Outcome.INCOMPLETE, f"{url.host} stopped in the middle of the page") from None
        except aiohttp.ClientConnectorError as error:
            raise _not_connected(url, error.os_error) from None
        except aiohttp.ClientResponseError as error:
            fault = " ".join(error.message.split())
            raise NotRead(Outcome.UNREACHABLE, f"{url.host} does not answer in valid HTTP: {fault!a:.120}") from None
        except (aiohttp.ClientError, OSError) as error:
            raise Interrupted(
                Outcome.UNREACHABLE, f"{url.host} gave no valid answer ({type(error).__name__})"
            ) from None

    async def close(self) -> None:
        await self._session.close()

    async def _open(self, url: URL, headers: list[tuple[str, str]]) -> aiohttp.ClientResponse:
        host = url.raw_authority
        get = partial(self._session.get, url, headers=headers, allow_redirects=False)
        try:
            return await get(ssl=self._contexts.get(host) or True)
        except aiohttp.ClientConnectorCertificateError as error:
            if getattr(error.certificate_error, "verify_code", 0) not in _UNKNOWN_ISSUER or host in self._contexts:
                raise
            if len(self._contexts) >= _COMPLETED_CHAINS:
                del self._contexts[next(iter(self._contexts))]
            context = self._contexts[host] = await self._completed_context(url)
            if context is None:
                raise
        return await get(ssl=context)

    async def _completed_context(self, url: URL) -> ssl.SSLContext | None:
        from crawler.network.certificates import completed_context  # few nights need it

        async def download(address: str) -> bytes:
            async with self._session.get(address) as got:
                return await self._body(got, _LARGEST_CERTIFICATE, None, None)

        try:
            return await completed_context(self._resolver, url.raw_host or "", url.port or 443, download)
        except (NotRead, aiohttp.ClientError, OSError):
            return None

    def _open_socket(self, target: aiohttp.AddrInfoType) -> socket.socket:
        """Check the very address about to be dialled, since numeric hosts never pass through the resolver."""
        family, kind, protocol, _, (address, *_) = target
        if not is_allowed(address, self._options.network):
            raise NotRead(Outcome.REFUSED_ADDRESS, f"{address} is outside the {self._options.network} network")
        return socket.socket(family, kind, protocol)

    @staticmethod
    async def _body(response: aiohttp.ClientResponse, limit: int, enough: int | None, share: Share | None) -> bytes:
        """Read the response's body, up to the limit.

        With `enough`, a longer body is cut soon after that many bytes, and not refused.
        """
        chunks: list[bytes] = []
        size = 0 if enough else response.content_length or 0
        try:
            if size <= limit:
                size = 0
                async for chunk in response.content.iter_any():
                    chunks.append(chunk)
                    if (size := size + len(chunk)) > (enough or limit):
                        break
                    if share:
                        share.make_room(size)
            if size > limit and not enough:
                raise NotRead(Outcome.TOO_LARGE, f"{response.url} is larger than {limit:,} bytes")
            return b"".join(chunks)
        finally:
            chunks.clear()  # an error's traceback keeps this frame


class _AllowedAddresses(AbstractResolver):
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self._resolver.addresses(host)
        ]

    async def close(self) -> None:
        pass


def _not_connected(url: URL, error: Exception) -> NotRead:
    if isinstance(error, ssl.SSLError):
        reason = getattr(error, "verify_message", None) or error.reason
        return NotRead(Outcome.UNREACHABLE, f"no secure connection to {url.host}: {reason}")
    number = getattr(error, "errno", None)
    failure = NoAnswer if number in _NO_ROUTE or number is None else NotRead
    return failure(
        Outcome.UNREACHABLE, f"cannot connect to {url.host}: {os.strerror(number) if number else 'no route'}"
    )
