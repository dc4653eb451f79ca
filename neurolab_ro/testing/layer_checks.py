"""The laws of a layer."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.layer import Layer
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_binding import Buffers
from neurolab_ro.engine.layer_functions import backward_of, inherits_another_backward, is_batched
from neurolab_ro.testing.bench import Bench, Probe
from neurolab_ro.testing.differences import disagreement
from neurolab_ro.testing.search import CheckFailed, Law, require, uphold, words
from neurolab_ro.testing.strategies import arrays
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

JUNK = 7.0


def check_layer(layer: Layer, inputs: int | None = None, *, examples: int = 30) -> list[str]:
    """Check a layer's two functions, and its batched methods against them.

    `forward` must fill y with finite numbers and change nothing that it reads. `backward` must add the
    gradients for the parameters, the input and the state that finite differences give. The layer gets
    `inputs` inputs, or else each number from 1 to 4 that it accepts. Returns the names of the laws that
    held, or raises CheckFailed with the smallest case that breaks one.

    >>> from neurolab_ro import layers
    >>> check_layer(layers.DelayLine([0, 2]))
    ['fills its output', 'only reads its input', 'has the right gradients', 'adds to the gradients']
    """
    if not isinstance(layer, Layer):
        raise PartError(f"{layer!r} is not a layer with its settings, such as layers.Dense(3).")
    benches = _benches(layer) if inputs is None else [Bench(layer, check_integer("inputs", inputs, 0))]
    laws: list[Law[Probe]] = [fills_its_output, only_reads_its_input]
    batched = is_batched(layer) and "state" not in benches[0].reads
    laws += [batches_forward] * batched
    if _has_backward(layer):
        if hasattr(layer, "forward_block") and not hasattr(layer, "backward_block"):
            raise PartError(f"{type(layer).__name__} has forward_block, so it needs backward_block too.")
        laws += [has_the_right_gradients, adds_to_the_gradients, *[batches_backward] * batched]
    held = uphold(layer, laws, _probes(benches), examples, _describe)
    if _inherits_another_backward(layer):
        raise CheckFailed(
            f'{layer} breaks the law "has the right gradients": it has its own forward, but the backward '
            "that it inherits was written for another. Give it its own, or say that it has none with "
            "backward = None."
        )
    return held


def _benches(layer: Layer) -> list[Bench]:
    benches, refusal = [], ""
    for inputs in range(1, 5):
        try:
            benches.append(Bench(layer, inputs))
        except InputError as error:
            refusal = str(error)
    if not benches:
        raise InputError(
            f"{layer} takes none of 1 to 4 inputs. Pass inputs= to the check. It said: {refusal}"
        )
    return benches


def _has_backward(layer: Layer) -> bool:
    """Whether there is a backward function to check. A malformed one is refused."""
    try:
        backward_of(layer)
    except PartError:
        if getattr(layer, "backward", None) and not _inherits_another_backward(layer):
            raise
        return False
    return True


def _inherits_another_backward(layer: Layer) -> bool:
    if not inherits_another_backward(layer):
        return False
    return getattr(getattr(layer, "neuron", None), "slope", True) is not None


@st.composite
def _probes(draw: st.DrawFn, benches: list[Bench]) -> Probe:
    bench = draw(st.sampled_from(benches))
    # Seeds are simplest at 1, where a gradient is a plain derivative.
    return Probe(
        bench, draw(arrays(len(bench.names))) * bench.exists, 1 - 2 * abs(draw(arrays(len(bench.given))))
    )


def _describe(probe: Probe) -> str:
    bench, buffers = probe.bench, probe.bench.load(probe.point)
    buffers.d_signals[bench.given] = probe.seeds
    names = [*bench.place.parameters, *bench.reads, *(f"d_{name}" for name in bench.gives)]
    return ", ".join(f"{name} = {words(buffers.find(name, bench.place))}" for name in names)


def _match(bench: Bench, found: Array, expected: Array, complaint: str) -> None:
    """Require two vectors over a point to agree. The complaint is given a name and the two values."""
    for i in np.nonzero(~np.isclose(found, expected, rtol=1e-7, atol=1e-9))[0]:
        raise AssertionError(complaint.format(bench.names[i], words(found[i]), words(expected[i])))


def fills_its_output(probe: Probe) -> None:
    bench = probe.bench
    y, again = (bench.forward(probe.point, junk).signals[bench.given] for junk in (0.0, JUNK))
    require(np.isfinite(y).all(), f"forward gives y = {words(y)}.")
    require(
        np.array_equal(y, again),
        f"forward gives y = {words(y)}, but {words(again)} if y and the work arrays held {JUNK:g} before. "
        "Set every entry in place, as y[:] = …, and keep the past in a Memory.",
    )


def only_reads_its_input(probe: Probe) -> None:
    after = probe.bench.point(probe.bench.forward(probe.point))
    _match(probe.bench, after, probe.point, "forward changes {} to {}, from {}. Use a work array.")


def has_the_right_gradients(probe: Probe) -> None:
    bench, seeds = probe.bench, probe.seeds
    wrong = disagreement(
        lambda point: float(bench.forward(point * bench.exists).signals[bench.given] @ seeds),
        lambda point: bench.gradient(point * bench.exists, seeds) * bench.exists,
        probe.point,
    )
    if wrong:
        name, claimed, measured = bench.names[wrong[0]], words(wrong[1]), words(wrong[2])
        raise AssertionError(f"backward gives d_{name} = {claimed}, but finite differences give {measured}.")


def adds_to_the_gradients(probe: Probe) -> None:
    bench, gradient = probe.bench, probe.bench.gradient(probe.point, probe.seeds)
    added = bench.gradient(probe.point, probe.seeds, start=1.0)
    _match(bench, added, gradient + 1, "From d_{} = 1, backward leaves {} and not {}. Write += for =.")
    sparing = bench.gradient(probe.point, probe.seeds, needs_d_x=False)
    inputs = slice(bench.weights, bench.weights + bench.place.inputs)
    sparing[inputs] = gradient[inputs]
    _match(bench, sparing, gradient, "When needs_d_x is false, d_{} is {} and not {}.")


def _batch(probe: Probe) -> tuple[Array, Buffers]:
    """Three points with the same parameters, a column each, and the buffers after `forward_block`."""
    bench, points = probe.bench, np.repeat(probe.point[:, None], 3, axis=1)
    points[bench.weights :] += [0.0, 0.13, -0.29]
    return points, bench.call(bench.layer.forward_block, bench.load(points, JUNK))  # type: ignore[attr-defined]


def batches_forward(probe: Probe) -> None:
    bench, (points, buffers) = probe.bench, _batch(probe)
    for point, y in zip(points.T, buffers.signals[bench.given].T, strict=True):
        expected, x = bench.forward(point).signals[bench.given], words(point[bench.weights :])
        complaint = f"For x = {x} in a batch, forward_block gives {words(y)}, but forward {words(expected)}."
        require(np.allclose(y, expected, rtol=1e-7, atol=1e-9), complaint)


def batches_backward(probe: Probe) -> None:
    bench, seeds = probe.bench, np.outer(probe.seeds, [1.0, -0.5, 2.0])
    method = bench.layer.backward_block  # type: ignore[attr-defined]
    for shape in ((bench.weights,), (bench.weights, 3)):
        points, buffers = _batch(probe)
        buffers = replace(buffers, d_parameters=np.zeros(shape))
        for name in bench.place.parameters:
            if f"d_{name}" in argument_names(method):  # a gradient that it does not name stays zero
                buffers.find(f"d_{name}", bench.place)[...] = JUNK
        buffers.d_signals[bench.given], buffers.d_signals[bench.read] = seeds, 1.0
        bench.call(method, buffers)
        expected = np.column_stack([bench.gradient(*pair) for pair in zip(points.T, seeds.T, strict=True)])
        for_weights = expected[: bench.weights]
        complaint = "In a batch of three, backward_block gives d_{} = {}, but backward {}. "
        if len(shape) == 1:
            _match(bench, buffers.d_parameters, for_weights.sum(axis=1), complaint + "Set it to the sum.")
        else:
            _match(bench, buffers.d_parameters, for_weights, complaint + "Set it sample by sample.")
        found = np.vstack([for_weights, buffers.d_signals[bench.read] - 1])
        _match(bench, found, expected, complaint + "Add to d_x.")
