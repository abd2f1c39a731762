"""Finds the profiles under a path."""

from __future__ import annotations

import itertools
import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ascendc_lab.language import tr, translatable
from ascendc_lab.profiling.formats import model_output, saving
from ascendc_lab.profiling.formats.op_summary import profile_of_summary_row
from ascendc_lab.profiling.formats.op_tables import TABLES, profile_of_tables
from ascendc_lab.profiling.formats.simulator import CORE_FOLDER, profile_of_simulation
from ascendc_lab.profiling.formats.tables import Row, read_table
from ascendc_lab.profiling.records import ProfileError, ProfileRecord

_MAX_FOLDERS = 20_000
_MAX_CORE_ROWS = 3 * 65535  # a cube and two vector cores for each block
_OTHER_TABLES = {
    "op_summary": {"Op Name", "Task Duration(us)", "Task Type"},
    "instr_exe": {"instr", "pipe", "call_count", "running_time(us)"},
    "code_exe": {"code", "call_count", "running_time(us)"},
}
_TABLE_FILE = re.compile(
    rf"(?:^|_)({'|'.join([*TABLES, *_OTHER_TABLES])})(?![a-z0-9]).*\.csv$", re.IGNORECASE
)
# What `msprof --task-memory` writes is not the Memory table.
_ALLOCATION_FILE = re.compile(r"memory_record|operator_memory")
_TRACE_FILE = re.compile(r"trace(_\d+)?\.json")
_EXPECTED = translatable(
    "an OPPROF_* or PROF_* folder, a table such as PipeUtilization.csv or op_summary.csv, "
    "or a simulator's trace.json"
)


@dataclass
class _Launch:
    """The files of one folder, or of one simulation's folders."""

    tables: dict[str, dict[Path, list[Row]]] = field(default_factory=lambda: defaultdict(dict))
    traces: list[Path] = field(default_factory=list)
    summarised: list[ProfileRecord] = field(default_factory=list)  # from op_summary, a row each

    def add(self, path: Path) -> None:
        if path.suffix.lower() == ".json":
            self.traces.append(path)
            return
        columns, unread = read_table(path)
        kind = _kind_of(set(columns))
        if kind is None:
            raise ProfileError(
                tr(
                    "{path} does not have the columns of a table that describes kernels. {remedy}",
                    path=path,
                    remedy=_remedy(path, set(columns)),
                )
            )
        if kind == "op_summary" and (first := next(unread, None)):
            self.summarised += map(profile_of_summary_row, itertools.chain([first], unread))
            return
        rows = list(itertools.islice(unread, _MAX_CORE_ROWS + 1) if kind in TABLES else unread)
        if kind in TABLES and len(rows) > _MAX_CORE_ROWS:
            raise ProfileError(tr("{path} has more rows than one launch has cores.", path=path))
        if not rows and kind != "code_exe":
            raise ProfileError(tr("{path} has column names but no rows.", path=path))
        self.tables[kind][path] = rows

    def profiles(self, folder: Path) -> list[ProfileRecord]:
        profiles = self.summarised
        op_tables = {}
        for kind in TABLES:
            if len(self.tables[kind]) > 1:
                names = ", ".join(path.name for path in self.tables[kind])
                raise ProfileError(
                    tr(
                        "{folder} holds {names}. Keep one {kind} table in a folder.",
                        folder=folder,
                        names=names,
                        kind=kind,
                    )
                )
            for rows in self.tables[kind].values():
                op_tables[kind] = rows
        if op_tables:
            profiles.append(profile_of_tables(op_tables, folder))
        elif self.traces or self.tables["instr_exe"] or self.tables["code_exe"]:
            named = folder.resolve().parent if folder.resolve().name == "simulator" else folder
            profiles.append(
                profile_of_simulation(
                    named, self.traces, self.tables["instr_exe"], self.tables["code_exe"].values()
                )
            )
        return profiles


