import inspect
import json
import subprocess
import sys

import pytest
import typer

import letrachica
from letrachica.cli.app import app
from tests.support.history import markdown
from tests.support.nights import NO_LIABILITY, PAYMENT
from tests.support.web import Shop, terms_page


def python(script, **options):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False, **options)


def test_a_notebook_can_take_each_step(tmp_path):
    db = str(tmp_path / "notebook.db")
    with Shop({"/t": terms_page(clauses=[("Responsabilidad", NO_LIABILITY)] + [("Pago", PAYMENT)] * 6)}) as shop:
        (tmp_path / "list.csv").write_text(f"name,url,terms_url\nPudú,{shop.url},/t\n")
        crawled = letrachica.crawl(str(tmp_path / "list.csv"), db=db, network="loopback", browser="never", delay=0)
    assert (crawled.terms, letrachica.assess(db=db).versions) == ({"new": 1}, 1)
    assert [row["text"] for row in letrachica.export("findings", db=db)] == [NO_LIABILITY]
    index = letrachica.report(tmp_path / "site", db=db)
    assert "Pudú" in (index.parent / "empresas" / "index.html").read_text("utf-8")


def test_documents_give_what_the_command_line_gives(tmp_path, cli):
    old, new = tmp_path / "old.html", tmp_path / "new.html"
    old.write_text(terms_page(days=5), "utf-8")
    new.write_text(terms_page(days=9), "utf-8")
    assert letrachica.extract(old) == json.loads(cli("extract", old, "--json").stdout)
    assert letrachica.diff(old, new) == json.loads(cli("diff", old, new, "--json").stdout)
    assert letrachica.diff(old, new)["material"]
    assert len(letrachica.analyze(old)["clauses"]) == 12
    assert [row["abusive"] for row in letrachica.analyze_clauses([PAYMENT, {"text": NO_LIABILITY}])] == [False, True]


def test_one_row_is_judged_by_its_text_and_empty_cells_are_left_out():
    row = {"text": NO_LIABILITY, "heading": float("nan"), "as_of": float("nan")}
    assert [verdict["abusive"] for verdict in letrachica.analyze_clauses(row)] == [True]


def test_paths_and_days_are_taken_as_a_notebook_writes_them(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.html").write_text(terms_page(), "utf-8")
    db = tmp_path / "notebook.db"
    letrachica.add_merchant("Pudú", "pudu.example", db=db)
    letrachica.import_file("~/terms.html", "Pudú", "2020-03-01", db=db)
    assert len(list(letrachica.export("versions", db=db))) == 1
    assert letrachica.report("~/site", db=db) == tmp_path / "site" / "index.html"
    with pytest.raises(letrachica.BadInput, match="YYYY-MM-DD"):
        letrachica.import_file("~/terms.html", "Pudú", "someday", db=db)


@pytest.mark.parametrize("opened", ["Research", "Reviewing"])
def test_an_open_archive_takes_any_setting(tmp_path, opened):
    getattr(letrachica, opened)(home=tmp_path / "other").close()
    assert (tmp_path / "other" / "archive.db").exists()


def test_a_misspelt_setting_is_an_error():
    with pytest.raises(letrachica.BadInput, match="did you mean 'network'"):
        letrachica.assess(netwrok="loopback")


def test_a_users_module_that_hides_ours_is_named(tmp_path):
    (tmp_path / "analysis.py").write_text("")
    assert "analysis.py hides Letra Chica's own package" in python("import letrachica", cwd=tmp_path).stderr


def test_help_imports_no_heavy_library():
    heavy = {"numpy", "sqlalchemy", "scrapy", "lxml", "pydantic", "fastapi", "torch"}
    assert python(f"import sys, letrachica.cli.running; print(sys.modules.keys() & {heavy})").stdout == "set()\n"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["crawl", "--merchants", "none.csv"], 2, "none.csv"),
        (["extract", "none.html"], 2, "none.html"),
        (["diff", "notes.txt", "none.html"], 2, "none.html"),
        (["assess", "--db", "notes.txt"], 1, "not a database"),
        (["analyze", "notes.txt", "--model", "."], 1, "model"),
    ],
)
def test_a_failure_is_one_line_that_names_its_cause(arguments, status, cause, cli, tmp_path):
    (tmp_path / "notes.txt").write_text(PAYMENT, "utf-8")
    (line,) = cli(*arguments, status=status, cwd=tmp_path).stderr.splitlines()
    assert cause in line
    assert (tmp_path / "notes.txt").read_text("utf-8") == PAYMENT


def test_ctrl_c_while_the_commands_load_gives_no_traceback():
    done = python(
        "import signal, sys\n"
        "sys.addaudithook(lambda event, said: event == 'import' and said[0] == 'typer' and signal.raise_signal(15))\n"
        "from letrachica.cli import main; main()"
    )
    assert (done.returncode, done.stderr) == (130, "")


