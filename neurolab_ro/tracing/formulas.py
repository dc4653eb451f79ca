"""Names and formulas for the nodes of a graph, such as "v = W·x + b"."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.equations.graph import Node
from neurolab_ro.engine.equations.symbol import Symbol
from neurolab_ro.utils.types import Indices

TEXTBOOK_MODULES = ("neurolab_ro.layers.", "neurolab_ro.core.losses")
MACHINERY_PACKAGES = ("neurolab_ro", "numpy", "scipy")
"""Variables lend their names to nodes if they are a user's or the textbook's, and not the machinery's."""

COMPARISON, SUM, PRODUCT, POWER, ATOM = range(5)
"""How tightly a formula holds together. It gets brackets when it becomes part of a tighter one."""

OPERATORS = {
    "less": (" < ", COMPARISON),
    "less_equal": (" ≤ ", COMPARISON),
    "equal": (" == ", COMPARISON),
    "add": (" + ", SUM),
    "subtract": (" − ", SUM),
    "multiply": (" ⊙ ", PRODUCT),
    "divide": (" / ", PRODUCT),
    "power": ("^", POWER),
}
FUNCTION_NAMES = {
    "expit": "σ",
    "sigmoid": "σ",
    "sqrt": "√",
    "absolute": "abs",
    "maximum": "max",
    "minimum": "min",
}
"""Any other function is written by its own name."""


class Formula(NamedTuple):
    """A piece of mathematics as text."""

    text: str
    tightness: int = ATOM

    def within(self, tightness: int) -> str:
        """Return the text, in brackets if it is looser than this."""
        return self.text if self.tightness >= tightness else f"({self.text})"


@contextmanager
def variable_names() -> Iterator[dict[Node, str]]:
    """Collect the names that equations give to their arrays, while those equations are read.

    Python tells a profiler of every call and return. This one looks at a function's variables as it returns,
    and changes nothing. If another profiler is at work, that one is left in place, and no names are found.
    """
    names: dict[Node, str] = {}
    arguments: dict[FrameType, dict[Node, str]] = {}

    def watch(frame: FrameType, event: str, returned: Any) -> None:
        if event == "call" and _holds_equations(frame):
            arguments[frame] = _variables(frame)
        elif event == "return" and frame in arguments:
            given = arguments.pop(frame)
            found = _variables(frame)
            function = frame.f_code.co_name
            is_helper = frame.f_back in arguments and function[0].isalpha()
            if is_helper and isinstance(returned, Symbol):  # What softmax returns is called softmax.
                found.setdefault(returned.node, function)
            names.update({node: name for node, name in found.items() if node not in given})

    if sys.getprofile() is not None:
        yield names
        return
    sys.setprofile(watch)
    try:
        yield names
    finally:
        sys.setprofile(None)


