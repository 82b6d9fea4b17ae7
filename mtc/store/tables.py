"""The tables. A change here needs a migration."""

from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    Connection,
    DateTime,
    Dialect,
    Enum,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
)
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlalchemy.event import listens_for
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from mtc.messages import Message
from mtc.store.log_schema import protect_log
from mtc.store.search_schema import create_indexes


class Role(StrEnum):
    ADMINISTRATOR = "administrator"
    REGISTRY = "registry"
    CLERK = "clerk"


class Direction(StrEnum):
    INCOMING = "incoming"
    OUTGOING = "outgoing"
    NOTE = "note"


class Source(StrEnum):
    INBOX = "inbox"
    UPLOAD = "upload"
    SPLIT = "split"
    TYPED = "typed"
    IMPORT = "import"


class State(StrEnum):
    """What is left to do with a document."""

    PENDING = "pending"  # to be read and given suggestions
    WAITING = "waiting"  # for a clerk
    UNREADABLE = "unreadable"  # for a clerk, with the problem in place of suggestions
    REPEAT = "repeat"  # the same bytes as an earlier delivery
    AUTOMATIC = "automatic"  # filed by the program; nothing learns from it until a person confirms
    FILED = "filed"
    CLASS_ONLY = "class_only"
    REJECTED = "rejected"  # not for registration
    SPLIT = "split"  # a stack of letters, now separate documents
    ERASED = "erased"


class _Instant(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


class _StoredMessage(TypeDecorator[Message]):
    impl = JSON(none_as_null=True)
    cache_ok = True

    def process_bind_param(self, value: Message | None, dialect: Dialect) -> dict[str, Any] | None:
        return value.to_json() if value else None

    def process_result_value(self, value: dict[str, Any] | None, dialect: Dialect) -> Message | None:
        return Message.from_json(value) if value else None


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        datetime: _Instant,
        Message: _StoredMessage,
        StrEnum: Enum(StrEnum, native_enum=False, length=20, values_callable=lambda kind: [m.value for m in kind]),
        dict[str, Any]: JSON(none_as_null=True),
        list[str]: JSON(none_as_null=True),
        list[dict[str, Any]]: JSON(none_as_null=True),
    }


@listens_for(Base.metadata, "after_create")
def _create_indexes_and_triggers(_: MetaData, connection: Connection, **__: object) -> None:
    create_indexes(connection)
    protect_log(connection)


class JrwaClass(Base):
    __tablename__ = "classes"

    symbol: Mapped[str] = mapped_column(primary_key=True)
    parent: Mapped[str | None] = mapped_column(index=True)
    title: Mapped[str]
    notes: Mapped[str] = mapped_column(default="")
    archival_category: Mapped[str | None]
    is_final: Mapped[bool]
    retired: Mapped[bool] = mapped_column(default=False)
    # Made up from a history's categories, for want of a filing plan.
    from_history: Mapped[bool] = mapped_column(default=False)
    search_terms: Mapped[str] = mapped_column(default="")
    deadline_days: Mapped[int | None]


class Unit(Base):
    __tablename__ = "units"

    symbol: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    login: Mapped[str] = mapped_column(unique=True)
    full_name: Mapped[str]
    position: Mapped[str] = mapped_column(default="")
    role: Mapped[Role]
    unit: Mapped[str | None] = mapped_column(ForeignKey("units.symbol"))
    password_hash: Mapped[str]
    active: Mapped[bool] = mapped_column(default=True)
    language: Mapped[str | None]
    shortcuts: Mapped[bool] = mapped_column(default=True)


class Credential(Base):
    """A browser session or, when it has a name, an API token."""

    __tablename__ = "credentials"

    id: Mapped[int] = mapped_column(primary_key=True)
    secret_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    name: Mapped[str | None]
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime | None]

    user: Mapped[User] = relationship()


class Case(Base):
    """Rows are never deleted, so a sign is never issued twice."""

    __tablename__ = "cases"

    id: Mapped[int] = mapped_column(primary_key=True)
    sign: Mapped[str]
    sign_key: Mapped[str] = mapped_column(unique=True)
    # The unit whose list of cases holds it, and the one that handles it now.
    sign_unit: Mapped[str] = mapped_column(ForeignKey("units.symbol"))
    unit: Mapped[str] = mapped_column(ForeignKey("units.symbol"))
    class_symbol: Mapped[str] = mapped_column(ForeignKey("classes.symbol"))
    year: Mapped[int]
    # The unit, class and year that the sign spells, and its number among them; an opaque name has neither.
    series: Mapped[str | None]
    number: Mapped[int | None]
    title: Mapped[str]
    opened_on: Mapped[date]
    last_activity_on: Mapped[date]
    closed_on: Mapped[date | None]
    # Opened by mistake and left empty. Such a case is closed too.
    voided: Mapped[bool] = mapped_column(default=False)
    successor_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id"), index=True)
    assignee_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    deadline: Mapped[date | None]
    instructions: Mapped[str] = mapped_column(default="")

    __table_args__ = (
        Index(None, "series", "number"),
        Index(None, "year", "class_symbol", "sign_unit", "number", "id"),
        Index(None, "class_symbol", "voided", "unit", "closed_on"),
        Index(None, "last_activity_on", "id", "unit", "class_symbol", "closed_on", "voided"),
        Index(None, "deadline", "id"),
    )

    @property
    def is_open(self) -> bool:
        return self.closed_on is None


