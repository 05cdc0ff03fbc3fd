"""Rebuild the shipped models. Each costly step leaves its result in a work folder, and is not done again."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from analysis.classifiers.local import LocalClassifier
from analysis.decision.combiner import SHIPPED_COMBINER, Combiner
from analysis.evaluation.chilean_tos import read_examples
from analysis.evaluation.lines import line_figures, reliability
from analysis.examples import builtin_examples
from analysis.models import Models
from analysis.retrieval import Bm25Retriever
from analysis.training import combiner as combining
from analysis.training.shipped import train_english, train_spanish, written_rows
from analysis.training.terms import FOLDS, LabelledTerms, read_terms
from crawler.extraction import extract
from detector.files import LEXICAL, MANIFEST, SHIPPED, load_detector, save_detector
from domain.errors import BadInput
from domain.files import replacing
from letrachica.models.corpus import find_corpus
from letrachica.models.evaluation.datasets import UNFAIR_FILE, read_unfair_tos

Tell = Callable[[str], object]


def rebuild(data: Path, work: Path, *, progress: Tell = print) -> None:
    """Replace the weights and the combiner of this checkout. Delete a folder of `work` to train that part again."""
    corpus = find_corpus(data)
    if not corpus:
        raise BadInput(f"{data} does not hold the Chilean corpus (detection/ and classification/)")
    terms = read_terms(data, lambda page: extract([page]).clauses)
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "english" / MANIFEST).exists():
        progress("Training the English detector.")
        save_detector(train_english(read_unfair_tos(data / "unfair_tos" / UNFAIR_FILE)), work / "english")
    if not (work / "lexical" / MANIFEST).exists():
        progress("Training the Spanish detector, and one without each fold of businesses.")
        whole, *without = train_spanish(terms.samples, written_rows(read_examples(corpus)))
        for fold, detector in enumerate(without):
            save_detector(detector, work / f"lexical-{fold}")
        save_detector(whole, work / "lexical")
    progress("Fitting the combiner.")
    combiner = _fit(terms, work, progress)
    for source, language in ("english", "en"), ("lexical", "es"):
        for name in LEXICAL, MANIFEST:
            with replacing(SHIPPED / language / name) as draft:
                shutil.copyfile(work / source / name, draft)
    replace(combiner, fitted_with=load_detector(SHIPPED / "es").version).save(SHIPPED_COMBINER)


def _fit(terms: LabelledTerms, work: Path, progress: Tell) -> Combiner:
    retriever = Bm25Retriever(builtin_examples("es"))
    models = [Models(load_detector(work / f"lexical-{fold}"), LocalClassifier(), retriever) for fold in range(FOLDS)]
    trials = combining.held_out_trials(terms, models)
    weighed = combining.cross_validate(trials)
    combiner = combining.with_cuts(combining.fit_combiner(trials), terms.lines, weighed)
    progress(f"Cuts: possible from {combiner.possible_at}, likely from {combiner.likely_at}. In cross-validation:")
    chilean = [line for line in terms.lines if line.chilean and not line.twin]
    parts = {
        "Chilean": chilean,
        "foreign": [line for line in terms.lines if not line.chilean and not line.twin],
        "twins, unread": [line for line in terms.lines if line.twin and line.business in combining.UNREAD],
    }
    for name, lines in parts.items():
        figures = line_figures(combining.findings_by_line(lines, weighed, combiner))
        progress(f"{name}: " + ", ".join(f"{figure} {value:.3f}" for figure, value in figures.items()))
    for low, high, count, stated, right in reliability(combining.findings_by_line(chilean, weighed, combiner)):
        progress(f"Confidence {low} to {high}: {count} findings, {stated:.2f} on average, {right:.2f} right")
    return combiner
