"""Checking the language model's answers, and keeping the sound ones."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from analysis.classifiers.ollama.prompts import MAX_FINDINGS, Request, as_data

LOCK_WAIT = 30  # seconds to wait for another process that is writing the cache


class UnsoundAnswer(Exception):
    """The model answered, but not with something that we may publish."""


class _Finding(BaseModel, extra="forbid", strict=True):
    category: str
    evidence: str


class _Answer(BaseModel, extra="forbid", strict=True):
    findings: list[_Finding] = Field(max_length=MAX_FINDINGS)


def read_answer(answer: str, request: Request) -> dict[str, str]:
    """Validate the answer, and return each category with its verbatim evidence. A server may ignore the schema."""
    try:
        findings = _Answer.model_validate_json(answer).findings
    except ValidationError:
        raise UnsoundAnswer("the model's answer does not follow the schema") from None
    if len(findings) < request.least_findings:
        raise UnsoundAnswer("the model gave no category")
    quotes: dict[str, str] = {}
    for finding in findings:
        if finding.category not in request.slugs:
            raise UnsoundAnswer("the model gave a category that was not on offer")
        quote = as_data(finding.evidence).strip()
        start = as_data(request.text).find(quote)
        if not quote or start < 0:
            raise UnsoundAnswer("the model quoted words that are not in the clause")
        quotes.setdefault(finding.category, request.text[start : start + len(quote)])
    return quotes


class AnswerCache:
    """The model's stored answers. Storage errors are ignored, and without a path nothing is kept."""

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def get(self, key: str) -> str:
        """Return the stored answer, or ""."""
        with suppress(sqlite3.Error, OSError), closing(self._connect()) as database:
            for (answer,) in database.execute("SELECT answer FROM answers WHERE key = ?", (key,)):
                return str(answer)
        return ""

    def put(self, key: str, answer: str) -> None:
        with suppress(sqlite3.Error, OSError), closing(self._connect()) as database, database:
            database.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", (key, answer))

    def _connect(self) -> sqlite3.Connection:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._path or ":memory:", timeout=LOCK_WAIT)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT NOT NULL)")
        except sqlite3.Error as error:
            database.close()
            if self._path and error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                self._path.unlink(missing_ok=True)  # the next call starts a new one
            raise
        return database
