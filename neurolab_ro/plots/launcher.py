"""The way from `plots` into the playground, which stands above it and is imported only when it is opened."""

from typing import Any


def playground(view: str = "classes", rule: Any = None, block: bool = True) -> Any:
    """Open one of the views: "classes", "surface", "map", "hopfield" or "narx".

    `rule` is a rule of your own, or its class; a slider sets its `rate`. "map" and "hopfield" take one
    without a teacher, and the others a supervised one. A local rule trains the output layer.
    """
    from neurolab_ro.playground import playground

    return playground(view, rule, block)
