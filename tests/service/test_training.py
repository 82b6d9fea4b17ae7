import json
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtc.engine.engine import Engine
from mtc.engine.types import Letter
from mtc.errors import ConflictError, NotFoundError
from mtc.records import filing, learning
from mtc.records.erasure import erase_document
from mtc.records.regrouping import move_document
from mtc.service import candidate
from mtc.service.adviser import Adviser
from mtc.service.candidate import make_candidate
from mtc.service.daemon import Daemon
from mtc.service.engines import open_live_model
from mtc.service.models import ModelStore
from mtc.service.quality import training_runs
from mtc.service.schedule import Trainer, last_due
from mtc.service.training import roll_back, run_training, sole_trainer, train_now
from tests.service.running import (
    case_id,
    document,
    done,
    file_cases,
    first_case,
    letter,
    move_in,
    receive,
    sign_of,
    tuned,
)
from tests.support import mtc, wait_for

WARSAW = ZoneInfo("Europe/Warsaw")


def train_here(office, **options):
    with sole_trainer(office, wait=False):
        return run_training(office, lambda: make_candidate(office), **options)


def live(office):
    return ModelStore(office.settings.models).live()


def ask(engine, text):
    return engine.suggest(Letter(text, datetime(2025, 2, 1, tzinfo=UTC)))


def filed(office, text, case):
    Adviser(office).advise([received := receive(office, text)])
    filing.file_in_case(office, None, received, case_id(office, case))
    return received


@pytest.fixture
def quick_training(monkeypatch):
    """An index and nothing fitted, for tests of what happens around a training."""

    def index_only(history, options):
        engine = Engine.empty(options, history.plan)
        for case in history.cases:
            engine.put_case(case)
        for decision in history.decisions:
            engine.put(decision)
        return engine

    monkeypatch.setattr(candidate, "train", index_only)
    monkeypatch.setattr("mtc.intake.children.Children.call", lambda _, function, *arguments: function(*arguments))
    return index_only


def test_a_candidate_that_is_no_worse_on_unseen_decisions_is_promoted(trained):
    before = live(trained)
    file_cases(trained, range(30, 50))
    run = train_here(trained)
    assert (run.outcome, run.figures["compared"], run.figures["decisions"]) == ("promoted", 30, 150)
    assert before != live(trained) == run.model
    assert train_here(trained).outcome == "skipped"


@pytest.mark.parametrize("new_cases", [20, 1], ids=["compared on unseen decisions", "too few for that"])
def test_a_bad_candidate_is_not_promoted(trained, monkeypatch, quick_training, new_cases):
    def blind(history, options):
        blank = (replace(each, letter=replace(each.letter, text="")) for each in history.decisions)
        return quick_training(replace(history, decisions=blank), options)

    before = live(trained)
    file_cases(trained, range(30, 30 + new_cases))
    monkeypatch.setattr(candidate, "train", blind)
    # It would be mended by the decisions that it is tried on, if they could be read.
    monkeypatch.setattr("mtc.engine.deciders.PlainRule.probabilities", lambda _, table: np.eye(len(table) + 1)[-1])
    run = train_here(trained)
    assert run.outcome == "rejected"
    assert run.figures["candidate_errors"] > run.figures["live_errors"]
    assert live(trained) == before
    assert len(list(trained.settings.models.glob("*/"))) == 1


def test_letters_read_by_other_processes_give_the_same_model(office, monkeypatch):
    def model():
        folder = ModelStore(office.settings.models).path(train_here(office, force=True).model)
        return {path.name: path.read_bytes() for path in folder.glob("*.npy")}

    file_cases(office, range(12))
    alone = model()
    monkeypatch.setattr(candidate, "_WORTH_SHARING", 0)
    monkeypatch.setattr(candidate, "_BATCH", 5)
    assert model() == alone


def test_a_score_that_is_not_a_number_fails_the_run(trained, monkeypatch, quick_training):
    before = live(trained)
    monkeypatch.setattr("mtc.engine.deciders.PlainRule.probabilities", lambda _, table: np.full(len(table) + 1, np.nan))
    run = train_here(trained, force=True)
    assert (run.outcome, live(trained)) == ("failed", before)
    assert "not a number" in str(run.explanation)


