"""`check_layer`, which chooses the laws that apply to a layer and the cases to try them on."""

from hypothesis import strategies as st

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.engine.layer_functions import backward_of, inherits_another_backward, is_batched
from neurolab_ro.testing import layer_laws
from neurolab_ro.testing.counterexamples import CheckFailed, Law, check_laws, format_numbers
from neurolab_ro.testing.layer_harness import LayerCase, LayerHarness
from neurolab_ro.testing.strategies import arrays
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.validation import check_integer

MAX_INPUTS = 4
"""Unless the user says otherwise, a layer is tried with each number of inputs from 1 to this."""


def check_layer(layer: Layer, inputs: int | None = None, *, examples: int = 30) -> list[str]:
    """Check a layer's two functions, and check its batched methods against them.

    `forward` must fill y with finite numbers and change nothing that it reads. `backward` must add the
    gradients for the parameters, the input and the state that finite differences give. It is not checked if
    the layer's neuron has no derivative.

    The layer gets `inputs` inputs, or else each number from 1 to 4 that it accepts. `examples` is the number
    of cases to try. Return the names of the laws that held, or raise CheckFailed with the smallest case that
    breaks one.

    >>> from neurolab_ro import layers
    >>> check_layer(layers.DelayLine([0, 2]))
    ['fills its output', 'only reads its input', 'has the right gradients', 'adds to the gradients']
    """
    if not isinstance(layer, Layer):
        raise PartError(f"{layer!r} is not a layer with its settings, such as layers.Dense(3).")
    if inputs is None:
        harnesses = _harnesses_for_small_sizes(layer)
    else:
        harnesses = [LayerHarness(layer, check_integer("inputs", inputs, 0))]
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
    """Return a harness for each small number of inputs that the layer accepts."""
    harnesses = []
    last_refusal = ""
    for inputs in range(1, MAX_INPUTS + 1):
        try:
            harnesses.append(LayerHarness(layer, inputs))
        except InputError as error:
            last_refusal = str(error)
    if not harnesses:
        raise InputError(
            f"{layer} takes none of 1 to {MAX_INPUTS} inputs. Pass inputs= to the check. "
            f"It said: {last_refusal}"
        )
    return harnesses


def _laws_for(harness: LayerHarness) -> list[Law[LayerCase]]:
    """Return the laws for the functions and methods that the layer has, the most basic first."""
    layer = harness.layer
    runs_in_batches = is_batched(layer) and "state" not in harness.input_names
    laws: list[Law[LayerCase]] = [layer_laws.fills_its_output, layer_laws.only_reads_its_input]
    if runs_in_batches:
        laws.append(layer_laws.batches_forward)
    if not _has_usable_backward(layer):
        return laws
    if hasattr(layer, "forward_block") and not hasattr(layer, "backward_block"):
        raise PartError(f"{type(layer).__name__} has forward_block, so it needs backward_block too.")
    laws.append(layer_laws.has_the_right_gradients)
    laws.append(layer_laws.adds_to_the_gradients)
    if runs_in_batches:
        laws.append(layer_laws.batches_backward)
    return laws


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
    """Generate cases whose numbers all lie between −1 and 1."""
    harness = draw(st.sampled_from(harnesses))
    point = draw(arrays(len(harness.entry_names))) * harness.exists
    # Hypothesis shrinks its numbers toward 0. This maps 0 to d_y = 1, where a gradient is a plain derivative.
    drawn = draw(arrays(len(harness.output_indices)))
    d_outputs = 1 - 2 * abs(drawn)
    return LayerCase(harness, point, d_outputs)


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
