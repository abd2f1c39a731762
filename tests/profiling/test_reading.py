import contextlib
import json
import os
import random
import sys
from pathlib import Path

import pytest

from ascendc_lab.cli import main
from ascendc_lab.profiling import ProfileError, compare, read_profiles, save_profiles
from ascendc_lab.profiling.msprof import collect

BASIC = """\
Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq,
scale,vector,21.5,2,NA,0,NA,NA,1800,
"""
PIPES = """\
block_id,sub_block_id,aic_time(us),aic_cube_time(us),aiv_time(us),aiv_vec_time(us),aiv_mte2_time(us),
0,vector0,NA,NA,20.0,4.0,16.0,
1,vector0,NA,NA,10.0,NA,8.0,
"""
SUMMARY = """\
Op Name,Task Type,Task Start Time(us),Task Duration(us),Block Dim,aicore_time(us),aic_mac_time(us),aiv_time(us),aiv_vec_time(us)
first,AI_CORE,17.5\t,9.0,24,8.0,6.0,0.0,0.0
second,AI_CORE,27.5\t,7.0,24,6.0,3.0,0.0,0.0
"""  # noqa: E501
MERGED_TRACE = {
    "traceEvents": [
        {"ph": ph, "pid": "core1.veccore1", "tid": tid, "name": name, "ts": ts} | rest
        for ph, tid, name, ts, rest in [
            ("X", "MTE2", "MOV", 10, {"dur": 3, "args": {"code": "/tikcpp/a.h:9\n/k.cpp:7"}}),
            ("X", "MTE2", "MOV", 12, {"dur": 2}),
            ("B", "VECTOR", "WAIT_FLAG", 10, {}),
            ("E", "VECTOR", "WAIT_FLAG", 14, {}),
            ("X", "VECTOR", "VADD", 14, {"dur": 1}),
        ]
    ]
}


def write_run(folder, basic=BASIC, pipes=PIPES, encode=str.encode):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "OpBasicInfo.csv").write_bytes(encode(basic))
    (folder / "PipeUtilization.csv").write_bytes(encode(pipes))
    return folder


RESAVED = {
    "as written": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last comma": lambda text: text.replace(",\n", "\n").encode(),
    "empty rows": lambda text: (text + ",,,,\n\n").encode(),
    "exponents": lambda text: text.replace("16.0", "1.6E+01").encode(),
    "older NA": lambda text: text.replace("NA", "N/A").encode(),
}


@pytest.mark.parametrize("form", RESAVED)
def test_tables_read_the_same_however_they_were_saved(form, tmp_path):
    (profile,) = read_profiles(write_run(tmp_path / "性能 数据", encode=RESAVED[form]))
    assert (profile.name, profile.duration_us, profile.source) == ("scale", 21.5, "measured")
    assert profile.pipes == {"aiv_mte2": 12.0, "aiv_vec": 4.0}
    assert profile.bottleneck == "aiv_mte2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PIPES.replace(",", ";").encode(), "semicolons"),
        (PIPES.encode("utf-16"), "UTF-8"),
        (PIPES.replace("16.0", '"16,0"').encode(), r"line 2: aiv_mte2_time\(us\) is '16,0'"),
        (PIPES.replace("16.0", "16,5").encode(), "9 cells under 8"),
        (PIPES.replace("16.0", "nan").encode(), "not a plain number"),
        (PIPES[:-4].encode(), "cut short"),
        (PIPES.partition("1,vector0")[0].encode(), "1 rows for a launch of 2 blocks"),
        (PIPES.replace("1,vector0", "0,vector0").encode(), "repeats block 0"),
        (b"name,age\nAda,36\n", "columns"),
        (b"", "empty"),
    ],
)
def test_a_damaged_table_is_refused_with_its_cause(content, cause, tmp_path):
    (write_run(tmp_path) / "PipeUtilization.csv").write_bytes(content)
    with pytest.raises(ProfileError, match=cause):
        read_profiles(tmp_path)


def test_a_table_alone_reads_its_neighbours_or_says_what_is_absent(tmp_path):
    table = write_run(tmp_path) / "PipeUtilization.csv"
    assert read_profiles(table)[0].duration_us == 21.5
    (tmp_path / "OpBasicInfo.csv").unlink()
    (profile,) = read_profiles(table)
    assert profile.duration_us == 20
    assert "OpBasicInfo is absent" in str(profile)
    with pytest.raises(ProfileError, match="simulator"):
        profile.timeline()
    with pytest.raises(ProfileError, match="gm_bytes="):
        profile.roofline()


def test_launches_come_in_order(tmp_path):
    for launch in (0, 2, 10):
        write_run(tmp_path / "scale" / str(launch), BASIC.replace("21.5", f"{30 + launch}"))
    assert [profile.duration_us for profile in read_profiles(tmp_path)] == [30, 32, 40]


def test_a_summary_leaves_out_the_unused_cores(tmp_path):
    (tmp_path / "op_summary_1.csv").write_text(SUMMARY)
    profiles = read_profiles(tmp_path)
    assert [profile.pipes for profile in profiles] == [{"aic_cube": 6}, {"aic_cube": 3}]
    assert compare({p.name: p for p in profiles}).speedups == {"first": 1, "second": 9 / 7}
    again = read_profiles(save_profiles(profiles[::-1], tmp_path / "out"))
    assert [profile.name for profile in again] == ["second", "first"]


