"""Finds the notebooks in a folder or an LMS zip, and whose they are."""

from __future__ import annotations

import os
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ascendc_lab.errors import LabError
from ascendc_lab.grading.roster import Student, decode, fold
from ascendc_lab.grading.submission import Submission, read_submission
from ascendc_lab.language import localized

_CANVAS = re.compile(r"(?P<name>[^_]*)_(?:late_)?(?P<id>\d+)_\d+_.+", re.IGNORECASE)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<participant>\d+)_assignsubmission_file")
_UTF8_NAME_FLAG = 0x800


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    def read(self) -> Submission:
        try:
            with self.open() as stream:
                return read_submission(stream)
        except Exception as error:  # each decompressor has errors of its own
            return Submission(localized(f"cannot read the file: {error}", f"无法读取文件：{error}"))


@dataclass
class HandIn:
    """`label` is the student's name, made unique in the class."""

    student: Student
    uploads: list[Upload] = field(default_factory=list)
    on_roster: bool = True
    label: str = ""


@contextmanager
def open_uploads(source: Path, skip: Path) -> Iterator[list[Upload]]:
    """Every file but litter. A zip is read in place, so its paths never reach the disk."""
    if source.is_dir():
        yield _without_litter(_folder_uploads(source, skip.resolve()))
    elif source.suffix.lower() == ".ipynb" and source.is_file():
        yield [Upload(_clean_path(source.name), partial(open_plain_file, source))]
    else:
        try:
            archive = zipfile.ZipFile(source)
        except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
            raise LabError(f"{source} is neither a folder nor a zip: {error}.") from error
        with archive:
            yield _without_litter(_zip_uploads(archive))


def open_plain_file(path: Path) -> IO[bytes]:
    # A link could point at the solutions, and a pipe would never end.
    if path.is_symlink() or not path.is_file():
        raise OSError("it is a link or a special file")
    return path.open("rb")


def is_notebook(upload: Upload) -> bool:
    return upload.path.suffix.lower() == ".ipynb"


def assign(notebooks: Sequence[Upload], roster: Sequence[Student] | None) -> list[HandIn]:
    """The roster in its order, then whoever else handed in."""
    listed = [HandIn(student) for student in roster or ()]
    index = _RosterIndex(listed)
    others: dict[str, HandIn] = {}
    stems = Counter(upload.path.stem for upload in notebooks)
    for upload in notebooks:
        owner = index.owner(upload.path)
        if owner is None:
            key, student = _unlisted(upload.path, stems[upload.path.stem] > 1)
            owner = others.setdefault(key, HandIn(student, on_roster=roster is None))
        owner.uploads.append(upload)
    hand_ins = [*listed, *others.values()]
    names = Counter(hand_in.student.name for hand_in in hand_ins)
    taken: set[str] = set()
    for hand_in in hand_ins:
        student = hand_in.student
        detail = student.id or student.email
        label = f"{student.name} ({detail})" if names[student.name] > 1 and detail else student.name
        hand_in.label, copies = label, 1
        while hand_in.label in taken:
            copies += 1
            hand_in.label = f"{label} ({copies})"
        taken.add(hand_in.label)
    return hand_ins


class _RosterIndex:
    def __init__(self, listed: Sequence[HandIn]) -> None:
        self._listed = listed
        self._keys: dict[tuple[str, str], set[int]] = defaultdict(set)
        for number, hand_in in enumerate(listed):
            student = hand_in.student
            mailbox = student.email.partition("@")[0]
            keys = {
                "file": [re.sub(r"(?i)\.ipynb$", "", student.file.replace("\\", "/"))],
                "id": [student.id, student.sis_id, student.login, student.email, mailbox],
                "name": [student.name, "".join(reversed(student.name.split(",")))],
            }
            for kind, values in keys.items():
                for value in filter(None, map(fold, values)):
                    self._keys[kind, value].add(number)

    def owner(self, path: PurePosixPath) -> HandIn | None:
        """The one student whom the most telling part of the path names, if there is one."""
        for kind, candidates in _clues(path):
            found = {n for text in candidates for n in self._keys.get((kind, fold(text)), ())}
            if found:
                return self._listed[found.pop()] if len(found) == 1 else None
        return None


def _clues(path: PurePosixPath) -> Iterator[tuple[str, list[str]]]:
    parts = [*path.parent.parts, path.stem]
    # Where an LMS names the student, the part that the student chose does not count.
    if moodle := _moodle(path):
        yield "file", ["/".join(parts)]
        yield "name", [moodle["name"]]
        return
    for start in range(len(parts)):
        yield "file", ["/".join(parts[start:])]
    if canvas := _CANVAS.fullmatch(path.stem):
        yield "id", [canvas["id"]]
    for part in parts:
        yield "id", [part]
        yield "name", [part]
    words = [word for part in parts for word in re.findall(r"[^\W_]+", part)]
    runs = [run for word in words for run in re.findall(r"\d+|[a-zA-Z]+|[^\da-zA-Z]+", word)]
    # A short number is as likely to be the chapter as an id.
    yield "id", [word for word in words + runs if len(word) > 2]
    yield "name", words + runs


def _moodle(path: PurePosixPath) -> re.Match[str] | None:
    return next(filter(None, map(_MOODLE.match, path.parts)), None)


def _unlisted(path: PurePosixPath, stem_is_shared: bool) -> tuple[str, Student]:
    if moodle := _moodle(path):
        return moodle[0], Student(moodle["name"])
    canvas = _CANVAS.fullmatch(path.stem)
    name = str(path.parent / path.stem) if stem_is_shared else path.stem
    return str(path), Student(name, id=canvas["id"] if canvas else "")


def _folder_uploads(root: Path, skip: Path) -> Iterator[Upload]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if Path(folder, name).resolve() != skip]
        for name in names:
            path = Path(folder, name)
            yield Upload(_clean_path(str(path.relative_to(root))), partial(open_plain_file, path))


def _zip_uploads(archive: zipfile.ZipFile) -> Iterator[Upload]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    # Windows and macOS store names in the local encoding, which zipfile takes for cp437.
    local = [member for member in members if not member.flag_bits & _UTF8_NAME_FLAG]
    raw = "\n".join(member.filename.replace("\n", " ") for member in local).encode(
        "cp437", "replace"
    )
    names = dict(zip(local, (decode(raw) or raw.decode("cp437")).split("\n"), strict=False))
    for member in members:
        yield Upload(_clean_path(names.get(member, member.filename)), partial(archive.open, member))


def _clean_path(name: str) -> PurePosixPath:
    text = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    parts = re.split(r"[/\\]", re.sub(r"[\x00-\x1f]", " ", text))
    return PurePosixPath(*(part for part in parts if part not in ("", "..")))


def _without_litter(uploads: Iterator[Upload]) -> list[Upload]:
    def is_litter(path: PurePosixPath) -> bool:
        in_hidden_folder = any(part.startswith((".", "__MACOSX")) for part in path.parent.parts)
        return in_hidden_folder or path.name.startswith(("._", ".DS_Store"))

    return sorted((one for one in uploads if not is_litter(one.path)), key=lambda one: one.path)
