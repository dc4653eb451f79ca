"""`check_loss`, and the laws of a loss. Each is a function of the loss, the outputs y and the targets d."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import binary_cross_entropy, cross_entropy, find_loss
from neurolab_ro.engine.compilation import cached_kernel
from neurolab_ro.engine.tape.single_step import loss_tape
from neurolab_ro.engine.tape.step_functions import differentiate_loss
from neurolab_ro.testing.counterexamples import as_list_of_laws, check_laws, format_numbers, law_name, require
from neurolab_ro.testing.finite_differences import find_mismatch
from neurolab_ro.testing.strategies import arrays
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer

KINDS = ("numbers", "probabilities", "classes")
SIZES = (1, 2, 3)
"""A sample has so many outputs, which are few enough to follow by hand. Classes come at least in twos."""
SCALES = (1, 10)
"""Outputs and targets that may be any numbers lie between minus and plus one of these."""
MARGIN = 0.05
"""An output that is a probability stays so far from 0 and 1, where its logarithm has no slope to measure."""
ROUNDING_ERROR = 1e-9
"""Two losses that differ by less than this count as equal."""

LossLaw = Callable[[Loss, Array, Array], object]


class LossCase(NamedTuple):
    """The outputs and the targets of one sample."""

    y: Array
    d: Array

    def __str__(self) -> str:
        return f"y = {format_numbers(self.y)}, d = {format_numbers(self.d)}"


def check_loss(
    loss: Loss | str,
    laws: Iterable[LossLaw] = (),
    *,
    kind: str | None = None,
    outputs: int | None = None,
    examples: int = 50,
) -> list[str]:
    """Check that a loss and its gradient are finite, and that the gradient is the true slope.

    Each of `laws` is a further function of (loss, y, d), such as `is_never_negative`. `kind` says what the
    outputs y and the targets d are. The two built-in cross-entropies get their own kinds by default.

    - "numbers", the default, lie between −10 and 10.
    - "probabilities" each lie between 0 and 1, as a sigmoid's outputs do.
    - "classes" are probabilities that sum to one, as a softmax's outputs do.

    A sample has so many `outputs`, or else up to three. `examples` is the number of samples to try. Return
    the names of the laws that held, or raise CheckFailed with the smallest case that breaks one.

    >>> from neurolab_ro import losses
    >>> check_loss(losses.huber, [is_never_negative])
    ['stays finite', 'has the right gradient', 'is never negative']
    """
    loss = find_loss(loss)
    if kind is None:
        kind = {cross_entropy: "classes", binary_cross_entropy: "probabilities"}.get(loss, "numbers")
    check_choice("kind", kind, KINDS)
    if outputs is None:
        sizes = outputs_for(loss, SIZES[1:] if kind == "classes" else SIZES)
    else:
        sizes = (check_integer("outputs", outputs),)
    all_laws = [stays_finite, has_the_right_gradient, *as_list_of_laws(laws)]
    return check_laws(loss, [_of_a_case(law, loss) for law in all_laws], _cases(kind, sizes), examples)


def outputs_for(loss: Loss, usual: tuple[int, ...]) -> tuple[int, ...]:
    """Return the numbers of outputs to try. A setting with a value for each output leaves only one."""
    lengths = [len(value) for value in loss.values if isinstance(value, tuple)]
    return (max(lengths),) if lengths else usual


def _of_a_case(law: LossLaw, loss: Loss) -> Callable[[LossCase], object]:
    """Return a law as a function of one case, under the same name."""

    def apply(case: LossCase) -> object:
        return law(loss, case.y, case.d)

    apply.__name__ = law_name(law)
    return apply


@st.composite
def _cases(draw: st.DrawFn, kind: str, sizes: tuple[int, ...]) -> LossCase:
    """Generate outputs and targets of one of the `KINDS`."""
    size = draw(st.sampled_from(sizes))
    y = draw(arrays(size))
    d = draw(arrays(size))
    if kind == "numbers":
        scale = draw(st.sampled_from(SCALES))
        return LossCase(scale * y, scale * d)
    y = np.clip(abs(y), MARGIN, 1 - MARGIN)
    d = abs(d)
    if kind == "probabilities":
        return LossCase(y, d)
    if not d.any():
        d[0] = 1
    return LossCase(y / y.sum(), d / d.sum())


def _value(loss: Loss, y: Array, d: Array) -> float:
    """Return the loss as NumPy computes it. Its function gets copies, which it may change."""
    return float(loss(y.copy(), d.copy()))


def _gradient(loss: Loss, y: Array, d: Array) -> Array:
    """Return the gradient for y that training finds from the loss's equations."""
    d_y = np.zeros(len(y))
    cached_kernel(differentiate_loss)(loss_tape(loss, y.shape, has_gaps=False), y, d, 1.0, d_y, np.zeros(1))
    return d_y / loss.scale


def stays_finite(loss: Loss, y: Array, d: Array) -> None:
    """Require that the loss and its gradient are neither infinite nor NaN."""
    gradient = _gradient(loss, y, d)
    value = _value(loss, y, d)
    advice = 'Rewrite it so that it is defined there, or pass kind="probabilities" or "classes" to the check.'
    require(np.isfinite(value), f"The loss is {value}. {advice}")
    require(np.isfinite(gradient).all(), f"The gradient is {format_numbers(gradient)}. {advice}")


def has_the_right_gradient(loss: Loss, y: Array, d: Array) -> None:
    """Require that the tape's gradient, and a written derivative, are the slope of the plain function."""
    gradients = {"The equations give": lambda point: _gradient(loss, point, d)}
    if loss.derivative is not None:
        derivative = np.vectorize(loss.derivative)
        gradients["The derivative gives"] = lambda point: derivative(point, d) / loss.scale
    for source, gradient in gradients.items():
        mismatch = find_mismatch(lambda point: _value(loss, point, d), gradient, y)
        if mismatch is not None:
            raise AssertionError(
                f"{source} d_y[{mismatch.position}] = {format_numbers(mismatch.claimed)}, "
                f"but finite differences give {format_numbers(mismatch.measured)}."
            )


def is_smallest_at_the_target(loss: Loss, y: Array, d: Array) -> None:
    """Require that no outputs have a smaller loss than those that equal the targets."""
    at_the_target = _value(loss, d, d)
    value = _value(loss, y, d)
    require(
        at_the_target <= value + ROUNDING_ERROR,
        f"The loss is {format_numbers(value)}, but {format_numbers(at_the_target)} for y = d.",
    )


def is_never_negative(loss: Loss, y: Array, d: Array) -> None:
    """Require that the loss is zero or more."""
    value = _value(loss, y, d)
    require(value >= -ROUNDING_ERROR, f"The loss is {format_numbers(value)}.")
