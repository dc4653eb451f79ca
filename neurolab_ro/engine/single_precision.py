"""A copy of a rule's `change` that computes in float32.

In compiled code, 1 − β is a float64 even if β is a float32, because the 1 is a whole number of 64 bits. Every
later step then is too, and the root and the division take more than twice as long.
"""

from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from neurolab_ro.engine.digests import global_names
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.types import Function


@cache
def in_single_precision(function: Function) -> Function:
    """Return a copy of one of the library's rules in which every number that is written out is a float32.

    A user's function is returned as it is, since its whole numbers may be indices or counts.
    """
    code = function.__code__
    if not is_library_code(code) or "rules" not in function.__module__.split("."):
        return function
    constants = tuple(np.float32(value) if type(value) in (int, float) else value for value in code.co_consts)
    scope: dict[str, Any] = {"__name__": function.__module__}
    for name in set(global_names(code)) & set(function.__globals__):
        value = function.__globals__[name]
        scope[name] = in_single_precision(value) if isinstance(value, FunctionType) else value
    return FunctionType(code.replace(co_consts=constants), scope, function.__name__)
