"""The classic activation functions y = f(v), each beside its derivative."""

from neurolab_ro.core.neuron import neuron
from neurolab_ro.engine.exponential import fast_logistic, fast_tanh


@neuron(derivative=lambda v, y: 1.0)
def linear(v: float) -> float:
    """y = v"""
    return v


@neuron
def step(v: float, threshold: float = 0.0) -> float:
    """y = 1 if v ≥ θ, else 0. All or nothing, as in McCulloch and Pitts (1943)."""
    return 1.0 if v >= threshold else 0.0


@neuron
def signum(v: float) -> float:
    """y = +1 if v ≥ 0, else −1"""
    return 1.0 if v >= 0 else -1.0


@neuron(derivative=lambda v, y, slope: slope * y * (1 - y), active=(-2, 2))
def sigmoid(v: float, slope: float = 1.0) -> float:
    """y = 1 / (1 + exp(−a·v)). As the slope a grows, it nears the step."""
    return fast_logistic(slope * v)


@neuron(derivative=lambda v, y: 1 - y * y, active=(-1, 1))
def tanh(v: float) -> float:
    """y = tanh v, the sigmoid stretched to (−1, 1)"""
    return fast_tanh(v)


@neuron(derivative=lambda v, y: 1.0 if y == v else 0.0, active=(0, 1))
def saturating_linear(v: float) -> float:
    """y = v, held between 0 and 1"""
    return 0.0 if v < 0 else 1.0 if v > 1 else v


@neuron(derivative=lambda v, y: 1.0 if y == v else 0.0, active=(-1, 1))
def symmetric_saturating_linear(v: float) -> float:
    """y = v, held between −1 and 1"""
    return -1.0 if v < -1 else 1.0 if v > 1 else v


@neuron(derivative=lambda v, y: 1.0 if v > 0 else 0.0)
def relu(v: float) -> float:
    """y = max(0, v), the rectified linear unit"""
    return 0.0 if v < 0 else v
