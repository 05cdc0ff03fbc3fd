"""Train a model from a labelled file, and write it without putting anything else at risk."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from analysis.classifiers import finetuning
from analysis.classifiers.finetuned import FinetunedModel
from analysis.training import train_detector
from analysis.training.rows import languages_of, usable_rows
from crawler.tables import read_records
from detector.files import LEXICAL, MANIFEST, SEMANTIC, save_detector
from detector.model import Detector
from domain.errors import BadInput, LetraChicaError
from domain.findings import LabelledClause
from domain.taxonomy import category
from letrachica.checking.analyzing import TEXT_HEADERS, clause_text
from letrachica.models.analyzers import FINETUNED, load_analyzer, load_encoder
from letrachica.models.classifiers import LANGUAGES
from letrachica.models.extending import Comparison, Extension
from letrachica.settings import Settings

COLUMNS = {
    "text": TEXT_HEADERS,
    "categories": ("categorías", "category", "categoría"),
    "company": ("empresa", "merchant"),
}
MOST_ROWS = 100_000  # twenty times the corpus; training then takes minutes and several GB
MODEL_FILES = (LEXICAL, SEMANTIC, FINETUNED, MANIFEST)


def read_labelled(path: Path) -> list[LabelledClause]:
    """JSON Lines or a table, with `text`, `categories` (none means fair) and optionally `company`."""
    labelled = read_records(path, COLUMNS, ("text", "categories"), partial(_labelled, source=path.name))
    rows = list(islice(labelled, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise BadInput(f"{path} has more than {MOST_ROWS:,} rows")
    if not rows:
        raise BadInput(f"{path} has no rows")
    return rows


def train(
    settings: Settings,
    rows: Sequence[LabelledClause],
    out: Path,
    *,
    with_builtin: bool = False,
    language: str | None = None,
    finetune: str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    force: bool = False,
    progress: Callable[[str], object] = lambda message: None,
) -> Detector:
    """Write a model to `out`. `finetune` names an encoder to tune.

    From the rows alone, it reads embeddings too when `semantic` is on. `with_builtin` builds on the shipped model,
    and is refused if the result is worse, unless `force` is given.
    """
    if language and not re.fullmatch("[a-z]{2}", language):
        raise BadInput(f"the language must be a two-letter code such as es or en, not {language!r}")
    if epochs and not finetune:
        raise BadInput("--epochs needs --finetune")
    tune = (
        partial(finetuning.finetune, base=finetune, epochs=epochs, seed=seed, progress=progress) if finetune else None
    )
    with replacing_model(out) as folder:
        if with_builtin:
            detector, comparisons = _extend(settings, usable_rows(rows), language, seed, tune, folder)
            for comparison in comparisons:
                progress(str(comparison))
            if not force and (worse := next((each for each in comparisons if each.worse), None)):
                raise LetraChicaError(f"the new model is worse, and was not written; --force writes it. {worse}")
        else:
            detector = train_detector(rows, language, load_encoder(settings), seed)
            if tune:
                tune(rows, out=folder / FINETUNED)
        save_detector(detector, folder)
    return detector


def _extend(
    settings: Settings,
    rows: Sequence[LabelledClause],
    language: str | None,
    seed: int,
    tune: Callable[..., None] | None,
    folder: Path,
) -> tuple[Detector, list[Comparison]]:
    if not rows:
        raise BadInput("training needs at least one clause with words")
    language = language or languages_of(rows)[0]
    if language not in LANGUAGES:
        raise BadInput(f"there is no shipped model in the language {language!r}")
    # The comparison is of the trained models, so it must not wait for a language model or a reranker.
    plain = {"model": None, "classifier": "local", "retrieval": "bm25", "rerank": False, "semantic": False}
    extension = Extension(load_analyzer(settings.model_copy(update=plain)).models[language], language, rows, seed)
    new = extension.models(rows)
    if not tune:
        return new.detector, extension.compare(new, lambda part: extension.models(extension.split(part)[0]))
    # Fine-tuning is too slow to repeat, so the encoder that is kept never sees the held-out rows.
    learnt = extension.split(0)[0]
    tune([*learnt, *extension.anchors], out=folder / FINETUNED)
    tuned = replace(extension.models(learnt), classifier=FinetunedModel(folder / FINETUNED), gated=False)
    return new.detector, extension.compare(tuned, lambda _: tuned, parts=1)


@contextmanager
def replacing_model(out: Path) -> Iterator[Path]:
    """A folder to write in. Its files replace those of the model in `out` only once all are written."""
    if out.exists() and not out.is_dir():
        raise BadInput(f"{out} is a file; give a folder for the model")
    existed = out.exists()
    if existed and not (out / MANIFEST).is_file() and any(not path.name.startswith(".") for path in out.iterdir()):
        raise BadInput(f"{out} holds files and is not a model; give a new or empty folder")
    out.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".training-", dir=out) as scratch:
            yield Path(scratch)
            for name in MODEL_FILES:
                old, new = out / name, Path(scratch) / name
                if old.is_dir() and not old.is_symlink():
                    shutil.rmtree(old)
                if new.exists():
                    new.replace(old)
                else:
                    old.unlink(missing_ok=True)
    finally:
        if not existed and not any(out.iterdir()):
            out.rmdir()


def _labelled(record: dict[str, Any], source: str) -> LabelledClause:
    text, merchant = clause_text(record), record.get("company")
    if "categories" not in record:
        raise BadInput("`categories` is missing; a fair clause has an empty list")
    names = [] if record["categories"] is None else record["categories"]
    if isinstance(names, str):
        names = re.split("[,;|+]", names)
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise BadInput("`categories` is not a list of names")
    slugs = tuple(dict.fromkeys(category(name).slug for name in names if name.strip()))
    return LabelledClause(text, slugs, None if merchant in (None, "") else str(merchant), source)
