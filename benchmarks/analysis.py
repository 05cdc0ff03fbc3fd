"""The analysis's speed on one core: the base install, and `semantic` against embedding every clause.

    python -m benchmarks.analysis [--clauses LABELLED_FILE] [--semantic]

Times are CPU time, after loading. Without a file, the clauses are paragraphs of built-in examples: good for
timing, but the model has seen them, so no F1 is given.
"""

import argparse
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

from analysis.analyzer import Analyzer
from analysis.examples import builtin_examples
from analysis.languages import clause_language
from benchmarks.timing import cpu_seconds
from domain.documents import Clause
from domain.findings import LabelledClause
from letrachica.models.analyzers import load_analyzer
from letrachica.models.training import read_labelled
from letrachica.settings import Settings

BASE_TARGET = 1000  # clauses a second
SPEEDUP_TARGET = 3
MOST_F1_LOST = 0.01
PARAGRAPHS = 1000
ABUSIVE_EVERY = 5  # as in the public corpus
REPEATS = 3
WARM_UP = "La empresa no responde por ningún daño, cualquiera sea su causa."


def paragraphs() -> list[LabelledClause]:
    draw = random.Random(0)
    fair = [row for row in builtin_examples() if not row.categories]
    abusive = [row for row in builtin_examples() if row.categories]
    made = []
    for number in range(PARAGRAPHS):
        parts = [draw.choice(fair if number % ABUSIVE_EVERY else abusive), draw.choice(fair)]
        made.append(LabelledClause(" ".join(part.text for part in parts), parts[0].categories))
    return made


def uncached_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    return cpu_seconds(work, repeats, before=clause_language.cache_clear)


def base(texts: Sequence[str], home: Path) -> bool:
    analyzer = load_analyzer(Settings(home=home, semantic=False))
    clauses = [Clause(text) for text in texts]
    analyzer.analyze([Clause(WARM_UP)])
    peers = [HashingVectorizer(ngram_range=(1, 2)), HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5))]
    hashing = uncached_seconds(lambda: [peer.transform(texts) for peer in peers], REPEATS)
    detecting = uncached_seconds(lambda: analyzer.models["es"].detector.detect(texts), REPEATS)
    whole = uncached_seconds(lambda: analyzer.analyze(clauses, language="es"), REPEATS)
    for name, seconds in [
        ("scikit-learn's word and character hashing alone", hashing),
        ("the detector, on clauses and sentences", detecting),
        (f"base analysis with retrieval and rules (target {BASE_TARGET:,})", whole),
    ]:
        print(f"{name}: {len(texts) / seconds:,.0f} clauses/s, {hashing / seconds:.2f} times the hashing")
    return len(texts) / whole > BASE_TARGET


def semantic(rows: Sequence[LabelledClause], home: Path, labelled: bool) -> bool:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    texts = [row.text for row in rows]
    settings = Settings(home=home, semantic=True)
    analyzer = load_analyzer(settings)
    analyzer.analyze([Clause(WARM_UP)])  # loads the encoder and builds the dense index
    peer = SentenceTransformer(settings.encoder, device="cpu")
    everything = uncached_seconds(lambda: peer.encode(texts))
    ours = uncached_seconds(lambda: analyzer.analyze([Clause(text) for text in texts], language="es"))
    print(f"embedding every clause in fp32: {len(texts) / everything:.1f} clauses/s")
    print(f"semantic analysis, nothing cached: {len(texts) / ours:.1f} clauses/s")
    print(f"speed-up: {everything / ours:.1f} (target {SPEEDUP_TARGET})")
    if not labelled:
        return everything / ours >= SPEEDUP_TARGET

    def f1(doubt: float) -> float:
        models = analyzer.models["es"]
        judge = Analyzer({"es": replace(models, detector=replace(models.detector, doubt=doubt))}, rules=False).judge
        return float(f1_score([bool(row.categories) for row in rows], [verdict.abusive for verdict in judge(texts)]))

    gated, ungated = f1(analyzer.models["es"].detector.doubt), f1(math.inf)
    print(f"F1 without rules: {gated:.3f}, and {ungated:.3f} embedding every clause (may lose {MOST_F1_LOST})")
    return everything / ours >= SPEEDUP_TARGET and ungated - gated < MOST_F1_LOST


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clauses", type=Path, help="Spanish clauses, labelled as for `train`")
    parser.add_argument("--semantic", action="store_true", help="time `semantic` too, which takes minutes")
    options = parser.parse_args()
    rows = list(
        {row.text: row for row in (read_labelled(options.clauses) if options.clauses else paragraphs())}.values()
    )
    print(
        f"{len(rows):,} distinct clauses of {sum(len(row.text) for row in rows) / len(rows):.0f} characters on average"
    )
    with TemporaryDirectory() as home, threadpool_limits(1):
        met = base([row.text for row in rows], Path(home))
        if options.semantic:
            met &= semantic(rows, Path(home), labelled=bool(options.clauses))
    if not met:
        raise SystemExit("a target was missed")


if __name__ == "__main__":
    main()
