"""What keeps review quick in a large archive: an index of reviews by merchant, and the decisions that await."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
FILL = """
INSERT INTO awaiting
SELECT normal_hash, category, merchant_id, clause_id, likely * sum(likely) OVER (PARTITION BY merchant_id)
FROM (
    SELECT normal_hash, category, merchant_id, min(clause_id) AS clause_id,
        max(CASE WHEN counted THEN 1 ELSE 0 END) AS likely
    FROM flags JOIN clause_texts ON clause_texts.id = text_id
    WHERE flags."current" AND NOT reviewed GROUP BY normal_hash, category, merchant_id
) AS found
"""


def upgrade() -> None:
    op.drop_index("ix_reviews_normal_hash", "reviews")
    op.create_index(
        "ix_reviews_normal_hash_all_merchants_merchant_id", "reviews", ["normal_hash", "all_merchants", "merchant_id"]
    )
    op.add_column("summaries", sa.Column("texts", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "awaiting",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("normal_hash", "category")),
        sa.Column("merchant_id", ID, autoincrement=False, nullable=False),
        sa.Column("clause_id", ID, nullable=False),
        sa.Column("one_of", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("normal_hash", "category", "merchant_id", name="pk_awaiting"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_awaiting_merchant_id", "awaiting", ["merchant_id"])
    op.execute(FILL)