def test_a_killed_training_leaves_the_live_model_serving(trained):
    before = live(trained)

    def training_children():
        return [child for child in psutil.Process().children() if child.cmdline()[-2:] == ["12288", "15"]]

    with Daemon(trained) as daemon:
        daemon.train_soon()
        wait_for(training_children)[0].kill()
        wait_for(lambda: "training failed" in str(daemon.problems()))
        move_in(trained, "a.txt", letter(29))
        assert first_case(trained, done(trained, 1)[0].id) == sign_of(29)
        assert daemon.adviser.model == live(trained) == before
        assert b'mtc_training_runs_total{outcome="failed"} 1.0' in daemon.metrics()
    assert "killed" in str(training_runs(trained)[0].explanation)


def test_a_training_that_never_ends_is_given_up_and_recorded(trained):
    before = live(trained)
    run = train_now(tuned(trained, train_minutes=0.0001), force=True)
    assert (run.outcome, live(trained)) == ("failed", before)
    assert "took more than" in str(training_runs(trained)[0].explanation)


def test_a_filing_that_the_new_model_would_surely_put_elsewhere_is_doubted(trained, monkeypatch):
    # In so short a history, the mistake itself makes the model less sure of a quoted sign.
    monkeypatch.setattr(candidate, "DOUBT_FROM", 0.5)
    mistake = filed(trained, f"Dotyczy sprawy {sign_of(29)}. {letter(29)}", 5)
    run = train_here(trained)
    assert run.outcome == "promoted"
    assert (mistake, case_id(trained, 29)) in [tuple(doubt[:2]) for doubt in run.figures["doubts"]]


def test_a_correction_changes_the_next_model_and_an_unconfirmed_filing_does_not(office, quick_training):
    file_cases(office, range(3))
    corrected = filed(office, letter(70), 0)
    train_here(office)
    assert ask(open_live_model(office).engine, letter(70))[0].case == sign_of(0)

    move_document(office, None, corrected, case_id(office, 0), case_id(office, 1))
    Adviser(office).advise([unconfirmed := receive(office, letter(71))])
    filing.file_automatically(office, unconfirmed, case_id(office, 2))
    assert train_here(office).figures["decisions"] == 10
    assert ask(open_live_model(office).engine, letter(70))[0].case == sign_of(1)
    assert ask(open_live_model(office).engine, letter(71))[0].case is None

    filing.confirm(office, None, unconfirmed)
    train_here(office)
    assert ask(open_live_model(office).engine, letter(71))[0].case == sign_of(2)


def test_a_filing_made_during_training_is_known_after_the_swap(office, quick_training):
    file_cases(office, range(3))
    adviser = Adviser(office)
    adviser.catch_up()
    run = run_training(office, lambda: (make_candidate(office), filed(office, letter(70), 2))[0])
    assert ask(adviser, letter(70))[0].case == sign_of(2)
    assert adviser.model == run.model


def test_old_models_are_pruned_and_a_rollback_holds(office, quick_training):
    office = tuned(office, models_kept=2)
    names = []
    for case in range(3):
        file_cases(office, [case])
        names.append(train_here(office).model)
    assert [bundle.name for bundle in ModelStore(office.settings.models).bundles()] == [names[2], names[1]]
    with sole_trainer(office, wait=False), pytest.raises(ConflictError):
        roll_back(office)
    with pytest.raises(NotFoundError):
        roll_back(office, "../originals")

    assert names[1] in mtc("model", "rollback", home=office.settings.home).stdout
    listed = map(json.loads, mtc("model", "list", "--json", home=office.settings.home).stdout.splitlines())
    assert [(each["name"], each["live"]) for each in listed] == [(names[2], False), (names[1], True)]
    assert train_here(office).outcome == "skipped"
    assert ask(Adviser(office), letter(2))[0].case == sign_of(2)
    with pytest.raises(NotFoundError, match="no earlier model"):
        roll_back(office)


def test_no_model_keeps_an_erased_document_after_the_next_training(office, quick_training):
    def models_hold_it():
        return any(b"qwertyxz" in path.read_bytes() for path in office.settings.models.rglob("*") if path.is_file())

    file_cases(office, range(2))
    mistake = filed(office, "Zaświadczenie lekarskie, rozpoznanie qwertyxz", 0)
    first = train_here(office).model
    size = open_live_model(office).engine.size
    erase_document(office, None, mistake)
    second = train_here(office).model
    assert [bundle.name for bundle in ModelStore(office.settings.models).bundles()] == [second] != [first]
    assert open_live_model(office).engine.size == size - 1
    assert not models_hold_it()


