"""From labelled clauses, as a person gives them, to a detector."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from detector.encoder import Encoder
from detector.fitting import fit_detector
from detector.grams import tokenise
from detector.model import Detector
from domain.errors import BadInput
from domain.findings import LabelledClause
from domain.language import detect_language
from domain.text import clean

SECOND_LANGUAGE = 0.2  # the share of the rows from which the model is trusted with a language
LANGUAGE_SAMPLE = 500  # rows


def train_detector(
    rows: Sequence[LabelledClause],
    language: str | None = None,
    encoder: Encoder | None = None,
    seed: int = 0,
) -> Detector:
    """Train a detector on these rows alone. `seed` draws the folds on which it is calibrated."""
    kept = usable_rows(rows)
    if not any(row.categories for row in kept):
        raise BadInput("training needs at least one clause with a category")
    return fit_detector(kept, (language,) if language else languages_of(kept), encoder=encoder, seed=seed)


def usable_rows(rows: Sequence[LabelledClause]) -> list[LabelledClause]:
    """Return the rows that have at least one word, with their text tidied."""
    return [replace(row, text=_tidy(row.text)) for row in rows if tokenise(row.text)]


def languages_of(rows: Sequence[LabelledClause]) -> tuple[str, ...]:
    """Return the rows' languages, the commonest first; Spanish when they are too short to tell."""
    sample = [row.text for row in rows[:: len(rows) // LANGUAGE_SAMPLE + 1]]
    counts = Counter(map(detect_language, sample))
    common = [name for name, count in counts.most_common() if name != "und" and count >= SECOND_LANGUAGE * len(sample)]
    return tuple(common) or (detect_language(" ".join(sample)).replace("und", "es"),)


def _tidy(text: str) -> str:
    return "\n".join(map(clean, text.splitlines()))
