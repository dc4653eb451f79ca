"""How plain Python parts become one compiled loop.

Neurons, layers and rules are ordinary functions. `kernel` follows a loop's references to them, and theirs
to other functions, and hands numba a copy of each, named after a digest of its code and of everything it
uses. Editing any of them therefore changes the loop's name: neither the disk cache nor a notebook's memory
can serve old code. Loops that hold a user's function are never written to disk.

The library's own compiled code allocates no arrays, so it runs without reference counting. A user's
functions may allocate. They compute what Python would, or raise an error: every index is checked, also in
the library's functions that they call, and `pipelines` guards their whole numbers and their variables.
"""

import dis
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable

from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.engine.part_errors import explain
from neurolab_ro.engine.pipelines import LibraryCompiler, UserCompiler
from neurolab_ro.utils.errors import CompileError
from neurolab_ro.utils.types import Function

Reader = Callable[[], Any]
"""Gives the present value of a variable that a user's function reads from outside itself."""

# `fastmath=True` would also assume that there is no NaN, and so hide divergence.
_OWN: dict[str, Any] = {"fastmath": {"contract", "reassoc", "nsz"}, "error_model": "numpy", "_nrt": False}
_LOOP: dict[str, Any] = _OWN | {"nogil": True, "no_cfunc_wrapper": True}
_USERS: dict[str, Any] = {"fastmath": set(), "error_model": "numpy", "_nrt": True}
_KNOWN_TO_NUMBA = {"numpy", "scipy", "numba", *sys.stdlib_module_names}
_INTERPRETED: bool = numba.config.DISABLE_JIT  # type: ignore[attr-defined]


class _Origin(NamedTuple):
    """What a copy was made from."""

    function: Function
    checked: bool
    suspects: set[CodeType]
    """The code that it reaches and that may fail: a user's, and whatever runs with its indices checked."""
    readers: list[Reader]


_settled: dict[Function, Function] = {}  # functions whose copy cannot change while this process runs
_origins: dict[Function, _Origin] = {}


def as_written(function: Function) -> Function:
    """Forbid the compiler to regroup a function's sums and products, where their rounding matters."""
    vars(function)["options"] = {"fastmath": {"contract"}}
    return function


def jitable(function: Function, checked: bool = False, callers: tuple[Function, ...] = ()) -> Function:
    """A copy of `function` that compiled code can call; the same copy until something it uses changes.

    With `checked`, the indices in it and in all that it calls are checked, as a user's always are.
    """
    if _INTERPRETED:
        return function
    if not checked and function in _settled:
        return _settled[function]
    if function in _origins:
        checked = checked or _origins[function].checked
        function = _origins[function].function
    assert isinstance(function, FunctionType)
    code = function.__code__
    if function in callers:
        raise CompileError(
            f"{code.co_name}, at {code.co_filename}, line {code.co_firstlineno}, calls itself, directly or "
            "through another function. A part cannot be recursive. Write it with a loop."
        )
    own = is_library_code(code)
    checked = checked or not own
    references = _References(function, checked, callers)
    options = (_OWN if own else _USERS) | getattr(function, "options", {})
    facts = [code, function.__defaults__, *references.values, sorted(options["fastmath"]), checked]
    if not own:  # two functions that look alike may read different variables, which can change apart
        facts += [code.co_filename, id(function.__globals__), *map(id, function.__closure__ or ())]
    name = f"{code.co_name.strip('<>')}_{hashlib.sha256(_describe(facts).encode()).hexdigest()[:16]}"
    if name not in globals():
        scope = references.scope | {"__name__": __name__}
        copy = FunctionType(code, scope, name, function.__defaults__, _cells(references.cells))
        copy.__qualname__ = name
        if checked:
            options["boundscheck"] = True
        compiler = LibraryCompiler if own else UserCompiler
        register_jitable(forceinline=True, pipeline_class=compiler, **options)(copy)
        # numba's cache key pickles a closure's functions; those found here by name pickle alike every time.
        globals()[name] = copy
    result = globals()[name]
    _origins[result] = _Origin(function, checked, references.suspects, references.readers)
    if not references.suspects:
        _settled[function] = result
        _settled[result] = result
    return result


class _References:
    """The values that a function takes from outside itself, as compiled code should see them."""

    def __init__(self, function: FunctionType, checked: bool, callers: tuple[Function, ...]) -> None:
        code = function.__code__
        self.checked = checked
        self.callers: tuple[Function, ...] = (*callers, function)
        self.is_users = not is_library_code(code)
        self.suspects = {code} if checked else set()
        self.readers: list[Reader] = []
        attributes = [name for block in _blocks(code) for name in block.co_names]
        self.scope = {
            name: self._read(partial(function.__globals__.get, name), attributes)
            for name in _global_names(code)
            if name in function.__globals__
        }
        self.cells = [
            self._read(partial(getattr, cell, "cell_contents"), attributes)
            for cell in function.__closure__ or ()
        ]
        self.values = [*self.scope.values(), *self.cells]

    def _read(self, reader: Reader, attributes: list[str]) -> Any:
        if self.is_users:
            self.readers.append(reader)
        value = reader()
        if isinstance(value, FunctionType) and _root(value.__module__) not in _KNOWN_TO_NUMBA:
            return self._copy(value)
        if isinstance(value, ModuleType) and _root(value.__name__) not in _KNOWN_TO_NUMBA:
            stand_in = ModuleType("parts")
            for name in filter(vars(value).__contains__, attributes):
                others = [other for other in attributes if other != name]
                setattr(stand_in, name, self._read(partial(vars(value).get, name), others))
            return stand_in
        if hasattr(type(value), "as_function"):  # a neuron, called from a rule or a layer
            return self._copy(value.as_function())
        return value

    def _copy(self, function: Function) -> Function:
        copy = jitable(function, self.checked, self.callers)
        self.suspects |= _origins[copy].suspects
        self.readers += _origins[copy].readers
        return copy


