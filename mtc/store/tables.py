"""The tables. A change here needs a migration."""

from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, DateTime, Dialect, Enum, ForeignKey, Index, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from mtc.messages import Message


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


class JrwaClass(Base):
    __tablename__ = "classes"

    symbol: Mapped[str] = mapped_column(primary_key=True)
    parent: Mapped[str | None] = mapped_column(index=True)
    title: Mapped[str]
    notes: Mapped[str] = mapped_column(default="")
    archival_category: Mapped[str | None]
    is_final: Mapped[bool]
    retired: Mapped[bool] = mapped_column(default=False)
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


class Counter(Base):
    """The last number issued in a series, such as one year's RPW or one unit's signs in a class and year."""

    __tablename__ = "counters"

    series: Mapped[str] = mapped_column(primary_key=True)
    last: Mapped[int]


class Case(Base):
    __tablename__ = "cases"

    id: Mapped[int] = mapped_column(primary_key=True)
    sign: Mapped[str] = mapped_column(unique=True)
    unit: Mapped[str] = mapped_column(ForeignKey("units.symbol"))
    class_symbol: Mapped[str] = mapped_column(ForeignKey("classes.symbol"))
    year: Mapped[int]
    number: Mapped[int | None]
    title: Mapped[str]
    opened_on: Mapped[date]
    last_activity_on: Mapped[date]
    closed_on: Mapped[date | None]
    # The row of a case that was opened by mistake stays, so that its sign is never issued again.
    voided: Mapped[bool] = mapped_column(default=False)
    successor_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id"), index=True)
    assignee_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    deadline: Mapped[date | None] = mapped_column(index=True)

    __table_args__ = (Index(None, "class_symbol", "year", "unit", "number"),)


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

    suggestions: Mapped[list[dict[str, Any]] | None] = mapped_column(deferred=True)
    # The first suggestion's probability, once the model is calibrated.
    confidence: Mapped[float | None]
    unit: Mapped[str | None] = mapped_column(ForeignKey("units.symbol"))

    class_symbol: Mapped[str | None] = mapped_column(ForeignKey("classes.symbol"))
    decided_at: Mapped[datetime | None]
    # Filed by the program and not yet confirmed by a person: nothing learns from it.
    automatic: Mapped[bool] = mapped_column(default=False)

    content: Mapped["Content | None"] = relationship(cascade="all, delete-orphan")

    __table_args__ = (
        Index(None, "state", "received_at", "id"),
        Index(None, "rpw_year", "rpw_number", unique=True),
    )


class Content(Base):
    """What was read from a document; apart from its row so that lists stay quick."""

    __tablename__ = "contents"

    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), primary_key=True)
    text: Mapped[str]
    # References that the text does not show: mail thread ids, fields of an XML form, a clerk's additions.
    references: Mapped[list[str]] = mapped_column(default=list)
    parts: Mapped[list[dict[str, Any]]] = mapped_column(default=list)


class Filing(Base):
    __tablename__ = "filings"

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), primary_key=True, index=True)

    case: Mapped[Case] = relationship()
    document: Mapped[Document] = relationship()


class Event(Base):
    """The append-only log, numbered in commit order. It holds ids, never a document's text."""

    __tablename__ = "events"

    number: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    kind: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    document_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)
    case_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id"), index=True)
    details: Mapped[dict[str, Any] | None]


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
