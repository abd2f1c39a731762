"""A figure with controls. A reader without a kernel sees its first picture instead."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets
from IPython.display import display

from ascendc_lab.plotting import LabFigure

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def slider(label: str, options: Iterable[Any], value: Any) -> Any:
    """A slider over `options`, which may be values or (text, value) pairs."""
    return ipywidgets.SelectionSlider(
        options=list(options),
        value=value,
        description=label,
        continuous_update=False,
        style={"description_width": "120px"},
        layout={"width": "370px"},
    )


class Explorer:
    """Calls `draw` with each control's value, by name, whenever one of them moves."""

    def __init__(self, draw: Callable[..., LabFigure], **controls: Any) -> None:
        self.controls = controls
        self._draw = draw
        self._picture = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        row = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self._widget = ipywidgets.VBox([row, self._picture])
        self._widget.add_class("ascendc-explorer")
        self._redraw()
        for control in controls.values():
            control.observe(lambda _: self._redraw(), names="value")

    def _redraw(self) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        self.figure = self._draw(**values)
        self._picture.value = self.figure.png()
        self._picture.width = str(self.figure.screen_width())

    def _ipython_display_(self) -> None:
        data, metadata = self.figure.bundle()
        data[WIDGET_VIEW] = self._widget._repr_mimebundle_()[WIDGET_VIEW]
        display(data, metadata=metadata, raw=True)
