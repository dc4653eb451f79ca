"""Running a model ahead on its own outputs, in compiled code. Each run starts from the function's `x`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from neurolab_ro.control.approximator import Approximator, bound, compiled
from neurolab_ro.utils.types import Array, Function


def roll_out(
    function: Approximator, order: int, plan: Array, offset: float, moves: int
) -> tuple[Array, Array]:
    """The outputs after each input of `plan`, and their derivatives for the first `moves` inputs."""
    y = np.empty(len(plan))
    slopes = np.zeros((len(plan), moves))
    differentiate, arguments = function.differentiation
    compiled(_rolling(differentiate))(plan, offset, y, slopes, order, arguments)
    return y, slopes


class HeldRollout:
    """The output after each of `count` inputs has been held for `steps` steps, and its slope for that input.

    Controllers ask this at every step, so the arrays are made once and bound to the compiled loop.
    """

    def __init__(self, function: Approximator, order: int, steps: int, count: int) -> None:
        self._inputs = np.empty(count)
        self._offset = np.empty(1)
        self._results = np.empty((2, count))
        workspace = (np.empty(len(function.x)), np.empty(steps), np.empty(steps), np.empty((steps, 1)))
        differentiate, arguments = function.differentiation
        self._run = bound(
            _holding(_rolling(differentiate)),
            (self._inputs, self._offset, self._results, workspace, order, function.x, arguments),
        )

    def __call__(self, inputs: Sequence[float], offset: float) -> list[list[float]]:
        self._inputs[:] = inputs
        self._offset[0] = offset
        self._run()
        return self._results.tolist()


@cache
def _rolling(differentiate: Function) -> Function:
    def roll(plan: Array, offset: float, y: Array, slopes: Array, order: int, arguments: Any) -> None:
        x, gradient = arguments[0][0][0], arguments[0][0][3]
        moves = slopes.shape[1]
        for t in range(len(plan)):
            x[order] = plan[t]
            y[t] = differentiate(*arguments) + offset
            for k in range(min(order, t)):
                for move in range(moves):
                    slopes[t, move] += gradient[k] * slopes[t - k - 1, move]
            for k in range(min(len(x) - order, t + 1) if moves else 0):
                slopes[t, min(t - k, moves - 1)] += gradient[order + k]
            for i in range(len(x) - 1, 0, -1):
                x[i] = x[i - 1]
            x[0] = y[t]

    return roll


@cache
def _holding(roll: Function) -> Function:
    def hold(
        inputs: Array, offset: Array, results: Array, workspace: Any, order: int, x: Array, arguments: Any
    ) -> None:
        start, plan, y, slopes = workspace
        for i in range(len(x)):
            start[i] = x[i]
        for k in range(len(inputs)):
            for i in range(len(x)):
                x[i] = start[i]
            for t in range(len(plan)):
                plan[t] = inputs[k]
                slopes[t, 0] = 0.0
            roll(plan, offset[0], y, slopes, order, arguments)
            results[0, k] = y[-1]
            results[1, k] = slopes[-1, 0]

    return hold
