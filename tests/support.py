import os
import shutil
import subprocess
import sys
import time

import pytest


def require(program, product=None):
    """The path of a system program. Without it the test skips, which --no-skips makes a failure."""
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin"])
    return shutil.which(program, path=search) or pytest.skip(f"{product or program} is not installed")


def wait_for(condition, seconds=120):
    """The condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Still waiting after {seconds} s")
        time.sleep(0.02)
    return result


def mtc(*arguments, home=None, check=True, **environment):
    """Run the command as a user would."""
    variables = {**os.environ, **environment, **({"MTC_HOME": str(home)} if home else {})}
    command = [sys.executable, "-m", "mtc", *map(str, arguments)]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
    assert not check or done.returncode == 0, done.stderr
    return done
