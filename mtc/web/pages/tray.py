"""The part of the mail that a clerk is working through. It travels in the address, from one document to the next."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends

from mtc.records import queue
from mtc.store.tables import State
from mtc.web.dependencies import CurrentOffice
from mtc.web.templating import address
from mtc.web.visit import Blankable, Visit

TrayName = Literal["waiting", "pending", "unreadable", "repeat", "automatic", "rejected"]
Confidence = Literal["sure", "unsure"]


@dataclass(frozen=True)
class Tray:
    state: TrayName
    unit: str | None
    confidence: Confidence | None
    sure_probability: float

    @property
    def filter(self) -> queue.QueueFilter:
        return queue.QueueFilter(
            state=State(self.state),
            unit=self.unit,
            min_confidence=self.sure_probability if self.confidence == "sure" else None,
            max_confidence=self.sure_probability if self.confidence == "unsure" else None,
        )

    def at(self, path: str, /, **query: object) -> str:
        kept = {
            "state": None if self.state == "waiting" else self.state,
            "unit": self.unit,
            "confidence": self.confidence,
        }
        return address(path, **kept | query)

    def after(self, visit: Visit, document_id: int | None) -> str:
        """The address of the next document, or of the list when there is none."""
        following = queue.next_document(visit.office, visit.user, self.filter, after=document_id)
        return self.at(f"/documents/{following}" if following else "/")


async def _tray(
    office: CurrentOffice, state: TrayName = "waiting", unit: str = "", confidence: Blankable[Confidence] = None
) -> Tray:
    return Tray(state, unit or None, confidence, office.settings.sure_probability)


CurrentTray = Annotated[Tray, Depends(_tray)]
