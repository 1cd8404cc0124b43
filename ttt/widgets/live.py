"""What every widget shares: a frame, a picture for readers with no kernel, and a way to close."""

from collections.abc import Callable
from functools import cache
from html import escape
from importlib.resources import files

import ipywidgets as widgets

from ttt.plot.style import Bundle
from ttt.widgets import WIDGET_VIEW

STOPPED = (
    "The kernel has stopped: select this cell, choose Run > Run All Above Selected Cell, "
    "and then run this cell again."
)


class Live:
    """A widget that leaves a still picture for readers who have no kernel."""

    def __init__(self, *parts: widgets.Widget) -> None:
        extras = widgets.HTML(_extras()).add_class("ttt-extras")
        self.widget = widgets.VBox([*parts, extras]).add_class("ttt-live")

    def _still(self) -> Bundle:
        """The picture that stands in for the widget."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        data, metadata = self._still()
        # Spelled out, since a widget of ipywidgets 7, which Colab has, can't give its own view.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {WIDGET_VIEW: view} | data | {"text/plain": repr(self)}, metadata


@cache
def _extras() -> str:
    """The styles, the arrow keys, and a sentence that the styles show once the kernel is gone."""
    css, script = (
        files("ttt.widgets").joinpath(name).read_text(encoding="utf-8")
        for name in ("board.css", "arrows.js")
    )
    # ipywidgets has no key events, and a <script> in an HTML widget never runs. A handler does.
    style = f'<style>{css}</style><style onload="{escape(script)}"></style>'
    return f'{style}<p class="ttt-stopped" style="display:none">{escape(STOPPED)}</p>'


def button(label: str, action: Callable[[], None]) -> widgets.Button:
    """A button that calls `action`. It is never disabled, which would lose the keyboard's focus."""
    made = widgets.Button(description=label)
    made.on_click(lambda _: action())
    return made


def close(widget: widgets.Widget) -> None:
    """Free a widget and all its parts, which ipywidgets would otherwise keep for ever."""
    for child in getattr(widget, "children", ()):
        close(child)
    for part in (widget, widget.layout, getattr(widget, "style", widget)):
        part.close()
