"""The operations of which every graph is made. Each takes nodes, checks their shapes, and returns a node."""

import string
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.lib.stride_tricks import as_strided

from neurolab_ro.engine.equations.graph import Node, Strides, Subscripts, computed, constant
from neurolab_ro.utils.types import Indices, Shape

LETTERS = string.ascii_letters
Axes = int | Sequence[int] | None


def elementwise(operation: str, *operands: Node) -> Node:
    """Apply a function of single numbers. The operands' shapes are broadcast, as in NumPy."""
    shapes = [operand.shape for operand in operands]
    try:
        shape = shapes[0] if len(set(shapes)) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        listed = " and ".join(map(str, shapes))
        raise ValueError(f"Arrays of the shapes {listed} cannot be combined number by number.") from None
    if operation == "multiply" and operands[0].is_number(1):
        return operands[1]
    if operation in ("multiply", "divide") and operands[1].is_number(1):
        return operands[0]
    return computed(operation, operands, shape)


def where(condition: Node, chosen: Node, otherwise: Node) -> Node:
    """Choose between two arrays by a condition of zeros and ones."""
    if chosen.is_number(1) and otherwise.is_number(0):
        return condition
    return elementwise("where", condition, chosen, otherwise)


def einsum(subscripts: Subscripts, *operands: Node) -> Node:
    """Multiply one or two arrays, and sum over the axes whose letters the result does not have."""
    lengths = axis_lengths(subscripts, operands)
    return computed("einsum", operands, [lengths[letter] for letter in subscripts.result], subscripts)


def axis_lengths(subscripts: Subscripts, operands: Sequence[Node]) -> dict[str, int]:
    """Return the length of the axis that each letter names. An axis of length 1 is broadcast."""
    lengths: dict[str, int] = {}
    for letters, operand in zip(subscripts.operands, operands, strict=True):
        if len(letters) != len(operand.shape):
            raise ValueError(f"The subscripts {letters!r} do not fit an array of shape {operand.shape}.")
        for letter, length in zip(letters, operand.shape, strict=True):
            if lengths.get(letter, 1) == 1:
                lengths[letter] = length
            elif length not in (1, lengths[letter]):
                shapes = " and ".join(str(operand.shape) for operand in operands)
                raise ValueError(f"Arrays of the shapes {shapes} do not fit in this product.")
    return lengths


def reduce(operation: str, node: Node, axis: Axes, keepdims: bool) -> Node:
    """Return the sums ("einsum") or the maxima ("max") along some axes, or along all."""
    rank = len(node.shape)
    axes = range(rank) if axis is None else normalize_axis_tuple(axis, rank)
    if operation == "max" and any(node.shape[k] == 0 for k in axes):
        raise ValueError("An empty array has no maximum.")
    kept = [k for k in range(rank) if k not in axes]
    subscripts = Subscripts((LETTERS[:rank],), "".join(LETTERS[k] for k in kept))
    result = computed(operation, [node], [node.shape[k] for k in kept], subscripts)
    if keepdims:
        return reshape(result, tuple(1 if k in axes else node.shape[k] for k in range(rank)))
    return result


def concatenate(nodes: Sequence[Node], axis: int) -> Node:
    """Join arrays along an axis."""
    axis = normalize_axis_index(axis, len(nodes[0].shape))
    other_axes = {(len(node.shape), node.shape[:axis], node.shape[axis + 1 :]) for node in nodes}
    if len(other_axes) > 1:
        shapes = " and ".join(str(node.shape) for node in nodes)
        raise ValueError(f"Arrays of the shapes {shapes} cannot be joined along axis {axis}.")
    parts = [node for node in nodes if node.shape[axis] > 0]
    if len(parts) <= 1:
        return parts[0] if parts else nodes[0]
    shape = list(parts[0].shape)
    shape[axis] = sum(part.shape[axis] for part in parts)
    return computed("concatenate", parts, shape, axis)


def lookup(table: Node, index: Node) -> Node:
    """Return the row of the table that each number of `index` names, as table[index] does."""
    if not table.shape:
        raise ValueError("A single number has no rows to choose from.")
    return computed("lookup", [table, index], index.shape + table.shape[1:])


def reshape(node: Node, shape: Shape) -> Node:
    """Return the same numbers in another shape."""
    if shape == node.shape:
        return node
    result: Node = rearrange(node, lambda positions: positions.reshape(shape))
    return result


def rearrange(node: Node, function: Callable[[Indices], Any]) -> Any:
    """Apply a function that only moves numbers, such as a slice, a transposition or a split.

    NumPy itself is given an array that holds the position of each number. Its result then shows where each
    number comes from. If that is a regular pattern, the result is a view, and nothing is ever copied.
    """
    base = node.operands[0] if node.operation == "view" else node
    all_positions = np.arange(base.size)
    if node.operation == "view":
        steps_in_bytes = [step * all_positions.itemsize for step in node.detail.steps]
        positions = as_strided(all_positions[node.detail.offset :], node.shape, steps_in_bytes)
    else:
        positions = all_positions.reshape(node.shape)
    moved = function(positions)
    if isinstance(moved, list | tuple):
        return [_picked(base, np.asarray(part), all_positions) for part in moved]
    picked = _picked(base, np.asarray(moved), all_positions)
    if picked.operation == "lookup" and node.operation == "view":
        # The pattern may be regular once the view has been written out, as it is for x.T.reshape(-1).
        return rearrange(computed("copy", [node], node.shape), function)
    return picked


def _picked(base: Node, positions: Indices, all_positions: Indices) -> Node:
    """Return the node that holds the numbers of `base` at these positions."""
    if positions.size == 0:
        return constant(np.zeros(positions.shape))
    offset = int(positions.flat[0])
    steps = []
    for axis, length in enumerate(positions.shape):
        next_along_axis = tuple(int(k == axis and length > 1) for k in range(positions.ndim))
        steps.append(int(positions[next_along_axis]) - offset)
    if not np.may_share_memory(positions, all_positions):
        grids: Sequence[Any] = np.indices(positions.shape, sparse=True)
        regular = offset + sum(step * grid for step, grid in zip(steps, grids, strict=True))
        if not np.array_equal(positions, regular):
            return lookup(reshape(base, (base.size,)), constant(positions))
    if positions.shape == base.shape and offset == 0 and np.array_equal(positions.ravel(), all_positions):
        return base
    return computed("view", [base], positions.shape, Strides(offset, tuple(steps)))
