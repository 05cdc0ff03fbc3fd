"""Listed sites and merges."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "listed_sites",
        sa.Column("id", ID, nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("key", "url", "source")),
        sa.Column("listed_at", sa.DateTime(), nullable=False),
        sa.Column("band", sa.Integer(), nullable=True),
        sa.Column("ranked_by", sa.Text(), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("reason", "name", "sector", "platform", "ended_at")),
        sa.Column("reason_es", sa.Text(), nullable=True),
        sa.Column("decided_at", sa.DateTime(), nullable=True),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("merchant_id", ID, nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_listed_sites"),
        sa.UniqueConstraint("key", name="uq_listed_sites_key"),
        sa.ForeignKeyConstraint(["merchant_id"], ["merchants.id"], name="fk_listed_sites_merchant_id"),
    )
    op.create_index("ix_listed_sites_merchant_id", "listed_sites", ["merchant_id"])
    op.create_table(
        "merges",
        sa.Column("absorbed_id", ID, nullable=False),
        sa.Column("kept_id", ID, nullable=False),
        sa.Column("merged", sa.Boolean(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("absorbed_id", "kept_id", name="pk_merges"),
        sa.ForeignKeyConstraint(["absorbed_id"], ["merchants.id"], name="fk_merges_absorbed_id"),
        sa.ForeignKeyConstraint(["kept_id"], ["merchants.id"], name="fk_merges_kept_id"),
    )
    op.create_index("ix_merges_kept_id", "merges", ["kept_id"])
