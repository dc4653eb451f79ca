"""Which code is the library's, and which methods a user's subclass has made its own."""

import math
import os
from pathlib import Path
from types import CodeType

_PACKAGE = str(Path(__file__).parents[1]) + os.sep
_LESSONS = _PACKAGE + "lessons" + os.sep  # an installed copy holds the lessons, which are a user's code

INHERITED = math.inf
"""The distance of what a user's classes leave as the library wrote it."""


def is_library_code(code: CodeType) -> bool:
    return code.co_filename.startswith(_PACKAGE) and not code.co_filename.startswith(_LESSONS)


def is_library_class(kind: type) -> bool:
    return kind.__module__.startswith("neurolab_ro.")


def distance(part: object, *names: str) -> float:
    """How many classes up from the part's own a user's class defines one of these names.

    Of two methods, the one with the smaller distance was written later, and the other cannot know of it.

    >>> from neurolab_ro import layers
    >>> class Mine(layers.Dense):
    ...     __module__ = "homework"
    ...     def initial(self, inputs, rng): ...
    >>> distance(Mine(1), "initial"), distance(Mine(1), "layout")
    (0, inf)
    """
    if is_library_class(type(part)):
        return INHERITED
    for steps, kind in enumerate(type(part).__mro__):
        if any(name in vars(kind) for name in names):
            return INHERITED if is_library_class(kind) else steps
    return INHERITED


def overrides(part: object, *names: str) -> bool:
    """Whether a user's class defines one of these names."""
    return distance(part, *names) < INHERITED
