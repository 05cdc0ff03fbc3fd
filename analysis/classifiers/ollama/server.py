"""Talking to Ollama. A server that is down is noticed once, and then left alone for a while."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx
import ollama
from pydantic import BaseModel, Field

from analysis.classifiers.ollama.answers import UnsoundAnswer
from analysis.classifiers.ollama.prompts import ANSWER_TOKENS, Request
from domain.errors import BadInput

PROBE_SECONDS = 4.0  # describing a model does not load it, so a live server answers at once
FAILURES_IN_A_ROW = 2  # one may be the clause's fault
REST_SECONDS = 300.0  # long enough to get through a night's clauses, short enough for a worker to notice a restart
_CLOUD_NAME = re.compile(r"[:-]cloud$", re.IGNORECASE)


class _Described(BaseModel):
    remote_host: str | None = None
    info: dict[str, Any] | None = Field(default=None, alias="model_info")


class NoAnswer(Exception):
    """The model could not be asked."""


class Server:
    def __init__(self, url: str, model: str, *, timeout: float, context: int, remote: bool = False) -> None:
        """`remote` allows a model that the server runs elsewhere, such as in Ollama's cloud."""
        self.model, self._context, self._remote = model, context, remote
        if _CLOUD_NAME.search(model):
            self._require_remote()
        try:
            self._name = f"Ollama at {urlsplit(url).netloc.rpartition('@')[2]}"  # without a password
            self._probe = httpx.Client(base_url=url, **_transport(min(timeout, PROBE_SECONDS)))
            self._chat = ollama.Client(url, **_transport(timeout))
        except (ValueError, httpx.InvalidURL):
            raise BadInput("setting ollama_url: not a valid address") from None
        self._seen_alive = False
        self._failures = 0
        self._resting_until = 0.0
        self._cause = ""

    def check(self) -> None:
        """Raise NoAnswer unless the server is there and has the model, and BadInput if it would send clauses on."""
        if time.monotonic() < self._resting_until:
            raise NoAnswer(self._cause)
        if self._seen_alive:
            return
        with self._watched(tolerated=1):
            # Not the ollama client's `show`, which drops `remote_host`.
            response = self._probe.post("api/show", json={"model": self.model})
            if not response.is_success:
                raise ollama.ResponseError(response.text, response.status_code)
            described = _Described.model_validate_json(response.content)
            limits = [int(value) for name, value in (described.info or {}).items() if name.endswith(".context_length")]
        if described.remote_host:
            self._require_remote()
        self._context = min([self._context, *filter(None, limits)])
        self._seen_alive = True

    def ask(self, request: Request, *, temperature: float, seed: int) -> str:
        self.check()
        if request.tokens + ANSWER_TOKENS > self._context:
            # Ollama would cut the prompt short and say nothing.
            raise NoAnswer(
                f"the prompt would not fit in {self._context} tokens, the smaller of ollama_context and the model's own"
            )
        options = {"temperature": temperature, "seed": seed, "num_ctx": self._context, "num_predict": ANSWER_TOKENS}
        with self._watched(tolerated=FAILURES_IN_A_ROW):
            reply = self._chat.chat(self.model, request.messages, format=request.schema, options=options, think=False)
        self._failures = 0
        if reply.done_reason != "stop":
            raise UnsoundAnswer("the model did not finish its answer")
        return reply.message.content or ""

    def _require_remote(self) -> None:
        if not self._remote:
            raise BadInput(
                f"the Ollama model {self.model!r} runs on another host, which would be sent every flagged clause; "
                "choose a local model, or set ollama_remote = true"
            )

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


def _transport(seconds: float) -> dict[str, Any]:
    # Clauses go to this address and no other: through no proxy, and after no redirect.
    timeout = httpx.Timeout(seconds, connect=min(seconds, PROBE_SECONDS))
    return {"timeout": timeout, "follow_redirects": False, "trust_env": False}
