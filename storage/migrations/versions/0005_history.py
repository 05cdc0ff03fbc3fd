"""Sightings, several documents of a kind, ownership, private captures and retractions."""

import zlib
from contextlib import suppress
from pathlib import PurePosixPath

import sqlalchemy as sa
from alembic import op

from domain.personal import public_address

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
FORMATS = {".html", ".htm", ".xhtml", ".mhtml", ".mht", ".pdf", ".docx", ".md", ".markdown", ".txt"}


def upgrade() -> None:
    _allow_several_documents_of_a_kind()
    _describe_versions()
    _make_saved_files_private()
    _mark_saved_pdfs()
    _create_tables()
    with op.batch_alter_table("findings") as findings:
        findings.drop_constraint("uq_findings_clause_id_analyzer_id_category", type_="unique")
    op.create_index("ix_findings_clause_id_analyzer_id", "findings", ["clause_id", "analyzer_id"])
    op.create_index("ix_findings_explanation_id", "findings", ["explanation_id"])
    op.add_column("findings", sa.Column("second_opinion", sa.Text(), nullable=False, server_default=""))


def _allow_several_documents_of_a_kind() -> None:
    op.add_column("documents", sa.Column("key", sa.Text(), nullable=False, server_default=""))
    op.add_column("documents", sa.Column("gone_checks", sa.Integer(), nullable=False, server_default="0"))
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    if is_sqlite:
        # SQLite rebuilds the table, which other rows point to. It accepts that only if the rows are inserted
        # under the table's own name, and Alembic would insert them under another.
        op.execute("PRAGMA defer_foreign_keys = ON")
        op.execute("CREATE TABLE documents_before AS SELECT * FROM documents")
        op.execute("DELETE FROM documents")
    with op.batch_alter_table("documents") as documents:
        documents.drop_constraint("uq_documents_merchant_id_kind", type_="unique")
        documents.create_unique_constraint("uq_documents_merchant_id_kind_key", ["merchant_id", "kind", "key"])
    if is_sqlite:
        op.execute("INSERT INTO documents SELECT * FROM documents_before")
        op.drop_table("documents_before")


def _describe_versions() -> None:
    for column in (
        sa.Column("cause", sa.Text(), nullable=True),
        sa.Column("confirmed_with", sa.Text(), nullable=True),
        sa.Column("gaps", sa.JSON(), nullable=False, server_default="[]"),
        sa.Column("ocr", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("ownership", sa.JSON(), nullable=False, server_default="{}"),
        sa.Column("archive_url", sa.Text(), nullable=True),
        sa.Column("withdrawn_at", sa.DateTime(), nullable=True),
    ):
        op.add_column("versions", column)
    op.execute(
        """UPDATE versions SET cause = CASE
            WHEN NOT reextracted THEN 'source'
            WHEN source = 'open-terms-archive' THEN 'upgrade'
            WHEN fetched_at = (SELECT fetched_at FROM versions AS old WHERE old.id = versions.previous_id)
                THEN 'extractor'
            ELSE 'unrecorded' END
        WHERE technical OR reextracted"""
    )


def _make_saved_files_private() -> None:
    """A file imported without an address had its name for one. Only the extension stays in view."""
    op.add_column("captures", sa.Column("private", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("captures", sa.Column("file_name", sa.Text(), nullable=True))
    op.execute("UPDATE captures SET private = TRUE WHERE version_id IN (SELECT id FROM versions WHERE source = 'file')")
    connection = op.get_bind()
    named = sa.text("SELECT id, url FROM versions WHERE source = 'file' AND url NOT LIKE 'http%://%'")
    for id, name in connection.execute(named).all():
        suffix = PurePosixPath(name).suffix.lower()
        values = {"id": id, "url": "archivo" + (suffix if suffix in FORMATS else "")}
        connection.execute(sa.text("UPDATE captures SET file_name = url, url = :url WHERE version_id = :id"), values)
        connection.execute(sa.text("UPDATE versions SET url = :url WHERE id = :id"), values)
    addressed = sa.text("SELECT id, url FROM versions WHERE source = 'file' AND url LIKE 'http%://%'")
    for id, url in connection.execute(addressed).all():  # one copied while signed in may hold the session
        values = {"id": id, "url": public_address(url)}
        connection.execute(sa.text("UPDATE captures SET url = :url WHERE version_id = :id"), values)
        connection.execute(sa.text("UPDATE versions SET url = :url WHERE id = :id"), values)
    imported = "SELECT document_id FROM versions WHERE source = 'file'"
    op.execute(f"UPDATE documents SET revision = revision + 1 WHERE id IN ({imported})")  # their pages are rewritten


def _mark_saved_pdfs() -> None:
    """A saved file's type came from its name, and from now on it tells a printed page from a saved one."""
    connection = op.get_bind()
    unmarked = "SELECT DISTINCT sha256 FROM captures WHERE private AND content_type <> 'application/pdf'"
    for sha256 in connection.scalars(sa.text(unmarked)).all():
        packed = connection.scalar(sa.text("SELECT body FROM snapshots WHERE sha256 = :sha256"), {"sha256": sha256})
        with suppress(zlib.error):  # `verify` reports a damaged one
            if b"%PDF-" in zlib.decompressobj().decompress(packed, 1024):
                mark = "UPDATE captures SET content_type = 'application/pdf' WHERE private AND sha256 = :sha256"
                connection.execute(sa.text(mark), {"sha256": sha256})


def _create_tables() -> None:
    op.create_table(
        "sightings",
        sa.Column("id", ID, nullable=False),
        sa.Column("public_id", sa.Text(), nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("version_id", ID, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.Column("extractor", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=True),
        sa.Column("capture", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_sightings_document_id"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_sightings_version_id"),
        sa.PrimaryKeyConstraint("id", name="pk_sightings"),
        sa.UniqueConstraint("public_id", name="uq_sightings_public_id"),
    )
    op.create_index("ix_sightings_document_id_seen_at", "sightings", ["document_id", "seen_at"])
    op.create_index("ix_sightings_version_id", "sightings", ["version_id"])
    op.create_table(
        "set_aside",
        sa.Column("id", ID, nullable=False),
        sa.Column("public_id", sa.Text(), nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("highest_version_id", ID, nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("set_aside_at", sa.DateTime(), nullable=False),
        sa.Column("restored_at", sa.DateTime(), nullable=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("wording_hash", sa.Text(), nullable=False),
        sa.Column("ownership", sa.JSON(), nullable=False),
        sa.Column("clauses", sa.JSON(), nullable=False),
        sa.Column("captures", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_set_aside_document_id"),
        sa.PrimaryKeyConstraint("id", name="pk_set_aside"),
    )
    op.create_index("ix_set_aside_document_id", "set_aside", ["document_id"])
    op.create_index("ix_set_aside_highest_version_id", "set_aside", ["highest_version_id"])
    op.create_index("ix_set_aside_public_id", "set_aside", ["public_id"])
