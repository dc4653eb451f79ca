"""The derivative of each elementwise operation, y = f(a) or y = f(a, b), for each of its operands.

The backward pass multiplies these by ∂E/∂y. They are equations themselves, and so become part of the graph.
"""

import math
from typing import Any

import numpy as np

from neurolab_ro.engine.equations import numpy_functions  # noqa: F401  (teaches symbols NumPy's functions)
from neurolab_ro.engine.equations.graph import Node
from neurolab_ro.engine.equations.symbol import Symbol, as_symbol
from neurolab_ro.utils.types import Function


def _first_wins(y: Symbol, a: Symbol, b: Symbol) -> Any:
    """Flag where a maximum or a minimum came from a. On a tie, it counts as coming from b.

    If a is a constant, the tie goes to a. Thus np.maximum(0, v) and np.maximum(v, 0) are both flat at 0.
    """
    return y == a if a.node.operation == "constant" else y != b


DERIVATIVES: dict[str, tuple[Function | None, ...]] = {
    "copy": (lambda y, a: 1,),
    "add": (lambda y, a, b: 1, lambda y, a, b: 1),
    "subtract": (lambda y, a, b: 1, lambda y, a, b: -1),
    "multiply": (lambda y, a, b: b, lambda y, a, b: a),
    "divide": (lambda y, a, b: 1 / b, lambda y, a, b: y * (-1 / b)),
    "power": (
        lambda y, a, b: np.where(b == 0, 0, b * a ** (b - 1)),
        lambda y, a, b: np.where(y == 0, 0, y * np.log(a)),
    ),
    "maximum": (_first_wins, lambda y, a, b: ~_first_wins(y, a, b)),
    "minimum": (_first_wins, lambda y, a, b: ~_first_wins(y, a, b)),
    "where": (None, lambda y, condition, a, b: condition, lambda y, condition, a, b: condition == 0),
    "absolute": (lambda y, a: np.sign(a),),
    # The slope at 0 is infinite. It counts as 0, so that the length of a zero vector has a finite gradient.
    "sqrt": (lambda y, a: np.where(y == 0, 0, 0.5 / y),),
    "exp": (lambda y, a: y,),
    "expm1": (lambda y, a: y + 1,),
    "log": (lambda y, a: 1 / a,),
    "log1p": (lambda y, a: 1 / (1 + a),),
    "tanh": (lambda y, a: 1 - y * y,),
    "expit": (lambda y, a: y * (1 - y),),
    "sin": (lambda y, a: np.cos(a),),
    "cos": (lambda y, a: -np.sin(a),),
    "arctan": (lambda y, a: 1 / (1 + a * a),),
    "erf": (lambda y, a: 2 / math.sqrt(math.pi) * np.exp(-a * a),),
}

FLAT = ("less", "less_equal", "equal", "floor", "noise", "without_gradient")
"""No gradient passes through these operations."""


def differentiable_operands(node: Node) -> list[int]:
    """Return the positions of the operands to which a node hands its gradient on."""
    if node.operation in FLAT:
        return []
    if node.operation in ("neuron", "lookup"):
        return [0]
    if node.operation in DERIVATIVES:
        return [k for k, derivative in enumerate(DERIVATIVES[node.operation]) if derivative]
    return list(range(len(node.operands)))


def partial_derivative(node: Node, position: int) -> Node:
    """Return the node of an elementwise operation's derivative with respect to one of its operands."""
    derivative = DERIVATIVES[node.operation][position]
    assert derivative is not None
    return as_symbol(derivative(Symbol(node), *map(Symbol, node.operands))).node
