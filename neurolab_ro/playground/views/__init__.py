"""The views of the playground. Each is imported when it is first opened, so that none waits for another."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from neurolab_ro.playground.view import View


class Entry(NamedTuple):
    """The title of a view in the menu, and the module and the name of its class."""

    title: str
    location: str


VIEWS = {
    "classes": Entry("Network", "classes.view:ClassesView"),
    "surface": Entry("Error surface", "surface:SurfaceView"),
    "map": Entry("Kohonen's map", "kohonen_map:MapView"),
    "hopfield": Entry("Hopfield", "hopfield:HopfieldView"),
    "digit": Entry("Digits", "digit:DigitView"),
    "control": Entry("Control", "control_loop:ControlView"),
    "narx": Entry("NARX", "narx:NARXView"),
    "forecast": Entry("Your forecast", "own_forecast:ForecastView"),
}


def view_class(name: str) -> "type[View]":
    """Import and return the class of the view that has this name."""
    return resolve_name(f"{__name__}.{VIEWS[name].location}")
