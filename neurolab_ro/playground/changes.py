"""Listen for the changes that the browser makes to a property."""

from collections.abc import Callable
from typing import Any

from bokeh.model import Model


def on_new_value(model: Model, name: str, respond: Callable[[Any], None]) -> None:
    """Call `respond` with each new value of a property. A notebook reports every change twice."""
    last_value = getattr(model, name)

    def pass_on(attr: str, old: Any, new: Any) -> None:
        nonlocal last_value
        if new != last_value:
            last_value = new
            respond(new)

    model.on_change(name, pass_on)
