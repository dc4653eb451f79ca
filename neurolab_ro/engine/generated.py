"""The only place where the library writes code at run time.

A part names just the arguments that it wants, in any order, and a network has any number of layers. Compiled
code can handle neither. So a small function is written that makes exactly the right calls, and is then
compiled with the rest.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from neurolab_ro.utils.types import Function


class Call(NamedTuple):
    """A function, and the source text of the arguments to call it with."""

    function: Function
    arguments: str


@cache
def caller(signature: str, calls: tuple[Call, ...], /, **functions: Function) -> Function:
    """Return a function with this signature, which makes each call in turn and returns the last result.

    The calls' arguments may also name the `functions`.

    >>> caller("a, b", (Call(divmod, "b, a"),))(2, 7)
    (3, 1)
    """
    scope = dict(functions)
    lines = []
    for k, (function, arguments) in enumerate(calls):
        scope[f"part{k}"] = function
        lines.append(f"part{k}({arguments})")
    lines[-1] = f"return {lines[-1]}"
    return define(signature, lines, scope)


def adapter(
    signature: str, function: Function, sources: Mapping[str, str], **functions: Function
) -> Function:
    """Return a function with this signature, which takes each argument of `function` from its source."""
    arguments = ", ".join(sources[name] for name in argument_names(function))
    return caller(signature, (Call(function, arguments),), **functions)


@cache
def tuple_of(length: int) -> Function:
    """Return a function that reads an array into a tuple, which compiled code keeps in registers."""
    entries = "".join(f"row[{k}], " for k in range(length))
    return define("row", [f"return ({entries})"], {})


def indexed(container: str, names: Iterable[str]) -> dict[str, str]:
    """Return the source text that takes each name's value from a tuple.

    >>> indexed("settings", ["rate", "decay"])
    {'rate': 'settings[0]', 'decay': 'settings[1]'}
    """
    return {name: f"{container}[{k}]" for k, name in enumerate(names)}


def argument_names(function: Function) -> tuple[str, ...]:
    """Return the names of a plain function's arguments, in order."""
    code = function.__code__
    return code.co_varnames[: code.co_argcount]


def define(signature: str, lines: list[str], scope: dict[str, Any]) -> Function:
    source = "\n    ".join([f"def _call({signature}):", *lines])
    scope["__name__"] = __name__
    exec(compile(source, __file__, "exec"), scope)
    return scope["_call"]
