"""Reads an archival package (paczka archiwalna) as history.

dokumenty/NAME        a document's file, or a folder of its files
metadane/NAME.xml     its description, with the sign of each case that it is in
sprawy/ANY.xml        a case's description
"""

import hashlib
import logging
import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import IO

from mtc.errors import InputError
from mtc.progress import track
from mtc.records.archive_containers import Member, damage_reported, is_container, members_of
from mtc.records.archive_metadata import (
    CASE_SIGN,
    FILE_NAME,
    ORIGIN,
    SENDER_SIGN,
    Description,
    class_in_sign,
    read_description,
)
from mtc.records.importing.entries import Entry
from mtc.store.tables import Direction
from mtc.text.signs import sign_key

log = logging.getLogger(__name__)

_MAX_DESCRIPTION_BYTES = 10 << 20


@dataclass(slots=True)
class _Document:
    source: Member
    description: Description
    files: list[Member] = field(default_factory=list)


def is_package(path: Path) -> bool:
    if not path.is_dir():
        return is_container(path)
    # Unpacking often adds a folder on top.
    return any(folder.name.lower() == "metadane" for pattern in ("*/", "*/*/") for folder in path.glob(pattern))


def read_package(path: Path, zone: tzinfo) -> Iterator[Entry]:
    """In the order of the documents' names, which decides between equal dates."""
    with members_of(path) as members:
        for folders in _packages_in(members, path):
            cases = _cases(folders["sprawy"], zone)
            documents = _documents(folders["metadane"], folders["dokumenty"], zone)
            owners = _owners(documents)
            for document in documents:
                yield from _entries(document, owners, cases)


def _packages_in(members: list[Member], path: Path) -> list[dict[str, dict[str, Member]]]:
    """For each package in the container and each of its top folders, the files by their names within it."""
    depths = (depth for each in members for depth, part in enumerate(each.parts[:-1]) if part.lower() == "metadane")
    depth = min(depths, default=None)
    if depth is None:
        raise InputError("{path} is not an archival package: it has no files in a folder metadane.", path=str(path))
    packages: dict[tuple[str, ...], dict[str, dict[str, Member]]] = defaultdict(lambda: defaultdict(dict))
    for member in sorted(members, key=_natural_order):
        if len(member.parts) > depth + 1:
            folder = packages[member.parts[:depth]][member.parts[depth].lower()]
            name = unicodedata.normalize("NFC", "/".join(member.parts[depth + 1 :]))
            if folder.setdefault(name, member) is not member:
                raise InputError("The package holds {name} twice.", name=member.name)
    return list(packages.values())


def _natural_order(member: Member) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), member.name)


def _describe(member: Member, zone: tzinfo) -> Description:
    if member.size > _MAX_DESCRIPTION_BYTES:
        raise InputError("{name} is too large for a description.", name=member.name)
    with member.open() as file:
        return read_description(file.read(), member.name, zone)


def _descriptions(folder: dict[str, Member]) -> dict[str, Member]:
    """By the name of what they describe. Some systems put their schemas beside them."""
    return {name[: -len(".xml")]: member for name, member in folder.items() if name.lower().endswith(".xml")}


def _cases(folder: dict[str, Member], zone: tzinfo) -> dict[str, Description]:
    cases = (_describe(member, zone) for member in _descriptions(folder).values())
    return {sign_key(sign): case for case in cases for sign in filter(None, (case.identifier(CASE_SIGN), *case.signs))}


def _documents(metadata: dict[str, Member], files: dict[str, Member], zone: tzinfo) -> list[_Document]:
    described = track(_descriptions(metadata).items(), "Reading descriptions")
    documents = {name: _Document(member, _describe(member, zone)) for name, member in described}
    in_any_case = {name.casefold(): document for name, document in documents.items()}
    for name, member in files.items():
        found = (documents.get(each) or in_any_case.get(each.casefold()) for each in _names_to_look_under(name))
        if not (document := next(filter(None, found), None)):
            raise InputError("{name} has no description in the folder metadane.", name=member.name)
        document.files.append(member)
    return list(documents.values())


