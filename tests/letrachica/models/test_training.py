import json
import shutil
from pathlib import Path

import pytest

from analysis.examples import builtin_examples
from detector.files import LEXICAL, MANIFEST, load_detector
from domain.documents import Clause
from domain.errors import BadInput
from domain.findings import LabelledClause, VerdictStatus
from letrachica.models import extending
from letrachica.models.analyzers import load_analyzer
from letrachica.models.rebuild_models import rebuild
from letrachica.models.training import read_labelled, replacing_model, train
from letrachica.settings import load_settings
from tests.detector.clauses import FAIR, LIABILITY, NEW_FAIR, NEW_FORUM, NEW_LIABILITY, ROWS
from tests.support.models import need_semantic, tiny_encoder

RELEASED = Path(__file__).with_name("released_model")  # written by release 0.1 from ROWS, with a tiny encoder
ENGLISH = "We may terminate your account at any time and for any reason."


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def labelled(folder, rows=ROWS):
    return write(folder / "train.jsonl", ({"text": row.text, "categories": row.categories} for row in rows))


def test_train_then_analyze(cli, tmp_path):
    done = cli("train", "--clauses", labelled(tmp_path), "--out", tmp_path / "deep" / "model")
    assert done.stdout == "" and "10 clauses (6 abusive)" in done.stderr
    clauses = write(tmp_path / "new.jsonl", ({"text": text} for text in (NEW_LIABILITY, NEW_FORUM, NEW_FAIR)))
    analyze = ("analyze", "--clauses", clauses, "--json", "--no-rules", "--model", tmp_path / "deep" / "model")
    said = [[found["category"] for found in json.loads(line)["findings"]] for line in cli(*analyze).stdout.splitlines()]
    assert said == [["liability-limit"], ["forum-choice"], []]

    (tmp_path / "deep" / "model" / LEXICAL).write_bytes(b"")
    [line] = cli(*analyze, status=1).stderr.splitlines()
    assert "damaged" in line


def test_without_builtin_only_the_given_rows_count(tmp_path):
    upside_down = [*(LabelledClause(text, ("indemnity",)) for text in FAIR), *map(LabelledClause, LIABILITY)]
    train(load_settings(), upside_down, tmp_path / "model")
    analyzer = load_analyzer(load_settings(model=tmp_path / "model"), rules=False)
    fair, abusive = analyzer.judge([NEW_LIABILITY, FAIR[0]])
    assert not fair.abusive
    assert [(finding.category, finding.similar) for finding in abusive.findings] == [("indemnity", ())]
    assert analyzer.judge([ENGLISH], language="en")[0].status is VerdictStatus.UNSUPPORTED_LANGUAGE


@pytest.fixture
def few_examples(monkeypatch):
    monkeypatch.setattr(extending, "ANCHORS", 200)
    monkeypatch.setattr(extending, "CONTROLS", 60)
    monkeypatch.setattr(extending, "ENOUGH_HELD_OUT", 2)


def test_with_builtin_the_model_learns_its_rows_and_keeps_what_was_shipped(tmp_path, few_examples):
    odd = "El socio que falte a una clase de cerámica regala su greda y sus esmaltes al taller para siempre."
    rows, said = [LabelledClause(odd, ("forfeiture",)), *map(LabelledClause, FAIR)], []
    train(load_settings(), rows, tmp_path / "model", with_builtin=True, language="es", progress=said.append)
    assert "of your clauses that it had not seen" in said[0] and "built-in examples" in said[1]
    shipped, analyzer = (load_analyzer(load_settings(model=model)) for model in (None, tmp_path / "model"))
    assert not shipped.analyze([Clause(odd)])[0].abusive
    learnt, kept = analyzer.analyze([Clause(odd), Clause(NEW_FORUM)])
    assert [finding.category for finding in learnt.findings] == ["forfeiture"]
    assert kept.findings[0].tier == "likely" and kept.findings[0].similar
    assert analyzer.judge([ENGLISH], language="en")[0].abusive


def test_a_model_worse_than_the_shipped_one_is_written_only_by_force(cli, tmp_path, few_examples, monkeypatch):
    monkeypatch.setattr(extending, "ANCHORS", 0)
    fair = [row.text for row in builtin_examples() if not row.categories][::20]
    rows = labelled(tmp_path, [LabelledClause(text, ("bad-faith",)) for text in fair])
    command = ("train", "--clauses", rows, "--with-builtin", "--out", tmp_path / "model")
    assert "--force" in cli(*command, status=1).stderr
    assert not (tmp_path / "model").exists()
    cli(*command, "--force")
    assert load_detector(tmp_path / "model").combined


def test_a_model_of_the_first_release_still_loads_and_answers(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "model", ignore=shutil.ignore_patterns("finetuned"))
    clauses = [Clause(text) for text in (NEW_LIABILITY, NEW_FORUM, NEW_FAIR)]
    for rules in (False, True):
        verdicts = load_analyzer(load_settings(model=tmp_path / "model"), rules=rules).analyze(clauses)
        assert [[f.category for f in each.findings] for each in verdicts] == [["liability-limit"], ["forum-choice"], []]


