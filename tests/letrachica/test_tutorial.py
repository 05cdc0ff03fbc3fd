"""The tutorial, run on the demo's data: the page, its JSON, the command and Python give one answer."""

import doctest
import json
import re
import shlex
from pathlib import Path
from urllib.parse import urljoin

import pytest
from fastapi.testclient import TestClient
from lxml import html
from typer.testing import CliRunner

from letrachica.cli.app import app
from letrachica.publishing.serving import create_app
from letrachica.research.queries import as_plain
from letrachica.settings import load_settings

TUTORIAL = Path(__file__).parents[2] / "docs" / "guide.md"


def run_python(section, names):
    test = doctest.DocTestParser().get_doctest(section, names, TUTORIAL.name, None, 0)
    assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
    return test.globs


def for_pages(answer):
    """No page has the text of an error."""
    return json.loads(json.dumps(as_plain(answer)), object_hook=lambda o: o | {"detail": ""} if "outcome" in o else o)


def command(line, *more):
    result = CliRunner().invoke(app, [*shlex.split(line)[1:], *more], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.slow
def test_the_eight_questions_have_one_answer_each(cli, tmp_path, monkeypatch):
    cli("demo", "--out", tmp_path / "demo")
    monkeypatch.setenv("LETRACHICA_DB", str(tmp_path / "demo" / "archive.db"))
    sections = {each.partition("\n")[0]: each for each in TUTORIAL.read_text("utf-8").split("\n## ")}
    start, *questions = sections["Eight questions for the archive"].split("\n### ")
    names = run_python(start, {})
    assert len(questions) == 8

    with names["archive"], TestClient(create_app(load_settings()), base_url="http://localhost") as client:
        for question in questions:
            names = run_python(question, names)
            filled = question.replace("CLAUSE", names.get("CLAUSE", ""))
            line, page = re.search("```sh\n(.*)", filled)[1], client.get(re.search("`(/.*)`", filled)[1])
            (link,) = html.fromstring(page.text).xpath("//a[contains(., 'JSON')]/@href")

            assert client.get(urljoin(str(page.url), link)).json() == for_pages(names["answer"]), question
            assert json.loads(command(line, "--json")) == as_plain(names["answer"]), question
            assert len(command(line).splitlines()) > 3

        assert "Toda controversia con la empresa será resuelta" in command("letrachica movements arbitraje --year 2026")
        assert re.search(r"2026-05 +3/5 +60%", command("letrachica trend garantía --sector electronics"))
        assert "liability-limit (not reviewed)" in command("letrachica night")
        assert "arts. 20 y 21. The clause" in command("letrachica review list --company electro-pudu")

        assert "entre el 14 feb 2022 y el 6 jun 2022" in client.get("/empresas/foto-chincol-azul/").text
        assert "pudo haber cambiado y vuelto" in client.get("/empresas/foto-chincol-azul/fecha/?day=2022-01-01").text
        assert 'class="law"' in client.get("/tendencias/legal-guarantee/").text

        _, listing, confirming = re.findall("^letrachica .*", sections["Review"], re.MULTILINE)
        command(confirming.replace("FINDING", command(listing).split()[0]))
        assert "El plazo legal es de 6 meses." in client.get("/empresas/electro-pudu/").text
