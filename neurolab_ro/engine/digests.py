"""What a function's code refers to, and a fingerprint that changes whenever it would compile differently."""

import dis
import hashlib
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

STAND_IN = "parts"
"""The name of every module that stands in for a user's, with only the members that a function names."""
DIGEST_LENGTH = 16
"""Sixteen hexadecimal digits are 64 bits, so two functions practically never share a digest."""


def digest(value: Any) -> str:
    """Return a short fingerprint of a value."""
    return hashlib.sha256(describe(value).encode()).hexdigest()[:DIGEST_LENGTH]


def describe(value: Any) -> str:
    """Return a text that changes whenever `value` would compile differently."""
    match value:
        case CodeType():
            return describe([value.co_code, value.co_consts, value.co_names, value.co_varnames])
        case list() | tuple():
            return f"({','.join(map(describe, value))})"
        case np.ndarray():
            return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        case FunctionType():
            return value.__qualname__ + getattr(value, "machine_code", "")
        case ModuleType():
            return value.__name__ + describe(_members(value))
        case type() if hasattr(value, "_fields"):
            inner = [kind for kind in value.__annotations__.values() if hasattr(kind, "_fields")]
            return describe([value.__name__, value._fields, *inner])
    return repr(value)


def _members(module: ModuleType) -> list[Any]:
    """Return what a stand-in module holds. A real module is known by its name alone."""
    if module.__name__ != STAND_IN:
        return []
    return [value for name, value in vars(module).items() if not name.startswith("__")]


@cache
def global_names(code: CodeType) -> list[str]:
    """Return the global variables that a function reads. In `np.tanh`, that is `np` and not `tanh`."""
    names = set()
    for block in _blocks(code):
        for instruction in dis.get_instructions(block):
            if instruction.opname == "LOAD_GLOBAL":
                names.add(instruction.argval)
    return sorted(names)


@cache
def only_rebinds(code: CodeType, name: str) -> bool:
    """Tell whether a function assigns to one of its arguments, and never uses the value that it was given."""
    uses = set()
    for instruction in dis.get_instructions(code):
        names = instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)
        if name in names:
            uses.add(instruction.opname)
    return uses == {"STORE_FAST"}


def attribute_names(code: CodeType) -> list[str]:
    """Return every name that a function may look up in a module."""
    return [name for block in _blocks(code) for name in block.co_names]


def _blocks(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the lambdas and comprehensions in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _blocks(constant)
