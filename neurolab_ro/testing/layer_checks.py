"""`check_layer`, which chooses the laws that apply to a layer and the cases to try them on."""

from collections import Counter

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.engine.layer_functions import (
    backward_of,
    has_equations,
    has_only_equations,
    inherits_another_backward,
    is_batched,
)
from neurolab_ro.engine.overriding import overrides
from neurolab_ro.testing import layer_laws
from neurolab_ro.testing.counterexamples import CheckFailed, Law, check_laws, format_numbers
from neurolab_ro.testing.layer_harness import LayerCase, LayerHarness
from neurolab_ro.testing.strategies import TENTHS_IN_ONE, arrays
from neurolab_ro.utils.errors import EquationError, InputError, PartError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_integer

SMALL_ROWS: list[Shape] = [(1,), (2,), (3,), (4,)]
"""Unless the user says otherwise, a layer is tried with each of these inputs that it accepts."""
FURTHER_SHAPES: list[list[Shape]] = [
    [(2, 3), (3, 4), (2, 6)],
    [(1, 3, 3), (2, 4, 5), (3, 5, 5)],
    [(length,) for length in range(5, 17)],
    [(2, 8), (2, 12), (2, 16)],
    [(1, 8, 8), (1, 12, 12)],
]
"""A layer of equations that accepts none of those is offered these groups in turn."""
MAX_DRAWN = 100
"""Hypothesis chooses at most so many numbers one by one. A larger point comes from a seed."""
MAX_SEED = 1000
"""So many different points are more than a check ever tries."""


def check_layer(layer: Layer, inputs: int | Shape | None = None, *, examples: int = 30) -> list[str]:
    """Check a layer's outputs and gradients, and that all its ways of computing them agree.

    `forward` must fill y with finite numbers and change nothing that it reads. `backward` must add the
    gradients for the parameters, the input and the state that finite differences give. It is not checked if
    the layer's neuron has no derivative. For a layer of equations, the tape stands in for both, and must
    give what the equations give on plain arrays. Layers such as dropout are checked outside training.

    `inputs` is the number of inputs, or their shape. By default the check looks for small ones that the layer
    accepts. `examples` is the number of cases to try. Return the names of the laws that held, or raise
    CheckFailed with the smallest case that breaks one.

    >>> from neurolab_ro import layers
    >>> check_layer(layers.LSTM(2))
    ['fills its output', 'computes what numpy does', 'has the right gradients']
    """
    if not isinstance(layer, Layer):
        raise PartError(f"{layer!r} is not a layer with its settings, such as layers.Dense(3).")
    if inputs is None:
        harnesses = _harnesses_for_small_sizes(layer)
    else:
        lengths = inputs if isinstance(inputs, tuple | list) and inputs else [inputs]
        shape = tuple(check_integer("inputs", length, 0) for length in lengths)
        harnesses = [LayerHarness(layer, shape)]
    laws = _laws_for(harnesses[0])
    law_names = check_laws(layer, laws, _cases(harnesses), examples, _describe)
    if inherits_another_backward(layer) and not _lacks_a_derivative(layer):
        raise CheckFailed(
            f'{layer} breaks the law "has the right gradients": it has its own forward, but the backward '
            "that it inherits was written for another. Give it its own, or say that it has none with "
            "backward = None."
        )
    return law_names


def _harnesses_for_small_sizes(layer: Layer) -> list[LayerHarness]:
    """Return a harness for each shape that the layer accepts, of the first group that has any."""
    groups = [SMALL_ROWS, *FURTHER_SHAPES] if has_only_equations(layer) else [SMALL_ROWS]
    refusals = []
    for shapes in groups:
        harnesses = []
        for shape in shapes:
            try:
                harnesses.append(LayerHarness(layer, shape))
            except (InputError, EquationError) as error:
                refusals.append(error)
        if harnesses:
            return harnesses
    # A cause that comes up for many shapes is a fault of the layer, and not of the shape.
    causes = [str(error).splitlines()[0] for error in refusals]
    [(commonest, count)] = Counter(causes).most_common(1)
    refusal = refusals[causes.index(commonest)]
    if count == len(refusals) and isinstance(refusal, EquationError):
        raise refusal
    raise InputError(f"{layer} takes none of the small inputs. Pass inputs= to the check. It said: {refusal}")