@pytest.mark.slow
def test_a_finetuned_model_of_the_first_release_still_loads_and_answers():
    need_semantic()
    clauses = [Clause(row.text) for row in ROWS]
    for rules in (False, True):
        analyzer = load_analyzer(load_settings(model=RELEASED), rules=rules)
        assert analyzer.models["es"].classifier.version.startswith("finetuned")
        said = [tuple(finding.category for finding in verdict.findings) for verdict in analyzer.analyze(clauses)]
        assert said == [row.categories for row in ROWS]


def test_a_model_speaks_the_language_of_its_rows(tmp_path):
    rows = [LabelledClause(ENGLISH, ("unilateral-termination",)), LabelledClause("We ship to all of the country.")]
    assert train(load_settings(), rows, tmp_path / "model").languages == ("en",)
    analyzer = load_analyzer(load_settings(model=tmp_path / "model"))
    assert analyzer.judge([ENGLISH], language="en")[0].abusive


@pytest.mark.slow
@pytest.mark.parametrize("with_builtin", [False, True])
def test_a_finetuned_encoder_is_kept_with_the_model_and_judges_alone(tmp_path, few_examples, with_builtin):
    (tmp_path / "base").mkdir()
    base = tiny_encoder(tmp_path / "base", [row.text for row in ROWS])
    train(
        load_settings(), ROWS, tmp_path / "model", finetune=str(base), epochs=1, with_builtin=with_builtin, force=True
    )
    analyzer = load_analyzer(load_settings(model=tmp_path / "model"), rules=False)
    assert analyzer.models["es"].classifier.version.startswith("finetuned")
    [verdict] = analyzer.judge([NEW_FAIR], assume_abusive=True)
    assert verdict.score == verdict.findings[0].confidence


def test_a_table_reads_like_json_lines(tmp_path):
    record = {"text": "No hay garantía; jamás.", "categories": ["liability-limit", "legal-guarantee"], "company": 7}
    lines = write(tmp_path / "a.jsonl", [record, {"text": "Hola", "categories": None}])
    table = tmp_path / "a.csv"
    text = 'Mis cláusulas\nEmpresa;Texto;Categorías\n7;"No hay garantía; jamás.";LTD, legal-guarantee\n\n;Hola;\n'
    table.write_bytes(text.encode("cp1252"))
    expected = [(record["text"], tuple(record["categories"]), "7"), ("Hola", (), None)]
    for path in (lines, table):
        assert [(row.text, row.categories, row.merchant) for row in read_labelled(path)] == expected


@pytest.mark.parametrize(
    ("record", "said"),
    [
        ({"categories": []}, "`text` is missing"),
        ({"text": "Hola"}, "`categories` is missing"),
        ({"text": "Hola", "categories": [3]}, "not a list of names"),
        ({"text": "Hola", "categories": ["abusiva"]}, "unknown category 'abusiva'"),
        ({"text": "a" * 100_001, "categories": []}, "longer than"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, record, said):
    with pytest.raises(BadInput, match=f"line 2: .*{said}"):
        read_labelled(write(tmp_path / "a.jsonl", [{"text": "Hola", "categories": []}, record]))


@pytest.mark.parametrize("rows", [ROWS[6:], [LabelledClause("¿…?", ("bad-faith",))]], ids=["fair", "wordless"])
def test_nothing_to_learn_leaves_no_folder(tmp_path, rows):
    with pytest.raises(BadInput, match="at least one clause with a category"):
        train(load_settings(), rows, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_what_is_not_a_model_is_never_overwritten(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis" / LEXICAL).write_text("mine")
    for out in (tmp_path / "thesis", tmp_path / "thesis" / LEXICAL):
        with pytest.raises(BadInput, match=r"not a model|is a file"):
            train(load_settings(), ROWS, out)
    assert [path.read_text() for path in (tmp_path / "thesis").iterdir()] == ["mine"]


def test_training_again_replaces_the_model_and_keeps_the_notes(tmp_path):
    out = tmp_path / "model"
    train(load_settings(), ROWS, out)
    (out / "notes.txt").write_text("mine")
    (out / "finetuned").mkdir()
    train(load_settings(), ROWS[3:], out)
    assert load_detector(out).categories == ("forum-choice",)
    assert {path.name for path in out.iterdir()} == {MANIFEST, LEXICAL, "notes.txt"}


def test_an_interrupted_training_keeps_the_earlier_model(tmp_path):
    train(load_settings(), ROWS, tmp_path / "model")
    version = load_detector(tmp_path / "model").version
    with pytest.raises(KeyboardInterrupt), replacing_model(tmp_path / "model") as folder:
        (folder / LEXICAL).write_text("half")
        raise KeyboardInterrupt
    assert load_detector(tmp_path / "model").version == version


def test_rebuilding_needs_the_corpus(tmp_path):
    with pytest.raises(BadInput, match="does not hold the Chilean corpus"):
        rebuild(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()