def kernel(function: Function) -> Function:
    """`function` as a compiled loop that Python can call. It compiles, or loads, at the first call."""
    if _INTERPRETED:
        return np.errstate(all="ignore")(function)
    copy = jitable(function)
    if _origins[copy].suspects:
        return _UserKernel(function)
    compiled = numba.njit(**_LOOP)(copy)
    with suppress(RuntimeError):  # no folder is writable: compile in every process instead
        compiled.enable_caching()
    return compiled


class _UserKernel:
    """A loop that holds a user's function. It explains that function's errors.

    The compiler takes a global variable for a constant, so the loop is compiled again when one changes.
    """

    def __init__(self, function: Function) -> None:
        self.function = function
        self.versions: dict[Function, Function] = {}
        self._refresh()

    def _refresh(self) -> None:
        copy = jitable(self.function)
        if copy not in self.versions:
            self.versions[copy] = numba.njit(**_LOOP)(copy)
        self.compiled = self.versions[copy]
        self.suspects = _origins[copy].suspects
        self.seen = [(reader, reader()) for reader in _origins[copy].readers]
        self.arrays = [value for _, value in self.seen if isinstance(value, np.ndarray | tuple)]
        self.contents = _describe(self.arrays)

    def _is_stale(self) -> bool:
        for reader, value in self.seen:
            if reader() is not value:
                return True
        return bool(self.arrays) and _describe(self.arrays) != self.contents

    def __call__(self, *arguments: Any) -> Any:
        if self._is_stale():
            self._refresh()
        try:
            return self.compiled(*arguments)
        except Exception as error:
            explained = explain(error, self.suspects)
            if explained is None:
                raise
            raise explained from None


def bind(compiled: Function, *arguments: Any) -> Function:
    """A kernel with its arguments fixed. Their types are then looked up once, and not at every call."""
    if hasattr(compiled, "compile"):
        compiled = compiled.compile(tuple(map(numba.typeof, arguments)))
    return partial(compiled, *arguments)


@cache
def caller(takes: str, calls: tuple[tuple[Function, str], ...]) -> Function:
    """A function of the arguments `takes` that makes each call in turn and returns the last result.

    A call is a function and the text of its arguments. This is how a part gets just the arguments that it
    names, and how any number of layers become one function.

    >>> caller("a, b", ((divmod, "b, a"),))(2, 7)
    (3, 1)
    """
    lines = [f"part{k}({arguments})" for k, (_, arguments) in enumerate(calls)]
    parts = {f"part{k}": function for k, (function, _) in enumerate(calls)}
    return _define(takes, [*lines[:-1], f"return {lines[-1]}"], parts)


@cache
def tuple_of(length: int) -> Function:
    """A function that reads an array into a tuple, which compiled code keeps in registers."""
    return _define("row", [f"return ({''.join(f'row[{k}], ' for k in range(length))})"], {})


def _define(takes: str, lines: list[str], scope: dict[str, Any]) -> Function:
    scope["__name__"] = __name__
    exec(compile("\n    ".join([f"def call({takes}):", *lines]), __file__, "exec"), scope)
    return scope["call"]


def argument_names(function: Function) -> tuple[str, ...]:
    """The names of a plain function's arguments, in order."""
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def _root(module: str | None) -> str:
    return (module or "").partition(".")[0]


def _cells(values: Iterable[Any]) -> tuple[CellType, ...]:
    return tuple(CellType(value) for value in values)


def _blocks(code: CodeType) -> Iterator[CodeType]:
    """A function's code and that of the lambdas and comprehensions in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _blocks(constant)


@cache
def _global_names(code: CodeType) -> list[str]:
    """The global variables that a function reads. In `np.tanh`, that is `np` and not `tanh`."""
    instructions = (instruction for block in _blocks(code) for instruction in dis.get_instructions(block))
    return sorted({each.argval for each in instructions if each.opname == "LOAD_GLOBAL"})


def _members(module: ModuleType) -> list[Any]:
    """What a stand-in module holds; nothing for a real one."""
    members = vars(module).items() if module.__name__ == "parts" else ()
    return [value for name, value in members if not name.startswith("__")]


def _describe(value: Any) -> str:
    """A text that changes whenever `value` would compile differently."""
    match value:
        case CodeType():
            return _describe([value.co_code, value.co_consts, value.co_names, value.co_varnames])
        case list() | tuple():
            return f"({','.join(map(_describe, value))})"
        case np.ndarray():
            return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        case FunctionType():
            return value.__qualname__
        case ModuleType():
            return value.__name__ + _describe(_members(value))
    return repr(value)