def rpw_of(number: int | None, year: int | None) -> str | None:
    return f"RPW/{number}/{year}" if number else None


class Document(Base):
    """One delivery, or one document that the office produced."""

    __tablename__ = "documents"

    id: Mapped[int] = mapped_column(primary_key=True)
    # The claim of an inbox file, or an imported document's key: registering again finds this row.
    origin: Mapped[str] = mapped_column(unique=True)
    source: Mapped[Source]
    direction: Mapped[Direction]
    state: Mapped[State]
    name: Mapped[str]
    sha256: Mapped[str | None] = mapped_column(index=True)
    size: Mapped[int | None] = mapped_column(BigInteger)
    media_type: Mapped[str | None]
    pages: Mapped[int | None]
    repeat_of_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)
    split_from_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)

    registered_at: Mapped[datetime]
    # Of receipt, or of creation for the office's own documents; it orders a case's history.
    received_at: Mapped[datetime]
    rpw_year: Mapped[int | None]
    rpw_number: Mapped[int | None]

    read_attempts: Mapped[int] = mapped_column(default=0)
    problem: Mapped[Message | None]
    title: Mapped[str | None]
    sender: Mapped[str | None]
    sender_sign: Mapped[str | None]
    letter_date: Mapped[date | None]
    summary: Mapped[str | None]
    attachments: Mapped[int] = mapped_column(default=0)

    # The first suggestion's probability, once the model is calibrated.
    confidence: Mapped[float | None]
    # Whose mail it is while it is in no case.
    unit: Mapped[str | None] = mapped_column(ForeignKey("units.symbol"))

    class_symbol: Mapped[str | None] = mapped_column(ForeignKey("classes.symbol"))
    # When a person chose a place with suggestions at hand: that week's Monday, and whether they took the first.
    reviewed_week: Mapped[date | None]
    took_first: Mapped[bool | None]

    content: Mapped["Content | None"] = relationship(cascade="all, delete-orphan")

    __table_args__ = (
        Index(None, "state", "received_at", "id", "unit", "confidence"),
        Index(None, "class_symbol", "state", "received_at", "id", "unit"),
        Index(None, "rpw_year", "rpw_number", unique=True),
        Index(None, "reviewed_week", "class_symbol", "took_first"),
    )

    @property
    def rpw(self) -> str | None:
        return rpw_of(self.rpw_number, self.rpw_year)

    @property
    def label(self) -> str:
        """The name of a document with no file is only a key from the history that it came from."""
        return self.title or (self.sha256 is None and self.summary) or self.name


class Content(Base):
    """What was read from a document; apart from its row so that lists stay quick."""

    __tablename__ = "contents"

    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), primary_key=True)
    text: Mapped[str]
    # References that the text does not show: mail thread ids, fields of an XML form, a clerk's additions.
    references: Mapped[list[str]] = mapped_column(default=list)
    parts: Mapped[list[dict[str, Any]]] = mapped_column(default=list)


class Advice(Base):
    """A document's stored suggestions, and the last event that the engine knew when it made them."""

    __tablename__ = "advice"

    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), primary_key=True)
    after_event: Mapped[int]
    suggestions: Mapped[list[dict[str, Any]]]


class SearchTerms(Base):
    """What a record is found by. The database's full-text index follows these rows: see `search_schema.py`."""

    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    terms: Mapped[str] = mapped_column(Text().with_variant(TSVECTOR(), "postgresql"))


class DocumentTerms(SearchTerms):
    __tablename__ = "document_terms"


class CaseTerms(SearchTerms):
    __tablename__ = "case_terms"


class Filing(Base):
    __tablename__ = "filings"

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), primary_key=True)

    case: Mapped[Case] = relationship()
    document: Mapped[Document] = relationship()

    __table_args__ = (Index(None, "document_id", "case_id"),)


class Event(Base):
    """The append-only log, numbered in commit order. It holds ids, never a document's text."""

    __tablename__ = "events"

    number: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    kind: Mapped[str]
    # Whether it changes what the engine should know.
    teaches: Mapped[bool]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    document_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)
    case_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id"), index=True)
    details: Mapped[dict[str, Any] | None]

    __table_args__ = (Index(None, "teaches", "number"),)


class TrainingRun(Base):
    __tablename__ = "training_runs"

    id: Mapped[int] = mapped_column(primary_key=True)
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    # running, promoted, rejected, skipped or failed
    outcome: Mapped[str]
    explanation: Mapped[Message | None]
    model: Mapped[str | None]
    last_event: Mapped[int]
    figures: Mapped[dict[str, Any] | None]
