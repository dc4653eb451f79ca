"""The step that starts a backward pass: it compares one sample's outputs with its targets."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import squared
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.tape import step_functions
from neurolab_ro.engine.tape.single_step import loss_tape
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array, Function, Shape


class LossArrays(NamedTuple):
    """What that step needs beside the sample."""

    sample_weights: Array
    """How much each row counts. It is empty if all count alike."""
    hits: Array
    """The number of right answers so far, as its only entry."""
    tape: Any
    """The tape of a loss that has only its equations."""


@cache
def output_gradient(loss_value: Function, loss_derivative: Function, counts_hits: bool) -> Function:
    """Return the step for a loss with a written derivative.

    It sets ∂E/∂y for one sample, and returns its loss.
    """

    def differentiate_loss(y: Array, d: Array, d_y: Array, row: int, arrays: LossArrays) -> float:
        share = arrays.sample_weights[row] if len(arrays.sample_weights) else 1.0
        loss = 0.0
        for k in range(len(y)):
            if not math.isnan(d[k]):  # A target that is NaN does not count.
                loss += loss_value(y[k], d[k])
                d_y[k] = share * loss_derivative(y[k], d[k])
        if counts_hits:
            chosen = 0
            right = 0
            for k in range(len(y)):
                chosen = k if y[k] > y[chosen] else chosen
                right = k if d[k] > d[right] else right
            arrays.hits[0] += share if d[chosen] == d[right] else 0.0
        return share * loss

    return differentiate_loss


def _differentiate_on_tape(y: Array, d: Array, d_y: Array, row: int, arrays: LossArrays) -> float:
    share = arrays.sample_weights[row] if len(arrays.sample_weights) else 1.0
    return step_functions.differentiate_loss(arrays.tape, y, d, share, d_y, arrays.hits)


def needs_a_tape(loss: Loss, output_shape: Shape) -> bool:
    """Tell whether a loss can be computed only from its equations."""
    return loss.derivative is None or (loss.right_answers is not None and len(output_shape) > 1)


class OutputError:
    """A loss on some data: its step `differentiate`, and the `arrays` which that is given."""

    def __init__(self, loss: Loss, data: Data, output_shape: Shape, hits: Array) -> None:
        self.data = data
        has_gaps = data.count() < data.d.size
        self._is_sum_of_squares = loss is squared and not has_gaps and not len(data.sample_weights)
        if needs_a_tape(loss, output_shape):
            tape = loss_tape(loss, output_shape, has_gaps)
            self.differentiate: Function = _differentiate_on_tape
            self.arrays = LossArrays(data.sample_weights, hits, tape)
        else:
            self.differentiate = output_gradient(
                loss.function, loss.derivative, loss.right_answers is not None
            )
            self.arrays = LossArrays(data.sample_weights, hits, 0)

    def total(self, y: Array, first_row: int) -> float:
        """Return the summed loss of these outputs, which belong to the rows from `first_row` on."""
        if self._is_sum_of_squares:  # This is the usual case, for which nothing need be compiled.
            errors = self.data.d[first_row : first_row + len(y)] - y
            return float(np.vdot(errors, errors))
        return float(
            _sum_loop(self.differentiate)(y, self.data.d, first_row, np.empty(y.shape[1]), self.arrays)
        )


@cache
def _sum_loop(differentiate_loss: Function) -> Function:
    def sum_loss(y: Array, d: Array, first_row: int, d_y: Array, arrays: LossArrays) -> float:
        total = 0.0
        for n in range(len(y)):
            total += differentiate_loss(y[n], d[first_row + n], d_y, first_row + n, arrays)
        return total

    return kernel(sum_loss)
