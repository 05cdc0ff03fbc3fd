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
    ("content", "cause"), [("dealy = 5", "did you mean 'delay'"), ("delay = -1", "setting delay"), ("delay", "TOML")]
)
def test_a_bad_file_is_refused_with_its_cause(home, content, cause):
    configure(home, content)
    with pytest.raises(BadInput, match=cause):
        load_settings()


def test_the_database_password_is_not_shown():
    assert "hunter2" not in repr(load_settings(db="postgresql://me:hunter2@db.example/terms"))
