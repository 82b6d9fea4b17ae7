"""A form counts only if it came from one of our own pages, in this browser."""

import hmac

from fastapi import Request

from mtc.errors import ForbiddenError

SESSION_COOKIE = "mtc_session"


def form_token(session_secret: str) -> str:
    return hmac.new(session_secret.encode(), b"form", "sha256").hexdigest()


async def check_form(request: Request) -> None:
    if request.method in ("GET", "HEAD"):
        return
    secret = request.cookies.get(SESSION_COOKIE, "")
    token = str((await request.form()).get("csrf", ""))
    # Another port of this host can plant a cookie, but the browser reports it as "same-site".
    is_ours = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if not (is_ours and secret and hmac.compare_digest(token.encode(errors="replace"), form_token(secret).encode())):
        raise ForbiddenError("This form is out of date. Reload the page and try again.")
