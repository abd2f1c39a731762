"""Where a chapter finds its files, and where it may write."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from ascendc_lab.errors import LabError
from ascendc_lab.language import localized


def begin() -> None:
    """Starts a chapter. One in a folder named `zh` gets its messages and labels in Chinese."""
    if Path.cwd().name == "zh":
        os.environ["ASCENDC_LAB_LANG"] = "zh"
    course_root()


@cache
def course_root() -> Path:
    """The folder that holds `chapters/` and `kernels/`, at or above the notebook's own."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "kernels").is_dir() and (folder / "chapters").is_dir():
            return folder
    raise LabError(
        localized(
            "This notebook needs the course's kernels/ folder, and there is none above it. "
            "Move it back into chapters/, or run `ascendc-lab start` for a fresh copy.",
            "本 Notebook 需要课程的 kernels/ 目录，但上级目录中没有找到。"
            "请把它移回 chapters/，或运行 `ascendc-lab start` 获取一份新的课程。",
        )
    )


def kernel_path(name: str) -> Path:
    """A file or folder below `kernels/`, relative so that messages about it stay short."""
    path = course_root() / "kernels" / name
    if not path.exists():
        raise LabError(localized(f"There is no kernels/{name}.", f"找不到 kernels/{name}。"))
    linked = Path("kernels") / name
    return linked if linked.exists() and linked.samefile(path) else Path(os.path.relpath(path))


@cache
def _scratch_root() -> Path:
    root = Path(tempfile.mkdtemp(prefix="ascendc-lab-lesson-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def enter_scratch() -> None:
    """Moves into an empty temporary folder that links to `kernels/`, so a lesson can be rerun."""
    kernels = course_root() / "kernels"
    os.chdir(tempfile.mkdtemp(dir=_scratch_root()))
    Path("kernels").symlink_to(kernels)
    print(
        localized(
            "Now working in a temporary folder (%pwd shows where). "
            "It is removed when the notebook's kernel stops: copy out what you want to keep.",
            "已切换到临时目录（用 %pwd 查看位置）。"
            "Notebook 内核停止时它会被删除，需要保留的文件请先复制出来。",
        )
    )
