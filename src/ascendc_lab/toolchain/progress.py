"""Shows the progress of a long build, in a terminal or a notebook."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[], object]


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def progress(title: str, steps: int) -> AbstractContextManager[Advance]:
    return _in_notebook(title, steps) if in_notebook() else _in_terminal(title, steps)


@contextmanager
def _in_terminal(title: str, steps: int) -> Iterator[Advance]:
    from tqdm import tqdm

    with tqdm(total=steps, desc=title, leave=False, disable=None) as bar:
        yield bar.update


@contextmanager
def _in_notebook(title: str, steps: int) -> Iterator[Advance]:
    import ipywidgets
    from IPython.display import display

    bar = ipywidgets.IntProgress(max=steps)
    box = ipywidgets.HBox([ipywidgets.Label(title), bar])
    # nbval skips widgets and LaTeX. Any other form would fail it whenever the cache is cold.
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    handle = display({"application/vnd.jupyter.widget-view+json": view}, raw=True, display_id=True)
    try:
        yield lambda: setattr(bar, "value", bar.value + 1)
    finally:
        box.close()
        handle.update({"text/latex": ""}, raw=True)
