"""Talking to Ollama. A server that is down is noticed once, and then left alone for a while."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import ollama

from analysis.classifiers.ollama.answers import UnsoundAnswer
from analysis.classifiers.ollama.prompts import ANSWER_TOKENS, Request
from domain.errors import BadInput

PROBE_SECONDS = 4.0  # describing a model does not load it, so a live server answers at once
FAILURES_IN_A_ROW = 2  # one may be the clause's fault
REST_SECONDS = 300.0  # long enough to get through a night's clauses, short enough for a worker to notice a restart


class NoAnswer(Exception):
    """The model could not be asked."""


class Server:
    def __init__(self, url: str, model: str, *, timeout: float, context: int) -> None:
        self.model, self.context = model, context
        try:
            self._name = f"Ollama at {urlsplit(url).netloc.rpartition('@')[2]}"  # without a password
            self._probe = _client(url, min(timeout, PROBE_SECONDS))
            self._chat = _client(url, timeout)
        except (ValueError, httpx.InvalidURL):
            raise BadInput("setting ollama_url: not a valid address") from None
        self._seen_alive = False
        self._failures = 0
        self._resting_until = 0.0
        self._cause = ""

    def check(self) -> None:
        """Raise NoAnswer unless the server is there and has the model."""
        if time.monotonic() < self._resting_until:
            raise NoAnswer(self._cause)
        if not self._seen_alive:
            with self._watched(tolerated=1):
                self._probe.show(self.model)
            self._seen_alive = True

    def ask(self, request: Request, *, temperature: float, seed: int) -> str:
        self.check()
        options = {"temperature": temperature, "seed": seed, "num_ctx": self.context, "num_predict": ANSWER_TOKENS}
        with self._watched(tolerated=FAILURES_IN_A_ROW):
            reply = self._chat.chat(self.model, request.messages, format=request.schema, options=options, think=False)
        self._failures = 0
        if reply.done_reason != "stop":
            raise UnsoundAnswer("the model did not finish its answer")
        return reply.message.content or ""

    @contextmanager
    def _watched(self, tolerated: int) -> Iterator[None]:
        try:
            yield
        except (OSError, httpx.HTTPError, ollama.ResponseError, ValueError, TypeError) as error:
            self._cause = f"{self._name} {self._explain(error)}"
            self._seen_alive = False
            self._failures += 1
            if self._failures >= tolerated:
                self._resting_until = time.monotonic() + REST_SECONDS
            raise NoAnswer(self._cause) from None

    def _explain(self, error: Exception) -> str:
        match error:
            case ollama.ResponseError(status_code=404):
                return f"does not have the model; run `ollama pull {self.model}`"
            case ollama.ResponseError():
                return f"answered {error.status_code}: {str(error.error)[:200]!r}"
            case httpx.TimeoutException():
                return "did not answer in time"
            case OSError() | httpx.HTTPError():
                return "cannot be reached; is `ollama serve` running?"
        return "sent something that is not an Ollama answer"


def _client(url: str, seconds: float) -> ollama.Client:
    # Clauses go to this address and no other: through no proxy, and after no redirect.
    timeout = httpx.Timeout(seconds, connect=min(seconds, PROBE_SECONDS))
    return ollama.Client(url, timeout=timeout, follow_redirects=False, trust_env=False)
