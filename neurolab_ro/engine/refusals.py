"""What numba would compile in a user's function, but with another result than Python's.

Each refusal names the way out. `pipelines` applies them to numba's intermediate representation.
"""

import operator
import random
from types import ModuleType
from typing import Any

import numpy as np
from numba.core import ir, types
from numba.core.errors import TypingError

GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)

RANDOM = (
    "No seed would reach these random numbers. Name `noise` in a layer rule, which follows random_state, or "
    "draw the numbers beforehand and pass them as an input."
)
TYPE_TEST = (
    "Compiled code may hold a number in another type than Python does. Test its value, as n == int(n), and "
    "not its type."
)
IDENTITY = "In compiled code, `is` on numbers may differ from Python's. Write ==, or `if flag:`."
DECIMALS = "Compiled, round(2.675, 2) would be 2.68, where Python gives 2.67. Write np.round."


def refuse_names(blocks: dict[int, Any]) -> None:
    """Refuse random generators and tests of type, under whatever name the function knows them."""
    objects: dict[str, Any] = {}
    for label in sorted(blocks):
        for statement in blocks[label].find_insts(ir.Assign):
            named = _named_object(statement.value, objects)
            objects[statement.target.name] = named
            if _is_random(named):
                raise TypingError(RANDOM, statement.loc)
            if named is isinstance or named is type:
                raise TypingError(TYPE_TEST, statement.loc)


def _named_object(value: Any, objects: dict[str, Any]) -> Any:
    """The global variable, or the member of a module, that a statement loads. Otherwise None."""
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value
    if isinstance(value, ir.Expr) and value.op == "getattr":
        owner = objects.get(value.value.name)
        if isinstance(owner, ModuleType):
            return getattr(owner, value.attr, None)
    return None


def _is_random(named: Any) -> bool:
    """A function such as np.random.rand is a method of a generator."""
    if named is np.random or named is random:
        return True
    return isinstance(getattr(named, "__self__", named), GENERATORS)


def refuse_operation(operation: Any, kinds: list[Any], location: Any) -> None:
    """Refuse an operation that differs from Python's on operands of these types."""
    if operation is operator.invert and isinstance(kinds[0], types.Boolean):
        raise TypingError("In Python, ~True is −2. Write `not` for the opposite of a condition.", location)
    if operation in (operator.is_, operator.is_not):
        has_number = any(isinstance(kind, types.Number) for kind in kinds)
        if has_number and types.none not in kinds:
            raise TypingError(IDENTITY, location)
    if operation is round and len(kinds) == 2:
        raise TypingError(DECIMALS, location)