def records_under(path: Path) -> list[ProfileRecord]:
    profiles: list[ProfileRecord] | None
    try:
        profiles = _read_folder(path) if path.is_dir() else _read_file(path)
    except OSError as error:
        raise ProfileError(
            tr("Cannot read {path}: {reason}.", path=error.filename or path, reason=error.strerror)
        ) from None
    except MemoryError:
        profiles = None  # an error raised here would keep alive all that was read
    if profiles is None:
        raise ProfileError(
            tr(
                "There is not enough memory to read {path}. Give one file, or fewer rows.",
                path=path,
            )
        )
    if not profiles:
        raise ProfileError(
            tr("{path} holds no profile. Give {expected}.", path=path, expected=tr(_EXPECTED))
        )
    return profiles


def _missing_columns(kind: str, columns: set[str]) -> set[str]:
    if kind in _OTHER_TABLES:
        return _OTHER_TABLES[kind] - columns
    required = {"Task Duration(us)"} if kind == "OpBasicInfo" else {"block_id", "sub_block_id"}
    return required - columns | (set() if TABLES[kind] & columns else TABLES[kind])


def _kind_of(columns: set[str]) -> str | None:
    kinds = (*_OTHER_TABLES, *TABLES)
    return next((kind for kind in kinds if not _missing_columns(kind, columns)), None)


def _remedy(path: Path, columns: set[str]) -> str:
    named = _TABLE_FILE.search(path.name)
    if not named or named[1] not in (*_OTHER_TABLES, *TABLES):
        return tr("Give {expected}.", expected=tr(_EXPECTED))
    missing = ", ".join(sorted(_missing_columns(named[1], columns)))
    return tr("msProf's {table} has {missing}, spelt just so.", table=named[1], missing=missing)


def _read_file(path: Path) -> list[ProfileRecord]:
    # A saved profile is read in preference to the trace.json beside it, which holds less.
    if path.name in (saving.MANIFEST, saving.TRACE) and path.with_name(saving.MANIFEST).exists():
        return [saving.load(path.parent)]
    launch = _Launch()
    launch.add(path)
    given = next(iter(launch.tables), None)
    if given in TABLES:  # the launch's other tables lie beside it
        for other in sorted(path.parent.glob("*.csv")):
            named = _TABLE_FILE.match(other.name)
            if named and named[1] in TABLES and named[1] != given and other != path:
                launch.add(other)
    return launch.profiles(path.parent)


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _launch_order(folder: Path) -> list[list[str]]:
    """Several launches lie in <kernel>/<n>, where the number comes before the name."""
    parts = list(folder.parts)
    if len(parts) > 1 and folder.name.isdigit():
        parts[-2:] = parts[-1], parts[-2]
    return [_natural(part) for part in parts]


def _read_folder(root: Path) -> list[ProfileRecord]:
    found: dict[Path, list[ProfileRecord]] = defaultdict(list)
    launches: dict[Path, _Launch] = defaultdict(_Launch)
    for count, (name, folders, files) in enumerate(os.walk(root)):
        if count > _MAX_FOLDERS:
            raise ProfileError(
                tr(
                    "{root} has over {limit} folders. Give {expected}.",
                    root=root,
                    limit=_MAX_FOLDERS,
                    expected=tr(_EXPECTED),
                )
            )
        folder = Path(name)
        folders[:] = sorted(inner for inner in folders if not inner.startswith((".", "__MACOSX")))
        if saving.MANIFEST in files:
            found[folder].append(saving.load(folder))
            folders[:] = [inner for inner in folders if not CORE_FOLDER.match(inner)]  # its parts
            continue
        owner = folder.parent if CORE_FOLDER.match(folder.name) and folder != root else folder
        for file in sorted(files, key=_natural):
            if file.startswith((".", "~$")) or _ALLOCATION_FILE.match(file):
                continue
            if model_output.FILE_NAME.fullmatch(file):
                found[folder].append(model_output.read_model_output(folder / file))
            elif _TABLE_FILE.search(file) or _TRACE_FILE.fullmatch(file):
                launches[owner].add(folder / file)
    for folder, launch in launches.items():
        found[folder] += launch.profiles(folder)
    return [profile for folder in sorted(found, key=_launch_order) for profile in found[folder]]
