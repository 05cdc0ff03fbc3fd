"""The systems that can be measured. A trainable one sees only its training set: no built-in example or corpus."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from analysis.analyzer import Analyzer
from analysis.classifiers import Case, Classifier
from analysis.classifiers.finetuned import FinetunedModel
from analysis.classifiers.finetuning import finetune
from analysis.classifiers.local import LocalClassifier
from analysis.classifiers.vote import VoteClassifier
from analysis.evaluation.metrics import Answer
from analysis.evaluation.runs import Predictor, System, TrainingSet
from analysis.models import Models
from analysis.retrieval import Retriever
from analysis.semantic import require
from analysis.training import train_detector
from detector.baseline import SvmBaseline
from detector.encoder import Encoder
from domain.errors import BadInput, LetraChicaError
from domain.findings import LabelledClause, VerdictStatus
from domain.text import normal_form
from letrachica.checking.analyzing import LooseClause, analyze_clauses
from letrachica.models.analyzers import load_analyzer, load_encoder
from letrachica.models.classifiers import LANGUAGES, build_retriever, knowledge_base, ollama_classifier, ollama_server
from letrachica.settings import Settings

ANALYZER = "analyzer"
VOTES: dict[str, dict[str, object]] = {
    "vote-bm25": {"retrieval": "bm25", "rerank": False},
    "vote-dense": {"retrieval": "dense", "rerank": False},
    "vote-hybrid": {"retrieval": "hybrid", "rerank": False},
    "vote-reranked": {"retrieval": "hybrid", "rerank": True},
}
PROMPTS = {f"ollama-{form}": form for form in ("zero-shot", "few-shot", "rag")}
SYSTEMS = ("svm", "local", "semantic", *VOTES, *PROMPTS, "finetuned")
NEED_EXTRA = {"semantic", "vote-dense", "vote-hybrid", "vote-reranked", "finetuned"}
CACHING = {"semantic", "vote-dense", "vote-hybrid", "vote-reranked", *PROMPTS}  # embeddings or answers, in the home


def default_systems(settings: Settings) -> list[str]:
    """The quick ones, and those that the settings switch on."""
    semantic = ["semantic", "vote-hybrid"] if settings.semantic else []
    ollama = [f"ollama-{settings.ollama_prompt}"] if settings.classifier == "ollama" else []
    return ["svm", "vote-bm25", "local", *semantic, *ollama]


def trainable(name: str, settings: Settings, base: str | None, epochs: int | None) -> System:
    """Raises now, and not after the other systems' training, for one that cannot run."""
    if name == ANALYZER:
        raise BadInput("the analyzer is scored alone and on --clauses FILE, since it was trained on the corpora")
    if name not in SYSTEMS:
        raise BadInput(f"unknown system {name!r}; the systems are {', '.join(SYSTEMS)}")
    if name in NEED_EXTRA:
        require("sentence_transformers", f"the system {name}")
    encoder = load_encoder(settings.model_copy(update={"semantic": name in NEED_EXTRA or settings.semantic}))
    if name in VOTES:
        return partial(_vote, settings.model_copy(update=VOTES[name]), encoder)
    if name in PROMPTS:
        _need_ollama(settings)
        return partial(_ollama, settings.model_copy(update={"ollama_prompt": PROMPTS[name]}), encoder)
    if name == "finetuned":
        return partial(_finetuned, base or settings.encoder, epochs)
    return _svm if name == "svm" else partial(_local, encoder if name == "semantic" else None)


def analyzer_in_force(
    settings: Settings,
    given: Sequence[LooseClause],
    rows: Sequence[LabelledClause],
    *,
    rules: bool,
    progress: Callable[[str], object],
) -> System:
    """Answers as `analyze --clauses` does, with the headings and dates of `given`."""
    analyzer = load_analyzer(settings, rules=rules)
    known = {normal_form(example.text) for language in LANGUAGES for example in knowledge_base(settings, language)}
    if seen := sum(normal_form(row.text) in known for row in rows):
        progress(f"{seen} of these clauses are among the built-in or installed examples, which flatters the figures.")

    def system(training_set: TrainingSet) -> nullcontext[Predictor]:
        # The task's test rows, taken from `given` since their texts alone would lose the headings.
        asked = [
            loose for loose, row in zip(given, rows, strict=True) if row.categories or not training_set.assume_abusive
        ]
        return nullcontext(
            lambda _: [
                Answer(
                    frozenset(finding["category"] for finding in verdict["findings"]),
                    unanswered=verdict["status"] != VerdictStatus.ANALYSED,
                )
                for verdict in analyze_clauses(analyzer, asked, assume_abusive=training_set.assume_abusive)
            ]
        )

    return system


