"""The laws of a neuron."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.neuron import Neuron
from neurolab_ro.testing.differences import disagreement
from neurolab_ro.testing.search import listed, require, uphold, words
from neurolab_ro.utils.errors import PartError

NET_INPUTS = st.one_of(st.integers(-30, 30), st.integers(-100, 100), st.integers(-10_000, 10_000)).map(
    lambda tenths: tenths / 10
)


def check_neuron(
    neuron: Neuron, laws: Iterable[Callable[[Neuron, float], object]] = (), *, examples: int = 200
) -> list[str]:
    """Check that a neuron is finite for net inputs up to ±1000, and that its derivative is the true slope.

    Each of `laws` is a further function of (neuron, v). Returns the names of the laws that held, or raises
    CheckFailed with the simplest v that breaks one.

    >>> from neurolab_ro import neurons
    >>> check_neuron(neurons.tanh, [never_decreases])
    ['stays finite', 'has the right derivative', 'never decreases']
    """
    if not isinstance(neuron, Neuron):
        raise PartError(f"{neuron!r} is not a neuron. Make one with @nl.neuron.")
    chosen = [stays_finite, *[has_the_right_derivative] * bool(neuron.slope), *listed(laws)]
    return uphold(neuron, [partial(law, neuron) for law in chosen], NET_INPUTS, examples, "v = {:g}".format)


def stays_finite(neuron: Neuron, v: float) -> None:
    y, slope = neuron(v), neuron.derivative(v) if neuron.slope else 0.0
    require(np.isfinite(y), f"The output is {y}. Rewrite the function so that it is defined there.")
    require(np.isfinite(slope), f"The derivative is {slope}. Rewrite it so that it is defined there.")


def has_the_right_derivative(neuron: Neuron, v: float) -> None:
    if wrong := disagreement(lambda at: neuron(at)[0], neuron.derivative, np.array([v])):
        raise AssertionError(f"The derivative gives {words(wrong[1])}, but the slope is {words(wrong[2])}.")


def never_decreases(neuron: Neuron, v: float) -> None:
    """A larger net input never gives a smaller output."""
    y, later = neuron([v, v + 0.1])
    require(later >= y - 1e-12, f"The output falls from {words(y)} to {words(later)} at v = {v + 0.1:g}.")
