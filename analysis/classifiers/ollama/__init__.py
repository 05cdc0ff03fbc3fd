"""A language model, served by Ollama, names the categories. Without a sound answer the clause stays pending."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path

from analysis.classifiers import Case, Label
from analysis.classifiers.ollama.answers import AnswerCache, UnsoundAnswer, read_answer
from analysis.classifiers.ollama.prompts import Prompter, Request
from analysis.classifiers.ollama.server import NoAnswer, Server

__all__ = ["OllamaClassifier", "Prompter", "Server"]

# The second try samples, since at zero the same fault would come back.
TEMPERATURES = (0.0, 0.4)

log = logging.getLogger(__name__)


class OllamaClassifier:
    def __init__(self, server: Server, prompter: Prompter, *, cache: Path | None = None, seed: int = 0) -> None:
        self._server, self._prompter, self._seed = server, prompter, seed
        self._cache = AnswerCache(cache)
        self._reported: set[str] = set()
        self.version = f"ollama-{server.model}-{prompter.version}-{seed}"

    def classify(self, cases: Sequence[Case]) -> list[list[Label] | None]:
        return [self._labels(case) for case in cases]

    def _labels(self, case: Case) -> list[Label] | None:
        request = self._prompter.request(case)
        if not request.passages:
            return []
        try:
            quotes = self._quotes(request)
        except (NoAnswer, UnsoundAnswer) as problem:
            if str(problem) not in self._reported:
                self._reported.add(str(problem))
                log.warning("clauses stay pending: %s", problem)
            return None
        # A language model gives no probability, so its yes is averaged with the detector's own chance.
        return [Label(slug, (1 + case.chances.get(slug, 0.0)) / 2, quote) for slug, quote in quotes.items()]

    def _quotes(self, request: Request) -> dict[str, str]:
        question = [self._server.model, self._seed, request.messages, request.schema]
        key = hashlib.sha256(json.dumps(question).encode()).hexdigest()
        try:
            return read_answer(self._cache.get(key), request)
        except UnsoundAnswer as error:  # not cached, or damaged there
            fault = error
        for temperature in TEMPERATURES:
            try:
                answer = self._server.ask(request, temperature=temperature, seed=self._seed)
                quotes = read_answer(answer, request)
            except UnsoundAnswer as error:
                fault = error
            else:
                self._cache.put(key, answer)
                return quotes
        raise fault
