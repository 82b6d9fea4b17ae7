"""Asks the kernel whether a process on this machine has a file open for writing."""

import fcntl
import signal
from pathlib import Path

from mtc.intake.mounts import file_system_of

_NETWORK_FILE_SYSTEMS = ("nfs", "nfs4", "cifs", "smb3")


def has_writer(descriptor: int) -> bool:
    """A read lease is refused while anyone can write. False when the kernel will not say.

    It will not say for another user's file unless we have CAP_LEASE, and on file systems without leases.
    """
    try:
        # A writer who came during our lease would raise SIGIO, which kills. SIGURG is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        # A network client also refuses a lease whenever its server has not delegated the file.
        return file_system_of(Path(f"/proc/self/fd/{descriptor}")) not in _NETWORK_FILE_SYSTEMS
    except OSError:
        return False
    return False
