"""Scrapy's decompression, within the download budget."""

import asyncio
from functools import cached_property

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.failures import NotRead
from crawler.network.budget import NoRoom
from domain.outcomes import Outcome

_AT_ONCE = 2  # each may hold the largest allowed body before it is charged


class BudgetedCompression(HttpCompressionMiddleware):
    @cached_property
    def _places(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(_AT_ONCE)

    async def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        if b"Content-Encoding" not in response.headers:
            return response
        async with self._places:
            unpacked = await self._unpack(request, response)
        # An error's traceback would keep the body alive, so each is raised where no variable holds it.
        if isinstance(unpacked, Exception):
            raise unpacked
        return unpacked

    async def _unpack(self, request: Request, response: Response) -> Response | Exception:
        try:
            unpacked = await super().process_response(request, response)
            assert isinstance(unpacked, Response)
            request.meta["share"].make_room(len(unpacked.body))
        except NoRoom:
            return NoRoom()
        except IgnoreRequest:
            limit = request.meta["download_maxsize"]
            return NotRead(Outcome.TOO_LARGE, f"{request.url} unpacks to more than {limit:,} bytes")
        except Exception as error:  # each decompressor has errors of its own
            return NotRead(Outcome.UNREADABLE, f"{request.url} cannot be decoded ({type(error).__name__})")
        return unpacked
