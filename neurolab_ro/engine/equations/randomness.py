"""Finding the line at which a user's function, or one that it calls, draws random numbers."""

import dis
import random
from collections.abc import Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.digests import attribute_names, global_names
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.types import Function

NAMES_OF_SOURCES = ("random", "default_rng")


class Line(NamedTuple):
    file: str
    number: int


def line_that_draws(function: Function, arguments: Mapping[str, Any]) -> Line | None:
    """Return the first line that names a source of random numbers, or None."""
    waiting = [(function, arguments)]
    seen = {function}
    while waiting:
        function, arguments = waiting.pop()
        variables = _variables(function) | dict(arguments)
        names = [name for name, value in variables.items() if _is_generator(value)]
        names += [name for name in attribute_names(function.__code__) if name in NAMES_OF_SOURCES]
        if names:
            return _first_use(function, names)
        for value in variables.values():
            if _is_users_function(value) and value not in seen:
                seen.add(value)
                waiting.append((value, {}))
    return None


def _variables(function: Function) -> dict[str, Any]:
    """Return what a function reads from outside itself, by name."""
    variables = {name: function.__globals__.get(name) for name in global_names(function.__code__)}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            variables[name] = cell.cell_contents
    return variables


def _is_generator(value: Any) -> bool:
    """Tell whether this is a generator of random numbers, or a method of one."""
    owner = getattr(value, "__self__", value)
    return isinstance(owner, np.random.Generator | np.random.RandomState | random.Random)


def _is_users_function(value: Any) -> bool:
    if not isinstance(value, FunctionType) or is_library_code(value.__code__):
        return False
    return "site-packages" not in value.__code__.co_filename


def _first_use(function: Function, names: list[str]) -> Line:
    code = function.__code__
    for instruction in dis.get_instructions(code):
        if instruction.argval in names and instruction.positions and instruction.positions.lineno:
            return Line(code.co_filename, instruction.positions.lineno)
    return Line(code.co_filename, code.co_firstlineno)
