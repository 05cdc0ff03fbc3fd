"""The browser's only way out: a SOCKS5 proxy that applies the address rule and a byte limit to every connection.

Playwright's own hook sees neither redirects nor WebSockets. Chromium hands names to the proxy unresolved.
"""

import asyncio
from contextlib import suppress
from ipaddress import ip_address
from typing import Self

from crawler.failures import NotRead
from crawler.network.resolver import Resolver
from domain.outcomes import Outcome

_CONNECT, _NAME = 1, 3
_ADDRESS_BYTES = {1: 4, 4: 16}
_NO_AUTHENTICATION = b"\x05\x00"
_GRANTED, _REFUSED = (bytes([5, code, 0, 1, *[0] * 6]) for code in (0, 2))
_CHUNK = 65_536


class FilteringProxy:
    def __init__(self, resolver: Resolver, most_bytes: int) -> None:
        self._resolver, self._most_bytes, self._received = resolver, most_bytes, 0
        self._connections: set[asyncio.Task[None]] = set()
        self.refusal: NotRead | None = None  # of the last connection that was not made
        self.overflow: NotRead | None = None

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections.add(connection := asyncio.create_task(self._serve(reader, writer)))
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError, KeyError):
            host, port = await _destination(reader, writer)
            try:
                far_reader, far_writer = await self._resolver.connect(host, port)
            except (NotRead, OSError) as error:
                self.refusal = error if isinstance(error, NotRead) else None
                writer.write(_REFUSED)
                return
            writer.write(_GRANTED)
            await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))

    async def _copy(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        try:
            while not self.overflow and (chunk := await source.read(_CHUNK)):
                self._received += len(chunk)
                if self._received > self._most_bytes:
                    self.overflow = NotRead(Outcome.TOO_LARGE, f"the page loads more than {self._most_bytes:,} bytes")
                sink.write(chunk)
                await sink.drain()
        except OSError:
            pass
        finally:
            sink.close()


async def _destination(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_AUTHENTICATION)
    _, command, _, form = await reader.readexactly(4)
    if command != _CONNECT:
        raise ValueError("only outgoing TCP is carried")
    if form == _NAME:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii").strip("[]")
    else:
        host = str(ip_address(await reader.readexactly(_ADDRESS_BYTES[form])))
    return host, int.from_bytes(await reader.readexactly(2))
