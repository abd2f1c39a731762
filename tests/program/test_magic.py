from pathlib import Path

import nbclient
import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell

import ascendc_lab as lab

HELLO = """#include "kernel_operator.h"
__global__ __vector__ void hello(int n) { AscendC::printf("hello %d\\n", n); }
"""


@pytest.fixture
def cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASCENDC_LAB_BACKEND", "emulator")
    shell = InteractiveShell()
    lab.load_ipython_extension(shell)
    return lambda line, body: shell.run_cell_magic("ascendc", line, body)


def test_in_a_real_kernel(tmp_path):
    sources = [
        "%load_ext ascendc_lab",
        f"%%ascendc --backend emulator\n{HELLO}",
        "run = hello[1](7)",
        "run",
        "%%ascendc\n\nint broken = missing;",
        "%%ascendc --no-such-option\nint x;",
        "hello[0]",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.execute(notebook, cwd=tmp_path, allow_errors=True, timeout=900)
    loaded, compiled, launched, shown, *failed = (one.outputs for one in notebook.cells)
    assert loaded == []
    assert compiled[-1].text == "Compiled for the emulator (Ascend910B1): hello\n"
    assert "hello 7" in launched[0].text
    assert shown[0].data["text/plain"] == "hello ran 1 block on the emulator (Ascend910B1)"
    errors = [outputs[-1] for outputs in failed]
    assert [error.ename for error in errors] == ["CompileError", "LabError", "LabError"]
    assert "3 | int broken = missing;" in errors[0].evalue
    assert all(len(error.traceback) == 1 for error in errors)


def test_a_main_is_run_with_arguments_and_its_status_counts(cell, capsys):
    program = (
        'extern "C" int puts(const char*);\nint main(int n, char** v) { puts(v[1]); return n - 2; }'
    )
    cell("-- 'a b'", program)
    assert capsys.readouterr().out.startswith("a b\nmain returned 0 on the emulator")
    with pytest.raises(lab.KernelError, match="main returned 1"):
        cell("-- a b", program)


def test_file_saves_and_later_cells_include_it(cell, capsys):
    cell("--file '新 目录/value.h'", "#define VALUE 0 // 零\n")
    cell("--file op/op_kernel/k.cpp", "__global__ void k(DTYPE_X x) {}")
    cell("--file other.asc --save-only", "not C++")
    assert capsys.readouterr().out.count("Saved ") == 3
    source = '#include "value.h"\nint main() { return VALUE; }\n'
    cell("--file '新 目录/main.asc'", source)
    assert "main returned 0" in capsys.readouterr().out
    assert Path("新 目录/main.asc").read_text(encoding="utf-8") == "\n" + source


def test_file_saves_through_a_link_and_keeps_the_mode(cell):
    Path("real.h").touch(0o600)
    Path("link.h").symlink_to("real.h")
    cell("--file link.h", "int x;")
    assert Path("real.h").read_text() == "\nint x;"
    assert Path("real.h").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--file", "expected one argument"),
        ("--file 'open", "no closing quotation"),
        ("--save-only", "needs --file"),
        ("--exercise vector-sub -DN=1", "takes only --file"),
        ("--file .", "Could not save"),
        ("--exercise no-such-exercise", "no-such-exercise"),
    ],
)
def test_a_wrong_option_is_an_ordinary_exception(cell, line, message):
    with pytest.raises(lab.LabError, match=message):
        cell(line, HELLO)


@pytest.mark.parametrize(
    ("line", "message"),
    [("--file", "需要一个值"), ("--file 'open", "引号没有闭合"), ("--fast", "无法识别的参数")],
)
def test_a_wrong_option_is_explained_in_chinese(cell, monkeypatch, line, message):
    monkeypatch.setenv("ASCENDC_LAB_LANG", "zh")
    with pytest.raises(lab.LabError, match=f"{message}.*\n用法："):
        cell(line, HELLO)
