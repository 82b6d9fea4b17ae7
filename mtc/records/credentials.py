"""Browser sessions and API tokens. Only a hash of each secret is stored."""

import hashlib
import secrets
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, select, true
from sqlalchemy.orm import Session, joinedload

from mtc.errors import InputError, NotFoundError
from mtc.records.access import is_administrator, require_administrator
from mtc.records.users import is_password_of, load_user, user_named
from mtc.records.values import IDS, LONGEST_NAME, typed_line
from mtc.store.office import Office
from mtc.store.tables import Credential, User


def authenticate(office: Office, login: str, password: str) -> User | None:
    with office.database.read() as session:
        user = user_named(session, login)
    return user if is_password_of(user, password) and user and user.active else None


def start_session(office: Office, user: User) -> str:
    """The secret for the browser's cookie."""
    expires_at = office.now() + timedelta(hours=office.settings.session_hours)
    with office.database.write() as session:
        session.execute(delete(Credential).where(Credential.expires_at <= office.now()))
        return _issue(office, session, user, name=None, expires_at=expires_at)


def session_user(office: Office, secret: str) -> User | None:
    return _holder(office, secret, Credential.expires_at > office.now())


def end_session(office: Office, secret: str) -> None:
    with office.database.write() as session:
        session.execute(delete(Credential).where(Credential.secret_hash == _hash(secret), Credential.name.is_(None)))


def create_token(office: Office, actor: User | None, user_id: int, name: str) -> str:
    """The token's secret, which cannot be shown again. It acts as its user until it is revoked."""
    if actor is None or actor.id != user_id:
        require_administrator(actor)
    if not (name := typed_line(name, LONGEST_NAME)):
        raise InputError("Give the token a name that says what uses it.")
    with office.database.write() as session:
        return _issue(office, session, load_user(session, user_id), name=name, expires_at=None)


def token_user(office: Office, secret: str) -> User | None:
    return _holder(office, secret, Credential.name.is_not(None))


def list_tokens(office: Office, actor: User | None) -> list[Credential]:
    query = select(Credential).where(_tokens_of(actor)).options(joinedload(Credential.user))
    with office.database.read() as session:
        return list(session.scalars(query.order_by(Credential.id)))


def revoke_token(office: Office, actor: User | None, token_id: int) -> None:
    query = select(Credential).where(Credential.id == token_id, _tokens_of(actor))
    with office.database.write() as session:
        if token_id not in IDS or not (token := session.scalar(query)):
            raise NotFoundError("There is no such token.")
        session.delete(token)


def _tokens_of(actor: User | None) -> ColumnElement[bool]:
    own = true() if actor is None or is_administrator(actor) else Credential.user_id == actor.id
    return Credential.name.is_not(None) & own


def _issue(office: Office, session: Session, user: User, *, name: str | None, expires_at: datetime | None) -> str:
    secret = secrets.token_hex(32)
    session.add(
        Credential(
            secret_hash=_hash(secret), user_id=user.id, name=name, created_at=office.now(), expires_at=expires_at
        )
    )
    return secret


def _holder(office: Office, secret: str, is_valid: ColumnElement[bool]) -> User | None:
    query = select(User).join(Credential).where(Credential.secret_hash == _hash(secret), is_valid, User.active)
    with office.database.read() as session:
        return session.scalar(query)


def _hash(secret: str) -> str:
    """A secret of 256 random bits needs no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
