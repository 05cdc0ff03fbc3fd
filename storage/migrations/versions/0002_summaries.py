"""The derived tables behind the pages, and the full-text index. They are filled on the next refresh."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "effects",
        sa.Column("version_id", ID, autoincrement=False, nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("effect", sa.Text(), nullable=False),
        sa.Column("gained", sa.JSON(), nullable=False),
        sa.Column("lost", sa.JSON(), nullable=False),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("version_id", name="pk_effects"),
        info={"derived": True},
    )
    op.create_index("ix_effects_at", "effects", ["at"])
    op.create_index("ix_effects_merchant_id", "effects", ["merchant_id"])
    op.create_table(
        "families",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("signature", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_families"),
        info={"derived": True},
    )
    op.create_table(
        "family_bands",
        sa.Column("band", sa.BigInteger(), nullable=False),
        sa.Column("family", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("band", "family", name="pk_family_bands"),
        info={"derived": True},
        sqlite_with_rowid=False,
    )
    op.create_table(
        "flags",
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("text_id", ID, autoincrement=False, nullable=False),
        sa.Column("merchant_id", ID, autoincrement=False, nullable=False),
        sa.Column("clause_id", ID, nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.Column("reviewed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("category", "text_id", "merchant_id", name="pk_flags"),
        info={"derived": True},
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_flags_current_category_counted_merchant_id", "flags", ["current", "category", "counted", "merchant_id"]
    )
    op.create_index("ix_flags_merchant_id", "flags", ["merchant_id"])
    op.create_table(
        "movements",
        sa.Column("version_id", ID, autoincrement=False, nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("version_id", "category", name="pk_movements"),
        info={"derived": True},
    )
    op.create_index("ix_movements_category_at", "movements", ["category", "at"])
    op.create_index("ix_movements_merchant_id", "movements", ["merchant_id"])
    op.create_table(
        "read_months",
        sa.Column("merchant_id", ID, autoincrement=False, nullable=False),
        sa.Column("months", sa.JSON(), nullable=False),
        sa.Column("last_run_id", ID, nullable=False),
        sa.PrimaryKeyConstraint("merchant_id", name="pk_read_months"),
        info={"derived": True},
    )
    op.create_table(
        "summaries",
        sa.Column("merchant_id", ID, autoincrement=False, nullable=False),
        sa.Column("recipe", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("read_until", sa.DateTime(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("grade", sa.Text(), nullable=True),
        sa.Column("points", sa.Integer(), nullable=True),
        sa.Column("categories", sa.JSON(), nullable=False),
        sa.Column("counted", sa.Integer(), nullable=False),
        sa.Column("possible", sa.Integer(), nullable=False),
        sa.Column("first_seen_at", sa.DateTime(), nullable=True),
        sa.Column("changed_at", sa.DateTime(), nullable=True),
        sa.Column("family", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("merchant_id", name="pk_summaries"),
        info={"derived": True},
    )
    op.create_index("ix_summaries_family", "summaries", ["family"])
    op.create_table(
        "text_bands",
        sa.Column("band", sa.BigInteger(), nullable=False),
        sa.Column("text_id", ID, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("band", "text_id", name="pk_text_bands"),
        info={"derived": True},
        sqlite_with_rowid=False,
    )
    op.create_table(
        "trend_steps",
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("merchant_id", ID, autoincrement=False, nullable=False),
        sa.Column("month", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("delta", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("category", "merchant_id", "month", name="pk_trend_steps"),
        info={"derived": True},
        sqlite_with_rowid=False,
    )
    op.create_index("ix_trend_steps_merchant_id", "trend_steps", ["merchant_id"])
    op.create_table(
        "uses",
        sa.Column("text_id", ID, autoincrement=False, nullable=False),
        sa.Column("clause_id", ID, autoincrement=False, nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("text_id", "clause_id", name="pk_uses"),
        info={"derived": True},
        sqlite_with_rowid=False,
    )
    op.create_index("ix_uses_merchant_id", "uses", ["merchant_id"])
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CREATE TABLE clause_search (rowid bigint PRIMARY KEY, words tsvector NOT NULL)")
        op.execute("CREATE INDEX ix_clause_search_words ON clause_search USING gin (words)")
    else:
        op.execute("CREATE VIRTUAL TABLE clause_search USING fts5(words, content='', tokenize='ascii')")
