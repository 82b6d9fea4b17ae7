"""Slows down password guessing."""

import math
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from mtc.text.folding import fold

WINDOW = timedelta(minutes=10)
# A stranger's typing errors must not lock a clerk out of their own desk, so the tightest limit is on the pair.
TRIES_FOR_LOGIN_AT_ADDRESS = 5
TRIES_FOR_LOGIN = 25
TRIES_AT_ADDRESS = 50


@dataclass(frozen=True)
class _Attempt:
    login: str
    address: str
    at: datetime


class LoginThrottle:
    def __init__(self, now: Callable[[], datetime]) -> None:
        self._now = now
        self._attempts: deque[_Attempt] = deque()
        self._lock = threading.Lock()

    def minutes_to_wait(self, login: str, address: str) -> int:
        """Zero allows one attempt, and counts it at once, so that parallel guesses gain nothing."""
        now, login = self._now(), _key(login)
        with self._lock:
            while self._attempts and self._attempts[0].at + WINDOW <= now:
                self._attempts.popleft()
            of_login = [attempt for attempt in self._attempts if attempt.login == login]
            at_address = [attempt for attempt in self._attempts if attempt.address == address]
            of_pair = [attempt for attempt in of_login if attempt.address == address]
            limits = (
                (of_pair, TRIES_FOR_LOGIN_AT_ADDRESS),
                (of_login, TRIES_FOR_LOGIN),
                (at_address, TRIES_AT_ADDRESS),
            )
            if blocking := [attempts[-limit].at for attempts, limit in limits if len(attempts) >= limit]:
                return math.ceil((max(blocking) + WINDOW - now) / timedelta(minutes=1))
            self._attempts.append(_Attempt(login, address, now))
            return 0

    def forgive(self, login: str, address: str) -> None:
        pair = (_key(login), address)
        with self._lock:
            self._attempts = deque(attempt for attempt in self._attempts if (attempt.login, attempt.address) != pair)


def _key(login: str) -> str:
    return fold(login.strip()[:200])
