"""Small steps that several rules share. They run inside compiled loops, and so are written as scalar loops.

`w` has a row of weights for each neuron. `b` has a bias for each neuron, or is empty if the layer has none.
"""

from neurolab_ro.utils.types import Array


def add_input(w: Array, b: Array, j: int, x: Array, step: float) -> None:
    """Change neuron j by Δwⱼ = step·x. Its bias is a weight whose input is 1."""
    for i in range(len(x)):
        w[j, i] += step * x[i]
    if len(b):
        b[j] += step


def move_toward(w: Array, j: int, x: Array, fraction: float) -> None:
    """Change prototype j by Δwⱼ = fraction·(x − wⱼ). A negative fraction pushes it away from x."""
    for i in range(len(x)):
        w[j, i] += fraction * (x[i] - w[j, i])


def squared_length(x: Array) -> float:
    """Return |x|², which is the sum of the squares."""
    total = 0.0
    for i in range(len(x)):
        total += x[i] * x[i]
    return total


def input_power(x: Array, b: Array) -> float:
    """Return |x|², where x includes the bias's input of 1 if the layer has biases."""
    if len(b):
        return squared_length(x) + 1.0
    return squared_length(x)