def _names_to_look_under(name: str) -> Iterator[str]:
    yield name
    yield name.rpartition(".")[0]
    while name := name.rpartition("/")[0]:
        yield name


def _owners(documents: list[_Document]) -> dict[str, tuple[str, Description]]:
    """For a document's identifier, a placed document that points at it or is it, and by what relation."""
    placed = [each.description for each in documents if each.description.signs or each.description.jrwa_class]
    owners = {value: ("", description) for description in placed for value in description.identifiers.values()}
    for description in placed:
        for relation, target in description.relations:
            if relation == "madekretacje" or target not in owners:
                owners[target] = (relation, description)
    return owners


def _entries(
    document: _Document, owners: dict[str, tuple[str, Description]], cases: dict[str, Description]
) -> Iterator[Entry]:
    described, where = document.description, document.source.name
    pointed_at = [owners[value] for value in described.identifiers.values() if value in owners]
    is_instruction = any(relation == "madekretacje" for relation, _ in pointed_at)
    # Instructions, signatures and attachments may name no case: they lie with the letter that they belong to.
    related = [owner for _, owner in (*pointed_at, *(owners[to] for _, to in described.relations if to in owners))]
    placed = described if described.signs or described.jrwa_class else next(iter(related), described)
    if not document.files:
        log.warning("%s describes a document that is not in the package; only its description is taken.", where)
    for sign in placed.signs or [""]:
        case = cases.get(sign_key(sign))
        stated = (case and case.jrwa_class) or (placed.jrwa_class if len(placed.signs) < 2 else None)
        if not (category := stated.code if stated else class_in_sign(sign)):
            raise InputError("{name} names no JRWA class, in a case sign or otherwise.", name=where)
        yield Entry(
            key=described.identifier(ORIGIN) or _key(document),
            where=where,
            category=category,
            case=sign or None,
            date=described.moment,
            fallback_date=placed.moment or (case.moment if case else None),
            letter_date=described.letter_date,
            title=described.title,
            sender=described.sender,
            sender_sign=described.identifier(SENDER_SIGN),
            direction=Direction.NOTE if is_instruction else described.direction,
            name=described.identifier(FILE_NAME) or _file_name(document),
            open=partial(_open, document.files) if document.files else None,
            text=None if document.files else "",
            unit=case.unit if case else None,
            case_title=case.title if case else None,
            closed=(case and case.closed_on) or False,
            class_title=stated.title if stated else None,
            archival_category=(case or placed).archival_category,
        )


def _key(document: _Document) -> str:
    """The same for a document exported again; systems reuse identifiers and names, so neither is enough."""
    described, sizes = document.description, [file.size for file in document.files]
    facts = (sorted(described.identifiers.items()), document.source.parts[-1], described.title, sizes)
    moment = described.moment.timestamp() if described.moment else described.signs
    return "package:" + hashlib.sha256(repr((facts, moment)).encode()).hexdigest()


def _file_name(document: _Document) -> str:
    if len(document.files) == 1:
        return document.files[0].parts[-1]
    return document.source.parts[-1][: -len(".xml")] + (".zip" if document.files else "")


def _open(files: list[Member]) -> IO[bytes]:
    """A checked copy of the file. Several become one ZIP, the same each time, as a letter with attachments is."""
    copy = tempfile.SpooledTemporaryFile(max_size=16 << 20)  # noqa: SIM115
    with damage_reported(files[0].name):
        if len(files) == 1:
            with files[0].open() as source:
                shutil.copyfileobj(source, copy)
        else:
            _bundle(files, copy)
    copy.seek(0)
    return copy


def _bundle(files: list[Member], target: IO[bytes]) -> None:
    first = files[0].parts
    shared = max(depth for depth in range(len(first)) if all(file.parts[:depth] == first[:depth] for file in files))
    with zipfile.ZipFile(target, "w") as bundle:
        for file in files:
            info = zipfile.ZipInfo("/".join(part for part in file.parts[shared:] if part != ".."))
            info.file_size = file.size
            with file.open() as source, bundle.open(info, "w") as member:
                shutil.copyfileobj(source, member)
