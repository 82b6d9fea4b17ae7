"""What the training child reports. It is apart from `candidate.py` so that the daemon never imports the learners."""

from dataclasses import dataclass
from typing import Any

from mtc.messages import Message
from mtc.settings import Settings
from mtc.store.office import open_office

# A filing is doubted when the model gives another case at least this probability.
DOUBT_FROM = 0.9


@dataclass(frozen=True)
class Verdict:
    passed: bool
    explanation: Message
    last_event: int
    decisions: int
    figures: dict[str, Any]


def reach_verdict(settings: Settings) -> Verdict:
    from mtc.service.candidate import make_candidate

    return make_candidate(open_office(settings))
