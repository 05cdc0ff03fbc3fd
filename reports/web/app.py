"""Putting the app together."""

import logging
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from threading import Event, Thread

from fastapi import APIRouter, FastAPI

from domain.errors import LetraChicaError
from reports.pages.routes import API
from reports.web import errors, files, reading, writing
from reports.web.guard import Guard
from reports.web.service import Service
from storage.summaries.refresh import refresh

UPKEEP_SECONDS = 30  # lists follow a crawl or an import made by another process within this time
STOP_SECONDS = 5  # to wait for upkeep on stopping; what it leaves undone is redone on the next start

Chore = Callable[[Event], object]  # it should return soon once the event is set

log = logging.getLogger("letrachica")


def build_app(
    service: Service,
    *,
    hosts: Collection[str] = (),
    any_address: bool = False,
    routers: Sequence[APIRouter] = (),
    chores: Sequence[Chore] = (),
) -> FastAPI:
    """Build the web app.

    Answer to loopback, to `hosts`, and with `any_address` to every IP address and dotless name. The app closes the
    archive.
    """

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        stop = Event()
        upkeep = (lambda _: refresh(service.archive), *chores)
        threads = [Thread(target=_repeat, args=(chore, stop), daemon=True) for chore in upkeep]
        for thread in threads:
            thread.start()
        yield
        stop.set()
        for thread in threads:
            thread.join(STOP_SECONDS)
        service.archive.close()

    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(
        title="Letra Chica",
        version="1",
        openapi_url=f"/{API}openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.service = service
    for router in (*routers, files.router(), writing.router(), reading.router()):
        app.include_router(router)
    for kind in errors.HANDLED:
        app.add_exception_handler(kind, errors.answer_failure)
    app.add_middleware(Guard, names=hosts, any_address=any_address)
    return app


def _repeat(chore: Chore, stop: Event) -> None:
    while not stop.is_set():
        try:
            chore(stop)
        except LetraChicaError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("upkeep failed, and will be tried again")
        stop.wait(UPKEEP_SECONDS)
