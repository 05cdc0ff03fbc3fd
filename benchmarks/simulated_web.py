"""Thousands of fictional shops, each on a loopback address of its own (Linux), served by a few cheap processes.

    with SimulatedWeb(Mix(shops=1000, changing=0.1)) as web:
        web.write_merchants(path)
        ...crawl...
        web.night += 1

What a shop says depends only on its number and the night, so two crawls of one night must give equal archives.
"""

import asyncio
import csv
import multiprocessing
import random
import resource
import socket
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv4Address
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Self

from benchmarks.simulated_pages import HOME, ROBOTS, TERMS_PATH, shop_name, short_terms, terms_parts

FIRST_ADDRESS = IPv4Address("127.64.0.1")
SHOPS_A_PROCESS = 4000  # each shop is a listening socket, and the limit on open files is for each process
IDLE_SECONDS = 5  # as web servers do; a client may keep a socket open to every host that it has seen
FAULTS = ("error", "forbidden", "gone", "reset")
_STATUS = {"error": 500, "forbidden": 403, "gone": 404}


@dataclass(frozen=True, slots=True)
class Mix:
    """The shares are of shops. Unless it has validators, a shop's page has other bytes at every request."""

    shops: int = 1000
    latency: float = 0.05  # seconds before each answer
    kilobytes: tuple[int, int] = (100, 500)
    validators: float = 0.0  # send an ETag, and answer 304
    visible_noise: float = 0.0  # the text around the terms differs too, so the page has to be parsed
    changing: float = 0.0  # reword a clause every night
    faults: float = 0.0  # fail in one of the ways of FAULTS, from the second night on
    home: "Callable[[Shop], list[bytes]] | None" = None  # by default, a page with only a link to the terms
    terms: "Callable[[int, int], bytes] | None" = None  # by shop and night; by default, fifty short clauses


@dataclass(frozen=True, slots=True)
class Shop:
    number: int
    kilobytes: int
    validators: bool
    visible_noise: bool
    changing: bool
    fault: str | None


def shop_of(mix: Mix, number: int) -> Shop:
    dice = random.Random(number)
    shares = [dice.random() < share for share in (mix.validators, mix.visible_noise, mix.changing, mix.faults)]
    fault = dice.choice(FAULTS)
    return Shop(number, dice.randint(*mix.kilobytes), shares[0], shares[1], shares[2], fault if shares[3] else None)


class SimulatedWeb:
    def __init__(self, mix: Mix) -> None:
        self.mix = mix
        self._context = multiprocessing.get_context("fork")
        self._night = self._context.RawValue("q", 0)
        self._servers: list[tuple[BaseProcess, Connection, int, Any]] = []  # with each one's port and its count

    def __enter__(self) -> Self:
        for first in range(0, self.mix.shops, SHOPS_A_PROCESS):
            (ours, theirs), requests = self._context.Pipe(), self._context.RawValue("q", 0)
            numbers = range(self.mix.shops)[first : first + SHOPS_A_PROCESS]
            arguments = (self.mix, numbers, self._night, requests, theirs, ours)
            (process := self._context.Process(target=_serve, args=arguments, daemon=True)).start()
            theirs.close()  # so that a server that cannot start raises EOFError here
            self._servers.append((process, ours, ours.recv(), requests))
        return self

    def __exit__(self, *_: object) -> None:
        for process, *_rest in self._servers:
            process.kill()
            process.join()

    @property
    def night(self) -> int:
        return int(self._night.value)

    @night.setter
    def night(self, number: int) -> None:
        self._night.value = number

    @property
    def requests(self) -> int:
        """Served so far."""
        return sum(requests.value for *_, requests in self._servers)

    def home_url(self, number: int) -> str:
        _, _, port, _ = self._servers[number // SHOPS_A_PROCESS]
        return f"http://{FIRST_ADDRESS + number}:{port}/"

    def terms_url(self, number: int) -> str:
        return self.home_url(number) + TERMS_PATH.lstrip("/")

    def write_merchants(self, path: Path, *, pinned: bool = False) -> Path:
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = ((shop_name(n), self.home_url(n), self.terms_url(n) * pinned) for n in range(self.mix.shops))
            csv.writer(file).writerows([("name", "url", "terms_url"), *rows])
        return path


class _Connection(asyncio.Protocol):
    tokens = count()

    def __init__(self, shop: Shop, mix: Mix, night: Any, requests: Any) -> None:
        self._shop, self._mix, self._night, self._requests = shop, mix, night, requests
        self._received = b""

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        self._idle: asyncio.TimerHandle | None = None

    def data_received(self, data: bytes) -> None:
        if self._idle:
            self._idle.cancel()
        self._received += data
        if self._received.endswith(b"\r\n\r\n"):
            request, self._received = self._received, b""
            self._requests.value += 1
            asyncio.get_running_loop().call_later(self._mix.latency, self._answer, request)

    def _answer(self, request: bytes) -> None:
        shop, night, path = self._shop, self._night.value, request.split(b" ", 2)[1].decode()
        revision = night if shop.changing else 0
        etag = b'"%d"' % revision
        if self._transport.is_closing():
            return
        if path == "/" and self._mix.home:
            self._send(200, self._mix.home(shop))
        elif path != TERMS_PATH:
            body = {"/": HOME, "/robots.txt": ROBOTS}.get(path)
            self._send(200 if body else 404, [body or b""])
        elif night and shop.fault == "reset":
            self._transport.abort()
        elif night and shop.fault:
            self._send(_STATUS[shop.fault], [])
        elif shop.validators and b"if-none-match: " + etag in request.lower():
            self._send(304, [])
        else:
            token = 0 if shop.validators else next(self.tokens)
            terms = self._mix.terms(shop.number, night) if self._mix.terms else short_terms(shop.number, revision)
            parts = terms_parts(terms, shop.kilobytes, token, shop.visible_noise)
            self._send(200, parts, b"ETag: %b\r\n" % etag if shop.validators else b"")

    def _send(self, status: int, parts: list[bytes], headers: bytes = b"") -> None:
        head = b"HTTP/1.1 %d -\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n%b\r\n"
        self._transport.write(b"".join([head % (status, sum(map(len, parts)), headers), *parts]))
        self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._transport.close)


def _serve(mix: Mix, numbers: range, night: Any, requests: Any, parent: Connection, parents_end: Connection) -> None:
    parents_end.close()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    async def run() -> None:
        loop, port = asyncio.get_running_loop(), 0
        for number in numbers:
            listener = socket.create_server((str(FIRST_ADDRESS + number), port))
            port = listener.getsockname()[1]
            connection = partial(_Connection, shop_of(mix, number), mix, night, requests)
            await loop.create_server(connection, sock=listener)
        parent.send(port)
        orphaned = asyncio.Event()
        loop.add_reader(parent.fileno(), orphaned.set)
        await orphaned.wait()

    asyncio.run(run())
