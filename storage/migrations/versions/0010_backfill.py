"""What has been asked of web archives."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "archived_captures",
        sa.Column("document_id", ID, nullable=False),
        sa.Column("of_home", sa.Boolean(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("url", "digest")),
        *(sa.Column(name, sa.Text(), nullable=True) for name in ("refusal", "link", "sha256")),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("content_type", "extractor")),
        sa.PrimaryKeyConstraint("document_id", "of_home", "at", name="pk_archived_captures"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_archived_captures_document_id"),
    )
    op.create_table(
        "backfilled",
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("plan", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("merchant_id", name="pk_backfilled"),
        sa.ForeignKeyConstraint(["merchant_id"], ["merchants.id"], name="fk_backfilled_merchant_id"),
    )
