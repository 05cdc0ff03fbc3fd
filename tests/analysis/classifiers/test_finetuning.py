import pytest

from analysis.classifiers import Case, finetuning
from analysis.classifiers.finetuned import FinetunedModel, is_finetuned
from analysis.classifiers.finetuning import finetune
from domain.errors import BadInput, DamagedModel, MissingDependency
from domain.findings import LabelledClause
from tests.support.labelled import SHOPS, labelled
from tests.support.models import tiny_encoder

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return str(tiny_encoder(tmp_path_factory.mktemp("base"), [row.text for row in labelled()]))


def test_it_learns_the_categories_and_what_is_fair(base, tmp_path, monkeypatch):
    monkeypatch.setattr(finetuning, "ENCODER_RATE", finetuning.HEAD_RATE)  # this encoder starts from nothing too
    finetune(labelled(SHOPS[:2]), base=base, out=tmp_path / "model", epochs=80)
    assert is_finetuned(tmp_path / "model")
    model, rows = FinetunedModel(tmp_path / "model"), labelled(SHOPS[:1])
    answers = model.classify([Case(row.text) for row in rows])
    assert [tuple(label.category for label in labels) for labels in answers] == [row.categories for row in rows]
    # A fault after more tokens than the encoder has positions.
    fair, abusive = (next(row for row in rows if bool(row.categories) is wanted) for wanted in (False, True))
    texts = (f"{fair.text} " * 20 + end for end in ("", f"{abusive.text} " * 20))
    without, with_fault = ({each.category: each.confidence for each in model.classify([Case(t)])[0]} for t in texts)
    assert with_fault[abusive.categories[0]] > without.get(abusive.categories[0], 0)


def test_the_seed_decides_the_model_and_a_new_one_replaces_the_old(base, tmp_path):
    def version(seed):
        finetune(labelled(SHOPS[:1]), base=base, out=tmp_path / "model", epochs=1, seed=seed)
        return FinetunedModel(tmp_path / "model").version

    assert version(0) == version(0) != version(1)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "finetuned.json"])
def test_a_damaged_model_is_refused(base, tmp_path, name):
    finetune(labelled(SHOPS[:1]), base=base, out=tmp_path / "model", epochs=1)
    path = tmp_path / "model" / name
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(DamagedModel, match="again"):
        FinetunedModel(tmp_path / "model")


def test_bad_requests_are_refused_and_nothing_is_lost(base, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(BadInput, match="holds other files"):
        finetune(labelled(), base=base, out=tmp_path)
    with pytest.raises(BadInput, match="with a category"):
        finetune([LabelledClause("Hola.")], base=base, out=tmp_path / "model")
    with pytest.raises(MissingDependency, match="cannot load the model"):
        finetune(labelled(), base=str(tmp_path), out=tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
