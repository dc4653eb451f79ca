"""How plain Python parts become one compiled loop.

Neurons, layers and rules are ordinary functions. `kernel` follows a loop's references to them, and theirs
to other functions, and hands numba a copy of each. A copy is named after a digest of its code and of
everything that it uses. Editing any part therefore changes the loop's name, and neither the disk cache nor a
notebook's memory can serve old code. Loops that hold a user's function are never written to disk.

The library's own compiled code allocates no arrays, so it runs without reference counting. A user's
functions may allocate. They compute what Python would, or raise an error: every index is checked, also in
the library's functions that they call, and `pipelines` guards their whole numbers and their variables.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable

from neurolab_ro.engine.digests import STAND_IN, attribute_names, describe, digest, global_names
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.engine.part_errors import explain_error
from neurolab_ro.engine.pipelines import LibraryCompiler, LoopCompiler, UserCompiler
from neurolab_ro.engine.scalar_numpy import REPLACEMENTS
from neurolab_ro.utils.errors import CompileError
from neurolab_ro.utils.types import Function

WORK_PER_CALL = 20_000_000
"""About how many weights a compiled loop may visit before it returns to Python, which can notice Ctrl-C."""

Reader = Callable[[], Any]
"""A function that gives the present value of a variable which a user's function reads from outside."""

# `fastmath=True` would also assume that there is no NaN, and so hide divergence.
_LIBRARY_OPTIONS: dict[str, Any] = {
    "fastmath": {"contract", "reassoc", "nsz"},
    "error_model": "numpy",
    "_nrt": False,
}
_LOOP_OPTIONS: dict[str, Any] = _LIBRARY_OPTIONS | {
    "nogil": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": LoopCompiler,
}
_USER_OPTIONS: dict[str, Any] = {"fastmath": set(), "error_model": "numpy", "_nrt": True}
_KNOWN_TO_NUMBA = {"numpy", "scipy", "numba", *sys.stdlib_module_names}
_INTERPRETED: bool = numba.config.DISABLE_JIT  # type: ignore[attr-defined]


class _Origin(NamedTuple):
    """What a copy was made from."""

    function: Function
    checked: bool
    fallible: set[CodeType]
    """The code that it reaches and that may fail: a user's, and whatever runs with its indices checked."""
    readers: list[Reader]


_final_copies: dict[Function, Function] = {}
"""The copies that cannot change while this process runs, since they hold only the library's code."""
_origins: dict[Function, _Origin] = {}


def as_written(function: Function) -> Function:
    """Forbid the compiler to regroup a function's sums and products, where their rounding matters."""
    vars(function)["options"] = {"fastmath": {"contract"}}
    return function


def jitable(function: Function, checked: bool = False, callers: tuple[Function, ...] = ()) -> Function:
    """Return a copy of `function` that compiled code can call. It stays the same while its parts do.

    With `checked`, the indices in it and in all that it calls are checked, as a user's always are.
    """
    if _INTERPRETED:
        return function
    if not checked and function in _final_copies:
        return _final_copies[function]
    if function in _origins:
        checked = checked or _origins[function].checked
        function = _origins[function].function
    assert isinstance(function, FunctionType)
    _refuse_recursion(function, callers)
    checked = checked or not is_library_code(function.__code__)
    references = _References(function, checked, callers)
    copy = _registered_copy(function, references)
    _origins[copy] = _Origin(function, checked, references.fallible, references.readers)
    if not references.fallible:
        _final_copies[function] = copy
        _final_copies[copy] = copy
    return copy


def reads_variables(function: Function) -> bool:
    """Tell whether a user's function, or one that it calls, reads a number or an array from outside."""
    origin = _origins.get(jitable(function))
    values = [] if origin is None else [reader() for reader in origin.readers]
    return any(not callable(value) and not isinstance(value, ModuleType) for value in values)


def _refuse_recursion(function: FunctionType, callers: tuple[Function, ...]) -> None:
    code = function.__code__
    if function in callers:
        raise CompileError(
            f"{code.co_name}, at {code.co_filename}, line {code.co_firstlineno}, calls itself, directly or "
            "through another function. A part cannot be recursive. Write it with a loop."
        )


class _References:
    """The values that a function takes from outside itself, as compiled code should see them."""

    def __init__(self, function: FunctionType, checked: bool, callers: tuple[Function, ...]) -> None:
        code = function.__code__
        self.checked = checked
        self.callers: tuple[Function, ...] = (*callers, function)
        self.is_users = not is_library_code(code)
        self.fallible = {code} if checked else set()
        self.readers: list[Reader] = []
        attributes = attribute_names(code)
        self.globals = {}
        for name in global_names(code):
            if name in function.__globals__:
                self.globals[name] = self._read(partial(function.__globals__.get, name), attributes)
        self.cells = []
        for cell in function.__closure__ or ():
            self.cells.append(self._read(partial(getattr, cell, "cell_contents"), attributes))

    def _read(self, reader: Reader, attributes: list[str]) -> Any:
        """Return a variable's value, with every function in it replaced by a copy that can be compiled."""
        if self.is_users:
            self.readers.append(reader)
        value = reader()
        if isinstance(value, FunctionType) and hasattr(value, "machine_code"):
            return value  # This is a `primitive`.
        if isinstance(value, FunctionType) and not _is_known_to_numba(value.__module__):
            return self._copy(value)
        if value is np and self.is_users and not REPLACEMENTS.keys().isdisjoint(attributes):
            return _numpy_for_numbers(attributes)
        if isinstance(value, ModuleType) and not _is_known_to_numba(value.__name__):
            return self._stand_in(value, attributes)
        if hasattr(type(value), "as_function"):  # This is a neuron, called from a rule or a layer.
            return self._copy(value.as_function())
        return value

    def _stand_in(self, module: ModuleType, attributes: list[str]) -> ModuleType:
        """Return a module that holds just those members of `module` that the function may name."""
        stand_in = ModuleType(STAND_IN)
        for name in attributes:
            if name in vars(module):
                others = [other for other in attributes if other != name]
                setattr(stand_in, name, self._read(partial(vars(module).get, name), others))
        return stand_in

    def _copy(self, function: Function) -> Function:
        copy = jitable(function, self.checked, self.callers)
        self.fallible |= _origins[copy].fallible
        self.readers += _origins[copy].readers
        return copy


