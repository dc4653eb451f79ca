"""`np.where` and `np.clip` as a user's compiled function sees them.

A neuron or a rule works on single numbers. For those, numba's own `where` gives an array without axes, and
its `clip` is refused. These two give a number, and leave arrays to numba.
"""

from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload


def where(*arguments: Any) -> Any:
    return np.where(*arguments)


def clip(a: Any, a_min: Any, a_max: Any) -> Any:
    return np.clip(a, a_min, a_max)


def _is_number(numba_type: Any) -> bool:
    return isinstance(numba_type, types.Number | types.Boolean)


@overload(where, strict=False)
def _compiled_where(*arguments: Any) -> Any:
    if len(arguments) > 1 and all(map(_is_number, arguments)):
        return lambda *arguments: arguments[1] if arguments[0] else arguments[2]
    return lambda *arguments: np.where(*arguments)


@overload(clip, strict=False)
def _compiled_clip(a: Any, a_min: Any, a_max: Any) -> Any:
    if not _is_number(a):
        return lambda a, a_min, a_max: np.clip(a, a_min, a_max)
    if not _is_number(a_min):
        return lambda a, a_min, a_max: np.minimum(a, a_max)
    if not _is_number(a_max):
        return lambda a, a_min, a_max: np.maximum(a, a_min)
    return lambda a, a_min, a_max: np.minimum(np.maximum(a, a_min), a_max)


REPLACEMENTS = {"where": where, "clip": clip}