def _holds_equations(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__"))
    return module.startswith(TEXTBOOK_MODULES) or module.partition(".")[0] not in MACHINERY_PACKAGES


def _variables(frame: FrameType) -> dict[Node, str]:
    return {value.node: name for name, value in frame.f_locals.items() if isinstance(value, Symbol)}


def number_text(number: float, digits: int = 4) -> str:
    """Return a number with so many significant digits, and a proper minus sign."""
    text = f"{number + 0.0:.{digits}g}"  # Adding zero turns −0 into 0.
    return text.replace("-", "−").replace("inf", "∞")


def shown_operands(node: Node) -> tuple[Node, ...]:
    """Return the operands that a node's formula names. A neuron is one step, whatever happens inside it."""
    if _is_negation(node):
        return node.operands[1:]
    return node.operands[:1] if node.operation == "neuron" else node.operands


def _is_negation(node: Node) -> bool:
    return node.operation == "multiply" and node.operands[0].is_number(-1)


def formula_of(node: Node, formulas: Mapping[Node, Formula]) -> Formula:
    """Return how a node is computed, given how each of its operands is written."""
    operands = [formulas[operand] for operand in shown_operands(node)]
    listed = ", ".join(operand.text for operand in operands)
    match node.operation:
        case "copy" | "without_gradient":
            return operands[0]
        case "view":
            return _view_formula(node, operands[0])
        case "einsum":
            return _product_formula(node, operands)
        case "max":
            return Formula(f"max({listed}{_axes_text(node)})")
        case "multiply" if _is_negation(node):
            return Formula(f"−{operands[0].within(POWER)}", SUM)
        case "lookup":
            return Formula(f"{operands[0].within(ATOM)}[{operands[1].text}]")
        case "concatenate":
            return Formula(f"[{listed}]")
        case operation if operation in OPERATORS:
            return _operator_formula(node, *operands)
    name = node.detail.name if node.operation == "neuron" else node.operation
    return Formula(f"{FUNCTION_NAMES.get(name, name)}({listed})")


def _operator_formula(node: Node, left: Formula, right: Formula) -> Formula:
    """Write a sum, a comparison or the like. ⊙ multiplies two arrays number by number."""
    sign, tightness = OPERATORS[node.operation]
    first, second = node.operands
    if node.operation == "multiply":
        if first is second:
            return Formula(f"{left.within(ATOM)}²", POWER)
        if not first.shape or not second.shape:
            sign = "·"
    left_tightness = tightness if tightness in (SUM, PRODUCT) else tightness + 1
    return Formula(left.within(left_tightness) + sign + right.within(tightness + 1), tightness)


def _product_formula(node: Node, operands: list[Formula]) -> Formula:
    """Write a matrix product with ·, a plain sum with Σ, and other sums of products with their indices."""
    subscripts = node.detail.operands
    result = node.detail.result
    if len(operands) == 1 and "".join(letter for letter in subscripts[0] if letter in result) == result:
        return Formula(f"Σ({operands[0].text}{_axes_text(node)})")
    if len(operands) == 2 and _is_matrix_product(subscripts[0], subscripts[1], result):
        return Formula(f"{operands[0].within(PRODUCT)}·{operands[1].within(POWER)}", PRODUCT)
    factors = [
        f"{operand.within(ATOM)}[{letters}]" for operand, letters in zip(operands, subscripts, strict=True)
    ]
    return Formula(f"Σ {' · '.join(factors)} → [{result}]", COMPARISON)


def _axes_text(node: Node) -> str:
    """Return the axes along which a sum or a maximum is taken, or nothing if it is taken along all."""
    [letters] = node.detail.operands
    axes = tuple(axis for axis, letter in enumerate(letters) if letter not in node.detail.result)
    if len(axes) == len(letters):
        return ""
    return f", axis={axes[0] if len(axes) == 1 else axes}"


def _is_matrix_product(left: str, right: str, result: str) -> bool:
    return 0 < len(right) <= 2 and left[-1:] == right[0] and result == left[:-1] + right[1:]


def _view_formula(node: Node, base: Formula) -> Formula:
    """Recognise a transposition, a reshaping or a slice by the positions from which the numbers come."""
    [operand] = node.operands
    every_position = np.arange(operand.size).reshape(operand.shape)
    grids = np.indices(node.shape, sparse=True)
    moves = sum(step * grid for step, grid in zip(node.detail.steps, grids, strict=True))
    positions = np.asarray(node.detail.offset + moves)
    if positions.size == operand.size and np.array_equal(positions.squeeze(), every_position.squeeze()):
        return base  # Only axes of length 1 have come or gone, which the book does not write.
    if np.array_equal(positions, every_position.T):
        return Formula(f"{base.within(ATOM)}ᵀ")
    if np.array_equal(positions.ravel(), every_position.ravel()):
        return Formula(f"reshape({base.text})")
    index = _index_text(positions, every_position)
    if index is not None:
        return Formula(f"{base.within(ATOM)}[{index}]")
    function = "windows" if positions.ndim > every_position.ndim else "rearrange"
    return Formula(f"{function}({base.text})")


def _index_text(positions: Indices, every_position: Indices) -> str | None:
    """Return the index that picks these positions, such as "0, 2:4", or None if they are not one block."""
    first = np.unravel_index(positions.flat[0], every_position.shape)
    last = np.unravel_index(positions.flat[-1], every_position.shape)
    block = [slice(start, end + 1) for start, end in zip(first, last, strict=True)]
    if not np.array_equal(every_position[*block].squeeze(), positions.squeeze()):
        return None
    parts = []
    for part, length in zip(block, every_position.shape, strict=True):
        if part.stop - part.start == 1:
            parts.append(str(part.start))
        else:
            parts.append(":" if part.stop - part.start == length else f"{part.start}:{part.stop}")
    while len(parts) > 1 and parts[-1] == ":":
        parts.pop()
    return ", ".join(parts)
