"""An Open Terms Archive versions repository."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from crawler.extraction.limits import check_size
from domain.errors import BadInput, MissingDependency
from letrachica.importing.job import MOST_ITEMS, ImportReport, Job, check_count, importing
from letrachica.importing.records import Record, import_records
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings

# A commit's subject is the only mark of its nature. Each has an older spelling.
RECORDED = ("First record of", "Record new changes of", "Start tracking", "Update")
TECHNICAL = ("Apply technical or declaration upgrade on", "Refilter")
_WRITTEN_FILE = re.compile(r"\n?:\d+ 100[0-7]{3} \w+ ([0-9a-f]+) [AMT]")
_DELETED_FILE = re.compile(r"\n?:100[0-7]{3} 0+ \w+ 0+ D")
_DOCUMENT = re.compile(r"([^/]+)/([^/]+)\.md")
# A repository's own configuration can name programs to run, and remotes to fetch missing objects from.
_INERT_GIT = ("--no-pager", "--no-replace-objects", "-c", "core.fsmonitor=false")
_INERT_LOG = ("--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-color", "--no-renames")
_INERT_ENVIRONMENT = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}


@dataclass(frozen=True, slots=True)
class Commit:
    seconds: str
    subject: str
    written: list[tuple[str, str, str]] = field(default_factory=list)  # each file's service, type and object id
    deleted: list[tuple[str, str]] = field(default_factory=list)


def import_repository(
    settings: Settings, folder: Path, terms_type: str | None = None, progress: Progress = QUIET
) -> ImportReport:
    """Import the history of the checked-out branch of a local clone, bare or not."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder; clone the repository first")
    git = Git(folder)
    raw = ("--raw", "--root", "-z", "--no-abbrev", "--encoding=UTF-8", "--format=%at %s")
    log = git.run("log", *_INERT_LOG, *raw, "--topo-order", "--reverse", f"--max-count={MOST_ITEMS + 1}", "HEAD", "--")
    with importing(settings, progress) as job:
        if git.run("rev-parse", "--is-shallow-repository").strip() == b"true":
            job.note("the clone is shallow, so older versions are missing; `git fetch --unshallow` brings them")
        import_records(job, list(_records(job, git, log.decode(errors="replace"))), terms_type)
    return job.report


class Git:
    """Runs git on a repository. Nothing from the repository reaches a command line but object ids."""

    def __init__(self, folder: Path) -> None:
        if not (program := shutil.which("git")):
            raise MissingDependency("importing a repository needs git, which is not installed")
        inner = folder / ".git"
        self._command = (program, f"--git-dir={(inner if inner.exists() else folder).absolute()}", *_INERT_GIT)
        outer = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        self._environment, self._folder = outer | _INERT_ENVIRONMENT, folder

    def run(self, *arguments: str) -> bytes:
        done = subprocess.run(
            [*self._command, *arguments],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("fatal: ")
            raise BadInput(f"git cannot read {self._folder}: {'it has no commits' if 'HEAD' in cause else cause}")
        return done.stdout

    def blob(self, id: str) -> bytes:
        check_size(int(self.run("cat-file", "-s", id)))
        return self.run("cat-file", "blob", id)


def _records(job: Job, git: Git, log: str) -> Iterator[Record]:
    for commit in _commits(log):
        for service, terms_type, blob in commit.written:
            gone = [old for whose, old in commit.deleted if whose == service]
            is_rename = len(gone) == sum(whose == service for whose, _, _ in commit.written) == 1
            with job.item(f"{service}/{terms_type}.md in the commit {commit.subject[:60]!r}"):
                if not (is_rename or commit.subject.startswith(RECORDED + TECHNICAL)):
                    raise BadInput("that is not one of Open Terms Archive's records")
                technical, read = commit.subject.startswith(TECHNICAL), partial(git.blob, blob)
                yield Record(
                    service, terms_type, _time(commit.seconds), technical, read, gone[0] if is_rename else None
                )


def _commits(log: str) -> list[Commit]:
    """Parse the log: a field for each commit's time and subject, then each file's objects and its path."""
    fields, commits = iter(log.split("\0")), list[Commit]()
    for entry in filter(None, fields):
        if not entry.lstrip("\n").startswith(":"):
            seconds, _, subject = entry.partition(" ")
            commits.append(Commit(seconds, subject))
            check_count(len(commits), "the repository")
        elif (document := _DOCUMENT.fullmatch(next(fields))) and not document[1].startswith("."):
            if written := _WRITTEN_FILE.fullmatch(entry):
                commits[-1].written.append((document[1], document[2], written[1]))
            elif _DELETED_FILE.fullmatch(entry):
                commits[-1].deleted.append((document[1], document[2]))
    return commits


def _time(seconds: str) -> datetime:
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        raise BadInput("its date is not valid") from None