def _laws_for(harness: LayerHarness) -> list[Law[LayerCase]]:
    """Return the laws for the functions and methods that the layer has, the most basic first."""
    layer = harness.layer
    if has_only_equations(layer):
        return _laws_for_equations(harness)
    has_backward = _has_usable_backward(layer)
    if has_backward and hasattr(layer, "forward_block") and not hasattr(layer, "backward_block"):
        raise PartError(f"{type(layer).__name__} has forward_block, so it needs backward_block too.")
    runs_in_batches = is_batched(layer) and "state" not in harness.input_names
    runs_on_a_tape = _has_usable_equations(harness)

    laws: list[Law[LayerCase]] = [layer_laws.fills_its_output, layer_laws.only_reads_its_input]
    if runs_in_batches:
        laws.append(layer_laws.batches_forward)
    if runs_on_a_tape:
        laws += [layer_laws.computes_what_numpy_does, layer_laws.equations_match_forward]
    if has_backward:
        laws += [layer_laws.has_the_right_gradients, layer_laws.adds_to_the_gradients]
    if has_backward and runs_in_batches:
        laws.append(layer_laws.batches_backward)
    if has_backward and runs_on_a_tape:
        laws.append(layer_laws.equations_match_backward)
    return laws


def _laws_for_equations(harness: LayerHarness) -> list[Law[LayerCase]]:
    """Return the laws for a layer that has only equations. Its tape keeps the other laws by itself."""
    laws: list[Law[LayerCase]] = [layer_laws.fills_its_output, layer_laws.computes_what_numpy_does]
    if harness.read_equations().refusal is None:
        laws.append(layer_laws.has_the_right_gradients)
    return laws


def _has_usable_equations(harness: LayerHarness) -> bool:
    """Tell whether a hand-written layer also has equations. Refuse a user's own if they cannot be read."""
    if not has_equations(harness.layer):
        return False
    try:
        harness.read_equations()
    except EquationError:
        if overrides(harness.layer, "equations"):
            raise
        return False  # Its neuron cannot be read, so the layer always runs by its own functions.
    return True


def _has_usable_backward(layer: Layer) -> bool:
    """Tell whether the layer has a `backward` that can be checked. Refuse one that is malformed."""
    if getattr(layer, "backward", None) is None or inherits_another_backward(layer):
        return False
    try:
        backward_of(layer)
    except PartError:
        if _lacks_a_derivative(layer):
            return False
        raise
    return True


def _lacks_a_derivative(layer: Layer) -> bool:
    """Tell whether the layer has a neuron without a derivative, such as `step`."""
    neuron = getattr(layer, "neuron", None)
    return isinstance(neuron, Neuron) and not neuron.has_derivative


@st.composite
def _cases(draw: st.DrawFn, harnesses: list[LayerHarness]) -> LayerCase:
    """Generate cases whose numbers all lie between −1 and 1, unless the inputs are the numbers of tokens."""
    harness = draw(st.sampled_from(harnesses))
    point = draw(_rows_of_tenths(len(harness.entry_names))) * harness.exists
    if harness.largest_token is not None:
        point[harness.x_entries] = np.round(abs(point[harness.x_entries]) * harness.largest_token)
    # Hypothesis shrinks its numbers toward 0. This maps 0 to d_y = 1, where a gradient is a plain derivative.
    drawn = draw(_rows_of_tenths(len(harness.output_indices)))
    d_outputs = 1 - 2 * abs(drawn)
    return LayerCase(harness, point, d_outputs)


def _rows_of_tenths(count: int) -> st.SearchStrategy[Array]:
    def from_seed(seed: int) -> Array:
        rng = np.random.default_rng(seed)
        return rng.integers(-TENTHS_IN_ONE, TENTHS_IN_ONE, count, endpoint=True) / TENTHS_IN_ONE

    return arrays(count) if count <= MAX_DRAWN else st.integers(0, MAX_SEED).map(from_seed)


def _describe(case: LayerCase) -> str:
    """Return the case under the names that the layer's functions use, as "x = [0.1], d_y = [1]"."""
    harness = case.harness
    buffers = harness.load(case.point)
    buffers.d_signals[harness.output_indices] = case.d_outputs
    gradient_names = [f"d_{name}" for name in harness.output_names]
    assignments = []
    for name in [*harness.place.parameters, *harness.input_names, *gradient_names]:
        assignments.append(f"{name} = {format_numbers(buffers.find(name, harness.place))}")
    return ", ".join(assignments)