@contextmanager
def _svm(training_set: TrainingSet) -> Iterator[Predictor]:
    try:
        svm = SvmBaseline(training_set.rows, training_set.seed)
    except ValueError:
        raise BadInput("the training clauses have no words") from None

    def predict(texts: Sequence[str]) -> list[Answer]:
        if training_set.assume_abusive:
            return [Answer(frozenset(slugs)) for slugs in svm.classify(texts)]
        return [Answer(frozenset({"any"} if abusive else ())) for abusive in svm.detect(texts)]

    predict(["-"])  # it is fitted on first use, which must not count as answering
    yield predict


@contextmanager
def _local(encoder: Encoder | None, training_set: TrainingSet) -> Iterator[Predictor]:
    """What `train` and then `analyze --model --no-rules` would answer."""
    detector = train_detector(training_set.rows, training_set.language, encoder, training_set.seed)
    analyzer = Analyzer(
        {training_set.language: Models(detector, LocalClassifier(detector.calibration.name_at))}, rules=False
    )
    yield lambda texts: [
        Answer(frozenset(f.category for f in verdict.findings), unanswered=verdict.status is not VerdictStatus.ANALYSED)
        for verdict in analyzer.judge(texts, language=training_set.language, assume_abusive=training_set.assume_abusive)
    ]


@contextmanager
def _vote(settings: Settings, encoder: Encoder | None, training_set: TrainingSet) -> Iterator[Predictor]:
    yield partial(_classify, VoteClassifier(), _retriever(settings, encoder, training_set), training_set)


@contextmanager
def _ollama(settings: Settings, encoder: Encoder | None, training_set: TrainingSet) -> Iterator[Predictor]:
    slugs = {slug for row in training_set.rows for slug in row.categories}
    classifier = ollama_classifier(settings, training_set.rows, slugs=slugs, seed=training_set.seed)
    retriever = _retriever(settings, encoder, training_set) if settings.ollama_prompt == "rag" else None
    yield partial(_classify, classifier, retriever, training_set)


@contextmanager
def _finetuned(base: str, epochs: int | None, training_set: TrainingSet) -> Iterator[Predictor]:
    with tempfile.TemporaryDirectory() as scratch:
        finetune(training_set.rows, base=base, out=Path(scratch) / "model", epochs=epochs, seed=training_set.seed)
        model = FinetunedModel(Path(scratch) / "model")
        model.classify([Case("-")])  # loads it, which must not count as answering
        yield partial(_classify, model, None, training_set)


def _retriever(settings: Settings, encoder: Encoder | None, training_set: TrainingSet) -> Retriever:
    retriever = build_retriever(settings, training_set.rows, encoder=encoder)
    retriever.similar([training_set.rows[0].text])  # builds its index, which must not count as answering
    return retriever


def _classify(
    classifier: Classifier, retriever: Retriever | None, training_set: TrainingSet, texts: Sequence[str]
) -> list[Answer]:
    """As in the papers, the classifier sees every clause, with no detector before it."""
    similar = retriever.similar(texts) if retriever else [()] * len(texts)
    cases = [
        Case(text, similar=examples, language=training_set.language, assume_abusive=training_set.assume_abusive)
        for text, examples in zip(texts, similar, strict=True)
    ]
    return [
        Answer(
            frozenset(label.category for label in labels or ()),
            frozenset(slug for example in case.similar for slug in example.categories) if retriever else None,
            unanswered=labels is None,
        )
        for case, labels in zip(cases, classifier.classify(cases), strict=True)
    ]


def _need_ollama(settings: Settings) -> None:
    from analysis.classifiers.ollama.server import NoAnswer

    try:
        ollama_server(settings).check()
    except NoAnswer as problem:
        raise LetraChicaError(str(problem)) from None
