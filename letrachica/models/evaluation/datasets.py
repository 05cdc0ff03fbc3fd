"""Where the tasks come from."""

import re
from collections.abc import Sequence
from pathlib import Path

from analysis.evaluation.chilean_tos import read_tasks
from analysis.evaluation.tasks import Split, Task, both_goals, cross_validation
from analysis.training.rows import languages_of
from crawler.tables import read_json_lines
from domain.errors import BadInput
from domain.findings import LabelledClause
from letrachica.archives import open_archive
from letrachica.checking.analyzing import LooseClause, loose_clause
from letrachica.models.corpus import corpus_folder, find_corpus
from letrachica.settings import Settings
from storage.exports import labels
from storage.exports.scope import Scope

UNFAIR_FILE = "sentences.jsonl"
# Not the Chilean papers' meanings: there, `ch` and `cr` stand for other categories.
UNFAIR_SLUGS = {
    "a": "access-to-justice", "ch": "unilateral-change", "cr": "discretion", "j": "forum-choice",
    "law": "foreign-law", "ltd": "liability-limit", "ter": "unilateral-termination", "use": "tacit-acceptance",
}  # fmt: skip
_BRACKET = re.compile("-[lr][rsc]b-")  # as the corpus's tokeniser wrote them
OWN = "file"


def corpus_tasks(home: Path, data: Path | None) -> list[Task]:
    """The tasks of the installed corpus, or of the corpora that `data` holds."""
    chilean = find_corpus(data or corpus_folder(home))
    tasks = read_tasks(chilean) if chilean else []
    places = (data / UNFAIR_FILE, data / "unfair_tos" / UNFAIR_FILE) if data else ()
    if unfair := next((path for path in places if path.is_file()), None):
        tasks += both_goals("unfair-tos", *cross_validation(read_unfair_tos(unfair)), language="en")
    if tasks:
        return tasks
    if data:
        raise BadInput(
            f"{data} holds neither the Chilean corpus (detection/ and classification/) nor unfair_tos/{UNFAIR_FILE}; "
            "for a labelled file of your own, use --clauses FILE"
        )
    raise BadInput("no labelled clauses: run `letrachica corpus install`, or give --data DIR or --clauses FILE")


def read_unfair_tos(path: Path) -> list[LabelledClause]:
    rows = []
    for line, row in read_json_lines(path):
        try:
            slugs = tuple(UNFAIR_SLUGS[label] for label in row["labels"])
            rows.append(LabelledClause(_BRACKET.sub(" ", row["text"]), slugs, str(row["company"]), "unfair-tos"))
        except (KeyError, TypeError):
            raise BadInput(
                f"{path}, line {line}: needs text, company and labels of {', '.join(UNFAIR_SLUGS)}"
            ) from None
    return rows


def read_reviews(settings: Settings) -> tuple[list[LabelledClause], list[LooseClause]]:
    """The rows of `export reviews`: each as it was labelled, and as the analyzer is given it."""
    with open_archive(settings) as archive, archive.read() as session:
        records = list(labels.reviews(session, Scope()))
    if not records:
        raise BadInput("the archive has no reviews yet; confirm or dismiss some findings first")
    rows = [LabelledClause(each["text"], tuple(each["categories"]), each["company"], "reviews") for each in records]
    return rows, [loose_clause(dict(each)) for each in records]


def whole_file_tasks(rows: Sequence[LabelledClause]) -> list[Task]:
    return both_goals(OWN, [Split((), tuple(rows))], "the whole file, with no training", languages_of(rows)[0])


def cross_validated_tasks(rows: Sequence[LabelledClause]) -> list[Task]:
    return both_goals(OWN, *cross_validation(rows), language=languages_of(rows)[0])


def choose(tasks: Sequence[Task], wanted: Sequence[str]) -> list[Task]:
    """The tasks whose names hold any of the wanted words, such as `dark` or `detection`; all of them for none."""
    words = [word.lower() for word in wanted]
    for word in words:
        if not any(word in task.name for task in tasks):
            raise BadInput(f"no task is called {word!r}; the tasks are {', '.join(task.name for task in tasks)}")
    return [task for task in tasks if not words or any(word in task.name for word in words)]
