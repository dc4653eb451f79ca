"""Open the playground from `plots`. The playground is built on `plots`, so it is imported only when used."""

from typing import Any


def playground(view: str = "classes", rule: Any = None, block: bool = True, **options: Any) -> Any:
    """Open the playground: in a notebook under the cell, and elsewhere in a browser.

    `view` is "classes", "surface", "map", "hopfield", "digit", "control", "narx" or "forecast". `rule` is a
    rule of your own, or its class. "map" and "hopfield" take an unsupervised rule, and "classes", "surface"
    and "narx" a supervised one. These options may follow:

    - `parts` names a Python file with neurons, layers or rules of your own. It is run again when it is saved.
    - `settings` holds the first settings as they stand in the address, as in `{"data": "spirals"}`.
    - `port` is the server's port, and `browser=False` prints the address without opening it.

    Outside a notebook, the call returns the server, which has a `url` and a method `stop`. With `block`, it
    first waits until the last tab is closed.
    """
    from neurolab_ro.playground import playground

    return playground(view, rule, block, **options)