def damage_arrays(folder):
    for path in folder.glob("*.npy"):
        path.write_bytes(path.read_bytes()[:-3])


def from_another_version(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["made_for"]["analyzer"] = "an older one"
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    "spoil", [damage_arrays, from_another_version, lambda folder: folder.rename(folder.parent / "x")]
)
def test_an_unusable_model_leads_to_retraining(office, quick_training, spoil):
    file_cases(office, range(3))
    spoil(office.settings.models / (spoiled := train_here(office).model))
    adviser = Adviser(office)
    assert ask(adviser, letter(1))[0].case == sign_of(1)
    assert spoiled in str(adviser.problem)
    Trainer(adviser).step()
    adviser.catch_up()
    assert (adviser.model, adviser.problem) == (live(office), None)
    assert live(office) != spoiled


def test_the_daemon_trains_a_young_office_in_a_child_and_renews_the_queue(office):
    file_cases(office, range(21))
    Adviser(office).advise([waiting := receive(office, letter(20))])
    assert document(office, waiting).confidence is None
    with Daemon(office) as daemon:
        wait_for(lambda: document(office, waiting).confidence)
        assert daemon.adviser.model == live(office)


def test_a_serving_daemon_takes_up_a_model_from_the_train_command(office):
    file_cases(office, range(2))
    with Daemon(office) as daemon:
        assert "is live" in mtc("train", home=office.settings.home).stdout
        assert wait_for(lambda: daemon.adviser.model) == live(office)


class Nights:
    def __init__(self, office):
        self.now = datetime(2027, 5, 3, 12, tzinfo=WARSAW)
        self.office = replace(office, now=lambda: self.now)
        self.trainer = Trainer(Adviser(self.office))

    def after(self, **time_passed):
        self.now += timedelta(**time_passed)
        for _ in range(5):
            self.trainer.step()
        return [run.outcome for run in reversed(training_runs(self.office))]


def test_one_run_a_night_which_catches_up_and_skips(office, quick_training):
    file_cases(office, range(2))
    nights = Nights(office)
    assert nights.after(hours=13) == []
    assert nights.after(hours=1) == nights.after(hours=23) == ["promoted"]
    assert nights.after(hours=1) == ["promoted", "skipped"]
    file_cases(office, [2])
    assert nights.after(days=9, hours=7) == ["promoted", "skipped", "promoted"]


def test_a_young_office_trains_again_as_its_history_grows(office, quick_training):
    nights = Nights(office)
    for cases, runs in [(19, 0), (20, 1), (26, 1), (27, 2)]:
        file_cases(office, range(cases))
        assert nights.after(minutes=1) == ["promoted"] * runs


def test_a_failing_night_is_tried_three_times(office, quick_training, monkeypatch):
    file_cases(office, range(2))
    monkeypatch.setattr(candidate, "train", lambda *_: 1 / 0)
    assert Nights(office).after(days=1) == ["failed"] * 3


def test_a_run_whose_process_died_is_closed_and_made_up_for(office, quick_training):
    def die():
        raise SystemExit

    file_cases(office, range(2))
    nights = Nights(office)
    with pytest.raises(SystemExit):
        run_training(nights.office, die)
    assert nights.after(minutes=1) == ["failed", "promoted"]
    assert learning.count_decisions(office) == open_live_model(office).engine.size


@given(st.times().map(lambda at: time(at.hour, at.minute)), st.sampled_from([(2027, 3, 26), (2027, 10, 29)]))
def test_each_day_has_one_due_moment_across_clock_changes(at, start):
    hours = [datetime(*start, tzinfo=UTC) + timedelta(hours=hour) for hour in range(96)]
    dues = [last_due(now, at, WARSAW) for now in hours]
    days = [due.astimezone(WARSAW).date() for due in sorted(set(dues))]
    assert dues == sorted(dues)
    assert days == [days[0] + timedelta(count) for count in range(len(days))]
    assert all(timedelta(0) <= now - due < timedelta(hours=25) for now, due in zip(hours, dues, strict=True))
