"""The file system that a path is on."""

from pathlib import Path

import psutil


def file_system_of(path: Path) -> str:
    """Its type as the kernel names it, such as ext4 or nfs4."""
    path = path.resolve()
    mounts = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    # Of two mounts on one folder, the later is on top.
    return max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype if mounts else ""
