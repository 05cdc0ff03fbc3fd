"""The cookies that a site sets during one visit."""

from http.cookiejar import Cookie

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar


class Cookies:
    """One visit's cookies. They are parsed only if another request follows, which is rare on a quiet night."""

    def __init__(self) -> None:
        self._jar: CookieJar | None = None
        self._unparsed: list[tuple[Response, Request]] = []

    def __bool__(self) -> bool:
        return self._jar is not None or bool(self._unparsed)

    def keep(self, response: Response, request: Request) -> None:
        if b"Set-Cookie" in response.headers:
            self._unparsed.append((Response(response.url, headers=response.headers), request))

    def add_to(self, request: Request) -> None:
        if self:
            self._parsed().add_cookie_header(request)

    def all(self) -> list[Cookie]:
        return list(self._parsed()) if self else []

    def _parsed(self) -> CookieJar:
        if self._jar is None:
            self._jar = CookieJar()
        while self._unparsed:
            self._jar.extract_cookies(*self._unparsed.pop(0))
        return self._jar
