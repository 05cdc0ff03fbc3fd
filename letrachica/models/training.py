"""Train a model from a labelled file, and write it without putting anything else at risk."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from analysis.examples import builtin_examples
from analysis.training import train_detector
from analysis.training.rows import languages_of
from detector.files import LEXICAL, MANIFEST, SEMANTIC, save_detector
from detector.model import Detector
from domain.errors import BadInput
from domain.findings import LabelledClause
from domain.taxonomy import category
from letrachica.checking.analyzing import TEXT_HEADERS, clause_text
from letrachica.models.analyzers import FINETUNED, load_encoder
from letrachica.models.classifiers import LANGUAGES
from letrachica.settings import Settings
from letrachica.tables import read_records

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
    progress: Callable[[str], object] = lambda message: None,
) -> Detector:
    """Write a model to `out`. It reads embeddings too when `semantic` is on; `finetune` names an encoder to tune."""
    if language and not re.fullmatch("[a-z]{2}", language):
        raise BadInput(f"the language must be a two-letter code such as es or en, not {language!r}")
    if with_builtin:
        spoken = language or languages_of(rows)[0]
        if spoken not in LANGUAGES:
            raise BadInput(f"there are no built-in examples in the language {spoken!r}")
        rows = [*rows, *builtin_examples(spoken)]
    with replacing_model(out) as folder:
        detector = train_detector(rows, language, load_encoder(settings), seed)
        save_detector(detector, folder)
        if finetune:
            from analysis.classifiers import finetuning

            finetuning.finetune(
                rows, base=finetune, out=folder / FINETUNED, epochs=epochs, seed=seed, progress=progress
            )
    return detector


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
    text, company = clause_text(record), record.get("company")
    if "categories" not in record:
        raise BadInput("`categories` is missing; a fair clause has an empty list")
    names = [] if record["categories"] is None else record["categories"]
    if isinstance(names, str):
        names = re.split("[,;|+]", names)
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise BadInput("`categories` is not a list of names")
    slugs = tuple(dict.fromkeys(category(name).slug for name in names if name.strip()))
    return LabelledClause(text, slugs, None if company in (None, "") else str(company), source)
