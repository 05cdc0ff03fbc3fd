import unicodedata

import pytest
from bm25s import BM25

from analysis.retrieval import Bm25Retriever
from domain.findings import LabelledClause
from tests.support.labelled import labelled


def test_the_closest_examples_come_first_with_their_labels():
    (found,) = Bm25Retriever(labelled()).similar(["Habrá modificación de la condición en cualquier momento"], k=3)
    assert [(example.categories, example.source) for example in found] == [
        (("unilateral-change",), "model-written")
    ] * 3


def test_scores_are_bm25s_own_divided_by_the_querys_score_for_itself():
    texts = ["ley de otro pais", "pago con otro medio de pago", "otro dia", "sin cargo"]
    model = BM25()
    model.index([text.split() for text in texts], show_progress=False)
    scores = model.get_scores(texts[0].split())
    (found,) = Bm25Retriever([LabelledClause(text) for text in texts]).similar([texts[0]])
    assert [example.text for example in found] == texts[:3]
    assert [example.similarity for example in found] == pytest.approx(scores[:3] / scores[0], abs=1e-3)


def test_case_accents_and_unicode_form_do_not_matter():
    text = "Ningún daño será pagado"
    first, *others = Bm25Retriever(labelled()).similar([text, text.upper(), unicodedata.normalize("NFD", text)])
    assert first
    assert others == [first, first]


@pytest.mark.parametrize("examples", [labelled(), [], [LabelledClause("¿?")]])
def test_no_shared_word_gives_no_example(examples):
    assert Bm25Retriever(examples).similar(["", "zzz \ud800"]) == [(), ()]


def test_an_answer_does_not_depend_on_its_batch():
    retriever, texts = Bm25Retriever(labelled()), [row.text for row in labelled()] * 4
    assert retriever.similar(texts) == [retriever.similar([text])[0] for text in texts]


def test_a_kept_index_answers_alike_and_new_examples_get_a_new_one(tmp_path):
    fresh, query = Bm25Retriever(labelled(), tmp_path), ["garantía vitalicia sin daño"]
    assert Bm25Retriever(labelled(), tmp_path).similar(query) == fresh.similar(query)
    grown = Bm25Retriever([*labelled(), LabelledClause("Garantía vitalicia.")], tmp_path)
    assert grown.version != fresh.version
    assert grown.similar(query)[0][0].text == "Garantía vitalicia."
