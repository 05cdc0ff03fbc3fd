import pytest


@pytest.fixture
def database(tmp_path):
    """SQLite alone: `tests/storage/test_versions.py` takes the same path on both databases."""
    return str(tmp_path / "archive.db")
