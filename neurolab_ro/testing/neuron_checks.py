"""`check_neuron`, and the laws of a neuron. Each law is a function of the neuron and one net input v."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.neuron import Neuron
from neurolab_ro.testing.counterexamples import as_list_of_laws, check_laws, format_numbers, require
from neurolab_ro.testing.finite_differences import find_mismatch
from neurolab_ro.testing.strategies import tenths
from neurolab_ro.utils.errors import PartError

NET_INPUT_LIMITS = (3, 10, 1000)
"""A net input is drawn from one of these ranges around zero. The first covers the bend of most neurons, and
the last reaches past 710, where exp(v) overflows."""
RISE_IN_V = 0.1
"""`never_decreases` compares the outputs at two net inputs that lie so far apart."""
ROUNDING_ERROR = 1e-12
"""An output that falls by less than this has only been rounded."""

NeuronLaw = Callable[[Neuron, float], object]


def check_neuron(neuron: Neuron, laws: Iterable[NeuronLaw] = (), *, examples: int = 200) -> list[str]:
    """Check that a neuron is finite for net inputs up to ±1000, and that its derivative is the true slope.

    Each of `laws` is a further function of (neuron, v), and `examples` is the number of net inputs to try.
    Return the names of the laws that held, or raise CheckFailed with the simplest v that breaks one.

    >>> from neurolab_ro import neurons
    >>> check_neuron(neurons.tanh, [never_decreases])
    ['stays finite', 'has the right derivative', 'never decreases']
    """
    if not isinstance(neuron, Neuron):
        raise PartError(f"{neuron!r} is not a neuron. Make one with @nl.neuron.")
    all_laws: list[NeuronLaw] = [stays_finite]
    if neuron.has_derivative:
        all_laws.append(has_the_right_derivative)
    all_laws.extend(as_list_of_laws(laws))
    net_inputs = st.one_of([tenths(limit) for limit in NET_INPUT_LIMITS])
    return check_laws(neuron, [partial(law, neuron) for law in all_laws], net_inputs, examples, _describe)


def _describe(v: float) -> str:
    return f"v = {v:g}"


def stays_finite(neuron: Neuron, v: float) -> None:
    """Require that the output, and the derivative if there is one, are neither infinite nor NaN."""
    y = neuron(v)
    require(np.isfinite(y), f"The output is {y}. Rewrite the function so that it is defined there.")
    if neuron.has_derivative:
        slope = neuron.derivative(v)
        require(np.isfinite(slope), f"The derivative is {slope}. Rewrite it so that it is defined there.")


def has_the_right_derivative(neuron: Neuron, v: float) -> None:
    """Require that the derivative equals the slope that finite differences measure."""
    mismatch = find_mismatch(lambda point: neuron(point)[0], neuron.derivative, np.array([v]))
    if mismatch is not None:
        raise AssertionError(
            f"The derivative gives {format_numbers(mismatch.claimed)}, "
            f"but the slope is {format_numbers(mismatch.measured)}."
        )


def never_decreases(neuron: Neuron, v: float) -> None:
    """Require that a larger net input never gives a smaller output."""
    next_v = v + RISE_IN_V
    y, next_y = neuron([v, next_v])
    require(
        next_y >= y - ROUNDING_ERROR,
        f"The output falls from {format_numbers(y)} to {format_numbers(next_y)} at v = {next_v:g}.",
    )
