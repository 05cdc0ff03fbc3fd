"""Serving each fictional shop, and their web archive, on a loopback port of its own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from letrachica.demonstration.shops import Shop, Street
from letrachica.demonstration.web_archive import Answer

POLL_SECONDS = 0.05  # how soon a server notices that it must stop


@contextmanager
def serving(street: Street) -> Iterator[dict[str, str]]:
    """Each shop's home address, by name."""

    def answer(shop: Shop, path: str) -> Answer:
        status, page = street.page(shop, path)
        return status, {}, page

    with ExitStack() as stack:
        yield {name: stack.enter_context(serve(partial(answer, shop))) for name, shop in street.shops.items()}


@contextmanager
def serve(answer: Callable[[str], Answer]) -> Iterator[str]:
    """The address of a server that gives each path's answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, headers, page = answer(self.path)
            body = page.encode()
            self.send_response(status)
            for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
