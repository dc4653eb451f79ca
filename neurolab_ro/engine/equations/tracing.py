"""Running a part's equations on symbols. An error in them is shown with the line at which it happened."""

import traceback
from collections.abc import Mapping
from typing import Any

import numpy as np

from neurolab_ro.engine.digests import attribute_names, global_names
from neurolab_ro.engine.equations import numpy_functions  # noqa: F401  (teaches symbols NumPy's functions)
from neurolab_ro.engine.equations.graph import Node
from neurolab_ro.engine.equations.symbol import Symbol, Unsupported, as_symbol
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.errors import EquationError, NeurolabError
from neurolab_ro.utils.types import Function, Shape

NUMPY_FOLDERS = ("numpy", "scipy")


def leaf(operation: str, shape: Shape, position: Any = None) -> Symbol:
    """Return the symbol of an "input", a "state" or a "parameter"."""
    return Symbol(Node(operation, (), tuple(shape), operation != "parameter", position))


def noise(shape: Shape) -> Symbol:
    """Return the symbol of random numbers between 0 and 1, which are drawn anew for every sample."""
    return Symbol(Node("noise", (), shape, True))


def run_equations(name: str, function: Function, arguments: Mapping[str, Any]) -> Any:
    """Call a part's equations with these arguments, and return what they return."""
    if not is_library_code(function.__code__):
        _refuse_random_numbers(name, function)
    try:
        with np.errstate(all="ignore"):
            return function(**arguments)
    except EquationError:
        raise
    except Exception as error:
        if isinstance(error, NeurolabError) and _line_of(error) is None:
            raise  # One of the library's layers has refused its input, in its own words.
        raise EquationError(_explain(name, error, arguments)) from None


def _refuse_random_numbers(name: str, function: Function) -> None:
    """Equations are read once, so any numbers that they drew would be the same for every sample."""
    variables = [function.__globals__.get(key) for key in global_names(function.__code__)]
    variables += [cell.cell_contents for cell in function.__closure__ or ()]
    has_generator = any(isinstance(value, np.random.Generator | np.random.RandomState) for value in variables)
    if has_generator or "random" in attribute_names(function.__code__):
        raise EquationError(
            f"{name} draws random numbers, but its equations are read only once, so they would never change. "
            "A layer can name the argument noise, which holds new ones between 0 and 1 for every sample."
        )


def as_result(name: str, value: Any) -> Symbol:
    """Return one of the arrays that equations have returned, as a symbol."""
    if value is None:
        raise EquationError(f"{name} returns nothing. End it with return and its result.")
    if isinstance(value, list | tuple):
        raise EquationError(f"{name} returns a list where one array is expected. Join them with np.stack.")
    try:
        return as_symbol(value)
    except TypeError:
        raise EquationError(f"{name} must return an array of numbers, but it returns {value!r}.") from None


def _explain(name: str, error: BaseException, arguments: Mapping[str, Any]) -> str:
    """Return the cause of an error, the line at which it happened, and the shapes of the arguments."""
    line = _line_of(error)
    if isinstance(error.__cause__, Unsupported):  # NumPy has wrapped it in an error of its own.
        error = error.__cause__
    cause = str(error) if isinstance(error, Unsupported | ValueError) else f"{type(error).__name__}: {error}"
    lines = [f"The equations of {name} cannot be read. {cause}"]
    if line is not None:
        lines.append(f'  File "{line.filename}", line {line.lineno}')
        lines.append(f"    {line.line}")
    shapes = [f"{key} {value.shape}" for key, value in arguments.items() if isinstance(value, Symbol)]
    if any(isinstance(value, Symbol) and value.shape for value in arguments.values()):
        lines.append(f"They are given one sample, with the shapes: {', '.join(shapes)}.")
    return "\n".join(lines)


def _line_of(error: BaseException) -> traceback.FrameSummary | None:
    """Return the last line of a user's code that was running when the error happened."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    users_line = None
    for frame, line in zip(frames, traceback.extract_tb(error.__traceback__), strict=True):
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if not is_library_code(frame.f_code) and package not in NUMPY_FOLDERS:
            users_line = line
    return users_line
