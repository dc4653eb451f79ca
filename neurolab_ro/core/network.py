"""A stack of layers with its weights."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.stepwise import Stepwise
from neurolab_ro.engine.blockwise import engine
from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.engine.wiring import Place, Wiring, check_finite
from neurolab_ro.utils.data import Data, is_several
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_array, check_integer, check_random_state


class Network(Saveable):
    """Layers applied in turn to `inputs` numbers.

    With `bypass`, the last layer that has weights also sees what the first one sees: direct connections
    from the inputs to the output neurons, whose weights are the last columns of that layer's.

    >>> from neurolab_ro import layers, neurons
    >>> net = Network(2, [layers.Dense(1, neurons.step)])
    >>> net.layers[0].weights = [[1, 1]]
    >>> net.layers[0].bias = -1.5
    >>> net([[0, 1], [1, 1]])
    array([[0.],
           [1.]])
    """

    def __init__(
        self, inputs: int, layers: Iterable[Layer], *, bypass: bool = False, random_state: Seed = 0
    ) -> None:
        stack = list(layers) if isinstance(layers, Iterable) else []
        if not stack or not all(isinstance(layer, Layer) for layer in stack):
            raise PartError(
                f"layers must be a list of layers, as [layers.Dense(3, neurons.tanh)], not {layers}."
            )
        self.wiring = Wiring(check_integer("inputs", inputs, 0), stack, bypass)
        self._parameters = np.zeros(self.wiring.parameter_count)
        self.learning: dict[str, Any] = {}
        """What the last training run left for the next one to continue from."""
        rng = check_random_state(random_state)
        for place in self.wiring.places:
            for name, values in place.layer.initial(place.inputs, rng).items():
                place.view(name, self._parameters)[...] = values

    @property
    def inputs(self) -> int:
        return self.wiring.inputs

    @property
    def outputs(self) -> int:
        return self.wiring.outputs

    @property
    def parameters(self) -> Array:
        """All weights and biases in one vector, layer by layer. Connections that a mask removes are zero."""
        if len(self.wiring.absent):
            self._parameters[self.wiring.absent] = 0
        return self._parameters

    @parameters.setter
    def parameters(self, values: ArrayLike) -> None:
        _assign("parameters", self._parameters, values)

    @property
    def layers(self) -> tuple["LayerView", ...]:
        """Each layer with its parameters, as views that can be read and assigned."""
        return tuple(LayerView(self, place) for place in self.wiring.places)

    def data(self, x: Any, d: Any = None, prefix: str = "") -> Data:
        """Inputs and targets, checked against this network's sizes."""
        return Data.checked(x, d, self.inputs, self.outputs, len(self.wiring.sources), prefix)

    def __call__(self, x: Any) -> Any:
        """The outputs, a row for each row of `x`, from zero state. Several sequences give a list."""
        data = self.data(x)
        y = _finite(self.respond(data))
        return np.split(y, data.lengths.cumsum()[:-1]) if is_several(x) else y

    def respond(self, data: Data) -> Array:
        """The outputs for data that is already checked."""
        large = len(data.x) * len(self._parameters) > 200_000  # BLAS starts no threads for less
        with one_blas_thread() if large else nullcontext(), np.errstate(all="ignore"):
            return engine(self.wiring, self.parameters, data).outputs()

    def run(self, x: Any, state: ArrayLike | None = None) -> tuple[Array, Array]:
        """The outputs for one sequence and the state after it, from `state` or else from zero."""
        data = self.data(x)
        if len(data.lengths) > 1:
            raise InputError("run takes one sequence. Call it once for each, or call the network itself.")
        if state is not None:
            _assign("state", data.states[0], state)
        steps = Stepwise(self.wiring, self.parameters, data)
        return _finite(steps.outputs()), steps.state.copy()

    def signal(self, x: Any, layer: int, name: str) -> Array:
        """One of a layer's signals, such as its net input "v", with a row for each row of `x`."""
        places = self.wiring.places
        if check_integer("layer", layer, -len(places)) >= len(places) or not places[layer].has(name):
            raise InputError(f"{self} has no layer {layer} with a signal {name!r}.")
        return Stepwise(self.wiring.tapped(layer, name), self.parameters, self.data(x)).outputs()

    def gradient(self, x: Any, d: Any) -> Array:
        """The gradient of ½Σe², summed over all rows, with respect to `parameters`."""
        return engine(self.wiring, self.parameters, self.data(x, d)).gradient()[1] * self.wiring.exists

    def jacobian(self, x: Any) -> Array:
        """dy/dw, with the shape (samples, outputs, parameters). It follows every path through time."""
        data = self.data(x)
        data = replace(data, d=np.zeros((len(data.x), self.outputs)))
        blocks = [block[:, :-1].copy() for block in Stepwise(self.wiring, self.parameters, data).jacobian()]
        return np.concatenate(blocks).reshape(len(data.x), self.outputs, -1) * self.wiring.exists

    def before(self, layer: int) -> Self:
        """A copy of the layers below the given one, whose outputs are what that layer receives."""
        stack = [place.layer for place in self.wiring.places[:layer]]
        joined = self.wiring.bypass is not None and layer > self.wiring.bypass[1]
        part = type(self)(self.inputs, stack, bypass=joined, random_state=0)
        part.parameters = self.parameters[: len(part.parameters)]
        return part

    def __repr__(self) -> str:
        stack = [place.layer for place in self.wiring.places]
        return f"Network({self.inputs}, {stack}{', bypass=True' if self.wiring.bypass else ''})"

    def to_saved(self) -> dict[str, Any]:
        check_finite(self.parameters)  # or a file that cannot be loaded would replace one that can
        return {
            "inputs": self.inputs,
            "layers": [place.layer for place in self.wiring.places],
            "bypass": bool(self.wiring.bypass),
            "parameters": self.parameters,
            "learning": self.learning,
        }

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        network = cls(saved["inputs"], saved["layers"], bypass=saved["bypass"], random_state=0)
        if np.shape(saved["parameters"]) != network.parameters.shape:
            raise InputError(f"{network} needs {len(network.parameters)} weights")
        network.parameters = saved["parameters"]
        network.learning = dict(saved["learning"])
        return network


class LayerView:
    """A layer of a network. Its parameters are attributes, beside the fields of its `description`."""

    def __init__(self, network: Network, place: Place) -> None:
        vars(self).update(_network=network, _place=place, description=place.layer, inputs=place.inputs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._place.parameters:
            return self._place.view(name, self._network.parameters)
        return getattr(self._place.layer, name)

    def __setattr__(self, name: str, values: ArrayLike) -> None:
        if name not in self._place.parameters:
            raise AttributeError(f"Only {list(self._place.parameters)} can be assigned, not {name!r}.")
        _assign(name, getattr(self, name), values)

    def __repr__(self) -> str:
        return repr(self._place.layer)


def _assign(name: str, target: Array, values: ArrayLike) -> None:
    values = check_array(name, values)
    if values.ndim and values.squeeze().shape != target.squeeze().shape:
        raise InputError(
            f"{name} has shape {target.shape}, so it cannot take values of shape {values.shape}."
        )
    target[...] = values.reshape(target.shape) if values.ndim else values


def _finite(y: Array) -> Array:
    if not np.isfinite(y).all():
        raise DivergenceError(
            f"The network's output is not finite in row {np.argwhere(~np.isfinite(y))[0, 0]}: its weights "
            "are huge, its feedback is unstable, or a neuron is undefined there."
        )
    return y
