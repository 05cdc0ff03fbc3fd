"""The web app, wired to the settings."""

import secrets
import socket
import sys
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

import uvicorn
from fastapi import APIRouter, FastAPI

from analysis.diff import compare
from domain.errors import LetraChicaError
from letrachica.archives import open_archive
from letrachica.checking.web import check_router
from letrachica.operations.monitoring import monitoring_routes
from letrachica.progress import QUIET, Progress
from letrachica.publishing.site import publisher, refresh
from letrachica.research.semantic_search import meaning_index
from letrachica.research.study_route import study_router
from letrachica.settings import Settings, load_settings
from reports.check.routes import MENU_ENTRY
from reports.pages.rendering import NavEntry
from reports.web.app import build_app
from reports.web.guard import is_loopback
from reports.web.service import Service
from reports.web.visitors import Visitors


def create_app(settings: Settings, routers: Sequence[APIRouter] = (), navigation: Sequence[NavEntry] = ()) -> FastAPI:
    """The pages and the API, with any further routes and entries for the menu. Without a token it is read-only."""
    archive = open_archive(settings)
    refresh(archive)
    index = meaning_index(settings, archive)
    menu = [MENU_ENTRY, *navigation]
    site = replace(publisher(settings), navigation=menu, meaning=bool(index))
    loopback_only = all(map(is_loopback, (settings.host, *settings.allowed_hosts)))
    visitors = Visitors(settings.public_url, settings.publish_provisional, loopback_only)
    return build_app(
        Service(archive, site, compare, settings.token, index.closest if index else None, visitors),
        hosts=[settings.host, *settings.allowed_hosts, *filter(None, [urlsplit(settings.public_url or "").hostname])],
        any_address=not is_loopback(settings.host),
        routers=[monitoring_routes(settings, archive), check_router(settings), study_router(), *routers],
        chores=[index.update] if index else [],
    )


def serve(settings: Settings | None = None, progress: Progress = QUIET) -> None:
    """Serve until interrupted."""
    settings = settings or load_settings()
    # A token of our own must be shown, and whatever is not shown on a terminal ends up in a log.
    on_terminal = sys.stderr.isatty() and progress is not QUIET
    made_up = settings.token is None and is_loopback(settings.host) and on_terminal
    if made_up:
        settings = settings.model_copy(update={"token": secrets.token_urlsafe()})
    with _listen(settings.host, settings.port) as listener:
        app = create_app(settings)
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        progress.say(f"Serving at http://{host}:{listener.getsockname()[1]}/")
        if made_up:
            progress.say(f"To review findings, sign in with this token: {settings.token}")
        elif settings.token is None:
            progress.say("Read-only: set LETRACHICA_TOKEN to allow reviews.")
        # With no logging of its own, uvicorn's lines take our format and lose their secrets.
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="warning",
            server_header=False,
            forwarded_allow_ips=list(settings.trusted_proxies),
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise LetraChicaError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # asyncio sets this only on its own sockets. Without it, each body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
