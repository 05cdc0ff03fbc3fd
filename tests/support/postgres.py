"""A real PostgreSQL server in a temporary folder, on a loopback port."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path


def find_postgres():
    """The folder of the server's programs. Debian keeps them off PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), reverse=True), shutil.which("pg_ctl")]
    return Path(found[0]).resolve().parent if found[0] else None


class Postgres:
    def __init__(self, port, start, stop):
        self.port, self._start, self._stop = port, start, stop

    @contextmanager
    def stopped(self):
        self._stop()
        try:
            yield
        finally:
            self._start()

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, database="postgres"):
        import psycopg

        with psycopg.connect(self.url(database), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, template="template1"):
        name = f"archive_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def new_archive(self):
        """A database that is already migrated, with an identity of its own."""
        url = self.new_database(self._template)
        self.execute("UPDATE identity SET id = gen_random_uuid()", url.rpartition("/")[2])
        return url

    @cached_property
    def _template(self):
        from storage.archive import Archive

        Archive(url := self.new_database()).close()
        return url.rpartition("/")[2]


def _memory():
    """A folder in memory, if a roomy one exists. Each database is 400 files, which a disk takes a second to delete."""
    folder = Path("/dev/shm")
    return folder if folder.is_dir() and shutil.disk_usage(folder).free > 4 * 2**30 else None


@contextmanager
def running_postgres():
    programs = find_postgres()
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(dir=_memory()) as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c max_wal_size=128MB"
        start = partial(run, "pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        start()
        try:
            yield Postgres(port, start, partial(run, "pg_ctl", "-w", "-m", "fast", "stop"))
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
