"""A web archive on loopback, which can be made to misbehave."""

from datetime import UTC, datetime

from letrachica.demonstration.web_archive import WebArchive
from tests.support.web import Answer, Shop


def at(day):
    return datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)


class Wayback(Shop):
    """`meddle` gets each path first, and may give an answer of its own."""

    def __init__(self):
        super().__init__()
        self.held, self.meddle, self.pages = WebArchive(rows_a_page=3), lambda path: None, self

    def add(self, url, pages):
        self.held.captures += [(at(day), url, page) for day, page in pages.items()]

    def get(self, path, _):
        if answer := self.meddle(path):
            return answer
        status, headers, body = self.held.answer(path)
        return Answer(body, status, headers)

    @property
    def replays(self):
        return [path for path in self.paths if path.startswith("/web/")]