def test_a_bug_is_logged_like_any_error(monkeypatch):
    monkeypatch.setenv("LETRACHICA_LOG_FORMAT", "json")
    done = python(
        "import sys, letrachica.cli.app as commands\n"
        "commands.app = lambda **_: int('postgresql://me:hunter2@db.example')\n"
        "from letrachica.cli import main; main()"
    )
    assert (done.returncode, "hunter2" in done.stderr) == (1, False)
    assert "ValueError" in json.loads(done.stderr)["message"]


def test_in_a_pipe_a_row_is_one_line(cli):
    url = "https://pudu.example/" + "ayuda/" * 20 + "terminos"
    cli("merchant", "add", "Pudú", "pudu.example", "--terms-url", url)
    assert [line.split()[:3] for line in cli("merchant", "list").stdout.splitlines() if url in line] == [
        ["pudu", "terms", url]
    ]


def test_a_notebook_can_keep_the_list_and_the_archive(tmp_path):
    at = {"db": tmp_path / "notebook.db"}
    slug = letrachica.add_merchant("Pudú", "pudu.example", sector="retail", **at)
    letrachica.pin(slug, "pudu.example/cambios", kind="returns", key="ropa", selector="main", **at)
    letrachica.pause_merchant(slug, **at)
    pinned = letrachica.list_merchants(**at)[-1]
    assert (pinned["key"], pinned["selector"], pinned["paused"]) == ("ropa", "main", True)
    version = tmp_path / "dataset" / "Pudú" / "Imprint" / "2024-01-01T12-00-00Z.md"
    version.parent.mkdir(parents=True)
    version.write_text(markdown(), "utf-8")
    assert letrachica.import_dataset(str(tmp_path / "dataset"), type="Imprint", **at).versions == 1
    assert letrachica.verify(**at) == {"snapshots": 1, "problems": []}
    assert letrachica.restore(letrachica.backup(tmp_path, **at), db=tmp_path / "restored.db")["versions"] == 1
    assert letrachica.status(**at)["problems"] == ["no whole night has finished yet"]


# Where a command's functions do not have its name. `R` is `Research`, and `V` is `Reviewing`.
FUNCTIONS = {
    **{f"merchant {verb}": f"{verb}_merchant" for verb in ("add", "pause", "move")},
    **{f"review {verb}": "V V.decide" for verb in ("confirm", "dismiss", "relabel")},
    **{f"review {verb}": f"V V.{verb}" for verb in ("queue", "add", "undo", "note", "sample")},
    **{name: f"R.{name}" for name in ("redline", "movements", "trend", "ranking", "night")},
    "merchant list": "list_merchants",
    "merchant resume": "pause_merchant",
    "merchant proposals": "proposed_merges",
    "analyze": "analyze analyze_clauses",
    "locate": "locate locate_links",
    "terms": "R.terms_on",
    "history": "R.clause_history R.clause_with",
    "who-uses": "R.clause_users",
    "before-after": "R.before_after",
    "search": "R.search R.terms_on R.ranking R.findings export",  # its filters are keywords that these have too
    "topic": "R.topic R.save_topic",
    "report": "report company_report",
    "alerts send": "send_alerts",
    "alerts preview": "preview_alerts",
    "alerts test": "try_alerts",
    "corpus install": "install_corpus",
    "corpus remove": "remove_corpus",
    "extension": "install_extension",
    "reply told": "V.told",
    "reply answer": "V.answered",
    "reply list": "V.replies",
    "reply forget": "V.forget_replies",
    "held list": "held",
    "held show": "held",
    "review list": "R.findings",
    "review import": "V V.import_codes",
    "review reviewers": "V.reviewers",
}
PARAMETERS = {
    "no_rules": "rules",
    "system": "systems",
    "task": "tasks",
    "finding": "findings",
    "date": "day",
    "on": "day",
    "from": "source",
    "meaning": "by_meaning",
    "english": "language",
    "undo": "hidden",
}
# They choose what is printed or where a text is read from, or stand for a function of their own.
NOT_PARAMETERS = {"json", "whole_tables", "by_sector", "file", "list", "add", "remove"}


def commands(group, path=()):
    for name, command in group.commands.items():
        if not command.hidden and name not in ("schedule", "serve", "worker"):
            if command.params or not hasattr(command, "commands"):
                yield " ".join([*path, name]), command
            if hasattr(command, "commands"):
                yield from commands(command, (*path, name))


def parameters_for(command):
    own = command.replace(" ", "_") if command.replace(" ", "_") in letrachica.__all__ else command.split()[-1]
    for name in ("export_file" if command.startswith("export") else FUNCTIONS.get(command, own)).split():
        first, *method = name.split(".")
        function = getattr(letrachica, {"R": "Research", "V": "Reviewing"}.get(first, first))
        yield from inspect.signature(getattr(function, *method) if method else function).parameters


def test_python_has_every_command_and_option():
    missing = []
    for name, command in commands(typer.main.get_command(app)):
        known = {*parameters_for(name), *letrachica.Settings.model_fields, *NOT_PARAMETERS}
        options = [each.opts[0][2:].replace("-", "_") for each in command.params if each.opts[0].startswith("--")]
        missing += [f"{name} {each}" for each in options if known.isdisjoint({each, PARAMETERS.get(each)})]
    assert missing == []
