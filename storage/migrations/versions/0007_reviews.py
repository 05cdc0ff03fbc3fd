"""Named reviewers, undo, notes, coded samples and merchants' replies."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("reviews", sa.Column("action", sa.Text(), nullable=True))
    # A review that was carried to a re-cut clause has the merchant and the time of its original.
    op.execute(
        "UPDATE reviews SET action = (SELECT CAST(min(same.id) AS TEXT) FROM reviews AS same"
        " WHERE same.merchant_id = reviews.merchant_id AND same.reviewed_at = reviews.reviewed_at)"
    )
    with op.batch_alter_table("reviews") as reviews:
        reviews.alter_column("action", existing_type=sa.Text(), nullable=False)
    op.create_index("ix_reviews_action", "reviews", ["action"])
    op.create_table(
        "reviewers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_reviewers"),
        sa.UniqueConstraint("token_hash", name="uq_reviewers_token_hash"),
    )
    op.create_table(
        "sign_ins",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_sign_ins"),
    )
    op.create_table(
        "review_notes",
        sa.Column("id", ID, nullable=False),
        sa.Column("normal_hash", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("written_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_review_notes"),
    )
    op.create_index("ix_review_notes_normal_hash", "review_notes", ["normal_hash"])
    op.create_table(
        "review_codes",
        sa.Column("normal_hash", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("coder", sa.Text(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("new_category", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("normal_hash", "category", "coder", name="pk_review_codes"),
    )
    op.create_table(
        "replies",
        sa.Column("id", ID, nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("clause", sa.Text(), nullable=False),
        sa.Column("normal_hash", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["merchant_id"], ["merchants.id"], name="fk_replies_merchant_id"),
        sa.PrimaryKeyConstraint("id", name="pk_replies"),
    )
    op.create_index("ix_replies_merchant_id", "replies", ["merchant_id"])
