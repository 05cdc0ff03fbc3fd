"""The web app in tests: in this process, or on a loopback port for a browser."""

import socket
from contextlib import contextmanager
from threading import Thread

import pytest
import uvicorn
from fastapi.testclient import TestClient
from lxml import html

from letrachica.publishing.serving import create_app
from letrachica.settings import load_settings

TOKEN = "a-token-for-the-tests"
# For tests of markup and HTTP, which the kind of database cannot affect.
ON_SQLITE = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def client_for(database, base_url="http://localhost", **settings):
    return TestClient(create_app(load_settings(db=database, **settings)), base_url=base_url)


def words(markup):
    return " ".join(html.fromstring(markup).text_content().split())


@contextmanager
def listening(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = Thread(target=server.run, args=([listener],))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
