import json

import pytest

from domain.documents import Clause
from domain.findings import VerdictStatus
from letrachica.models import classifiers
from letrachica.models.analyzers import load_analyzer
from letrachica.settings import load_settings
from tests.support.labelled import SHOPS, labelled
from tests.support.models import ENCODER, RERANKER, cached_model
from tests.support.ollama import dead_server, scripted_ollama

CLAUSE = Clause("La empresa podrá modificar estos términos en cualquier momento y sin previo aviso.")


def verdict(**settings):
    return load_analyzer(load_settings(**settings), rules=False).analyze([CLAUSE], language="es")[0]


def test_the_vote_shows_the_examples_that_voted(home):
    finding = verdict(classifier="vote").findings[0]
    assert finding.category == "unilateral-change"
    assert finding.similar
    assert list(home.glob("cache/indexes/bm25-*.index"))


def test_without_ollama_the_clause_is_pending_and_nothing_falls_back():
    assert verdict().abusive
    with dead_server() as url:
        pending = verdict(classifier="ollama", ollama_url=url)
    assert (pending.status, pending.findings) == (VerdictStatus.PENDING, ())


def test_ollamas_answer_becomes_the_finding():
    answer = json.dumps({"findings": [{"category": "bad-faith", "evidence": "sin previo aviso"}]})
    with scripted_ollama(lambda chat: answer) as (url, chats):
        (finding,) = verdict(classifier="ollama", ollama_url=url).findings
    assert (finding.category, finding.evidence, chats[0]["model"]) == ("bad-faith", "sin previo aviso", "qwen3:14b")
    assert len(json.loads(chats[0]["messages"][1]["content"])["examples"]) == 5


def test_one_setting_gives_the_papers_pipeline_and_yields_to_the_others():
    paper = load_settings(pipeline="paper")
    assert (paper.retrieval, paper.rerank, paper.classifier, paper.ollama_prompt) == ("hybrid", True, "ollama", "rag")
    assert not load_settings(pipeline="paper", rerank=False).rerank


@pytest.mark.slow
def test_the_papers_pipeline_decides_from_end_to_end(monkeypatch):
    monkeypatch.setattr(classifiers, "builtin_examples", lambda language: labelled(SHOPS[:2]))
    models = {"encoder": str(cached_model(ENCODER)), "reranker": str(cached_model(RERANKER))}
    with scripted_ollama(lambda chat: '{"findings": []}') as (url, chats):
        analyzer = load_analyzer(load_settings(pipeline="paper", ollama_url=url, **models))
        [finding] = analyzer.analyze([CLAUSE])[0].findings
    assert analyzer.models["es"].retriever.version.startswith("reranked(")
    assert (finding.tier, finding.second_opinion) == ("possible", "disagrees")
    assert len(json.loads(chats[0]["messages"][1]["content"])["examples"]) == 5