def _numpy_for_numbers(attributes: list[str]) -> ModuleType:
    """Return a module with these members of NumPy, in which `where` and `clip` also take single numbers."""
    stand_in = ModuleType(STAND_IN)
    for name in attributes:
        if name in REPLACEMENTS or name in np.__all__:
            setattr(stand_in, name, REPLACEMENTS.get(name) or getattr(np, name))
    return stand_in


def _is_known_to_numba(module: str | None) -> bool:
    return module is not None and module.partition(".")[0] in _KNOWN_TO_NUMBA


def _registered_copy(function: FunctionType, references: _References) -> Function:
    """Return the copy of a function that uses these references, and make it known to numba if it is new."""
    options = _USER_OPTIONS if references.is_users else _LIBRARY_OPTIONS
    options = options | getattr(function, "options", {})
    name = _name_of_copy(function, references, options)
    if name not in globals():
        scope = references.globals | {"__name__": __name__}
        cells = tuple(CellType(value) for value in references.cells)
        copy = FunctionType(function.__code__, scope, name, function.__defaults__, cells)
        copy.__qualname__ = name
        if references.checked:
            options["boundscheck"] = True
        compiler = UserCompiler if references.is_users else LibraryCompiler
        register_jitable(forceinline=True, no_cfunc_wrapper=True, pipeline_class=compiler, **options)(copy)
        # numba's cache key pickles a closure's functions. Those found here by name pickle alike every time.
        globals()[name] = copy
    return globals()[name]


def _name_of_copy(function: FunctionType, references: _References, options: dict[str, Any]) -> str:
    """Return a name that changes whenever the function would compile differently."""
    code = function.__code__
    facts: list[Any] = [code, function.__defaults__, sorted(options["fastmath"]), references.checked]
    facts += [*references.globals.values(), *references.cells]
    if references.is_users:
        # Two functions that look alike may read different variables, which can change apart.
        facts += [code.co_filename, id(function.__globals__), *map(id, function.__closure__ or ())]
    else:
        # The order of a named tuple's fields is compiled in, so it belongs to the name too.
        facts += [kind for kind in function.__annotations__.values() if hasattr(kind, "_fields")]
    return f"{code.co_name.strip('<>')}_{digest(facts)}"


def kernel(function: Function) -> Function:
    """Return `function` as a compiled loop that Python can call. It compiles, or loads, at the first call."""
    if _INTERPRETED:
        return np.errstate(all="ignore")(function)
    copy = jitable(function)
    if _origins[copy].fallible:
        return _UserKernel(function)
    compiled = numba.njit(**_LOOP_OPTIONS)(copy)
    with suppress(RuntimeError):  # If no folder is writable, the loop is compiled in every process instead.
        compiled.enable_caching()
    return compiled


@cache
def cached_kernel(function: Function) -> Function:
    """Return the same compiled loop every time, for a function that other loops also call uncompiled."""
    return kernel(function)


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
            self.versions[copy] = numba.njit(**_LOOP_OPTIONS)(copy)
        self.compiled = self.versions[copy]
        self.fallible = _origins[copy].fallible
        self.variables = [(reader, reader()) for reader in _origins[copy].readers]
        self.arrays = [value for _, value in self.variables if isinstance(value, np.ndarray | tuple)]
        self.contents = describe(self.arrays)

    def _is_stale(self) -> bool:
        for reader, value in self.variables:
            if reader() is not value:
                return True
        return bool(self.arrays) and describe(self.arrays) != self.contents

    def __call__(self, *arguments: Any) -> Any:
        if self._is_stale():
            self._refresh()
        try:
            return self.compiled(*arguments)
        except Exception as error:
            explained = explain_error(error, self.fallible)
            if explained is None:
                raise
            raise explained from None


def bind(compiled: Function, *arguments: Any, examples: tuple[Any, ...] = ()) -> Function:
    """Return a kernel with its arguments fixed. Their types are then looked up once, not at every call.

    If the kernel takes further arguments, `examples` holds a value for each. Nothing checks the arguments of
    later calls, so they must have exactly the types of those examples.
    """
    if hasattr(compiled, "compile"):
        compiled = compiled.compile(tuple(map(numba.typeof, arguments + examples)))
    return partial(compiled, *arguments)


class RepeatedKernel:
    """A kernel for a caller whose arguments have the same types at every call.

    Finding the types of a network's arrays takes some microseconds, which is longer than a short batch. So
    after the first call, the compiled code is called directly, and the types are not checked again.
    """

    def __init__(self, compiled: Function) -> None:
        self.compiled = compiled
        self.call: Function = self._call_and_remember

    def _call_and_remember(self, *arguments: Any) -> Any:
        result = self.compiled(*arguments)
        # numba keeps them in an OrderedDict, whose own `values` would take long to hash the types again.
        versions = list(dict.values(getattr(self.compiled, "overloads", {})))
        # If there is just one compiled version, it is the one that these arguments chose.
        self.call = versions[0].entry_point if len(versions) == 1 else self.compiled
        return result
