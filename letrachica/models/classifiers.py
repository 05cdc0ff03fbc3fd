"""The retriever and the classifier that the settings choose."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.classifiers import Classifier
from analysis.classifiers.vote import VoteClassifier
from analysis.examples import builtin_examples
from analysis.retrieval import Bm25Retriever, Retriever
from analysis.retrieval.dense import DenseRetriever
from analysis.retrieval.hybrid import HybridRetriever
from analysis.retrieval.rerank import Reranker
from detector.encoder import Encoder
from domain.findings import LabelledClause
from letrachica.models.corpus import installed_examples
from letrachica.settings import Settings

if TYPE_CHECKING:
    from analysis.classifiers.ollama import Server

LANGUAGES = ("es", "en")


def knowledge_base(settings: Settings, language: str = "es") -> list[LabelledClause]:
    """The built-in examples and, for Spanish, the corpus if it is installed."""
    return [*builtin_examples(language), *(installed_examples(settings.home) if language == "es" else ())]


def count_examples(settings: Settings) -> list[dict[str, Any]]:
    rows = []
    for language in LANGUAGES:
        examples = knowledge_base(settings, language)
        abusive = Counter(example.source for example in examples if example.categories)
        for source, count in Counter(example.source for example in examples).items():
            rows.append({"language": language, "source": source, "clauses": count, "abusive": abusive[source]})
    return rows


def load_retriever(settings: Settings, language: str = "es", encoder: Encoder | None = None) -> Retriever:
    """Over the knowledge base, with its indexes kept in the home. Pass the detector's encoder to load only one."""
    return build_retriever(settings, knowledge_base(settings, language), settings.home / "cache" / "indexes", encoder)


def build_retriever(
    settings: Settings, examples: Sequence[LabelledClause], folder: Path | None = None, encoder: Encoder | None = None
) -> Retriever:
    """Over these examples alone."""
    method = retrieval_method(settings)
    parts: list[Retriever] = []
    if method != "dense":
        parts.append(Bm25Retriever(examples, folder))
    if method != "bm25":
        parts.append(DenseRetriever(examples, encoder or Encoder(settings.encoder, settings.text_cache), folder))
    retriever = HybridRetriever(*parts) if method == "hybrid" else parts[0]
    return Reranker(retriever, settings.reranker) if settings.rerank else retriever


def retrieval_method(settings: Settings) -> str:
    if settings.retrieval == "auto":
        return "hybrid" if settings.semantic else "bm25"
    return settings.retrieval


def load_classifier(settings: Settings, language: str = "es") -> Classifier:
    """`vote` or `ollama`. The `local` one comes with its model."""
    if settings.classifier == "local":
        raise ValueError("the local classifier is loaded by load_analyzer")
    if settings.classifier == "vote":
        return VoteClassifier()
    return ollama_classifier(settings, knowledge_base(settings, language))


def ollama_classifier(
    settings: Settings, examples: Sequence[LabelledClause], *, slugs: Collection[str] | None = None, seed: int = 0
) -> Classifier:
    from analysis.classifiers.ollama import OllamaClassifier, Prompter

    prompter = Prompter(settings.ollama_prompt, examples, shots=settings.ollama_shots, slugs=slugs, seed=seed)
    cache = settings.text_cache / "ollama.db" if settings.text_cache else None
    return OllamaClassifier(ollama_server(settings), prompter, cache=cache, seed=seed)


def ollama_server(settings: Settings) -> "Server":
    from analysis.classifiers.ollama import Server

    return Server(
        settings.ollama_url,
        settings.ollama_model,
        timeout=settings.ollama_timeout,
        context=settings.ollama_context,
        remote=settings.ollama_remote,
    )
