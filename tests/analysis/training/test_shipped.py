import tomllib
from importlib.resources import files

from analysis.evaluation.chilean_tos import read_examples
from analysis.training.shipped import HASH_DIGITS, read_again
from domain.findings import LabelledClause
from domain.taxonomy import categories
from domain.text import normal_hash, sentences

READINGS = tomllib.loads(files("analysis.training").joinpath("second_readings.toml").read_text("utf-8"))


def test_second_readings_use_known_labels():
    assert {slug for label in READINGS for slug in label.split("+")} <= {"doubtful", *categories()}


def test_each_second_reading_names_one_sentence_of_the_corpus(shared_data):
    listed = " ".join(READINGS.values()).split()
    corpus = read_examples(shared_data / "chilean_tos")
    assert len(listed) == len(set(listed))
    assert set(listed) <= {normal_hash(text)[:HASH_DIGITS] for row in corpus for text in sentences(row.text)}


def test_a_fault_is_learnt_apart_from_the_fair_text_around_it(shared_data):
    corpus = read_examples(shared_data / "chilean_tos")
    label_of = {digits: label for label, hashes in READINGS.items() for digits in hashes.split()}
    for row in read_again(corpus):
        labels = {label_of.get(normal_hash(text)[:HASH_DIGITS]) for text in sentences(row.text)}
        assert labels == {"+".join(row.categories) or None}, row


def test_a_clause_that_only_the_experts_fault_is_left_out():
    fair = LabelledClause("El taller de cerámica incluye greda, esmaltes y una colación.")
    disputed = LabelledClause("Las piezas que nadie retire se exhiben en la vitrina.", ("bad-faith",))
    assert read_again([fair, disputed]) == [fair]
