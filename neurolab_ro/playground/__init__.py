"""The playground: windows in which a network learns while the student changes things."""

from typing import Any

import matplotlib.pyplot as plt

from neurolab_ro.core.rule import Rule
from neurolab_ro.playground.classes import Classes
from neurolab_ro.playground.others import Forecasts, Hopfield, Map, Surface
from neurolab_ro.playground.toy import Toy
from neurolab_ro.plots.display import has_screen
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.validation import check_choice

VIEWS = {"classes": Classes, "surface": Surface, "map": Map, "hopfield": Hopfield, "narx": Forecasts}


def playground(view: str = "classes", rule: Any = None, block: bool = True) -> Toy:
    """Open one of the views: "classes", "surface", "map", "hopfield" or "narx".

    `rule` is a rule of your own, or its class; a slider sets its `rate`. "map" and "hopfield" take one
    without a teacher, and the others a supervised one. A local rule trains the output layer.
    """
    check_choice("view", view, VIEWS)
    if rule is not None and not issubclass(rule if isinstance(rule, type) else type(rule), Rule):
        raise PartError(f"{rule!r} is not a rule. Make one with @nl.local_rule.")
    if rule is not None and rule.supervised == (view in ("map", "hopfield")):
        raise PartError(
            f"This rule suits the view {'classes' if rule.supervised else 'map'}, and not {view}."
        )
    if not has_screen() or "inline" in plt.get_backend():
        raise InputError(
            "The playground needs a window, and there is no screen. Run it on a desktop, with Tk or Qt "
            "installed for Python; in a notebook, use %matplotlib widget."
        )
    toy = VIEWS[view](rule)
    toy.timer.start()
    plt.show(block=block)
    return toy
