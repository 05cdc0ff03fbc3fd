import pytest

from domain.errors import BadInput
from letrachica.demonstration.folder import MARKER, demo_folder


def demo(folder, text, **options):
    with demo_folder(folder, **options):
        assert not (folder / "archive.db").exists()
        (folder / "report").mkdir(exist_ok=True)
        for name in ("archive.db", "merchants.csv", f"report/{text}.html"):
            (folder / name).write_text(text)


def test_a_new_demo_replaces_its_own_files_and_keeps_what_was_added(tmp_path):
    demo(tmp_path, "first")
    for name in ("notes.txt", "report/notes.txt"):
        (tmp_path / name).write_text("mine")
    demo(tmp_path, "second")
    demo(tmp_path, "third")
    assert sorted(file.name for file in (tmp_path / "report").iterdir()) == ["notes.txt", "third.html"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["archive.db", "archive.db-wal", "merchants.csv", "report/first.html"])
def test_a_demo_that_was_worked_on_is_replaced_only_on_request(tmp_path, name):
    demo(tmp_path, "first")
    (tmp_path / name).write_text("edited")
    with pytest.raises(BadInput, match="--force"):
        demo(tmp_path, "second")
    assert (tmp_path / name).read_text() == "edited"
    assert (tmp_path / "report" / "first.html").exists()
    demo(tmp_path, "second", force=True)
    demo(tmp_path, "third")


def test_a_demo_that_left_no_record_and_a_folder_that_is_no_demo_are_refused(tmp_path):
    (tmp_path / "archive.db").write_text("mine")
    with pytest.raises(BadInput, match="not an earlier demo"):
        demo(tmp_path, "first", force=True)
    (tmp_path / MARKER).touch()
    with pytest.raises(BadInput, match="--force"):
        demo(tmp_path, "first")
