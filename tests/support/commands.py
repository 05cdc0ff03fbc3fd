"""The command line without the cost of starting Python."""

import logging
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from unittest import mock

from letrachica.cli.running import run_command
from letrachica.logs import set_own_level


def run_in_process(arguments):
    status = 0
    with (
        _captured(1, "stdout") as out,
        _captured(2, "stderr") as err,
        _logs_restored(),
        mock.patch.dict(os.environ),
        mock.patch.object(sys, "argv", ["letrachica", *arguments]),
    ):
        try:
            run_command()
        except SystemExit as stop:
            status = stop.code or 0
    return subprocess.CompletedProcess(arguments, status, *out, *err)


@contextmanager
def _captured(descriptor, name):
    """By descriptor, so that what child processes print is kept too."""
    text, before = [], os.dup(descriptor)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        os.dup2(file.fileno(), descriptor)
        try:
            with open(descriptor, "w", 1, "utf-8", closefd=False) as stream, mock.patch.object(sys, name, stream):
                yield text
        finally:
            os.dup2(before, descriptor)
            os.close(before)
        file.seek(0)
        text.append(file.read())


@contextmanager
def _logs_restored():
    with mock.patch.object(logging.root, "handlers", []):
        try:
            yield
        finally:
            logging.captureWarnings(False)
            set_own_level(logging.NOTSET)
