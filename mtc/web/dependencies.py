"""What a route can ask for. The gate has already found the user."""

from typing import Annotated, cast

from fastapi import Depends, Path, Request

from mtc.service.daemon import Daemon
from mtc.store.office import Office
from mtc.store.tables import User

LANGUAGES = {"pl": "Polski", "en": "English"}
LANGUAGE_COOKIE = "mtc_language"
LARGEST_ID = 2**31 - 1


def daemon_of(request: Request) -> Daemon:
    return cast(Daemon, request.app.state.daemon)


def user_of(request: Request) -> User | None:
    return cast(User | None, getattr(request.state, "user", None))


def language_of(request: Request) -> str:
    """The user's own choice, else the one made on the login page, else the office's."""
    user = user_of(request)
    for choice in (user.language if user else None, request.cookies.get(LANGUAGE_COOKIE)):
        if choice in LANGUAGES:
            return choice
    return daemon_of(request).office.settings.interface_language


# These are coroutines only so that FastAPI does not send each one to a thread.
async def _daemon(request: Request) -> Daemon:
    return daemon_of(request)


async def _office(request: Request) -> Office:
    return daemon_of(request).office


async def _user(request: Request) -> User:
    user = user_of(request)
    assert user is not None, "the gate lets nobody else reach a route that needs a user"
    return user


async def _language(request: Request) -> str:
    return language_of(request)


CurrentDaemon = Annotated[Daemon, Depends(_daemon)]
CurrentOffice = Annotated[Office, Depends(_office)]
CurrentUser = Annotated[User, Depends(_user)]
Language = Annotated[str, Depends(_language)]
Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
