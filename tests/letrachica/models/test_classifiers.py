import json

from domain.documents import Clause
from domain.findings import VerdictStatus
from letrachica.models.analyzers import load_analyzer
from letrachica.models.training import train
from letrachica.settings import load_settings
from tests.support.labelled import SHOPS, labelled
from tests.support.models import tiny_encoder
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


def test_a_model_trained_with_finetune_is_judged_by_its_encoder(tmp_path):
    rows = labelled(SHOPS[:3])
    base = tiny_encoder(tmp_path / "base", [row.text for row in rows])
    train(load_settings(), rows, tmp_path / "model", language="es", finetune=str(base), epochs=1)
    analyzer = load_analyzer(load_settings(model=tmp_path / "model"), rules=False)
    assert analyzer.models["es"].classifier.version.startswith("finetuned-")
    assert analyzer.analyze([CLAUSE], assume_abusive=True)[0].findings[0].evidence == CLAUSE.text
