"""Lists the inbox and its subfolders, without following links."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from mtc.intake.claims import CLAIMS_FOLDER, Claim, Fingerprint, left_behind
from mtc.intake.names import is_ignored


@dataclass
class Listing:
    files: dict[Path, Fingerprint] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    closed_folders: set[Path] = field(default_factory=set)


def list_inbox(inbox: Path) -> Listing:
    """Raises OSError only when the inbox itself is out of reach."""
    listing = Listing()
    entries = list(os.scandir(inbox))
    while entries:
        entry = entries.pop()
        path = Path(entry.path)
        try:
            if entry.name == CLAIMS_FOLDER and entry.is_dir(follow_symlinks=False):
                listing.claims += filter(None, map(left_behind, path.iterdir()))
            elif is_ignored(entry.name):
                continue
            elif entry.is_dir(follow_symlinks=False):
                entries += os.scandir(path)
            else:
                listing.files[path] = Fingerprint.of(entry.stat(follow_symlinks=False))
        except FileNotFoundError:
            continue
        except OSError:
            listing.closed_folders.add(path)
    listing.claims.sort(key=lambda claim: claim.fingerprint.modified)
    return listing
