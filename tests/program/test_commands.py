import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ascendc_lab as lab
from ascendc_lab.cli import COMMANDS, main, start

TWICE = str(Path(__file__).with_name("twice.asc"))


@pytest.fixture(autouse=True)
def on_the_emulator(monkeypatch):
    monkeypatch.setenv("ASCENDC_LAB_BACKEND", "emulator")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"ascendc-lab {command}" in capsys.readouterr().out


def test_run_passes_on_arguments_and_status(capfd):
    assert main(["run", TWICE, "--soc", "910b4", "--", "8", "5"]) == 5
    printed = capfd.readouterr()
    assert printed.out == "result 42\n"
    assert "the emulator (Ascend910B4)" in printed.err


def test_run_fails_on_a_finding_even_if_main_returns_zero(capfd):
    assert main(["run", TWICE, "--", "64"]) == 1
    assert "twice.asc:19" in capfd.readouterr().err


def test_run_saves_a_profile(tmp_path):
    assert main(["run", TWICE, "--profile", str(tmp_path)]) == 0
    (profile,) = lab.read_profiles(tmp_path)
    assert (profile.name, profile.source) == ("twice", "modelled")


def test_run_links_several_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("headers").mkdir()
    Path("headers/value.h").write_text("int value();")
    Path("main.cpp").write_text('#include "value.h"\nint main() { return value(); }')
    Path("value.cpp").write_text("int value() { return VALUE + ONE; }")
    assert main(["run", "main.cpp", "value.cpp", "-Iheaders", "-DVALUE=8", "-D", "ONE"]) == 9


def test_run_explains_a_missing_file_or_main(tmp_path, capsys):
    (tmp_path / "k.asc").write_text("// int main()")
    assert main(["run", str(tmp_path / "absent.asc")]) == 1
    assert main(["run", str(tmp_path / "k.asc")]) == 1
    errors = capsys.readouterr().err
    assert "There is no source file" in errors and "k.asc has no main" in errors


@pytest.mark.parametrize(
    ("option", "message"), [("--timeout=nan", "positive number"), ("-Iabsent", "does not exist")]
)
def test_run_refuses_a_bad_option(option, message, capsys):
    assert main(["run", TWICE, option]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_at_a_line_of_the_kernel():
    command = [sys.executable, "-m", "ascendc_lab", "run", TWICE, "--gdb", "19"]
    session = subprocess.run(command, input="print n * 5\nkill\n", text=True, capture_output=True)
    assert "twice.asc:19" in session.stdout and "$1 = 40" in session.stdout


def test_doctor_runs_a_kernel(capsys):
    assert main(["doctor"]) == 0
    assert "equal to NumPy on the emulator" in capsys.readouterr().out


def test_doctor_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    assert main(["doctor"]) == 1
    assert capsys.readouterr().out.count("apt install g++") == 1


def test_start_never_copies_over_a_learners_work(tmp_path, monkeypatch, capsys):
    shipped, mine = tmp_path / "shipped", tmp_path / "我的 课程"
    for name in ["chapters/00_start.ipynb", "kernels/a/k.asc", "kernels/__pycache__/x.pyc"]:
        (shipped / name).parent.mkdir(parents=True)
        (shipped / name).write_text("shipped")
        (shipped / name).chmod(0o444)
    monkeypatch.setattr(start, "course_root", lambda: shipped)
    assert main(["start", str(mine), "--copy-only"]) == 0
    assert "Copied 2 files" in capsys.readouterr().out
    assert (mine / "kernels/a/k.asc").stat().st_mode & 0o200

    (mine / "chapters/00_start.ipynb").write_text("my work")
    (mine / "kernels/a/k.asc").unlink()
    assert main(["start", str(mine), "--copy-only"]) == 0
    assert (mine / "chapters/00_start.ipynb").read_text() == "my work"
    assert (mine / "kernels/a/k.asc").read_text() == "shipped"
    assert main(["start", str(mine), "--chapter", "12"]) == 1
