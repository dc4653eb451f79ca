"""The classic activation functions y = f(v), each with its derivative f′(v).

v is a neuron's net input, and y is its output. A derivative receives both, because it is often simplest to
write in terms of y, which the forward pass has already computed.

`active` is the range of v over which a saturating neuron responds. The first weights are chosen to suit it.
"""

from neurolab_ro.core.neuron import neuron
from neurolab_ro.engine.exponential import fast_logistic, fast_tanh


def linear_derivative(v: float, y: float) -> float:
    """Return f′(v) = 1."""
    return 1.0


@neuron(derivative=linear_derivative)
def linear(v: float) -> float:
    """Pass the net input on unchanged.

        y = v      f′(v) = 1

    It is the neuron of the Adaline, and of an output layer that must be able to give any number.
    """
    return v


@neuron
def step(v: float, threshold: float = 0.0) -> float:
    """Fire fully or not at all, as the neuron of McCulloch and Pitts (1943) does.

        y = 1 if v ≥ θ, else 0

    θ is the `threshold`. The function is flat except where it jumps, so it has no useful derivative.
    """
    return 1.0 if v >= threshold else 0.0


@neuron
def signum(v: float) -> float:
    """Give the sign of the net input, counting zero as positive.

        y = +1 if v ≥ 0, else −1

    Like the step, it has no useful derivative.
    """
    return 1.0 if v >= 0 else -1.0


def sigmoid_derivative(v: float, y: float, slope: float) -> float:
    """Return f′(v) = a·y·(1 − y), where a is the `slope`."""
    return slope * y * (1 - y)


@neuron(derivative=sigmoid_derivative, active=(-2, 2))
def sigmoid(v: float, slope: float = 1.0) -> float:
    """Rise smoothly from 0 to 1, along the logistic curve.

        y = 1 / (1 + exp(−a·v))      f′(v) = a·y·(1 − y)

    a is the `slope`. As it grows, the curve approaches the step.
    """
    return fast_logistic(slope * v)


def tanh_derivative(v: float, y: float) -> float:
    """Return f′(v) = 1 − y²."""
    return 1 - y * y


@neuron(derivative=tanh_derivative, active=(-1, 1))
def tanh(v: float) -> float:
    """Rise smoothly from −1 to 1, along the hyperbolic tangent.

        y = tanh v      f′(v) = 1 − y²

    It is the sigmoid, stretched so that its outputs are centred on zero.
    """
    return fast_tanh(v)


def saturating_derivative(v: float, y: float) -> float:
    """Return f′(v) = 1 between the two limits, where y equals v, and 0 beyond them."""
    return 1.0 if y == v else 0.0


@neuron(derivative=saturating_derivative, active=(0, 1))
def saturating_linear(v: float) -> float:
    """Follow the net input between 0 and 1, and stay at the nearer limit beyond them.

        y = min(max(v, 0), 1)      f′(v) = 1 if 0 ≤ v ≤ 1, else 0

    It is the sigmoid, drawn with straight lines.
    """
    if v < 0:
        return 0.0
    if v > 1:
        return 1.0
    return v


@neuron(derivative=saturating_derivative, active=(-1, 1))
def symmetric_saturating_linear(v: float) -> float:
    """Follow the net input between −1 and 1, and stay at the nearer limit beyond them.

        y = min(max(v, −1), 1)      f′(v) = 1 if −1 ≤ v ≤ 1, else 0

    It is tanh, drawn with straight lines.
    """
    if v < -1:
        return -1.0
    if v > 1:
        return 1.0
    return v


def relu_derivative(v: float, y: float) -> float:
    """Return f′(v) = 1 for a positive v, and otherwise 0. At the corner, v = 0, that is a convention."""
    return 1.0 if v > 0 else 0.0


@neuron(derivative=relu_derivative)
def relu(v: float) -> float:
    """Pass a positive net input on, and give zero for a negative one. This is the rectified linear unit.

        y = max(0, v)      f′(v) = 1 if v > 0, else 0

    It does not saturate for a positive v, so a gradient passes through it without shrinking.
    """
    return 0.0 if v < 0 else v
