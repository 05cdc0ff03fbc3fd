"""Serving each fictional shop on a loopback port of its own."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from letrachica.demonstration.shops import Shop, Street

POLL_SECONDS = 0.05  # how soon a server notices that it must stop


@contextmanager
def serving(street: Street) -> Iterator[dict[str, str]]:
    """Each shop's home address, by name."""
    with ExitStack() as stack:
        homes = {}
        for name, shop in street.shops.items():
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _handler(street, shop)))
            threading.Thread(target=server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
            stack.callback(server.shutdown)
            homes[name] = f"http://127.0.0.1:{server.server_port}/"
        yield homes


def _handler(street: Street, shop: Shop) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, page = street.page(shop, self.path)
            body = page.encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    return Handler
