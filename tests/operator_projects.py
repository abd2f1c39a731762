"""The worked operator projects, and edited copies of them."""

import shutil
from pathlib import Path

import numpy as np

PROJECTS = Path(__file__).parents[1] / "kernels/operators"


def copy_of(project, folder):
    return Path(shutil.copytree(PROJECTS / project, folder / Path(project).name))


def edit(file, old, new):
    """Replaces text, and returns the line on which the new text starts."""
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")
    return text[: text.index(old)].count("\n") + 1


def random_array(shape, dtype, seed=0):
    rng = np.random.default_rng(seed)
    is_integer = np.dtype(dtype).kind == "i"
    return (rng.integers(-60, 60, shape) if is_integer else rng.uniform(-1, 1, shape)).astype(dtype)
