import sys

import pytest

from analysis.retrieval import Bm25Retriever
from analysis.retrieval.dense import DenseRetriever
from analysis.retrieval.rerank import Reranker
from detector.encoder import Encoder
from domain.errors import MissingDependency
from domain.findings import LabelledClause
from tests.support.labelled import SHOPS, labelled
from tests.support.models import ENCODER, RERANKER, cached_model, need_semantic


@pytest.mark.slow
def test_dense_finds_a_meaning_with_no_shared_word_and_keeps_its_index(tmp_path):
    cached_model(ENCODER)
    encoder, examples, query = Encoder(ENCODER), labelled(SHOPS[:1]), ["We pass on your private information."]
    assert Bm25Retriever(examples).similar(query) == [()]
    (found,) = DenseRetriever(examples, encoder, tmp_path).similar(query, k=50)
    assert found[0].categories == ("data-sharing",)
    assert 0 < found[-1].similarity < found[0].similarity < 1

    before = encoder.computed
    assert DenseRetriever(examples, encoder, tmp_path).similar(query, k=50) == [found]
    assert encoder.computed == before + 1


@pytest.mark.slow
def test_the_reranker_puts_meaning_before_shared_words():
    cached_model(RERANKER)
    words = LabelledClause("Quién sabe si el gato paga el pan de la casa.")
    meaning = LabelledClause("El costo de envío para devolver productos lo asume el comprador.")
    first_stage, query = Bm25Retriever([words, meaning]), ["¿Quién paga el flete si devuelvo la compra?"]
    assert first_stage.similar(query)[0][0].text == words.text
    assert [example.text for example in Reranker(first_stage, RERANKER).similar(query, k=1)[0]] == [meaning.text]


@pytest.mark.slow
def test_a_reranker_that_cannot_be_loaded_is_named(tmp_path):
    need_semantic()
    with pytest.raises(MissingDependency, match=f"cannot load the model '{tmp_path}'"):
        Reranker(Bm25Retriever(labelled()), str(tmp_path)).similar(["ningún daño"])


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(MissingDependency, match="dense retrieval needs the semantic extra"):
        DenseRetriever(labelled(), encoder=None)
