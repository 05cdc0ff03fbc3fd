"""The analysis's speed and memory on one core, over whole documents.

    python -m benchmarks.analysis [FILE...]

Times are CPU time, once the models are loaded and the rules' patterns compiled.
Without files, the documents are made of built-in examples.
"""

import argparse
import random
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from analysis.analyzer import Analyzer
from analysis.examples import builtin_examples
from analysis.languages import clause_language
from benchmarks.timing import cpu_seconds
from crawler.extraction import extract
from domain.documents import Clause, Page
from letrachica.models.analyzers import load_analyzer
from letrachica.settings import Settings

TARGET = 250  # clauses a second
MOST_MB = 500
DOCUMENTS, CLAUSES = 25, 40
ABUSIVE_EVERY = 10  # as in real terms
WARM_UP = "La empresa no responde por los atrasos del transporte."


def written_documents() -> list[list[Clause]]:
    draw, examples = random.Random(0), builtin_examples()
    fair, abusive = ([row.text for row in examples if bool(row.categories) is wanted] for wanted in (False, True))
    return [
        [Clause(draw.choice(fair if number % ABUSIVE_EVERY else abusive)) for number in range(CLAUSES)]
        for _ in range(DOCUMENTS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="terms in Spanish, in any format that `analyze` reads")
    files = parser.parse_args().files
    documents = [list(extract([Page(path.name, path.read_bytes())]).clauses) for path in files] or written_documents()
    count = sum(map(len, documents))
    print(
        f"{count:,} clauses of {sum(len(c.text) for each in documents for c in each) / count:.0f} characters on average"
    )

    def speed(analyzer: Analyzer) -> float:
        def work() -> None:
            for clauses in documents:
                analyzer.analyze(clauses, language="es")

        return count / cpu_seconds(work, 2, before=clause_language.cache_clear)

    with TemporaryDirectory() as home, threadpool_limits(1):
        load_analyzer(Settings(home=Path(home)))  # builds the retrieval index, once for each home
        start = time.process_time()
        analyzer = load_analyzer(Settings(home=Path(home)))
        analyzer.analyze([Clause(WARM_UP)])
        print(f"loading: {time.process_time() - start:.2f} s")
        whole = speed(analyzer)
        texts = [clause.text for clauses in documents for clause in clauses]
        detecting = count / cpu_seconds(lambda: analyzer.models["es"].detector.detect(texts), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"the whole analysis: {whole:,.0f} clauses/s (target {TARGET}); the detector alone: {detecting:,.0f}")
    print(f"peak memory: {peak:.0f} MB (target {MOST_MB})")
    if whole < TARGET or peak > MOST_MB:
        raise SystemExit("a target was missed")


if __name__ == "__main__":
    main()
