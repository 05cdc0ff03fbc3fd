import json

import pytest

from analysis.classifiers.local import LocalClassifier
from analysis.evaluation.lines import line_figures, reliability
from analysis.models import Models
from analysis.training import combiner as combining
from analysis.training.countries import as_chilean
from analysis.training.shipped import train_spanish
from analysis.training.terms import read_terms
from crawler.extraction import extract
from tests.detector.clauses import FAIR, FORUM, LIABILITY, ROWS

SHOPS = [f"tienda-{number}" for number in range(20)]
LINES = ["# Despacho", f"{FAIR[0]} {FAIR[1]}", FAIR[2], "# Responsabilidad", f"{FAIR[3]} {LIABILITY[0]}", FORUM[0]]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    """The forum clause is labelled fair everywhere, although a rule finds it."""
    data = tmp_path_factory.mktemp("data")
    (data / "terms").mkdir()
    files = [f"{shop}--terms.txt" for shop in SHOPS]
    for name in files:
        (data / "terms" / name).write_text("\n".join(LINES), "utf-8")
    index = ["file,part,kind,country", *(f"{name},train,terms,CL" for name in files), "absent--terms.txt,test,terms,CL"]
    (data / "terms" / "index.csv").write_text("\n".join(index))
    label = {"line": 5, "verdict": "abusive", "categories": ["liability-limit"], "quotes": ["no será responsable"]}
    write_lines(data / "terms" / "labels.jsonl", ({"file": name, **label} for name in files))
    write_lines(
        data / "twins.jsonl", [{"file": files[0], "line": 5, "text": "Respondemos por todo daño.", "categories": []}]
    )
    return read_terms(data, lambda page: extract([page]).clauses)


@pytest.fixture(scope="module")
def trials(terms):
    _, *without = train_spanish(terms.samples, ROWS)
    return combining.held_out_trials(terms, [Models(detector, LocalClassifier()) for detector in without])


def test_each_sentence_gets_its_line_and_only_the_quoted_one_is_at_fault(terms):
    own = [sample for sample in terms.samples if sample.line.business == SHOPS[0]]
    assert [each.line.number for each in own] == [2, 2, 3, 5, 5, 6, 5]
    assert [each.sentence.text for each in own if each.at_fault] == LIABILITY[:1]
    assert [each.sentence.text for each in own if each.line.twin] == ["Respondemos por todo daño."]
    assert own[-1].sentence.reading.passage.heading.strip() == "responsabilidad"


def test_a_rule_that_the_labels_contradict_is_silenced_out_of_fold(terms, trials):
    weighed = combining.cross_validate(trials)
    combiner = combining.with_cuts(combining.fit_combiner(trials), terms.lines, weighed)
    found = combining.findings_by_line(terms.lines, weighed, combiner)
    figures = line_figures(found)
    assert (figures["precision"], figures["recall"], figures["right category"]) == (1, 1, 1)
    assert sum(count for _, _, count, _, _ in reliability(found)) == len(SHOPS)


def test_a_foreign_business_is_read_as_a_chilean_one():
    text = "Rigen las leyes mexicanas y los tribunales de la Ciudad de México, no los de España."
    assert as_chilean(text, "MX") == "Rigen las leyes chilenas y los tribunales de Santiago, no los de España."
    assert as_chilean(text, "CL") == text
