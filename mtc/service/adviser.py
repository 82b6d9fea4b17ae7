"""The one door to the engine. Whoever asks gets an answer that knows every filing committed so far, by any process."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mtc.engine.bundle import UnusableBundleError
from mtc.engine.engine import Engine
from mtc.engine.types import Letter, Suggestion
from mtc.errors import ConflictError
from mtc.intake.child import describe_fault
from mtc.intake.children import StoppedError
from mtc.messages import Message
from mtc.progress import track
from mtc.records import learning
from mtc.records.access import load_document, units_of
from mtc.records.suggestions import StoredSuggestions, store_suggestions, stored_suggestions
from mtc.service.engines import Follower, engine_options, open_model
from mtc.service.models import ModelStore
from mtc.store.office import Office
from mtc.store.tables import State, User

log = logging.getLogger(__name__)

_LONG_INDEXING_SECONDS = 3
# How long each kind of caller waits while another thread indexes.
_PAGE_WAIT, _REQUEST_WAIT, _NO_LIMIT = 3, 30, -1
_UNDECIDED = (State.WAITING, State.AUTOMATIC)


def _indexing() -> ConflictError:
    return ConflictError("The filed documents are being indexed. Suggestions will be back shortly.")


class Adviser:
    def __init__(self, office: Office) -> None:
        self.office = office
        self._options = engine_options(office)
        self._models = ModelStore(office.settings.models)
        self._lock = threading.Lock()
        self._follower: Follower | None = None
        self._pointer: str | None = None
        self._unusable: str | None = None
        self._closed = False
        self.is_indexing = False

    @property
    def model(self) -> str | None:
        """The bundle in use."""
        return self._follower.model if self._follower else None

    @property
    def is_loaded(self) -> bool:
        return self._follower is not None

    @property
    def is_calibrated(self) -> bool:
        return self._follower is not None and self._follower.engine.is_calibrated

    @property
    def unusable_model(self) -> str | None:
        """The live bundle, if it is damaged or was made by another version."""
        return self._unusable if self._unusable == self._pointer else None

    @property
    def problem(self) -> Message | None:
        if self.is_indexing:
            return _indexing().message
        if name := self.unusable_model:
            return Message(
                "The model {name} cannot be used. Suggestions are weaker until a new one is trained.", name=name
            )
        return None

    def catch_up(self) -> int:
        """Load or swap the model, and apply new events. Returns the last event known."""
        with self._current(_NO_LIMIT) as follower:
            return follower.last_event

    def suggest(self, letter: Letter, actor: User | None = None) -> list[Suggestion]:
        """Stores nothing. A unit clerk is offered only the unit's cases."""
        with self._current(_REQUEST_WAIT) as follower:
            return follower.engine.suggest(letter, units_of(actor))

    def suggestions_for(self, actor: User | None, document_id: int) -> list[Suggestion]:
        """For a document that somebody is about to act on. The stored suggestions are renewed if they are stale."""
        with self.office.database.read() as session:
            document = load_document(session, actor, document_id)
        if document.state not in _UNDECIDED:
            return []
        stored = stored_suggestions(self.office, None, document_id)
        try:
            if stored and self._is_fresh(stored):
                suggestions = stored.suggestions
            else:
                suggestions = self.advise([document_id], _PAGE_WAIT)[document_id]
            units = units_of(actor)
            if units is None or all(each.case is None or each.unit in units for each in suggestions):
                return suggestions
            return self.suggest(learning.letter_of(self.office, document_id), actor)
        except ConflictError:
            return []  # while a long history is indexed, the clerk can still file by hand

    def advise(self, document_ids: Iterable[int], wait: float = _NO_LIMIT) -> dict[int, list[Suggestion]]:
        """Compute the documents' suggestions for the whole office, and store them in one commit."""
        made, known_events = {}, []
        for document_id in document_ids:
            letter = learning.letter_of(self.office, document_id)
            with self._current(wait) as follower:
                known_events.append(follower.last_event)
                try:
                    made[document_id] = follower.engine.suggest(letter)
                except Exception as error:  # one odd letter must not stop the queue
                    log.error("No suggestions: %s", describe_fault(error), extra={"document": document_id})
                    made[document_id] = []
        if made:
            store_suggestions(self.office, made, known_events[0])
        return made

    def automatic_threshold(self) -> float | None:
        max_error, follower = self.office.settings.auto_file_error, self._follower
        return follower.engine.automatic_threshold(max_error) if max_error and follower else None

    def automatic_filing(self) -> Message:
        """Whether letters are filed without a clerk, and if not, why."""
        max_error = self.office.settings.auto_file_error
        if max_error is None:
            return Message("Automatic filing is off.")
        if not self.is_calibrated:
            return Message("Nothing is filed automatically: there are too few decisions to train a model on yet.")
        error = f"{100 * max_error:g}"
        if (threshold := self.automatic_threshold()) is None:
            return Message(
                "Nothing is filed automatically: the office's past decisions do not yet show, with 95% confidence, "
                "that errors would stay within {error}%.",
                error=error,
            )
        return Message(
            "A letter joins an open case automatically from a probability of {threshold}%, "
            "which keeps errors within {error}%.",
            threshold=f"{100 * threshold:.4g}",
            error=error,
        )

    def close(self) -> None:
        """Cut any indexing short."""
        self._closed = True

    def _is_fresh(self, stored: StoredSuggestions) -> bool:
        with self._current(_PAGE_WAIT) as follower:
            kinds = {suggestion.calibrated for suggestion in stored.suggestions}
            return stored.after_event == follower.last_event and kinds == {follower.engine.is_calibrated}

    @contextmanager
    def _current(self, wait: float) -> Iterator[Follower]:
        if not self._lock.acquire(timeout=wait):
            raise _indexing()
        try:
            while not self._follower or self._models.live() != self._pointer or not self._follow(self._follower):
                self._pointer = self._models.live()
                self._follower = self._open_bundle() or self._follower or self._index_history()
            yield self._follower
        finally:
            self.is_indexing = False
            self._lock.release()

    def _open_bundle(self) -> Follower | None:
        """The live bundle or, until training has replaced an unusable one, an older bundle."""
        self._unusable = None
        for name in dict.fromkeys(filter(None, (self._pointer, *self._models.live_and_older()))):
            try:
                follower = open_model(self.office, name)
            except UnusableBundleError as error:
                log.warning("%s", error)
                self._unusable = self._unusable or name
            else:
                log.info("Using a model", extra={"model": name})
                return follower
        return None

    def _index_history(self) -> Follower | None:
        with learning.history(self.office) as (history, last_event):
            engine = Engine.empty(self._options, history.plan)
            for case in history.cases:
                engine.put_case(case)
            puts = map(engine.put, track(history.decisions, "Indexing", history.size))
            return Follower(engine, last_event) if self._finish(puts) else None

    def _follow(self, follower: Follower) -> bool:
        return self._finish(follower.follow(self.office))

    def _finish(self, steps: Iterable[object]) -> bool:
        """Go through indexing work, unless it is long and a new model makes it needless."""
        long_from = time.monotonic() + _LONG_INDEXING_SECONDS
        for _ in steps:
            if self._closed:
                raise StoppedError("The program was stopped.")
            if time.monotonic() >= long_from:
                self.is_indexing = True
                if self._models.live() != self._pointer:
                    return False
        return True
