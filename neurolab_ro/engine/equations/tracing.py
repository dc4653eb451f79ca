"""Running a part's equations on symbols. An error in them is shown with the line at which it happened."""

import linecache
import traceback
from collections.abc import Mapping
from typing import Any

import numpy as np

from neurolab_ro.engine.equations import numpy_functions  # noqa: F401  (teaches symbols NumPy's functions)
from neurolab_ro.engine.equations.graph import Node, signature
from neurolab_ro.engine.equations.randomness import line_that_draws
from neurolab_ro.engine.equations.symbol import Symbol, Unsupported, as_symbol, decide_branch, symbols_in
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.errors import EquationError, NeurolabError
from neurolab_ro.utils.types import Function, Shape

NUMPY_FOLDERS = ("numpy", "scipy")
READ_ONLY_ONCE = (
    "Equations are read only once, so all samples would get the same numbers. A layer can name the argument "
    "noise, which holds new ones between 0 and 1 for every sample. Draw fixed ones outside the function."
)


def leaf(operation: str, shape: Shape, position: Any = None) -> Symbol:
    """Return the symbol of an "input", a "state" or a "parameter"."""
    return Symbol(Node(operation, (), tuple(shape), operation != "parameter", position))


def noise(shape: Shape) -> Symbol:
    """Return the symbol of random numbers between 0 and 1, which are drawn anew for every sample."""
    return Symbol(Node("noise", (), shape, True))


def run_equations(name: str, function: Function, arguments: Mapping[str, Any]) -> Any:
    """Call a part's equations with these arguments, and return what they return."""
    if is_library_code(function.__code__):
        return _run(name, function, arguments)
    line = line_that_draws(function, arguments)
    if line is not None:
        raise EquationError(f"{name} draws random numbers. {READ_ONLY_ONCE}\n{show_line(*line)}")
    returned = _run(name, function, arguments)
    if returned is None:
        raise EquationError(
            f"{name} returns nothing. End it with return and its result.\n{heading(function)}"
        )
    is_neuron = decide_branch.get() is not None
    if (
        not is_neuron
        and _nodes_in(returned)
        and _graph_of(returned) != _graph_of(_run(name, function, arguments))
    ):
        raise EquationError(
            f"{name} computes something else each time that it is called, as with random numbers or a "
            f"counter. {READ_ONLY_ONCE}\n{heading(function)}"
        )
    return returned


def _run(name: str, function: Function, arguments: Mapping[str, Any]) -> Any:
    """Call the equations once. They get symbols of their own, which they may change in place."""
    copies = {key: value.copy() if isinstance(value, Symbol) else value for key, value in arguments.items()}
    try:
        with np.errstate(all="ignore"):
            returned = function(**copies)
        _nodes_in(returned)  # This refuses a result that a change in place has spoiled.
    except EquationError:
        raise
    except Exception as error:
        if isinstance(error, NeurolabError) and _line_of(error) is None:
            raise  # One of the library's layers has refused its input, in its own words.
        raise EquationError(_explain(name, function, error, arguments)) from None
    return returned


def _nodes_in(returned: Any) -> list[Node]:
    values = list(returned.values()) if isinstance(returned, Mapping) else returned
    return [symbol.node for symbol in symbols_in(values)]


def _graph_of(returned: Any) -> tuple[Any, ...]:
    return signature(_nodes_in(returned))


def show_line(file: str, number: int) -> str:
    """Return a line of source code as Python's own messages show it."""
    return f'  File "{file}", line {number}\n    {linecache.getline(file, number).strip()}'.rstrip()


def heading(function: Function) -> str:
    """Return the first line of a function, for an error that belongs to none of its statements."""
    return show_line(function.__code__.co_filename, function.__code__.co_firstlineno)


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


def _explain(name: str, function: Function, error: BaseException, arguments: Mapping[str, Any]) -> str:
    """Return the cause of an error, the line at which it happened, and the shapes of the arguments."""
    line = _line_of(error)
    if isinstance(error.__cause__, Unsupported):  # NumPy has wrapped it in an error of its own.
        error = error.__cause__
    cause = str(error) if isinstance(error, Unsupported | ValueError) else f"{type(error).__name__}: {error}"
    lines = [f"The equations of {name} cannot be read. {cause}"]
    if line is not None:
        lines.append(show_line(line.filename, line.lineno or 0))
    elif not is_library_code(function.__code__):
        lines.append(heading(function))
    shapes = [f"{key} {value.shape}" for key, value in arguments.items() if isinstance(value, Symbol)]
    if any(isinstance(value, Symbol) and value.shape for value in arguments.values()):
        lines.append(f"They are given one sample, with the shapes: {', '.join(shapes)}.")
    if isinstance(error, ValueError) and len(getattr(arguments.get("x"), "shape", ())) > 1:
        lines.append("To get x as one flat row, put layers.Flatten() before this layer.")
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
