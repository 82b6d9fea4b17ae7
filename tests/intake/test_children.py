import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import mkstemp

import psutil
import pytest

from mtc.errors import InputError
from mtc.intake.children import ChildError, ChildLimits, Children, StoppedError
from mtc.intake.readers import Limits
from mtc.intake.readers.limits import Budget
from tests.support import wait_for

LIMITS = ChildLimits(seconds=60, megabytes=256)
# Writes its process id to a file, as a sign of life, and never ends.
STUCK = ["sh", "-c", 'echo $$ > "$0.new"; mv "$0.new" "$0"; exec sleep 600']


@pytest.fixture
def children(tmp_path):
    with closing(Children(1, LIMITS, tmp_path / "scratch")) as children:
        yield children


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def pid_in(path):
    wait_for(path.exists)
    return int(path.read_text())


def test_a_child_is_used_again_and_passes_on_errors_meant_for_people(children):
    pid = children.call(os.getpid)
    with pytest.raises(InputError, match="larger than the limit"):
        children.call(Budget(Limits(), ocr=False).admit_file, 1 << 40)
    with pytest.raises(FileNotFoundError):
        children.call(Path("/no/such/file").read_bytes)
    assert children.call(os.getpid) == pid != os.getpid()


@pytest.mark.parametrize(
    ("call", "reason"),
    [((os.abort,), "crashed"), ((bytearray, 1 << 30), "more than 256 MB"), ((int, "secret words"), "ValueError")],
)
def test_a_failure_is_explained_and_costs_only_that_child(children, call, reason):
    with pytest.raises(ChildError, match=reason) as failure:
        children.call(*call)
    assert "secret" not in str(failure.value)
    assert children.call(abs, -1) == 1


def test_a_hung_child_is_ended(tmp_path):
    with closing(Children(1, ChildLimits(0.2, 256), tmp_path)) as children, pytest.raises(ChildError, match=r"0\.2 s"):
        children.call(time.sleep, 600)


def test_a_child_killed_while_idle_is_no_fault_of_the_next_file(children):
    os.kill(pid := children.call(os.getpid), signal.SIGKILL)
    wait_for(lambda: has_ended(pid))
    assert children.call(abs, -1) == 1


def test_an_idle_child_goes_with_its_temporary_files(children, tmp_path):
    _, name = children.call(mkstemp)
    pid = children.call(os.getpid)
    assert Path(name).is_relative_to(tmp_path / "scratch")
    children.retire_idle(0)
    assert has_ended(pid)
    assert not Path(name).exists()


def test_closing_ends_the_work_and_the_programs_it_started(children, tmp_path):
    with ThreadPoolExecutor() as threads:
        work = threads.submit(children.call, subprocess.call, [*STUCK, tmp_path / "pid"])
        pid = pid_in(tmp_path / "pid")
        children.close()
        assert isinstance(work.exception(), StoppedError)
    wait_for(lambda: has_ended(pid))


def test_children_and_their_programs_die_with_a_killed_parent(tmp_path):
    script = f"""
import pathlib, subprocess
from mtc.intake.children import ChildLimits, Children
Children(1, {LIMITS}, pathlib.Path({str(tmp_path)!r})).call(subprocess.call, {[*STUCK, str(tmp_path / "pid")]})
"""
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        program = pid_in(tmp_path / "pid")
        child = psutil.Process(program).ppid()
        parent.kill()
    wait_for(lambda: has_ended(program) and has_ended(child))
