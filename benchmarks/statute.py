"""The statute rules' speed on one core, beside hashing the same clauses' words.

    python -m benchmarks.statute [DOCUMENT...]

Times are CPU time, after a first pass. Without documents, the clauses are pairs of built-in examples, one in five
of them abusive.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction.text import HashingVectorizer

from analysis.examples import builtin_examples
from analysis.statute.context import contexts
from analysis.statute.reading import read_clause
from benchmarks.timing import cpu_seconds
from crawler.extraction import extract
from domain.clock import local_date, now
from domain.documents import Clause, Page

TARGET = 5  # times the hashing, at most
CLAUSES = 3000
ABUSIVE_EVERY = 5  # as in the public corpus
REPEATS = 7


def clauses_of(documents: Sequence[Path]) -> list[Clause]:
    if documents:
        return [clause for path in documents for clause in extract([Page(path.name, path.read_bytes())]).clauses]
    draw = random.Random(0)
    fair = [row.text for row in builtin_examples() if not row.categories]
    abusive = [row.text for row in builtin_examples() if row.categories]
    return [
        Clause(f"{draw.choice(fair if number % ABUSIVE_EVERY else abusive)} {draw.choice(fair)}")
        for number in range(CLAUSES)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", nargs="*", type=Path)
    clauses = clauses_of(parser.parse_args().documents)
    texts, today = [clause.text for clause in clauses], local_date(now())
    rules = cpu_seconds(lambda: list(map(read_clause, clauses, contexts(clauses, as_of=today))), REPEATS)
    hashing = cpu_seconds(lambda: HashingVectorizer(ngram_range=(1, 2)).transform(texts), REPEATS)
    print(f"{len(texts)} clauses of {sum(map(len, texts)) / len(texts):.0f} characters on average")
    print(f"word hashing   {len(texts) / hashing:8.0f} clauses/s")
    print(f"statute rules  {len(texts) / rules:8.0f} clauses/s, {rules / hashing:.1f} times the time (target {TARGET})")
    return int(rules / hashing > TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
