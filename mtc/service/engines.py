"""Makes an engine that knows what the database knows."""

from collections.abc import Iterator
from dataclasses import dataclass

from mtc.engine.bundle import UnusableBundleError, load_bundle
from mtc.engine.engine import Engine, EngineOptions
from mtc.engine.types import Decision, Letter
from mtc.records import learning
from mtc.service.models import ModelStore
from mtc.store.office import Office


@dataclass
class Follower:
    """An engine, and how far it has followed the event log."""

    engine: Engine
    last_event: int
    model: str | None = None

    def follow(self, office: Office) -> Iterator[Decision]:
        """Apply the later events, yielding each decision on a document that the engine did not know."""
        while (changes := learning.changes_since(office, self.last_event)).last_event > self.last_event:
            if changes.plan is not None:
                self.engine.set_plan(changes.plan)
            for case in changes.cases:
                self.engine.put_case(case)
            for decision in changes.decisions:
                size = self.engine.size
                self.engine.put(decision)
                if self.engine.size > size:
                    yield decision
            for document in changes.removed:
                self.engine.remove(document)
            self.last_event = changes.last_event
            if not changes.has_more:
                return


def engine_options(office: Office) -> EngineOptions:
    return EngineOptions(office.settings.language, office.settings.method)


def open_model(office: Office, name: str) -> Follower:
    """Raises UnusableBundleError."""
    engine, last_event = load_bundle(ModelStore(office.settings.models).path(name), engine_options(office))
    if last_event > learning.last_event(office):
        raise UnusableBundleError("The model {name} is newer than the database.", name=name)
    try:
        # Arrays can be whole and yet not fit this version's code. It also warms the engine for the first letter.
        engine.suggest(Letter("Wniosek nr 1", office.now()))
    except Exception as error:
        raise UnusableBundleError("The model {name} is damaged.", name=name) from error
    return Follower(engine, last_event, name)


def open_live_model(office: Office) -> Follower | None:
    """The live model, if there is one and it can be used."""
    name = ModelStore(office.settings.models).live()
    try:
        return open_model(office, name) if name else None
    except UnusableBundleError:
        return None
