"""The laws of a layer. Each is a function of one `LayerCase`, and raises AssertionError if it is broken."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_binding import Buffers
from neurolab_ro.testing.counterexamples import format_numbers, require
from neurolab_ro.testing.finite_differences import agrees_in_some_directions, find_mismatch, near
from neurolab_ro.testing.layer_harness import LayerCase, LayerHarness
from neurolab_ro.utils.types import Array

LEFTOVER = 7.0
"""An array that the layer should overwrite is first filled with this. Any number but 0 would do."""
RELATIVE_TOLERANCE = 1e-7
"""Two results that should be equal may differ by this share, because of rounding."""
ABSOLUTE_TOLERANCE = 1e-9
"""Near zero, they may differ by this much."""
BATCH_SHIFTS = (0.0, 0.13, -0.29)
"""A batch has three samples, which are the case's input plus each of these. They only need to differ."""
BATCH_FACTORS = (1.0, -0.5, 2.0)
"""Likewise, the gradients for a batch's outputs are the case's gradient times each of these."""
MANY_ENTRIES = 24
"""A larger point's gradient is tried in a few directions, and entry by entry only if that fails."""


def fills_its_output(case: LayerCase) -> None:
    """Require that `forward` gives finite outputs, which do not depend on what the arrays held before."""
    y = case.harness.outputs(case.point)
    y_after_leftovers = case.harness.outputs(case.point, LEFTOVER)
    require(np.isfinite(y).all(), f"forward gives y = {format_numbers(y)}, which is not finite.")
    require(
        np.array_equal(y, y_after_leftovers),
        f"forward gives y = {format_numbers(y)}, but {format_numbers(y_after_leftovers)} if y and the work "
        f"arrays held {LEFTOVER:g} before. Set every entry in place, as y[:] = …, and keep the past in a "
        "Memory.",
    )


def only_reads_its_input(case: LayerCase) -> None:
    """Require that `forward` changes neither the parameters, nor x, nor the state."""
    harness = case.harness
    point_afterwards = harness.point_in(harness.run_forward(case.point))
    message = "forward changes {name} to {found}, from {expected}. Use a work array."
    _require_equal(harness, point_afterwards, case.point, message)


def has_the_right_gradients(case: LayerCase) -> None:
    """Require that `backward` gives the gradient of E = d_outputs·outputs that finite differences measure."""
    harness = case.harness

    def moved_to(point: Array) -> Array:
        return np.where(harness.has_slope, point, case.point)

    def loss(point: Array) -> float:
        return float(harness.outputs(moved_to(point)) @ case.d_outputs)

    def gradient(point: Array) -> Array:
        return harness.gradient(moved_to(point), case.d_outputs) * harness.has_slope

    if len(case.point) > MANY_ENTRIES and agrees_in_some_directions(loss, gradient, case.point):
        return
    mismatch = find_mismatch(loss, gradient, case.point)
    if mismatch is not None:
        name = harness.entry_names[mismatch.position]
        raise AssertionError(
            f"backward gives d_{name} = {format_numbers(mismatch.claimed)}, "
            f"but finite differences give {format_numbers(mismatch.measured)}."
        )


def adds_to_the_gradients(case: LayerCase) -> None:
    """Require that `backward` adds to what the gradients hold, and that `needs_d_x` affects only d_x."""
    harness = case.harness
    gradient = harness.gradient(case.point, case.d_outputs)

    added_to_one = harness.gradient(case.point, case.d_outputs, initial=1.0)
    message = "From d_{name} = 1, backward leaves {found} and not {expected}. Write += in place of =."
    _require_equal(harness, added_to_one, gradient + 1, message)

    without_d_x = harness.gradient(case.point, case.d_outputs, needs_d_x=False)
    x_entries = harness.x_entries
    without_d_x[x_entries] = gradient[x_entries]  # These may be anything, so they are not compared.
    message = "When needs_d_x is false, d_{name} is {found} and not {expected}."
    _require_equal(harness, without_d_x, gradient, message)


def computes_what_numpy_does(case: LayerCase) -> None:
    """Require that the tape gives what the equations give when they are called on plain arrays."""
    message = (
        "On plain arrays the equations give {name} = {expected}, but on the tape {found}. They must not "
        "depend on the type of their arguments."
    )

    def compare(point: Array) -> None:
        _require_signals(case.harness, case.harness.run_tape(point), case.harness.run_numpy(point), message)

    _here_or_nearby(case, compare)


def equations_match_forward(case: LayerCase) -> None:
    """Require that a layer which has both `equations` and `forward` gives the same signals by either."""
    harness = case.harness
    message = "forward gives {name} = {found}, but the equations give {expected}."

    def compare(point: Array) -> None:
        _require_signals(harness, harness.run_forward(point), harness.run_numpy(point), message)

    _here_or_nearby(case, compare)


