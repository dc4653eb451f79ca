"""Open one of the views in a window."""

from typing import Any

import matplotlib.pyplot as plt

from neurolab_ro.core.rule import Rule
from neurolab_ro.playground.classification import ClassificationView
from neurolab_ro.playground.error_surface import ErrorSurfaceView
from neurolab_ro.playground.hopfield import HopfieldView
from neurolab_ro.playground.narx import NARXView
from neurolab_ro.playground.som import SOMView
from neurolab_ro.playground.view import View
from neurolab_ro.plots.display import has_screen
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.validation import check_choice

VIEWS: dict[str, type[View]] = {
    "classes": ClassificationView,
    "surface": ErrorSurfaceView,
    "map": SOMView,
    "hopfield": HopfieldView,
    "narx": NARXView,
}


def playground(view: str = "classes", rule: Any = None, block: bool = True) -> View:
    """Open a window with one of the views: "classes", "surface", "map", "hopfield" or "narx".

    `rule` is a rule of your own, or its class. If the view has a slider for the rate, it sets the rule's
    `rate`. "map" and "hopfield" take an unsupervised rule, and the others a supervised one. A local rule
    trains the output layer. With `block`, the call waits until the window is closed.
    """
    check_choice("view", view, VIEWS)
    if rule is not None:
        _check_rule(rule, view)
    if not has_screen() or "inline" in plt.get_backend():
        raise InputError(
            "The playground needs a window, and there is no screen. Run it on a desktop, with Tk or Qt "
            "installed for Python; in a notebook, use %matplotlib widget."
        )
    opened_view = VIEWS[view](rule)
    opened_view.timer.start()
    plt.show(block=block)
    return opened_view


def _check_rule(rule: Any, view: str) -> None:
    """Raise an error unless this is a rule, or the class of one, that suits the view."""
    rule_class = rule if isinstance(rule, type) else type(rule)
    if not issubclass(rule_class, Rule):
        raise PartError(f"{rule!r} is not a rule. Make one with @nl.local_rule.")
    if rule.supervised != VIEWS[view].supervised:
        suitable_view = "classes" if rule.supervised else "map"
        raise PartError(f"This rule suits the view {suitable_view}, and not {view}.")
