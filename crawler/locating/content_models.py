"""The paper's two trained approaches, which judge a page by its text alone."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

Vectors = NDArray[np.float32]
Encode = Callable[[Sequence[str]], Vectors]

# The paper's own settings, so that nothing is tuned on the few pages that we measure with.
REGULARISATION = 0.01
HIDDEN_UNITS, BATCH, EPOCHS = 110, 20, 200

PASSAGE = 500  # characters, about the 128 tokens that the encoder reads
PASSAGES = 6  # spread over the page, since its start is often a banner


def bag_of_words_regression(texts: Sequence[str], truth: Sequence[bool], unseen: Sequence[str]) -> list[bool]:
    """Learn from `texts`, and say of each unseen text whether it is terms."""
    model = make_pipeline(
        CountVectorizer(strip_accents="unicode"), LogisticRegression(C=REGULARISATION, max_iter=1000)
    ).fit(texts, truth)
    return [bool(said) for said in model.predict(unseen)]


def neural_network(vectors: Vectors, truth: Sequence[bool], unseen: Vectors) -> list[bool]:
    """Train on `vectors`, and say of each unseen page whether it is terms.

    One hidden ReLU layer and a sigmoid. scikit-learn's weight decay stands in for the paper's dropout.
    """
    model = MLPClassifier((HIDDEN_UNITS,), batch_size=min(BATCH, len(truth)), max_iter=EPOCHS, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the epochs are fixed on purpose
        model.fit(vectors, truth)
    return [bool(said) for said in model.predict(unseen)]


def embed_pages(texts: Sequence[str], encode: Encode) -> Vectors:
    """One unit vector a page: the mean of its passages."""
    passages = [_passages(text) for text in texts]
    vectors = encode([passage for page in passages for passage in page])
    ends = np.cumsum([len(page) for page in passages])[:-1]
    means = np.array([page.mean(axis=0) for page in np.split(vectors, ends)], np.float32)
    unit: Vectors = means / np.maximum(np.linalg.norm(means, axis=1, keepdims=True), np.finfo(np.float32).tiny)
    return unit


def _passages(text: str) -> list[str]:
    step = max(PASSAGE, len(text) // PASSAGES)
    return [text[at : at + PASSAGE] for at in range(0, len(text), step)][:PASSAGES] or [""]
