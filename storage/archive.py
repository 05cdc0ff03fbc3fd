"""Opening the archive, and its transactions."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.orm import Session

from domain.errors import ArchiveError, BadInput, MissingDependency
from storage import schema
from storage.sqlite_files import PRIVATE

BUSY_SECONDS = 120  # a writer waits this long for another, which may be storing a batch of long documents
CONNECT_SECONDS = 10
SMALLEST_PAGE = 512  # bytes; SQLite would take some shorter files for empty, and overwrite them
_SERVER_ADDRESS = re.compile(r"^postgres(?:ql)?(?:\+\w+)?[:;]|\b(?:host|dbname|password)=|:[^/\\]*@", re.IGNORECASE)


class ConnectionLost(ArchiveError):
    """The server does not answer, which may pass."""


class Archive:
    """A database of merchants' terms. Every query takes a session from `read` or `write`.

    Opening migrates it to `upgrade_to`; with None it is left as it is, and only plain queries are safe.
    """

    def __init__(
        self,
        location: str | Path,
        *,
        create: bool = True,
        upgrade_to: str | None = schema.LATEST,
        keep_copy: bool = True,
    ) -> None:
        self.url = _parse(str(location))
        self.path = Path(self.url.database) if self.url.drivername == "sqlite" and self.url.database else None
        self.name = str(self.path or self.url.set("postgresql", query={}).render_as_string(hide_password=True))
        if self.path:
            _prepare_file(self.path, create=create)
        self.summarised_at: object = None  # the `state` in which the derived tables were last found up to date
        self._watcher: Connection | None = None
        self._watching = threading.Lock()
        self.engine = _sqlite_engine(self.url) if self.path else _postgres_engine(self.url)
        try:
            with self.named_errors("open"):
                self.revision = schema.revision_of(self.engine, self.name)
                if upgrade_to and upgrade_to != self.revision:
                    schema.upgrade(self.engine, self.name, upgrade_to, keep_copy=keep_copy)
                    self.revision = upgrade_to
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Open a session with one consistent view, which never waits for a writer."""
        engine = self.engine if self.path else self.engine.execution_options(isolation_level="REPEATABLE READ")
        with self.named_errors("read"), Session(engine) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Open a session that is committed whole on leaving, or not at all."""
        engine = self.engine.execution_options(writing=True)
        with self.named_errors("write to"), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    def state(self) -> object:
        """Return a value that stays the same only for as long as nobody writes."""
        if not self.path:
            with self.read() as session:
                return session.scalar(text("SELECT CAST(pg_current_snapshot() AS text)"))
        with self.named_errors("read"), self._watching:
            self._watcher = self._watcher or self.engine.connect()  # it counts the other connections' writes
            with self._watcher.begin():
                return self._watcher.scalar(text("PRAGMA data_version"))

    def close(self) -> None:
        with self._watching:
            if self._watcher:
                self._watcher.close()
            self._watcher = self.summarised_at = None
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def named_errors(self, action: str) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            kind = ConnectionLost if not self.path and _is_outage(error) else ArchiveError
            raise kind(f"cannot {action} the database {self.name}: {cause}") from error


def _is_outage(error: DBAPIError) -> bool:
    # A failure to connect has no SQL state, whether the server is down or lacks the database.
    unconnected = isinstance(error, OperationalError) and not getattr(error.orig, "sqlstate", None)
    return error.connection_invalidated or (unconnected and "does not exist" not in str(error.orig))


def _prepare_file(path: Path, *, create: bool) -> None:
    if path.is_dir():
        raise BadInput(f"{path} is a folder, and the database must be a file")
    size = path.stat().st_size if path.exists() else 0
    if 0 < size < SMALLEST_PAGE:
        raise ArchiveError(f"cannot open the database {path}: file is not a database")
    if not size and not create:
        raise BadInput(f"there is no archive at {path}" + ": the file is empty" * path.exists())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise BadInput(f"cannot keep the archive in {path.parent}: it is not a folder") from None
    if not path.exists():
        path.touch(PRIVATE)


def _parse(location: str) -> URL:
    # No message repeats the address: where it is malformed, we cannot tell which part is the password.
    if "://" not in location:
        if _SERVER_ADDRESS.search(location):
            raise BadInput("a PostgreSQL address must have the form postgresql://USER@HOST/DATABASE")
        return URL.create("sqlite", database=str(Path(location).expanduser().absolute()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise BadInput("the database address is not a valid URL") from None
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        if "@" in f"{url.host}{url.database}":
            raise BadInput("in the database address, write an @ in the password as %40, or use PGPASSWORD")
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite" or url.database in (None, "", ":memory:"):
        raise BadInput("the database must be an SQLite file or a postgresql:// address")
    return _parse(str(url.database))


def _to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, json_serializer=_to_json, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # we begin transactions ourselves, so that they cover reads and DDL too
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads first and asks for the lock later fails at once instead of waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")

    return engine


def _postgres_engine(url: URL) -> Engine:
    options = {"connect_timeout": CONNECT_SECONDS, "client_encoding": "utf8"}
    try:
        return create_engine(url, pool_pre_ping=True, connect_args=options, json_serializer=_to_json)
    except ImportError:
        raise MissingDependency('PostgreSQL needs its extra: in the checkout, pip install ".[postgres]"') from None
