"""What every page route works with: who is asking, and the two ways to answer."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Form, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import BeforeValidator, Field

from mtc.messages import Message
from mtc.records import access, browsing, queue
from mtc.records.paging import COUNT_LIMIT
from mtc.store.tables import User
from mtc.web.csrf import SESSION_COOKIE, form_token
from mtc.web.dependencies import LARGEST_ID, CurrentUser, daemon_of, language_of
from mtc.web.gate import is_refresh, referring_page
from mtc.web.templating import environment

T = TypeVar("T")
# A form sends a field that was left empty as "".
Blankable = Annotated[T | None, BeforeValidator(lambda value: None if value == "" else value)]
PageNumber = Annotated[int, Query(ge=1, le=LARGEST_ID)]
Year = Annotated[int, Field(ge=1, le=9999)]
Text = Annotated[str, Form()]
Tick = Annotated[bool, Form()]
FormId = Annotated[int, Form()]


@dataclass(frozen=True)
class Notice:
    """Shown once, on the page that follows an action."""

    message: Message
    case_id: int | None = None
    undo_address: str | None = None


def render(request: Request, template: str, /, status: int = 200, **values: Any) -> HTMLResponse:
    """A page that needs neither a user nor the database."""
    settings = daemon_of(request).office.settings
    page = environment(language_of(request), settings.timezone).get_template(template)
    shared = {"settings": settings, "csrf": form_token(request.cookies.get(SESSION_COOKIE, "")), "notice": None}
    return HTMLResponse(page.render(shared | values), status)


def set_cookie(request: Request, response: Response, name: str, value: str, max_age: int | None = None) -> None:
    response.set_cookie(name, value, max_age, secure=request.scope["scheme"] == "https", httponly=True, samesite="lax")


class Visit:
    def __init__(self, request: Request, user: User) -> None:
        self.request = request
        self.user = user
        self.daemon = daemon_of(request)
        self.office = self.daemon.office
        self.is_administrator = access.is_administrator(user)
        self.session = request.cookies.get(SESSION_COOKIE, "")
        self._notices: dict[str, Notice] = request.app.state.notices

    def fragment(self, template: str, /, **values: Any) -> HTMLResponse:
        return render(self.request, template, user=self.user, count_limit=COUNT_LIMIT, **values)

    def show(self, template: str, /, **values: Any) -> HTMLResponse:
        """A page in its frame."""
        office, user = self.office, self.user
        due = browsing.CaseFilter(is_open=True, due_by=office.today())
        return self.fragment(
            template,
            notice=None if is_refresh(self.request) else self._notices.pop(self.session, None),
            today=office.today(),
            is_administrator=self.is_administrator,
            sees_everything=access.sees_everything(user),
            # These name files and folders of the whole office.
            problems=self.daemon.problems() if access.sees_everything(user) else [],
            waiting_count=queue.count_queue(office, user, queue.QueueFilter()),
            due_count=browsing.count_cases(office, user, due),
            **values,
        )

    def go(self, address: str, notice: Notice | Message | None = None) -> RedirectResponse:
        if notice:
            self._notices[self.session] = notice if isinstance(notice, Notice) else Notice(notice)
        return RedirectResponse(address, 303)

    def go_back(self, notice: Notice | Message) -> RedirectResponse:
        return self.go(referring_page(self.request), notice)


async def _visit(request: Request, user: CurrentUser) -> Visit:
    return Visit(request, user)


CurrentVisit = Annotated[Visit, Depends(_visit)]
