from contextlib import nullcontext
from dataclasses import replace

import pytest

from analysis.evaluation.chilean_tos import read_tasks
from analysis.evaluation.metrics import Answer
from analysis.evaluation.published import headline, published
from analysis.evaluation.runs import measure
from analysis.evaluation.tasks import both_goals, cross_validation
from domain.errors import BadInput
from tests.support.labelled import SHOPS, labelled, write_corpus


def test_folds_share_no_company_and_test_each_row_once():
    splits, note = cross_validation(labelled())
    assert "whole companies" in note
    assert sorted(row.text for split in splits for row in split.test) == sorted(row.text for row in labelled())
    for split in splits:
        assert {row.merchant for row in split.train} == set(SHOPS) - {row.merchant for row in split.test}


def test_without_companies_a_repeated_text_stays_on_one_side():
    rows = [replace(row, text=case(row.text), merchant=None) for row in labelled() for case in (str.lower, str.upper)]
    splits, note = cross_validation(rows)
    assert "not held out" in note
    for split in splits:
        assert not {row.text.lower() for row in split.train} & {row.text.lower() for row in split.test}


def test_too_few_abusive_clauses_are_refused():
    with pytest.raises(BadInput, match="at least two"):
        cross_validation(labelled()[:1])


def test_a_system_never_sees_its_test_rows_and_seeds_give_a_spread():
    def system(training_set):
        def predict(texts):
            assert not set(texts) & {row.text for row in training_set.rows}
            truth = {row.text: row.categories for row in labelled()}
            return [Answer(frozenset(() if training_set.seed else truth[text])) for text in texts]

        return nullcontext(predict)

    _, classification = both_goals("file", *cross_validation(labelled()), language="es")
    result = measure(classification, "right once", system, seeds=2)
    assert (result.test_clauses, result.macro_f1, result.macro_f1_sd) == (60, 0.5, pytest.approx(0.5**0.5))


def test_a_bad_corpus_row_is_named(tmp_path):
    write_corpus(tmp_path)
    with (tmp_path / "classification/Dark.jsonl").open("a") as file:
        file.write('{"text": "Hola", "human_readable_labels": ["??"], "split": "test"}')
    with pytest.raises(BadInput, match=r"Dark\.jsonl, line 21"):
        read_tasks(tmp_path)


def test_the_real_tasks_have_the_papers_splits_and_best_figures(shared_data):
    tasks = read_tasks(shared_data / "chilean_tos")
    assert {task.name: (len(task.test), published(task.name)[0].macro_f1) for task in tasks} == {
        "detection-illegal": (1430, 0.89),
        "detection-dark": (1340, 0.80),
        "detection-gray": (1340, 0.79),
        "classification-illegal": (180, 0.70),
        "classification-dark": (90, 0.65),
        "classification-gray": (90, 0.67),
    }


def test_the_headline_is_each_tables_best_and_the_baseline():
    assert [row.system for row in headline("classification-illegal")] == [
        "XLM-RoBERTa-large", "Qwen3 14b (Hybrid)", "SVM+TF-IDF",
    ]  # fmt: skip
