import tomllib
from importlib.resources import files

from analysis.evaluation.chilean_tos import read_examples
from analysis.training.shipped import HASH_DIGITS, train_spanish
from domain.findings import LabelledClause
from domain.taxonomy import categories
from domain.text import normal_hash

READINGS = tomllib.loads(files("analysis.training").joinpath("second_readings.toml").read_text("utf-8"))


def test_second_readings_use_known_labels():
    assert {slug for label in READINGS for slug in label.split("+")} <= {"fair", "doubtful", *categories()}


def test_each_second_reading_names_one_clause_of_the_corpus(shared_data):
    listed = " ".join(READINGS.values()).split()
    assert len(listed) == len(set(listed))
    assert set(listed) <= {normal_hash(row.text)[:HASH_DIGITS] for row in read_examples(shared_data / "chilean_tos")}


def test_slips_in_the_corpus_are_not_learnt():
    abusive = "Las partes se someten exclusivamente a los tribunales de la ciudad de Coyhaique."
    fair = "El taller de cerámica incluye greda, esmaltes y una colación."
    detector = train_spanish([LabelledClause(abusive), LabelledClause(fair, ("indemnity",))] * 30)
    assert [seen.flagged for seen in detector.detect([abusive, fair])] == [True, False]
