"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "analyzers",
        sa.Column("id", ID, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("activated_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_analyzers"),
        sa.UniqueConstraint("version", name="uq_analyzers_version"),
    )
    op.create_table(
        "clause_texts",
        sa.Column("id", ID, nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("normal_hash", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_clause_texts"),
        sa.UniqueConstraint("sha256", name="uq_clause_texts_sha256"),
    )
    op.create_index("ix_clause_texts_normal_hash", "clause_texts", ["normal_hash"])
    op.create_table(
        "explanations",
        sa.Column("id", ID, nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=False),
        sa.Column("triggers", sa.JSON(), nullable=False),
        sa.Column("rationales", sa.JSON(), nullable=False),
        sa.Column("similar", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_explanations"),
        sa.UniqueConstraint("sha256", name="uq_explanations_sha256"),
    )
    op.create_table(
        "merchants",
        sa.Column("id", ID, nullable=False),
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sector", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("listed_terms_url", sa.Text(), nullable=True),
        sa.Column("legal_name", sa.Text(), nullable=True),
        sa.Column("rut", sa.Text(), nullable=True),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("withheld", sa.Boolean(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("home_read_at", sa.DateTime(), nullable=True),
        sa.Column("retry_after", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_merchants"),
        sa.UniqueConstraint("slug", name="uq_merchants_slug"),
    )
    op.create_index("ix_merchants_sector", "merchants", ["sector"])
    op.create_table(
        "runs",
        sa.Column("id", ID, nullable=False),
        sa.Column("night", sa.Date(), nullable=False),
        sa.Column("selection", sa.Text(), nullable=False),
        sa.Column("merchants", sa.Integer(), nullable=False),
        sa.Column("partial", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("crawled_at", sa.DateTime(), nullable=True),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("outcomes", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
    )
    op.create_index("ix_runs_night", "runs", ["night"])
    op.create_table(
        "snapshots",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_snapshots"),
    )
    op.create_table(
        "verdicts",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("verdict", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_verdicts"),
    )
    op.create_table(
        "documents",
        sa.Column("id", ID, nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("found_by", sa.Text(), nullable=True),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("selector", sa.Text(), nullable=True),
        sa.Column("hints", sa.JSON(), nullable=False),
        sa.Column("current_version_id", ID, nullable=True),
        sa.Column("extracted_with", sa.Text(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("last_outcome", sa.Text(), nullable=True),
        sa.Column("last_detail", sa.Text(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("last_checked_at", sa.DateTime(), nullable=True),
        sa.Column("last_read_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["merchant_id"], ["merchants.id"], name="fk_documents_merchant_id"),
        sa.PrimaryKeyConstraint("id", name="pk_documents"),
        sa.UniqueConstraint("merchant_id", "kind", name="uq_documents_merchant_id_kind"),
    )
    op.create_index("ix_documents_current_version_id", "documents", ["current_version_id"])
    op.create_table(
        "merchant_addresses",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["merchant_id"], ["merchants.id"], name="fk_merchant_addresses_merchant_id"),
        sa.PrimaryKeyConstraint("key", name="pk_merchant_addresses"),
    )
    op.create_index("ix_merchant_addresses_merchant_id", "merchant_addresses", ["merchant_id"])
    op.create_table(
        "reviews",
        sa.Column("id", ID, nullable=False),
        sa.Column("merchant_id", ID, nullable=False),
        sa.Column("normal_hash", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("new_category", sa.Text(), nullable=True),
        sa.Column("all_merchants", sa.Boolean(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("reviewed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["merchant_id"], ["merchants.id"], name="fk_reviews_merchant_id"),
        sa.PrimaryKeyConstraint("id", name="pk_reviews"),
    )
    op.create_index("ix_reviews_merchant_id", "reviews", ["merchant_id"])
    op.create_index("ix_reviews_normal_hash", "reviews", ["normal_hash"])
    op.create_table(
        "checks",
        sa.Column("run_id", ID, nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_checks_document_id"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_checks_run_id"),
        sa.PrimaryKeyConstraint("run_id", "document_id", name="pk_checks"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_checks_document_id", "checks", ["document_id"])
    op.create_table(
        "document_addresses",
        sa.Column("id", ID, nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("found_by", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_document_addresses_document_id"),
        sa.PrimaryKeyConstraint("id", name="pk_document_addresses"),
    )
    op.create_index("ix_document_addresses_document_id", "document_addresses", ["document_id"])
    op.create_table(
        "versions",
        sa.Column("id", ID, nullable=False),
        sa.Column("public_id", sa.Text(), nullable=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("run_id", ID, nullable=True),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("last_seen_before", sa.DateTime(), nullable=True),
        sa.Column("extractor", sa.Text(), nullable=False),
        sa.Column("reextracted", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("wording_hash", sa.Text(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("presentation", sa.JSON(), nullable=False),
        sa.Column("previous_id", ID, nullable=True),
        sa.Column("technical", sa.Boolean(), nullable=False),
        sa.Column("material", sa.Boolean(), nullable=False),
        sa.Column("valid_until", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_versions_document_id"),
        sa.ForeignKeyConstraint(["previous_id"], ["versions.id"], name="fk_versions_previous_id"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_versions_run_id"),
        sa.PrimaryKeyConstraint("id", name="pk_versions"),
        sa.UniqueConstraint("public_id", name="uq_versions_public_id"),
    )
    op.create_index("ix_versions_document_id_fetched_at", "versions", ["document_id", "fetched_at"])
    op.create_index("ix_versions_fetched_at", "versions", ["fetched_at"])
    op.create_index("ix_versions_run_id", "versions", ["run_id"])
    op.create_table(
        "assessments",
        sa.Column("analyzer_id", ID, nullable=False),
        sa.Column("version_id", ID, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("formal_checks", sa.JSON(), nullable=False),
        sa.Column("assessed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["analyzer_id"], ["analyzers.id"], name="fk_assessments_analyzer_id"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_assessments_version_id"),
        sa.PrimaryKeyConstraint("analyzer_id", "version_id", name="pk_assessments"),
    )
    op.create_table(
        "captures",
        sa.Column("version_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("content_type", sa.Text(), nullable=False),
        sa.Column("headers", sa.JSON(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("rendered", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["sha256"], ["snapshots.sha256"], name="fk_captures_sha256"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_captures_version_id"),
        sa.PrimaryKeyConstraint("version_id", "position", name="pk_captures"),
    )
    op.create_index("ix_captures_sha256", "captures", ["sha256"])
    op.create_table(
        "changes",
        sa.Column("version_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("material", sa.Boolean(), nullable=False),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.Column("after", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_changes_version_id"),
        sa.PrimaryKeyConstraint("version_id", "position", name="pk_changes"),
    )
    op.create_table(
        "clauses",
        sa.Column("id", ID, nullable=False),
        sa.Column("version_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text_id", ID, nullable=False),
        sa.Column("heading", sa.JSON(), nullable=False),
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("lineage", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["text_id"], ["clause_texts.id"], name="fk_clauses_text_id"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_clauses_version_id"),
        sa.PrimaryKeyConstraint("id", name="pk_clauses"),
        sa.UniqueConstraint("version_id", "position", name="uq_clauses_version_id_position"),
    )
    op.create_index("ix_clauses_text_id", "clauses", ["text_id"])
    op.create_table(
        "findings",
        sa.Column("id", ID, nullable=False),
        sa.Column("analyzer_id", ID, nullable=False),
        sa.Column("version_id", ID, nullable=False),
        sa.Column("clause_id", ID, nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("tier", sa.Text(), nullable=False),
        sa.Column("article", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("explanation_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["analyzer_id"], ["analyzers.id"], name="fk_findings_analyzer_id"),
        sa.ForeignKeyConstraint(["clause_id"], ["clauses.id"], name="fk_findings_clause_id"),
        sa.ForeignKeyConstraint(["explanation_id"], ["explanations.id"], name="fk_findings_explanation_id"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name="fk_findings_version_id"),
        sa.PrimaryKeyConstraint("id", name="pk_findings"),
        sa.UniqueConstraint("clause_id", "analyzer_id", "category", name="uq_findings_clause_id_analyzer_id_category"),
    )
    op.create_index("ix_findings_analyzer_id_category", "findings", ["analyzer_id", "category"])
    op.create_index("ix_findings_analyzer_id_version_id", "findings", ["analyzer_id", "version_id"])
