"""The graph of a computation. Each node is an array, and says how that is computed from other nodes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.utils.types import Shape

LEAVES = ("input", "state", "parameter", "constant")
"""The operations of the nodes that are given, and not computed."""


class Strides(NamedTuple):
    """How a view picks numbers from another array: where it starts, and how far it moves along each axis."""

    offset: int
    steps: tuple[int, ...]


class Subscripts(NamedTuple):
    """A sum of products as `np.einsum` describes it, with a letter for each axis."""

    operands: tuple[str, ...]
    result: str


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """One array of a computation, as it is for a single sample.

    | `operation` | `detail` |
    |---|---|
    | "input", "state", "parameter" | The position of its first number among all of that kind |
    | "constant" | The array |
    | "view" | Its `Strides` within the operand |
    | "einsum", "max" | Its `Subscripts` |
    | "concatenate" | The axis |
    | "neuron" | Its `Slope`. The operands are v and f(v). |
    """

    operation: str
    operands: tuple["Node", ...]
    shape: Shape
    varies: bool
    """Whether the array differs from sample to sample. One that is made of weights alone does not."""
    detail: Any = None

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def is_number(self, number: float) -> bool:
        """Tell whether this is a constant without axes that has the given value."""
        return self.operation == "constant" and self.shape == () and bool(self.detail == number)


def computed(operation: str, operands: Iterable[Node], shape: Iterable[int], detail: Any = None) -> Node:
    """Return the node of an operation's result."""
    operands = tuple(operands)
    varies = any(operand.varies for operand in operands)
    return Node(operation, operands, tuple(shape), varies, detail)


def constant(values: ArrayLike) -> Node:
    """Return the node of numbers that are known when the equations are read."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{values!r} is not a real number or an array of them.")
    return Node("constant", (), array.shape, False, array.astype(float))


def in_order(results: Iterable[Node]) -> list[Node]:
    """Return the results and all that they are computed from, with each node after its operands."""
    ordered: dict[Node, None] = {}
    waiting = list(results)[::-1]
    while waiting:
        missing = [operand for operand in waiting[-1].operands if operand not in ordered]
        if missing:
            waiting.extend(reversed(missing))
        else:
            ordered.setdefault(waiting.pop())
    return list(ordered)


def signature(results: Iterable[Node]) -> tuple[Any, ...]:
    """Return a value that is equal for two graphs just if they compute the same, and have the same slopes."""
    results = list(results)
    slopes = [node.detail.node for node in in_order(results) if node.operation == "neuron"]
    nodes = in_order([*results, *filter(None, slopes)])
    numbers = {node: k for k, node in enumerate(nodes)}
    described: list[Any] = [tuple(numbers[node] for node in results)]
    for node in nodes:
        detail = node.detail
        if node.operation == "constant":
            detail = detail.tobytes()
        elif node.operation == "neuron":
            detail = numbers.get(detail.node, detail.refusal)
        operands = tuple(numbers[operand] for operand in node.operands)
        described.append((node.operation, operands, node.shape, node.varies, detail))
    return tuple(described)


class Slope(NamedTuple):
    """The node of a neuron's derivative f′(v). If it has none, `refusal` is the message that says so."""

    name: str
    node: Node | None
    refusal: str = ""
