import pytest

from mtc.service import pace
from mtc.service.pace import Pace


class Clock:
    now = 100.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pace, "time", clock := Clock())
    return clock


def waited(clock, work):
    before = clock.now
    work.give_way()
    return clock.now - before


def test_work_gives_way_to_a_request_but_never_stops(clock):
    work = Pace()
    assert (waited(clock, work), work.batch(50)) == (0, 50)
    with work.serving():
        assert waited(clock, work) == pytest.approx(0.12)
        assert work.batch(50) == 3
    assert waited(clock, work) == pytest.approx(0.01)
    clock.sleep(3)
    assert (waited(clock, work), work.batch(50)) == (0, 50)


def test_a_long_download_does_not_hold_the_mail_up(clock):
    work = Pace()
    with work.serving():
        clock.sleep(3)
        assert (waited(clock, work), work.batch(50)) == (0, 50)
