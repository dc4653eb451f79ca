"""A network used as a function of one point, which gives its value and its slopes and can learn there.

A controller calls its networks at every time step, with one sample each time. The checks of an ordinary call
would then take far longer than the arithmetic. So the point has a fixed array, and compiled functions are
bound to that array once.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import bind, cached_kernel
from neurolab_ro.engine.vectors import clear
from neurolab_ro.layers.simplification import is_linear
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Function

MIN_SQUARED_GRADIENT = 1e-12
"""This is added to a gradient's squared length, so that a step of learning never divides by zero."""


class CompilableCall(NamedTuple):
    """A function that compiled code can call, and the arguments to call it with."""

    function: Function
    arguments: tuple[Any, ...]

    def compiled(self) -> Function:
        """Return the function, compiled and with its arguments fixed."""
        return bind(cached_kernel(self.function), *self.arguments)


class _ForwardArrays(NamedTuple):
    """The point x, the two scalings, and the arrays of the network's forward pass."""

    x: Array
    input_centre: Array
    input_spread: Array
    output_centre: float
    output_spread: float
    network_input: Array
    network_output: Array
    layers: Any


class _BackwardArrays(NamedTuple):
    """The slopes at x, and the arrays of the network's backward pass."""

    slopes: Array
    d_signals: Array
    d_network_input: Array
    d_network_output: Array
    layers: Any


@dataclass(frozen=True, eq=False)
class Approximator:
    """A `network` with one output and no memory, between the scalings of its `inputs` and its `output`.

    Write a point into the array `x`, in the user's units. Then `value`, `linearised` and `adapt` work there.
    """

    network: Network
    inputs: Scaling
    output: Scaling

    def __post_init__(self) -> None:
        network = self.network
        if not isinstance(network, Network) or network.outputs != 1 or network.state_size:
            raise PartError(f"An Approximator needs a network with one output and no memory, not {network}.")
        if not _has_columns(self.inputs, network.inputs) or not _has_columns(self.output, 1):
            raise InputError(f"The scalings must have a value for each input and output of {network}.")

    @classmethod
    def fitted(cls, regressor: Any, x: Array, d: Array) -> Self:
        """Train a copy of any of the library's regressors on these examples, and return its network."""
        from sklearn.base import clone

        from neurolab_ro.models.supervised import Regressor

        if not isinstance(regressor, Regressor):
            raise PartError(
                f"regressor must be one from neurolab_ro.models, as models.CMAC(), not {regressor!r}."
            )
        model = clone(regressor).fit(x, d)
        input_scaling = Scaling.none(x) if model.scaling_ is None else model.scaling_
        return cls(model.network_, input_scaling, model.target_scaling_)

    @cached_property
    def is_linear(self) -> bool:
        """The function is linear if all the layers of its network are."""
        return is_linear(self.network)

    @cached_property
    def x(self) -> Array:
        """This is the point at which the methods work. Change it in place."""
        return np.zeros(self.network.inputs)

    @cached_property
    def value(self) -> Function:
        """Call this, with no arguments, for the output at `x`."""
        return self.evaluation.compiled()

    def linearised(self) -> tuple[float, Array]:
        """Return the output at `x`, and its slope with respect to each input."""
        output = self._differentiate()
        return output, self._slopes.copy()

    def adapt(self, error: float, rate: float) -> None:
        """Move the output at `x` by the share `rate` of `error`, with the smallest change of the weights.

            Δw = rate·e·g / |g|²

        e is the error in the network's units, and g is ∂y/∂w. This is the normalised LMS rule, applied to the
        network as linearised in its weights.
        """
        gradient = self._runner.buffers.d_parameters
        gradient.fill(0)
        self._differentiate()  # The backward pass adds ∂y/∂w to `gradient`.
        gradient *= self._can_learn
        wanted_change = rate * error / self.output.spread[0]
        squared_length = gradient @ gradient + MIN_SQUARED_GRADIENT
        self.network.parameters[:] += wanted_change / squared_length * gradient

    @cached_property
    def evaluation(self) -> CompilableCall:
        """This call returns the output at `x`."""
        runner = self._runner
        arrays = _ForwardArrays(
            x=self.x,
            input_centre=np.array(self.inputs.centre, dtype=float),
            input_spread=np.array(self.inputs.spread, dtype=float),
            output_centre=float(self.output.centre[0]),
            output_spread=float(self.output.spread[0]),
            network_input=runner.signals.input,
            network_output=runner.signals.output,
            layers=runner.forward_arrays,
        )
        return CompilableCall(_evaluator(runner.forward), (arrays,))

    @cached_property
    def differentiation(self) -> CompilableCall:
        """This call returns the output at `x`, and also computes the slopes there."""
        runner = self._runner
        gradients = runner.workspace.gradients
        arrays = _BackwardArrays(
            slopes=self._slopes,
            d_signals=gradients.of_signals,
            d_network_input=gradients.input,
            d_network_output=gradients.output,
            layers=runner.workspace.backward_arrays,
        )
        differentiate = _differentiator(self.evaluation.function, runner.backward)
        return CompilableCall(differentiate, (*self.evaluation.arguments, arrays))

    @cached_property
    def _differentiate(self) -> Function:
        return self.differentiation.compiled()

    @cached_property
    def _slopes(self) -> Array:
        return np.zeros(self.network.inputs)

    @cached_property
    def _can_learn(self) -> Flags:
        return self.network.wiring.free()

    @cached_property
    def _runner(self) -> StepwiseRunner:
        network = self.network
        no_samples = Data.plain(np.empty((0, network.inputs)), np.empty((0, 1)))
        return StepwiseRunner(network.wiring, network.parameters, no_samples, to_input=True)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the compiled functions out of a copy, since they are bound to the original's arrays."""
        return {"network": self.network, "inputs": self.inputs, "output": self.output}


def _has_columns(scaling: Scaling, columns: int) -> bool:
    return np.shape(scaling.centre) == (columns,) and np.shape(scaling.spread) == (columns,)


@cache
def _evaluator(forward: Function) -> Function:
    """Return the function that scales x, runs the network, and gives the output in the user's units."""

    def evaluate(arrays: _ForwardArrays) -> float:
        for i in range(len(arrays.x)):
            arrays.network_input[i] = (arrays.x[i] - arrays.input_centre[i]) / arrays.input_spread[i]
        forward(arrays.layers)
        return arrays.output_centre + arrays.output_spread * arrays.network_output[0]

    return evaluate


@cache
def _differentiator(evaluate: Function, backward: Function) -> Function:
    """Return the function that gives the output, and finds its slopes by one backward pass."""

    def differentiate(forward_arrays: _ForwardArrays, backward_arrays: _BackwardArrays) -> float:
        output = evaluate(forward_arrays)
        clear(backward_arrays.d_signals)
        backward_arrays.d_network_output[0] = 1.0
        backward(backward_arrays.layers)
        for i in range(len(backward_arrays.slopes)):
            scaled_slope = backward_arrays.d_network_input[i]
            backward_arrays.slopes[i] = (
                scaled_slope * forward_arrays.output_spread / forward_arrays.input_spread[i]
            )
        return output

    return differentiate
