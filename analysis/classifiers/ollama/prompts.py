"""The question put to the language model. A clause enters it only as a JSON string."""

import json
import random
import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from analysis.classifiers import Case
from analysis.retrieval.base import digest
from domain.findings import LabelledClause, SimilarClause
from domain.taxonomy import categories
from domain.text import clean, sentences

Form = Literal["zero-shot", "few-shot", "rag"]

MAX_FINDINGS = 3  # the most that the 2025 paper allows a clause
PASSAGE_CHARACTERS = 300  # a longer sentence is quoted in part, which bounds the answer
EXAMPLE_CHARACTERS = 1200  # holds nine in ten of the corpus's clauses whole
ANSWER_TOKENS = 600  # three findings with the longest passages
CHARACTERS_PER_TOKEN = 2.5  # on the low side for Spanish, so that a prompt is never longer than we think

_PASSAGE = re.compile(rf"\S(?:.{{0,{PASSAGE_CHARACTERS - 2}}}\S)?(?!\S)|\S{{{PASSAGE_CHARACTERS}}}")
# Chat templates mark turns with angle or square brackets, and quotes and backslashes upset the answer's grammar.
_LOOK_ALIKES = str.maketrans('<>[]"\\', "‹›()”/")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    passages: tuple[str, ...]
    slugs: tuple[str, ...]
    least_findings: int
    messages: tuple[dict[str, str], ...]

    @property
    def tokens(self) -> float:
        return sum(len(message["content"]) for message in self.messages) / CHARACTERS_PER_TOKEN

    @property
    def schema(self) -> dict[str, Any]:
        """Return the JSON schema of the answer, which allows only our categories and the clause's own passages."""
        finding = _object(category={"enum": list(self.slugs)}, evidence={"enum": list(dict.fromkeys(self.passages))})
        limits = {"minItems": self.least_findings, "maxItems": MAX_FINDINGS}
        return _object(findings={"type": "array", "items": finding, **limits})


class Prompter:
    """Builds the prompts.

    `examples` are what a few-shot prompt chooses from. `slugs` narrows the categories on offer.
    """

    def __init__(
        self,
        form: Form,
        examples: Sequence[LabelledClause] = (),
        *,
        shots: int = 1,
        slugs: Collection[str] | None = None,
        seed: int = 0,
    ) -> None:
        self._form = form
        self._slugs = tuple(slug for slug in categories() if slugs is None or slug in slugs)
        self._shots = choose_shots(examples, shots, seed) if form == "few-shot" else []
        wording = [self._instructions(language, assumed) for language in _wording() for assumed in (False, True)]
        self.version = f"{form}-{digest(repr(wording), self._shots)}"

    def request(self, case: Case) -> Request:
        shown: Sequence[LabelledClause | SimilarClause] = case.similar if self._form == "rag" else self._shots
        examples = [
            {"clause": as_data(clean(example.text)[:EXAMPLE_CHARACTERS]), "categories": example.categories}
            for example in shown
            if example.categories or not case.assume_abusive
        ]
        passages = tuple(part for sentence in sentences(case.text) for part in _PASSAGE.findall(as_data(sentence)))
        # The clause comes last, so that Ollama can reuse its work on all that goes before.
        data = {"examples": examples, "clause": passages} if examples else {"clause": passages}
        messages = (
            {"role": "system", "content": self._instructions(case.language, case.assume_abusive)},
            {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
        )
        return Request(case.text, passages, self._slugs, int(case.assume_abusive), messages)

    def _instructions(self, language: str, assume_abusive: bool) -> str:
        wording = _wording().get(language, _wording()["en"])
        entries = (categories()[slug] for slug in self._slugs)
        lines = (f"- {e.slug}: {e.definition_es if language == 'es' else e.definition_en}" for e in entries)
        return wording["task"].format(categories="\n".join(lines)) + wording["abusive" if assume_abusive else "open"]


def as_data(text: str) -> str:
    """Replace the characters that could end a chat turn, keeping every position unchanged."""
    return _UNPRINTABLE.sub(" ", text.translate(_LOOK_ALIKES))


def choose_shots(examples: Sequence[LabelledClause], shots: int, seed: int) -> list[LabelledClause]:
    """Choose few-shot examples as the papers do: for each label, the median of each of `shots` bins by length."""
    by_label: dict[str, list[LabelledClause]] = {}
    for example in sorted(examples, key=lambda example: (len(example.text), example.text)):
        for label in example.categories or ("",):
            by_label.setdefault(label, []).append(example)
    medians = (rows[len(rows) * (2 * n + 1) // (2 * shots)] for rows in by_label.values() for n in range(shots))
    chosen = list(dict.fromkeys(medians))
    random.Random(seed).shuffle(chosen)
    return chosen


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@cache
def _wording() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("prompts.toml").read_text("utf-8"))