def equations_match_backward(case: LayerCase) -> None:
    """Require that the gradient which follows from the `equations` is the one that `backward` gives."""
    harness = case.harness
    message = "backward gives d_{name} = {found}, but the equations give {expected}."

    def compare(point: Array) -> None:
        found = harness.gradient(point, case.d_outputs) * harness.has_slope
        expected = harness.tape_gradient(point, case.d_outputs) * harness.has_slope
        _require_equal(harness, found, expected, message)

    _here_or_nearby(case, compare)


def _here_or_nearby(case: LayerCase, compare: Callable[[Array], None]) -> None:
    """On a corner or a jump, two right results can differ. So a difference counts only if it stays nearby."""
    try:
        compare(case.point)
    except AssertionError as failure:
        try:
            compare(np.where(case.harness.has_slope, near(case.point), case.point))
        except AssertionError:
            raise failure from None


def _require_signals(
    harness: LayerHarness, buffers: Buffers, signals: dict[str, Array], message: str
) -> None:
    """Require that the buffers hold these signals. The message has the fields of `_require_equal`'s."""
    for name, expected in signals.items():
        found = buffers.find(name, harness.place)
        if not np.allclose(found, expected, rtol=RELATIVE_TOLERANCE, atol=ABSOLUTE_TOLERANCE):
            numbers = {"found": format_numbers(found), "expected": format_numbers(expected)}
            raise AssertionError(message.format(name=name, **numbers))


def batches_forward(case: LayerCase) -> None:
    """Require that `forward_block` gives each sample of a batch the outputs that `forward` gives it."""
    harness = case.harness
    points = _batch_of_points(case)
    batch_outputs = _run_forward_block(harness, points).signals[harness.output_indices]
    for point, y in zip(points.T, batch_outputs.T, strict=True):
        x = point[harness.parameter_count :]
        expected = harness.outputs(point)
        require(
            np.allclose(y, expected, rtol=RELATIVE_TOLERANCE, atol=ABSOLUTE_TOLERANCE),
            f"For x = {format_numbers(x)} in a batch, forward_block gives {format_numbers(y)}, but forward "
            f"gives {format_numbers(expected)}.",
        )


def batches_backward(case: LayerCase) -> None:
    """Require that `backward_block` agrees with `backward`, both summed over a batch and sample by sample."""
    harness = case.harness
    points = _batch_of_points(case)
    d_outputs = np.outer(case.d_outputs, BATCH_FACTORS)
    gradients = [harness.gradient(points[:, k], d_outputs[:, k]) for k in range(len(BATCH_FACTORS))]
    expected = np.column_stack(gradients)
    by_sample = expected[: harness.parameter_count]
    summed = by_sample.sum(axis=1)

    message = "In a batch of three, backward_block gives d_{name} = {found}, but backward gives {expected}. "
    for d_parameters, advice in [(summed, "Set it to the sum."), (by_sample, "Set it sample by sample.")]:
        buffers = _run_backward_block(harness, points, d_outputs, d_parameters.shape)
        _require_equal(harness, buffers.d_parameters, d_parameters, message + advice)
        found = expected.copy()
        found[harness.parameter_count :] = buffers.d_signals[harness.input_indices] - 1
        _require_equal(harness, found, expected, message + "Add to d_x.")


def _batch_of_points(case: LayerCase) -> Array:
    """Return three points as columns. They have the case's parameters, and differ in their inputs."""
    points = np.repeat(case.point[:, None], len(BATCH_SHIFTS), axis=1)
    points[case.harness.parameter_count :] += BATCH_SHIFTS
    return points


def _run_forward_block(harness: LayerHarness, points: Array) -> Buffers:
    buffers = harness.load(points, LEFTOVER)
    harness.run_batched("forward_block", buffers)
    return buffers


def _run_backward_block(
    harness: LayerHarness, points: Array, d_outputs: Array, gradient_shape: tuple[int, ...]
) -> Buffers:
    """Run both batched methods, and return the buffers.

    The parameters' gradients must be set, so they start as leftovers. d_x must be added to, and starts at 1.
    """
    buffers = replace(_run_forward_block(harness, points), d_parameters=np.zeros(gradient_shape))
    named_arguments = argument_names(harness.layer.backward_block)  # type: ignore[attr-defined]
    for name in harness.place.parameters:
        if f"d_{name}" in named_arguments:  # A gradient that the method does not name stays zero.
            buffers.find(f"d_{name}", harness.place)[...] = LEFTOVER
    buffers.d_signals[harness.output_indices] = d_outputs
    buffers.d_signals[harness.input_indices] = 1.0
    harness.run_batched("backward_block", buffers)
    return buffers


def _require_equal(harness: LayerHarness, found: Array, expected: Array, message: str) -> None:
    """Require that two arrays, with a row for each entry of a point, agree to within rounding.

    The message's fields {name}, {found} and {expected} are filled in from the first entry that differs.
    """
    agrees = np.isclose(found, expected, rtol=RELATIVE_TOLERANCE, atol=ABSOLUTE_TOLERANCE)
    if agrees.all():
        return
    entry = np.argwhere(~agrees)[0, 0]
    raise AssertionError(
        message.format(
            name=harness.entry_names[entry],
            found=format_numbers(found[entry]),
            expected=format_numbers(expected[entry]),
        )
    )
