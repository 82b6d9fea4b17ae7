"""Whatever clerks do, in any order, the records stay whole and the engine's view of them stays true."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select

from mtc.errors import MtcError
from mtc.records import cases, filing, learning, regrouping
from mtc.records.corrections import add_note, correct_document
from mtc.records.erasure import erase_document
from mtc.records.numbering import NewCase
from mtc.records.registers import case_record
from mtc.store.check import check
from mtc.store.tables import Case, Document, Filing, State
from tests.records.town_hall import TODAY

STEPS = 200


class Clerks:
    """Each `do_` method is one thing that somebody may try, mostly on a record that suits it."""

    def __init__(self, hall, seed):
        self.hall, self.office, self.random = hall, hall.office, random.Random(seed)
        self.done = Counter()
        self.look()

    def look(self):
        with self.office.database.read() as session:
            self.documents = session.scalars(select(Document).order_by(Document.id)).all()
            self.cases = session.scalars(select(Case).order_by(Case.id)).all()
            self.filings = sorted(session.execute(select(Filing.document_id, Filing.case_id)))

    def step(self):
        name = self.random.choice([name for name in dir(self) if name.startswith("do_")] + ["do_receive"] * 3)
        actor = self.random.choice([None, None, self.hall.registry, self.hall.gn_clerk])
        with suppress(MtcError):
            getattr(self, name)(actor)
            self.done[name] += 1
        self.look()

    def pick(self, records, suits):
        suitable = [each for each in records if suits(each) or self.random.random() < 0.05]
        return self.random.choice(suitable).id if suitable else 0

    def waiting(self):
        return self.pick(self.documents, lambda document: document.state in (State.WAITING, State.AUTOMATIC))

    def document(self):
        return self.pick(self.documents, lambda document: document.state != State.ERASED)

    def case(self, is_open=True):
        return self.pick(self.cases, lambda case: case.is_open == is_open and not case.voided)

    def filed(self):
        return self.random.choice(self.filings or [(0, 0)])

    def new(self):
        return NewCase(self.random.choice(["6840", "6131"]), unit=self.random.choice(["GN", "OŚ"]))

    def day(self):
        return TODAY - timedelta(days=self.random.randrange(400))

    def do_receive(self, actor):
        self.hall.letter(day=self.day(), by=actor)

    def do_open(self, actor):
        filing.open_case(self.office, actor, self.waiting(), self.new())

    def do_file(self, actor):
        filing.file_in_case(self.office, actor, self.waiting(), self.case(self.random.random() < 0.7))

    def do_file_automatically(self, _):
        filing.file_automatically(self.office, self.waiting(), self.case())

    def do_classify(self, actor):
        filing.file_in_class(self.office, actor, self.waiting(), "3220")

    def do_undo(self, actor):
        filing.undo(self.office, actor, self.document())

    def do_add(self, actor):
        regrouping.add_to_case(self.office, actor, self.filed()[0], self.case())

    def do_remove(self, actor):
        regrouping.remove_from_case(self.office, actor, *self.filed())

    def do_move(self, actor):
        regrouping.move_document(self.office, actor, *self.filed(), self.case())

    def do_merge(self, actor):
        regrouping.merge_cases(self.office, actor, self.case(), self.case())

    def do_split(self, actor):
        document, case = self.filed()
        regrouping.split_case(self.office, actor, case, [document], self.new())

    def do_reregister(self, actor):
        regrouping.reregister_case(self.office, actor, self.case(self.random.random() < 0.5), self.new())

    def do_close(self, actor):
        cases.close_case(self.office, actor, self.case())

    def do_reopen(self, actor):
        cases.reopen_case(self.office, actor, self.case(is_open=False))

    def do_note(self, actor):
        add_note(self.office, actor, self.case(), "Notatka")

    def do_correct(self, actor):
        correct_document(self.office, actor, self.document(), received_on=self.day())

    def do_erase(self, actor):
        erase_document(self.office, actor, self.document())


class Follower:
    """Knows only what the events told it, as the engine does."""

    def __init__(self):
        self.event, self.cases, self.decisions = 0, {}, {}

    def catch_up(self, office):
        changes = learning.changes_since(office, self.event)
        self.event = changes.last_event
        self.cases |= {case.id: case for case in changes.cases}
        self.decisions |= {decision.document: decision for decision in changes.decisions}
        for document in changes.removed:
            self.decisions.pop(document, None)


def assert_whole(clerks):
    documents, all_cases = {each.id: each for each in clerks.documents}, {each.id: each for each in clerks.cases}
    for document in documents.values():
        holders = [all_cases[case] for held, case in clerks.filings if held == document.id]
        assert bool(holders) == (document.state in (State.FILED, State.AUTOMATIC))
        assert not holders or document.class_symbol in [case.class_symbol for case in holders]
    for case in all_cases.values():
        held = [documents[document] for document, holder in clerks.filings if holder == case.id]
        days = [clerks.office.day_of(document.received_at) for document in held]
        assert bool(held) == (not case.voided and not case.successor_id)
        assert held or not case.is_open
        assert all(case.opened_on <= day <= case.last_activity_on for day in days)
    for series, count in Counter(case.series for case in clerks.cases).items():
        assert [case.number for case in clerks.cases if case.series == series] == list(range(1, count + 1))


def test_any_sequence_of_work_keeps_the_records_whole(hall):
    clerks, follower = Clerks(hall, seed=1), Follower()

    for _ in range(STEPS):
        clerks.step()
        assert_whole(clerks)
        follower.catch_up(hall.office)
        with learning.history(hall.office) as (truth, _):
            assert follower.decisions == {decision.document: decision for decision in truth.decisions}
            assert follower.cases == {case.id: case for case in truth.cases}

    assert len(clerks.done) >= 15
    assert all(list(case_record(hall.office, None, case.id).rows) for case in clerks.cases)
    assert list(check(hall.office)) == []
