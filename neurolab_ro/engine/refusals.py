"""Refuses what numba would compile in a user's function, but with another result than Python gives.

Each refusal names the way out. They work on numba's intermediate representation, which `pipelines` describes.
"""

import operator
import random
from types import ModuleType
from typing import Any

import numpy as np
from numba.core import ir, types
from numba.core.errors import TypingError

RANDOM_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)

RANDOM_MESSAGE = (
    "No seed would reach these random numbers. Name `noise` in a layer rule, which follows random_state, or "
    "draw the numbers beforehand and pass them as an input."
)
TYPE_TEST_MESSAGE = (
    "Compiled code may hold a number in another type than Python does. Test its value, as n == int(n), and "
    "not its type."
)
IS_MESSAGE = "In compiled code, `is` on numbers may differ from Python's. Write ==, or `if flag:`."
ROUND_MESSAGE = "Compiled, round(2.675, 2) would be 2.68, where Python gives 2.67. Write np.round."
INVERT_MESSAGE = "In Python, ~True is −2. Write `not` for the opposite of a condition."


def refuse_names(blocks: dict[int, Any]) -> None:
    """Refuse random generators and tests of type, under whatever name the function knows them."""
    objects_by_variable: dict[str, Any] = {}
    for label in sorted(blocks):
        for statement in blocks[label].find_insts(ir.Assign):
            loaded = _loaded_object(statement.value, objects_by_variable)
            objects_by_variable[statement.target.name] = loaded
            if _is_random(loaded):
                raise TypingError(RANDOM_MESSAGE, statement.loc)
            if loaded is isinstance or loaded is type:
                raise TypingError(TYPE_TEST_MESSAGE, statement.loc)


def _loaded_object(value: Any, objects_by_variable: dict[str, Any]) -> Any:
    """Return the global variable or the member of a module that a statement loads, or else None."""
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value
    if isinstance(value, ir.Expr) and value.op == "getattr":
        owner = objects_by_variable.get(value.value.name)
        if isinstance(owner, ModuleType):
            return getattr(owner, value.attr, None)
    return None


def _is_random(loaded: Any) -> bool:
    """Tell whether an object is a module of random functions, a random generator, or a method of one."""
    if loaded is np.random or loaded is random:
        return True
    owner = getattr(loaded, "__self__", loaded)  # A function such as np.random.rand is a generator's method.
    return isinstance(owner, RANDOM_GENERATORS)


def refuse_operation(operation: Any, operand_types: list[Any], location: Any) -> None:
    """Refuse an operation that differs from Python's on operands of these types."""
    if operation is operator.invert and isinstance(operand_types[0], types.Boolean):
        raise TypingError(INVERT_MESSAGE, location)
    if operation in (operator.is_, operator.is_not):
        has_number = any(isinstance(operand_type, types.Number) for operand_type in operand_types)
        if has_number and types.none not in operand_types:
            raise TypingError(IS_MESSAGE, location)
    if operation is round and len(operand_types) == 2:
        raise TypingError(ROUND_MESSAGE, location)
