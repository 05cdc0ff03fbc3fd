"""Summaries for each audience, headings in the full-text index, topics and sites. The next refresh fills them."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("summaries", sa.Column("provisional", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("summaries", sa.Column("confirmed", sa.Integer(), server_default="0", nullable=False))
    op.add_column("effects", sa.Column("corrected_at", sa.DateTime(), nullable=True))
    op.create_table(
        "public_effects",
        sa.Column("version_id", ID, autoincrement=False, nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("effect", sa.Text(), nullable=False),
        sa.Column("gained", sa.JSON(), nullable=False),
        sa.Column("lost", sa.JSON(), nullable=False),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("corrected_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("version_id", name="pk_public_effects"),
    )
    op.create_index("ix_public_effects_at", "public_effects", ["at"])
    op.create_index("ix_public_effects_merchant_id", "public_effects", ["merchant_id"])
    op.drop_table("uses")
    op.create_table(
        "uses",
        sa.Column("text_id", ID, autoincrement=False, nullable=False),
        sa.Column("clause_id", ID, autoincrement=False, nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=True),
        sa.Column("passage", ID, nullable=False),
        sa.Column("added_in", ID, nullable=True),
        sa.Column("removed_in", ID, nullable=True),
        sa.PrimaryKeyConstraint("text_id", "clause_id", name="pk_uses"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_uses_merchant_id", "uses", ["merchant_id"])
    op.create_table(
        "topics",
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("slug", name="pk_topics"),
    )
    op.create_table(
        "sites", sa.Column("folder", sa.Text(), nullable=False), sa.PrimaryKeyConstraint("folder", name="pk_sites")
    )
    op.execute("DELETE FROM summaries")
    op.execute("DELETE FROM text_bands")
    if op.get_bind().dialect.name == "postgresql":
        op.execute("DELETE FROM clause_search")
    else:
        op.execute("INSERT INTO clause_search (clause_search) VALUES ('delete-all')")
