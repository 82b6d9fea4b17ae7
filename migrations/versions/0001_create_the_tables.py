"""Create the tables"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from mtc.store.log_schema import protect_log
from mtc.store.search_schema import create_indexes

revision = "0001"
down_revision = None


def upgrade():
    op.create_table(
        "case_terms",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("terms", sa.Text().with_variant(postgresql.TSVECTOR(), "postgresql"), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "classes",
        sa.Column("symbol", sa.Text(), nullable=False),
        sa.Column("parent", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("notes", sa.Text(), nullable=False),
        sa.Column("archival_category", sa.Text(), nullable=True),
        sa.Column("is_final", sa.Boolean(), nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("from_history", sa.Boolean(), nullable=False),
        sa.Column("search_terms", sa.Text(), nullable=False),
        sa.Column("deadline_days", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("symbol"),
    )
    op.create_index("ix_classes_parent", "classes", ["parent"])

    op.create_table(
        "document_terms",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("terms", sa.Text().with_variant(postgresql.TSVECTOR(), "postgresql"), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "training_runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("explanation", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("last_event", sa.Integer(), nullable=False),
        sa.Column("figures", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "units",
        sa.Column("symbol", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("symbol"),
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column(
            "source",
            sa.Enum("inbox", "upload", "split", "typed", "import", name="source", native_enum=False, length=20),
            nullable=False,
        ),
        sa.Column(
            "direction",
            sa.Enum("incoming", "outgoing", "note", name="direction", native_enum=False, length=20),
            nullable=False,
        ),
        sa.Column(
            "state",
            sa.Enum(
                "pending",
                "waiting",
                "unreadable",
                "repeat",
                "automatic",
                "filed",
                "class_only",
                "rejected",
                "split",
                "erased",
                name="state",
                native_enum=False,
                length=20,
            ),
            nullable=False,
        ),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=True),
        sa.Column("size", sa.BigInteger(), nullable=True),
        sa.Column("media_type", sa.Text(), nullable=True),
        sa.Column("pages", sa.Integer(), nullable=True),
        sa.Column("repeat_of_id", sa.Integer(), nullable=True),
        sa.Column("split_from_id", sa.Integer(), nullable=True),
        sa.Column("registered_at", sa.DateTime(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("rpw_year", sa.Integer(), nullable=True),
        sa.Column("rpw_number", sa.Integer(), nullable=True),
        sa.Column("read_attempts", sa.Integer(), nullable=False),
        sa.Column("problem", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("sender", sa.Text(), nullable=True),
        sa.Column("sender_sign", sa.Text(), nullable=True),
        sa.Column("letter_date", sa.Date(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=True),
        sa.Column("attachments", sa.Integer(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("unit", sa.Text(), nullable=True),
        sa.Column("class_symbol", sa.Text(), nullable=True),
        sa.Column("reviewed_week", sa.Date(), nullable=True),
        sa.Column("took_first", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(["class_symbol"], ["classes.symbol"]),
        sa.ForeignKeyConstraint(["repeat_of_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["split_from_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["unit"], ["units.symbol"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("origin"),
    )
    op.create_index(
        "ix_documents_class_symbol_state_received_at_id_unit",
        "documents",
        ["class_symbol", "state", "received_at", "id", "unit"],
    )
    op.create_index("ix_documents_repeat_of_id", "documents", ["repeat_of_id"])
    op.create_index(
        "ix_documents_reviewed_week_class_symbol_took_first",
        "documents",
        ["reviewed_week", "class_symbol", "took_first"],
    )
    op.create_index("ix_documents_rpw_year_rpw_number", "documents", ["rpw_year", "rpw_number"], unique=True)
    op.create_index("ix_documents_sha256", "documents", ["sha256"])
    op.create_index("ix_documents_split_from_id", "documents", ["split_from_id"])
    op.create_index(
        "ix_documents_state_received_at_id_unit_confidence",
        "documents",
        ["state", "received_at", "id", "unit", "confidence"],
    )

    op.create_table(
        "users",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("full_name", sa.Text(), nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column(
            "role",
            sa.Enum("administrator", "registry", "clerk", name="role", native_enum=False, length=20),
            nullable=False,
        ),
        sa.Column("unit", sa.Text(), nullable=True),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("shortcuts", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["unit"], ["units.symbol"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("login"),
    )
    op.create_table(
        "advice",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("after_event", sa.Integer(), nullable=False),
        sa.Column("suggestions", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("document_id"),
    )
    op.create_table(
        "cases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sign", sa.Text(), nullable=False),
        sa.Column("sign_key", sa.Text(), nullable=False),
        sa.Column("sign_unit", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("class_symbol", sa.Text(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("series", sa.Text(), nullable=True),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("opened_on", sa.Date(), nullable=False),
        sa.Column("last_activity_on", sa.Date(), nullable=False),
        sa.Column("closed_on", sa.Date(), nullable=True),
        sa.Column("voided", sa.Boolean(), nullable=False),
        sa.Column("successor_id", sa.Integer(), nullable=True),
        sa.Column("assignee_id", sa.Integer(), nullable=True),
        sa.Column("deadline", sa.Date(), nullable=True),
        sa.Column("instructions", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["assignee_id"], ["users.id"]),
        sa.ForeignKeyConstraint(["class_symbol"], ["classes.symbol"]),
        sa.ForeignKeyConstraint(["sign_unit"], ["units.symbol"]),
        sa.ForeignKeyConstraint(["successor_id"], ["cases.id"]),
        sa.ForeignKeyConstraint(["unit"], ["units.symbol"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("sign_key"),
    )
    op.create_index(
        "ix_cases_class_symbol_voided_unit_closed_on", "cases", ["class_symbol", "voided", "unit", "closed_on"]
    )
    op.create_index("ix_cases_deadline_id", "cases", ["deadline", "id"])
    op.create_index(
        "ix_cases_last_activity_on_id_unit_class_symbol_closed_on_voided",
        "cases",
        ["last_activity_on", "id", "unit", "class_symbol", "closed_on", "voided"],
    )
    op.create_index("ix_cases_series_number", "cases", ["series", "number"])
    op.create_index("ix_cases_successor_id", "cases", ["successor_id"])
    op.create_index(
        "ix_cases_year_class_symbol_sign_unit_number_id", "cases", ["year", "class_symbol", "sign_unit", "number", "id"]
    )

    op.create_table(
        "contents",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("references", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("parts", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("document_id"),
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("secret_hash", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("secret_hash"),
    )
    op.create_index("ix_credentials_user_id", "credentials", ["user_id"])

    op.create_table(
        "events",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("teaches", sa.Boolean(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("document_id", sa.Integer(), nullable=True),
        sa.Column("case_id", sa.Integer(), nullable=True),
        sa.Column("details", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"]),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("ix_events_case_id", "events", ["case_id"])
    op.create_index("ix_events_document_id", "events", ["document_id"])
    op.create_index("ix_events_teaches_number", "events", ["teaches", "number"])
    op.create_index("ix_events_user_id", "events", ["user_id"])

    op.create_table(
        "filings",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"]),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"]),
        sa.PrimaryKeyConstraint("case_id", "document_id"),
    )
    op.create_index("ix_filings_document_id_case_id", "filings", ["document_id", "case_id"])

    create_indexes(op.get_bind())
    protect_log(op.get_bind())
