"""The archive's identity, failed nights, unlisted merchants and studies."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    identity = op.create_table(
        "identity",
        sa.Column("id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_identity"),
    )
    op.bulk_insert(identity, [{"id": str(_archive_id())}])
    op.create_table(
        "marks",
        sa.Column("token", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("token", name="pk_marks"),
    )
    op.create_table(
        "methods",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_methods"),
    )
    op.create_table(
        "failures",
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("failed_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("step", name="pk_failures"),
    )
    op.create_table(
        "studies",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("frozen_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_studies"),
    )
    op.add_column("merchants", sa.Column("listed_in", sa.Text(), nullable=True))
    op.add_column("merchants", sa.Column("unlisted_at", sa.DateTime(), nullable=True))
    op.add_column("merchants", sa.Column("extra", sa.JSON(), nullable=False, server_default="{}"))


def _archive_id() -> uuid.UUID:
    """Made from the first merchant if there is one, so that an archive and its earlier backups get the same."""
    query = sa.text("SELECT slug, added_at FROM merchants ORDER BY id LIMIT 1").columns(added_at=sa.DateTime())
    first = op.get_bind().execute(query).first()
    return uuid.uuid5(uuid.NAMESPACE_URL, f"{first.slug} {first.added_at.isoformat()}") if first else uuid.uuid4()
