"""The peak memory of `letrachica crawl` when every shop sends an endless body, or a gzip bomb, at once (Linux).

python -m benchmarks.night_memory
"""

import gzip
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import LOOPBACK, measure
from crawler.options import CrawlOptions

SHOPS = CrawlOptions().concurrency
MOST_MEGABYTES = 700
PACKED = {
    "/gzip-bomb": gzip.compress(b" " * 200_000_000),
    "/gzip-just-under-the-limit": gzip.compress(b"\0" * (CrawlOptions().max_body_bytes - 1)),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path != "/endless" and self.path not in PACKED:
            return self.send_error(404)
        self.send_response(200)
        if self.path in PACKED:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        with suppress(ConnectionError):
            while self.path == "/endless":
                self.wfile.write(b" " * 65_536)
            self.wfile.write(PACKED[self.path])
        return None

    def log_message(self, *_: object) -> None:
        pass


def serve(number: int) -> str:
    """Each shop has an address of its own, so that none waits for another's turn."""
    server = ThreadingHTTPServer((f"127.0.9.{number + 1}", 0), Handler, bind_and_activate=False)
    server.socket.bind(server.server_address)
    server.socket.listen()
    threading.Thread(target=server.serve_forever, args=(60,), daemon=True).start()
    return "http://{}:{}".format(*server.socket.getsockname())


def main() -> None:
    urls, peaks = list(map(serve, range(SHOPS))), []
    for path in ("/endless", *PACKED):
        with TemporaryDirectory() as folder:
            (listed := Path(folder) / "list.csv").write_text("url,terms_url\n" + "".join(f"{u},{path}\n" for u in urls))
            cost = measure("letrachica", "crawl", "--merchants", listed, *LOOPBACK, home=Path(folder))
            peaks.append(cost.peak_bytes / 1e6)
            print(f"{SHOPS} × {path[1:]:<28}{peaks[-1]:6.0f} MB", *(Path(folder) / "log").read_text().split()[-6:])
    sys.exit(max(peaks) >= MOST_MEGABYTES)


if __name__ == "__main__":
    main()
