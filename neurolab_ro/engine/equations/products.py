"""NumPy's products of arrays, all written as sums of products in the notation of `np.einsum`."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.graph import Subscripts
from neurolab_ro.engine.equations.operations import LETTERS
from neurolab_ro.engine.equations.symbol import Symbol, Unsupported, as_symbol
from neurolab_ro.utils.types import Function


def _einsum(subscripts: str, *values: Any, optimize: Any = None) -> Symbol:
    """Multiply the operands from left to right, and sum over each axis as soon as no later one has it."""
    if not isinstance(subscripts, str):
        raise Unsupported('Give np.einsum its subscripts as text, as in np.einsum("ij,j->i", W, x).')
    nodes = [as_symbol(value).node for value in values]
    parsed = _parse_subscripts(subscripts, [len(node.shape) for node in nodes])
    if len(nodes) == 1:
        return Symbol(operations.einsum(parsed, *nodes))
    product = nodes[0]
    letters = parsed.operands[0]
    for k in range(1, len(nodes)):
        pair = (letters, parsed.operands[k])
        needed = parsed.result + "".join(parsed.operands[k + 1 :])
        letters = "".join(letter for letter in dict.fromkeys(needed) if letter in "".join(pair))
        product = operations.einsum(Subscripts(pair, letters), product, nodes[k])
    return Symbol(product)


def _parse_subscripts(text: str, ranks: list[int]) -> Subscripts:
    """Return the letters of each operand and of the result, with further letters in place of "..."."""
    left, arrow, result = text.replace(" ", "").partition("->")
    written = left.split(",")
    if len(written) != len(ranks):
        raise ValueError(
            f"The subscripts {text!r} are for {len(written)} arrays, but there are {len(ranks)}."
        )
    spare = "".join(letter for letter in LETTERS if letter not in text)
    unnamed = [rank - len(letters.replace("...", "")) for letters, rank in zip(written, ranks, strict=True)]
    leading = spare[: max(0, *unnamed)]
    operands = []
    for letters, count in zip(written, unnamed, strict=True):
        operands.append(letters.replace("...", leading[len(leading) - count :]))
    if not arrow:
        counts = Counter(letter for letter in left if letter in LETTERS)
        result = "..." + "".join(sorted(letter for letter in counts if counts[letter] == 1))
    result = result.replace("...", leading)
    if len(set(result)) < len(result) or not set(result) <= set("".join(operands)):
        raise ValueError(f"Each letter of the result in {text!r} must come once, and from an operand.")
    return Subscripts(tuple(operands), result)


def _matmul(a: Any, b: Any) -> Symbol:
    left = np.shape(a)
    right = np.shape(b)
    if not left or not right or left[-1] != right[max(len(right) - 2, 0)]:
        raise ValueError(
            f"An array of shape {left} cannot be multiplied by one of shape {right}: the first needs a "
            "column for each row of the second."
        )
    rows = "i" if len(left) > 1 else ""
    columns = "j" if len(right) > 1 else ""
    return _einsum(f"...{rows}k,...k{columns}->...{rows}{columns}", a, b)


def _tensordot(a: Any, b: Any, axes: Any = 2) -> Symbol:
    """Give each pair of axes one letter. Letters that come twice are then summed over."""
    if isinstance(axes, int):
        axes = (range(-axes, 0), range(axes))
    left = list(LETTERS[: np.ndim(a)])
    right = list(LETTERS[len(left) : len(left) + np.ndim(b)])
    pairs = zip(
        normalize_axis_tuple(axes[0], len(left)), normalize_axis_tuple(axes[1], len(right)), strict=True
    )
    for left_axis, right_axis in pairs:
        if np.shape(a)[left_axis] != np.shape(b)[right_axis]:
            raise ValueError(
                f"Arrays of the shapes {np.shape(a)} and {np.shape(b)} do not fit in this product."
            )
        right[right_axis] = left[left_axis]
    return _einsum(f"{''.join(left)},{''.join(right)}", a, b)


def _dot(a: Any, b: Any) -> Any:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return a * b
    return _tensordot(a, b, (-1, max(np.ndim(b) - 2, 0)))


PRODUCTS: dict[str, Function] = {
    "einsum": _einsum,
    "matmul": _matmul,
    "dot": _dot,
    "tensordot": _tensordot,
    "inner": lambda a, b: _tensordot(a, b, (-1, -1)) if np.ndim(a) and np.ndim(b) else a * b,
    "vecdot": lambda a, b: _einsum("...k,...k", a, b),
    "outer": lambda a, b: np.ravel(a)[:, None] * np.ravel(b),
}