def test_a_merged_trace_gives_cores_waits_and_lines(tmp_path):
    (tmp_path / "trace.json").write_text(json.dumps(MERGED_TRACE))
    (profile,) = read_profiles(tmp_path)
    assert (profile.source, profile.duration_us, profile.cores[0].name) == ("simulated", 5, "AIV 3")
    assert (profile.pipes["aiv_mte2"], profile.pipes["aiv_vec"]) == (4, 1)
    assert (profile.operations[0].file, profile.operations[0].line) == ("/k.cpp", 7)


def test_mangled_files_load_or_are_refused(tmp_path):
    generator = random.Random(5)
    files = {"PipeUtilization.csv": PIPES, "OpBasicInfo.csv": BASIC, "op_summary.csv": SUMMARY}
    files["trace.json"] = json.dumps(MERGED_TRACE)
    loaded = 0
    for _ in range(600):
        name, text = generator.choice(list(files.items()))
        at = generator.randrange(len(text))
        patch = generator.choice(["", "0", ",", '"', "\n", "\0", "-", "e99", "NA", "{}", "null"])
        path = write_run(tmp_path) / name
        path.write_text(text[:at] + patch + text[at + generator.choice([0, 1, 4, 999]) :])
        with contextlib.suppress(ProfileError):
            loaded += all(str(profile) for profile in read_profiles(path))
    assert 50 < loaded < 550


def test_saving_never_replaces_msprofs_own_files(tmp_path):
    (profile,) = read_profiles(write_run(tmp_path))
    with pytest.raises(ProfileError, match="already holds"):
        profile.save(tmp_path)
    assert (tmp_path / "PipeUtilization.csv").read_text() == PIPES


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "ascendc_lab_profile.json").write_text('{"format": 99}')
    with pytest.raises(ProfileError, match="later"):
        read_profiles(tmp_path)


def test_a_name_stays_text_in_the_report_and_in_tables(tmp_path, capsys):
    run = write_run(tmp_path / "run", BASIC.replace("scale", "=<script>$x$"))
    assert main(["report", str(run), "-o", str(tmp_path / "page.html")]) == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert page.count("<img") == 2
    assert "21.5 µs, measured" in capsys.readouterr().out
    saved = read_profiles(run)[0].save(tmp_path / "saved")
    assert "\n'=<script>" in (saved / "OpBasicInfo.csv").read_text()


MSPROF = f"""\
#!{sys.executable}
import os, shutil, sys, time
from pathlib import Path
output = Path(next(a for a in sys.argv if a.startswith("--output=")).partition("=")[2])
assert output == output.resolve() and not output.stat().st_mode & 0o077 and os.umask(0) == 0o077
Path("arguments").write_text(" ".join(a for a in sys.argv[1:] if not a.startswith("--output")))
mood = sys.argv[-1]
if mood == "hangs":
    time.sleep(600)
if mood != "writes-nothing":
    shutil.copytree("run", output / "OPPROF_1_A")
print("[ERROR] application failed" if mood == "fails" else "Profiling finished. All task success.")
"""


@pytest.fixture
def profile_with_stand_in(tmp_path):
    write_run(tmp_path / "run")
    (tmp_path / "msprof").write_text(MSPROF)
    (tmp_path / "msprof").chmod(0o755)
    env = os.environ | {"PATH": str(tmp_path)}
    return lambda mood, timeout=120, **options: collect(
        ["./app", mood], env=env, cwd=tmp_path, timeout=timeout, **options
    )


def test_msprof_is_driven_with_a_private_folder(profile_with_stand_in, tmp_path):
    (profile,) = profile_with_stand_in("works", kernel_name="scale", soc="Ascend910B3")
    assert (profile.duration_us, profile.soc) == (21.5, "Ascend910B3")
    expected = "op --launch-count=1 --kernel-name=scale ./app works"
    assert (tmp_path / "arguments").read_text() == expected


@pytest.mark.parametrize(
    ("mood", "timeout", "message"),
    [
        ("fails", 120, "application failed"),
        ("writes-nothing", 120, "no usable profile"),
        ("hangs", 0.2, "stopped after"),
    ],
)
def test_msprofs_exit_status_is_not_trusted(profile_with_stand_in, mood, timeout, message):
    with pytest.raises(ProfileError, match=message):
        profile_with_stand_in(mood, timeout)


def test_a_profile_saved_in_format_1_opens():
    (profile,) = read_profiles(Path(__file__).with_name("saved_format_1"))
    assert (profile.name, profile.source, profile.blocks) == ("banks", "modelled", 1)
    row = profile.tables["PipeUtilization"][0]
    assert profile.pipes["aiv_vec"] == float(row["aiv_vec_time(us)"])
    assert len(profile.trace.lane("AIV 0", "V")) == 100
    assert any("Add(sum, a, b" in line for line in profile.source_lines.values())
