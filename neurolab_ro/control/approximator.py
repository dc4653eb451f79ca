"""A network as a function of one point: its value, its slopes, and a step of learning."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import bind, kernel
from neurolab_ro.engine.vectors import clear
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function


@dataclass(frozen=True, eq=False)
class Approximator:
    """A static network with one output, between two scalings. Its methods work at the point `x`."""

    network: Network
    inputs: Scaling
    output: Scaling

    def __post_init__(self) -> None:
        network = self.network
        if not isinstance(network, Network) or network.outputs != 1 or len(network.wiring.sources):
            raise PartError(f"An Approximator needs a network with one output and no memory, not {network}.")
        for scaling, size in (self.inputs, network.inputs), (self.output, 1):
            if np.shape(scaling.centre) != (size,) or np.shape(scaling.spread) != (size,):
                raise InputError(f"The scalings must have a value for each input and output of {network}.")

    @classmethod
    def fitted(cls, regressor: Any, x: Array, d: Array) -> Self:
        """From a copy of any of the library's regressors, trained on these examples."""
        from sklearn.base import clone

        from neurolab_ro.models.supervised import Regressor

        if not isinstance(regressor, Regressor):
            raise PartError(
                f"regressor must be one from neurolab_ro.models, as models.CMAC(), not {regressor!r}."
            )
        model = clone(regressor).fit(x, d)
        return cls(model.network_, model.scaling_ or Scaling.none(x), model.target_scaling_)

    @cached_property
    def is_one_layer(self) -> bool:
        return len(self.network.layers) == 1

    @cached_property
    def _steps(self) -> StepwiseRunner:
        network = self.network
        return StepwiseRunner(
            network.wiring,
            network.parameters,
            Data.plain(np.empty((0, network.inputs)), np.empty((0, 1))),
            to_input=True,
        )

    @cached_property
    def _point(self) -> Array:
        """The rows x, its centre, its spread, and the slopes at x."""
        point = np.zeros((4, self.network.inputs))
        point[1], point[2] = self.inputs.centre, self.inputs.spread
        return point

    @cached_property
    def x(self) -> Array:
        return self._point[0]

    @cached_property
    def evaluation(self) -> tuple[Function, tuple[Any, ...]]:
        """A function for compiled code that gives the value, and its arguments."""
        steps, units = self._steps, (float(self.output.centre[0]), float(self.output.spread[0]))
        return _evaluation(steps.forward), (
            self._point,
            steps.signals.input,
            steps.signals.output,
            steps.forward_arrays,
            *units,
        )

    @cached_property
    def differentiation(self) -> tuple[Function, tuple[Any, ...]]:
        """The same for the value and the slopes."""
        backward = self._steps.backward
        own = self._steps.workspace.gradients
        gradients = (own.all, own.output, own.input, self._steps.workspace.backward_arrays)
        return _differentiation(self.evaluation[0], backward), (self.evaluation[1], *gradients)

    @cached_property
    def value(self) -> Function:
        """Call it for the output at `x`."""
        return bound(*self.evaluation)

    @cached_property
    def _differentiate(self) -> Function:
        return bound(*self.differentiation)

    def linearised(self) -> tuple[float, Array]:
        """The output at `x`, and its slope for each input."""
        return self._differentiate(), self._point[3].copy()

    def adapt(self, error: float, rate: float) -> None:
        """Move the output at `x` by the share `rate` of `error`, with the least change of the weights."""
        gradient = self._steps.buffers.d_parameters
        gradient.fill(0)
        self._differentiate()
        gradient *= self._free
        self.network.parameters[:] += (
            rate * error / self.output.spread[0] / (gradient @ gradient + 1e-12) * gradient
        )

    @cached_property
    def _free(self) -> np.ndarray:
        return self.network.wiring.free()

    def __getstate__(self) -> dict[str, Any]:
        return {"network": self.network, "inputs": self.inputs, "output": self.output}


def bound(function: Function, arguments: tuple[Any, ...]) -> Function:
    """`function`, compiled and with its arguments fixed."""
    return bind(compiled(function), *arguments)


compiled = cache(kernel)


@cache
def _evaluation(forward: Function) -> Function:
    def evaluate(
        point: Array, inputs: Array, output: Array, layers: Any, centre: float, spread: float
    ) -> float:
        for i in range(len(inputs)):
            inputs[i] = (point[0, i] - point[1, i]) / point[2, i]
        forward(layers)
        return centre + spread * output[0]

    return evaluate


@cache
def _differentiation(evaluate: Function, backward: Function) -> Function:
    def differentiate(
        evaluation: Any, d_signals: Array, d_output: Array, d_inputs: Array, d_layers: Any
    ) -> float:
        value, point = evaluate(*evaluation), evaluation[0]
        clear(d_signals)
        d_output[0] = 1.0
        backward(d_layers)
        for i in range(len(d_inputs)):
            point[3, i] = d_inputs[i] * evaluation[5] / point[2, i]
        return value

    return differentiate
