import json
from datetime import time
from pathlib import Path

import pytest

from domain.errors import BadInput
from letrachica.settings import load_settings


def configure(home, content):
    home.mkdir(exist_ok=True)
    (home / "letrachica.toml").write_text(content)


def test_flags_win_over_the_environment_and_that_over_the_file(home, monkeypatch):
    configure(home, "delay = 5")
    assert load_settings(delay=None).delay == 5
    monkeypatch.setenv("LETRACHICA_DELAY", "7")
    assert (load_settings().delay, load_settings(delay=0).delay) == (7, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("dealy = 5", "did you mean 'delay'"),
        ("delay = -1", "setting delay"),
        ("delay", "TOML"),
        ("[crawl]\ndelay = 5", "no section"),
        ('token = "corto"', "16 or more"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(home, content, cause):
    configure(home, content)
    with pytest.raises(BadInput, match=cause):
        load_settings()


def test_an_empty_value_is_unset(home):
    configure(home, 'model = ""\nmerchants = ""\nreport_dir = ""\ncontact = ""')
    settings = load_settings()
    assert {settings.model, settings.merchants, settings.report_dir, settings.contact} == {None}


def test_adding_a_merchant_that_no_night_would_check_says_so(home, cli):
    assert not cli("merchant", "add", "Pudú", "pudu.example").stderr
    configure(home, 'merchants = "list.csv"')
    assert "list.csv too" in cli("merchant", "add", "Ñandú", "nandu.example").stderr


def test_the_database_password_is_not_shown():
    assert "hunter2" not in repr(load_settings(db="postgresql://me:hunter2@db.example/terms"))


def test_a_misspelt_variable_is_refused_and_a_strange_one_is_named(monkeypatch, caplog):
    monkeypatch.setenv("LETRACHICA_SERVICE_ACCOUNT", "hunter2")
    load_settings()
    assert caplog.messages == ["LETRACHICA_SERVICE_ACCOUNT is not a setting, and is ignored"]
    monkeypatch.setenv("LETRACHICA_DEALY", "5")
    with pytest.raises(BadInput, match="did you mean LETRACHICA_DELAY"):
        load_settings()


@pytest.mark.parametrize("written", ['"4:30"', '"04:30"', "04:30:00"])
def test_the_hour_is_read_as_people_write_it(home, written):
    configure(home, f"night_at = {written}")
    assert load_settings().night_at == time(4, 30)


@pytest.mark.parametrize("written", ["3", '"03:00Z"', '"25:00"'])
def test_an_hour_that_would_be_misread_is_refused(home, written):
    configure(home, f"night_at = {written}")
    with pytest.raises(BadInput, match="night_at"):
        load_settings()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_paths_in_the_file_start_at_the_file(home, encoding):
    home.mkdir()
    content = 'merchants = "compañías.csv"\nreport_dir = "~/sitio"\ndb = "postgresql://db.example/terms"'
    (home / "letrachica.toml").write_text(content, encoding)
    settings = load_settings()
    assert (settings.merchants, settings.report_dir) == (home / "compañías.csv", Path.home() / "sitio")
    assert settings.db == "postgresql://db.example/terms"


def test_json_logs_include_the_last_error(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("LETRACHICA_LOG_FORMAT", "JSON")
    line = json.loads(cli("status", "--db", tmp_path / "typo.db", status=2).stderr)
    assert (line["level"], "there is no archive" in line["message"]) == ("error", True)


def test_json_logs_cover_notices_and_the_settings_own_faults(cli, monkeypatch):
    monkeypatch.setenv("LETRACHICA_LOG_FORMAT", "json")
    monkeypatch.setenv("LETRACHICA_SERVICE_ACCOUNT", "x")

    def levels(status):
        return [json.loads(line)["level"] for line in cli("corpus", "remove", status=status).stderr.splitlines()]

    assert levels(0) == ["warning", "info"]
    monkeypatch.setenv("LETRACHICA_DELAY", "soon")
    assert levels(2) == ["warning", "error"]


def test_a_terminal_without_accents_still_gets_the_result(cli, monkeypatch):
    cli("merchant", "add", "Ñandú", "nandu.example/año")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "nandu.example/a?o" in cli("merchant", "addresses", "nandu", timeout=120).stdout


@pytest.mark.parametrize(
    "content",
    [
        "delay = " + "[" * 5000,
        "delay = " + "{a=" * 5000,
        "a." * 20_000 + "a = 1",
        "[" + "a." * 20_000 + "a]",
        "#" * 10**6,
    ],
    ids=["lists", "tables", "key", "section", "long"],
)
def test_a_deeply_nested_or_huge_file_is_refused_with_its_cause(home, content):
    home.mkdir()
    (home / "letrachica.toml").write_text(content)
    with pytest.raises(BadInput, match=r"nested too deeply|longer than"):
        load_settings()


def test_a_deeply_nested_variable_is_refused(monkeypatch):
    monkeypatch.setenv("LETRACHICA_ALERT_URLS", "[" * 50_000)
    with pytest.raises(BadInput, match="nested too deeply"):
        load_settings()
