"""Turn Bokeh's many mouse events into the two that a view cares about: a click, and a drag."""

import json
import math
from collections.abc import Callable
from typing import Any

from bokeh.core.properties import String
from bokeh.events import DoubleTap, MouseMove, Pan, PanStart, Press, PressUp, Tap
from bokeh.model import DataModel
from bokeh.models import CustomJS, Plot

from neurolab_ro.playground.changes import on_new_value

Respond = Callable[[float, float], None]
"""Such a function takes the mouse's x and y, in the plot's own coordinates."""

CLICKS = (Tap, DoubleTap, Press)
"""Bokeh calls the second of two quick clicks a double tap, and a slow click a press."""

FOLLOW_HELD_BUTTON = """
    if (cb_obj.event_name !== "mousemove") {
        pointer.isHeld = cb_obj.event_name === "press";
    } else if (pointer.isHeld) {
        pointer.position = JSON.stringify([cb_obj.x, cb_obj.y]);
    }
"""
"""Bokeh reports no drag that begins with a short wait. This script then reports the moves instead."""


class Pointer(DataModel):
    """Holds where the mouse is while its button is held, as a JSON list."""

    position = String("")


def listen_for_clicks(plot: Plot, respond: Respond) -> None:
    """Call `respond` wherever the plot is clicked."""
    for click in CLICKS:
        plot.on_event(click, lambda event: _pass_on(respond, event.x, event.y))


def listen_for_drags(plot: Plot, begin: Respond, move: Respond) -> None:
    """Call `begin` where a click or a drag begins, and `move` along the drag."""
    listen_for_clicks(plot, begin)
    plot.on_event(PanStart, lambda event: _pass_on(begin, event.x, event.y))
    plot.on_event(Pan, lambda event: _pass_on(move, event.x, event.y))

    pointer = Pointer()
    on_new_value(pointer, "position", lambda position: _pass_on(move, *json.loads(position)))
    follow = CustomJS(args={"pointer": pointer}, code=FOLLOW_HELD_BUTTON)
    for event_kind in (Press, PressUp, MouseMove):
        plot.js_on_event(event_kind, follow)


def _pass_on(respond: Respond, x: Any, y: Any) -> None:
    if all(isinstance(number, int | float) and math.isfinite(number) for number in (x, y)):
        respond(float(x), float(y))
