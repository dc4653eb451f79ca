"""Open the playground from `plots`. The playground is built on `plots`, so it is imported only when used."""

from typing import Any


def playground(view: str = "classes", rule: Any = None, block: bool = True) -> Any:
    """Open a window with one of the views: "classes", "surface", "map", "hopfield" or "narx".

    This calls `neurolab_ro.playground.playground`. `rule` is a rule of your own, or its class. With `block`,
    the call waits until the window is closed.
    """
    from neurolab_ro.playground import playground

    return playground(view, rule, block)
