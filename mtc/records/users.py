"""Named accounts. There is no default account or password."""

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from mtc.errors import ConflictError, InputError, NotFoundError
from mtc.records.access import own_unit, require_administrator
from mtc.records.units import known_unit
from mtc.records.values import IDS, LONGEST_NAME, one_line, typed_line
from mtc.store.office import Office
from mtc.store.tables import Credential, Role, User
from mtc.text.folding import clean

SHORTEST_PASSWORD = 10
_LONGEST_PASSWORD = 1000
_LANGUAGES = ("pl", "en")
# OWASP's minimum for Argon2id: a few logins at once must not take a small server's memory.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def create_user(
    office: Office,
    actor: User | None,
    *,
    login: str,
    password: str,
    role: Role,
    full_name: str = "",
    position: str = "",
    unit: str | None = None,
) -> User:
    require_administrator(actor)
    login = typed_line(login, LONGEST_NAME).lower()
    if not login or " " in login:
        raise InputError("A login must be one word.")
    user = User(login=login, password_hash=_hash_new(password), active=True)
    with office.database.write() as session:
        if user_named(session, login):
            raise ConflictError("There is already a user {login}.", login=login)
        _describe(session, user, full_name, position, role, unit)
        session.add(user)
        return user


def update_user(
    office: Office,
    actor: User | None,
    user_id: int,
    *,
    full_name: str,
    position: str,
    role: Role,
    unit: str | None,
    active: bool,
) -> User:
    """Accounts are switched off, never deleted: the case records name them."""
    require_administrator(actor)
    with office.database.write() as session:
        user = load_user(session, user_id)
        administrators = session.scalars(select(User.id).where(User.role == Role.ADMINISTRATOR, User.active)).all()
        if administrators == [user.id] and not (active and role == Role.ADMINISTRATOR):
            raise ConflictError("The office must keep one active administrator.")
        _describe(session, user, full_name, position, role, unit)
        user.active = active
        if not active:
            session.execute(delete(Credential).where(Credential.user_id == user.id))
        return user


def set_password(
    office: Office, actor: User | None, user_id: int, password: str, *, current: str | None = None
) -> None:
    """Ends the user's sessions. To change their own password, people must know the current one."""
    if actor is None or actor.id != user_id:
        require_administrator(actor)
    elif not is_password_of(get_user(office, actor, user_id), current or ""):
        raise InputError("The current password is wrong.")
    password_hash = _hash_new(password)
    with office.database.write() as session:
        load_user(session, user_id).password_hash = password_hash
        session.execute(delete(Credential).where(Credential.user_id == user_id, Credential.name.is_(None)))


def set_preferences(office: Office, user: User, *, language: str | None, shortcuts: bool) -> User:
    if language and language not in _LANGUAGES:
        raise InputError("The language must be pl or en, not {language}.", language=one_line(language))
    with office.database.write() as session:
        user = load_user(session, user.id)
        user.language, user.shortcuts = language or None, shortcuts
        return user


def get_user(office: Office, actor: User | None, user_id: int) -> User:
    if actor is None or actor.id != user_id:
        require_administrator(actor)
    with office.database.read() as session:
        return load_user(session, user_id)


def find_user(office: Office, login: str) -> User:
    with office.database.read() as session:
        if user := user_named(session, login):
            return user
    raise NotFoundError("There is no user {login}.", login=one_line(login))


def list_users(office: Office, actor: User | None) -> list[User]:
    require_administrator(actor)
    with office.database.read() as session:
        return list(session.scalars(select(User).order_by(User.login)))


def assignable_users(office: Office, actor: User | None) -> list[User]:
    """The colleagues that the actor can hand a case to."""
    query = select(User).where(User.active).order_by(User.full_name)
    with office.database.read() as session:
        return [user for user in session.scalars(query) if own_unit(actor) in (None, user.unit)]


def has_users(office: Office) -> bool:
    with office.database.read() as session:
        return session.scalar(select(User.id).limit(1)) is not None


def load_user(session: Session, user_id: int) -> User:
    if user_id in IDS and (user := session.get(User, user_id)):
        return user
    raise NotFoundError("There is no such user.")


def user_named(session: Session, login: str) -> User | None:
    return session.scalar(select(User).where(User.login == one_line(login).lower()))


def is_password_of(user: User | None, password: str) -> bool:
    """Takes as long for no user, so that the time does not tell which logins exist."""
    password = clean(password[: _LONGEST_PASSWORD + 1])
    if user is None:
        _HASHER.hash(password)
        return False
    try:
        return _HASHER.verify(user.password_hash, password)
    except (VerificationError, InvalidHashError):
        return False


def _hash_new(password: str) -> str:
    if len(password) > _LONGEST_PASSWORD or len(clean(password)) < SHORTEST_PASSWORD:
        raise InputError(
            "A password must have from {least} to {most} characters.", least=SHORTEST_PASSWORD, most=_LONGEST_PASSWORD
        )
    return _HASHER.hash(clean(password))


def _describe(session: Session, user: User, full_name: str, position: str, role: Role, unit: str | None) -> None:
    if role == Role.CLERK and not unit:
        raise InputError("A unit clerk needs a unit.")
    user.unit = known_unit(session, unit) if unit else None
    user.full_name = typed_line(full_name, LONGEST_NAME) or user.login
    user.position, user.role = typed_line(position, LONGEST_NAME), role
