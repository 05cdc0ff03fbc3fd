"""Database addresses and paths as people mistype them."""

import pytest

from domain.errors import ArchiveError, BadInput
from storage.archive import Archive


@pytest.mark.parametrize(
    "address",
    [
        "postgresql:/me:hunter2@127.0.0.1/terms",
        "me:hunter2@127.0.0.1/terms",
        "host=127.0.0.1 password=hunter2",
        "postgresql://me:x@hunter2@127.0.0.1/terms",
    ],
)
def test_a_mistyped_server_address_neither_shows_its_password_nor_becomes_a_file(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("storage.archive._postgres_engine", lambda _: pytest.fail("it tried to connect"))
    with pytest.raises(BadInput) as refusal:
        Archive(address)
    assert "hunter2" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


def test_a_file_of_one_byte_is_not_overwritten(tmp_path):
    (file := tmp_path / "notes").write_bytes(b"\n")
    with pytest.raises(ArchiveError, match="not a database"):
        Archive(file)
    assert file.read_bytes() == b"\n"


def test_a_wrong_kind_of_path_is_named(tmp_path):
    (file := tmp_path / "empty.db").touch()
    for path, create, cause in (
        (tmp_path, True, "is a folder"),
        (file / "a.db", True, "not a folder"),
        (file, False, "is empty"),
    ):
        with pytest.raises(BadInput, match=cause):
            Archive(path, create=create)
