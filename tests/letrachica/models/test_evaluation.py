import json

import pytest

from domain.errors import BadInput, LetraChicaError
from letrachica.archives import open_archive
from letrachica.models.corpus import install_corpus
from letrachica.models.evaluation import evaluate
from letrachica.settings import load_settings
from storage.models import ReviewRow
from storage.reviews import add_reviews
from tests.support.labelled import SHOPS, labelled, write_corpus
from tests.support.models import tiny_encoder
from tests.support.nights import DELIVERY, NO_LIABILITY, PAYMENT, Watch
from tests.support.ollama import dead_server, scripted_ollama


@pytest.fixture
def data(tmp_path):
    write_corpus(tmp_path / "data" / "chilean")
    return tmp_path / "data"


def write_rows(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_bare_evaluate_says_what_to_do_and_then_uses_the_installed_corpus(cli, home, tmp_path):
    assert "corpus install" in cli("evaluate", status=2).stderr
    install_corpus(home, tmp_path / "copy", checksums=write_corpus(tmp_path / "copy"))
    printed = cli("evaluate", "--seeds", "1").stdout
    for expected in ("detection-gray", "classification-illegal", "XLM-RoBERTa-large", "foreign-law", "generation"):
        assert expected in printed


def test_json_has_a_line_for_each_task_and_system(cli, data):
    printed = cli("evaluate", "--data", data, "--task", "dark", "--system", "svm,vote-bm25", "--json").stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    assert [(row["task"], row["system"], row["macro_f1"], row["seeds"]) for row in rows] == [
        (f"{goal}-dark", system, 1, 3) for goal in ("detection", "classification") for system in ("svm", "vote-bm25")
    ]
    assert rows[0]["published"][0]["system"] == "BETO uncased"


def test_unfair_tos_has_its_own_abbreviations_and_a_note_on_the_split(cli, tmp_path):
    wordings = {"ch": "we may amend these terms", "cr": "we can remove any content", None: "contact us by mail"}
    rows = [
        {"text": f"{text} -lrb- {shop} -rrb-", "labels": [label] if label else [], "company": shop}
        for shop in SHOPS
        for label, text in wordings.items()
    ]
    write_rows(tmp_path / "unfair_tos" / "sentences.jsonl", rows)
    printed = cli("evaluate", "--data", tmp_path, "--system", "vote-bm25").stdout
    for expected in ("whole companies held out", "Not the same split", "0.948", "unilateral-change", "discretion"):
        assert expected in printed


def test_a_spreadsheet_scores_like_json_lines(tmp_path):
    rows = labelled(SHOPS[:3])
    lines = write_rows(tmp_path / "a.jsonl", [{"text": row.text, "categories": row.categories} for row in rows])
    table = tmp_path / "a.csv"
    cells = ["Mis cláusulas", "Texto;Categorías", *(f"{row.text};{','.join(row.categories)}" for row in rows)]
    table.write_bytes("\r\n".join(cells).encode("cp1252"))
    for systems in ([], ["svm"]):
        first, second = (
            [
                (r.task, r.system, r.categories)
                for r in evaluate(load_settings(), clauses=path, systems=systems, seeds=1)
            ]
            for path in (lines, table)
        )
        assert first == second
        assert [task for task, _, _ in first] == ["detection-file", "classification-file"]


def test_ollama_is_shown_the_tasks_training_rows_alone(data):
    with scripted_ollama(lambda chat: "no idea") as (url, chats):
        systems = ["ollama-rag", "ollama-few-shot"]
        settings = load_settings(ollama_url=url)
        results = list(evaluate(settings, data=data, systems=systems, tasks=["classification-dark"], seeds=1))
    assert [(result.unanswered, result.macro_f1) for result in results] == [(4, 0), (4, 0)]
    shown = {row["clause"] for chat in chats for row in json.loads(chat["messages"][1]["content"])["examples"]}
    dark = {("liability-limit",), ("unilateral-change",)}
    assert shown <= {row.text for row in labelled(SHOPS[:-2]) if row.categories in dark}


def test_a_dead_ollama_is_reported_before_any_training(data):
    with dead_server() as url, pytest.raises(LetraChicaError, match="cannot be reached"):
        evaluate(load_settings(ollama_url=url), data=data, systems=["svm", "ollama-rag"])


@pytest.mark.slow
def test_the_systems_of_the_semantic_extra_run(data, tmp_path):
    base = str(tiny_encoder(tmp_path / "base", [row.text for row in labelled()]))
    settings, systems = load_settings(encoder=base, reranker=base), ["semantic", "vote-dense", "vote-reranked"]
    results = evaluate(settings, data=data, systems=systems, tasks=["detection-dark"], seeds=1, finetune=base, epochs=1)
    assert [(result.system, result.test_clauses, result.unanswered) for result in results] == [
        (system, 8, 0) for system in (*systems, "finetuned")
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"systems": ["bert"]}, "the systems are svm"),
        ({"systems": ["analyzer"]}, "trained on the corpora"),
        ({"tasks": ["purple"]}, "the tasks are detection-illegal"),
        ({"epochs": 2}, "needs --finetune"),
    ],
)
def test_bad_arguments_are_named(data, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        evaluate(load_settings(), data=data, **arguments)


def test_a_folder_with_no_corpus_is_named(tmp_path):
    with pytest.raises(BadInput, match="holds neither"):
        evaluate(load_settings(), data=tmp_path / "absent")


def test_the_archives_reviews_measure_the_analyzer_with_its_language_model(cli, home, monkeypatch):
    assert "no reviews" in cli("evaluate", "--reviews", status=2).stderr
    with open_archive(load_settings()) as archive:
        watch = Watch(archive)
        watch.sees(PAYMENT, DELIVERY, NO_LIABILITY)
        fair, _, abusive = (clause.normal_hash for clause in watch.clauses(watch.versions[0]))
        common = {"merchant_id": watch.id, "category": "liability-limit", "reviewed_at": watch.when}
        with archive.write() as session:
            decisions = {fair: "dismiss", abusive: "confirm"}
            add_reviews(
                session, [ReviewRow(normal_hash=key, decision=said, **common) for key, said in decisions.items()]
            )
    with scripted_ollama(lambda chat: '{"findings": []}') as (url, chats):
        monkeypatch.setenv("LETRACHICA_CLASSIFIER", "ollama")
        monkeypatch.setenv("LETRACHICA_OLLAMA_URL", url)
        result = json.loads(cli("evaluate", "--reviews", "--task", "detection", "--json").stdout)
    assert (result["test_clauses"], result["macro_f1"], len(chats)) == (2, 1.0, 1)
