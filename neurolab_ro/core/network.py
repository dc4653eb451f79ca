"""A network: layers with their weights. Networks also join in series, in parallel and in a loop."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurolab_ro.core.branches import Parallel
from neurolab_ro.core.layer import Identity, Layer
from neurolab_ro.core.loops.runner import StepwiseRunner, is_hand_written, make_runner, tape_runner
from neurolab_ro.core.losses import squared
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.structure import Branches, Subnetwork
from neurolab_ro.engine.threads import one_blas_thread_for
from neurolab_ro.engine.wiring import Wiring, check_finite
from neurolab_ro.utils.data import Data, is_several, is_stack_of_sequences
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array, Seed, Shape
from neurolab_ro.utils.validation import check_array, check_integer, check_random_state, is_all_finite

IDENTITY = Identity()


class Network(Saveable):
    """Layers applied in turn to `inputs` numbers, or to an array of that shape, such as (1, 28, 28).

    >>> from neurolab_ro import layers, neurons
    >>> net = Network(2, [layers.Dense(1, neurons.step)])
    >>> net.layers[0].weights = [[1, 1]]
    >>> net.layers[0].bias = -1.5
    >>> net([[0, 1], [1, 1]])
    array([[0.],
           [1.]])

    With `bypass`, the last layer that has weights also sees what the first one sees. These are direct
    connections from the inputs to the output neurons, and their weights are the last columns of that layer's.

    In the list, another network or a `Parallel` may stand wherever a layer does. Such a part starts with the
    weights that it has, and the original stays as it is. After a `layers.Feedback`, the rest is in a loop.

    `dtype` is the type of the weights and the outputs. With "float32", mini-batches run about twice as fast,
    and are exact to about 7 digits.
    """

    def __init__(
        self,
        inputs: int | Shape,
        layers: Iterable[Any],
        *,
        bypass: bool = False,
        dtype: DTypeLike = "float64",
        random_state: Seed = 0,
    ) -> None:
        parts: list[Network] = []
        description = Subnetwork(_checked_inputs(inputs), _describe(layers, parts), bool(bypass))
        self._set_up(description, _checked_dtype(dtype))
        layers_of_parts: set[int] = set()
        for part, wired in zip(parts, self.wiring.parts, strict=True):
            self._parameters[wired.parameters] = part.parameters
            layers_of_parts.update(wired.layers)
        rng = check_random_state(random_state)
        for k, place in enumerate(self.wiring.places):
            if k not in layers_of_parts:
                for name, values in place.layer.initial_for(place.input_shape, rng).items():
                    place.view(name, self._parameters)[...] = values

    def _set_up(self, description: Subnetwork, dtype: np.dtype) -> None:
        self.wiring = Wiring(description, IDENTITY)
        """The plan that says where each layer's weights and signals lie."""
        self._parameters = np.zeros(self.wiring.parameter_count, dtype)
        self.learning: dict[str, Any] = {}
        """What the last training run left for the next one to continue from."""

    @classmethod
    def _around(cls, description: Subnetwork, parameters: Array) -> Self:
        """Return the network of this description whose weights are this very array."""
        network = cls.__new__(cls)
        network._set_up(description, parameters.dtype)
        if np.shape(parameters) != network._parameters.shape:
            raise InputError(f"{network} needs {len(network._parameters)} weights")
        network._parameters = parameters
        return network

    @property
    def inputs(self) -> int:
        return self.wiring.inputs

    @property
    def outputs(self) -> int:
        return self.wiring.outputs

    @property
    def input_shape(self) -> Shape:
        return self.wiring.description.input_shape

    @property
    def output_shape(self) -> Shape:
        return self.wiring.output_shape

    @property
    def dtype(self) -> np.dtype:
        return self._parameters.dtype

    @property
    def state_size(self) -> int:
        """How many numbers the network remembers from one time step to the next."""
        return len(self.wiring.sources)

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
        """Each layer with its parameters, to read and to assign. The parts' layers are among them."""
        return tuple(LayerView(self, place) for place in self.wiring.places)

    @property
    def parts(self) -> tuple[Self, ...]:
        """The networks that this one was made of, in order. Their weights are views of this one's."""
        return tuple(
            self._around(part.description, self.parameters[part.parameters]) for part in self.wiring.parts
        )

    def frozen(self) -> Self:
        """Return a copy whose weights do not learn. Gradients still pass through it to other parts."""
        return self._around(replace(self.wiring.description, frozen=True), self.parameters.copy())

    def before(self, layer: int) -> Self:
        """Return a copy of what stands before this position in the list that the network was built from."""
        return self._section(slice(None, self._check_position(layer, beyond_last=1)))

    def after(self, layer: int) -> Self:
        """Return a copy of what stands after this position in the list that the network was built from."""
        return self._section(slice(self._check_position(layer) + 1, None))

    def _check_position(self, layer: int, beyond_last: int = 0) -> int:
        """Return a position in the network's list. A negative one counts from the end."""
        count = len(self.wiring.description.entries)
        position = check_integer("layer", layer, -count, count - 1 + beyond_last)
        return position + count if position < 0 else position

    def _section(self, section: slice) -> Self:
        """Return a copy of a run of the entries, provided that it computes what it does here."""
        whole = self.wiring.description
        positions = range(len(whole.entries))[section]
        if not positions:
            raise InputError(f"{self} has no layers there.")
        bypass = self.wiring.entry_bypass
        has_bypass = bypass is not None and bypass.target in positions
        if bypass and has_bypass and bypass.source not in positions:
            raise InputError(f"{self} cannot be cut there, since its bypass would lose its source.")
        start = self.wiring.boundaries[positions.start]
        stop = self.wiring.boundaries[positions.stop]
        if self.wiring.cuts_a_loop(start.layers, stop.layers):
            raise InputError(
                f"{self} cannot be cut there, since its feedback would lose its source. To see what a layer "
                'receives, use network.signal(x, layer, "x").'
            )
        description = Subnetwork(
            _checked_inputs(start.shape), whole.entries[section], has_bypass, whole.frozen
        )
        return self._around(description, self.parameters[start.parameters : stop.parameters].copy())

    def data(self, x: Any, d: Any = None, prefix: str = "", dtype: DTypeLike = np.float64) -> Data:
        """Return inputs and targets, checked against this network's sizes."""
        data = Data.checked(x, d, self.input_shape, self.output_shape, self.state_size, prefix, dtype)
        self.wiring.places[0].layer.check_inputs(f"{prefix}x", data.x)
        return data

    def __call__(self, x: Any) -> Any:
        """Return the outputs, a row for each row of `x`, from zero state. Several sequences give a list."""
        data = self.data(x, dtype=self.dtype)
        y = self._shaped(_finite(self.respond(data)))
        if self.state_size and is_stack_of_sequences(x, self.input_shape):
            return y.reshape(*x.shape[:2], *self.output_shape)
        return data.split(y) if is_several(x) else y

    def _shaped(self, y: Array) -> Array:
        """Return flat rows of outputs in the shape and the type of this network's."""
        return y.astype(self.dtype, copy=False).reshape(len(y), *self.output_shape)

    def respond(self, data: Data) -> Array:
        """Return the outputs for data that is already checked."""
        with one_blas_thread_for(len(data.x) * len(self._parameters)), np.errstate(all="ignore"):
            return make_runner(self.wiring, self.parameters, data).outputs()

    def run(self, x: Any, state: ArrayLike | None = None) -> tuple[Array, Array]:
        """Return the outputs for one sequence and the state after it, from `state` or else from zero."""
        data = self.data(x)
        if len(data.lengths) > 1:
            raise InputError("run takes one sequence. Call it once for each, or call the network itself.")
        if state is not None:
            _assign("state", data.states[0], state)
        arguments = (self.wiring, self.parameters, data)
        on_a_tape = None if is_hand_written(self.wiring, self.parameters) else tape_runner(*arguments)
        runner = on_a_tape or StepwiseRunner(*arguments)
        return self._shaped(_finite(runner.outputs())), runner.state.copy()

    def signal(self, x: Any, layer: int, name: str) -> Array:
        """Return one of a layer's signals, such as its net input "v", with a row for each row of `x`."""
        places = self.wiring.places
        if check_integer("layer", layer, -len(places)) >= len(places) or not places[layer].has(name):
            raise InputError(f"{self} has no layer {layer} with a signal {name!r}.")
        wiring = self.wiring.tapped(layer, name)
        runner_for = StepwiseRunner if is_hand_written(wiring, self.parameters) else make_runner
        values = runner_for(wiring, self.parameters, self.data(x)).outputs()
        shape = {"x": places[layer].input_shape, "y": places[layer].layout.shape}.get(
            name
        ) or wiring.output_shape
        return values.reshape(len(values), *shape)

    def gradient(self, x: Any, d: Any) -> Array:
        """Return the gradient of ½Σe², summed over all rows, with respect to `parameters`."""
        _, gradient = make_runner(self.wiring, self.parameters, self.data(x, d)).gradient(squared)
        return gradient * self.wiring.exists

    def jacobian(self, x: Any) -> Array:
        """Return dy/dw, with the shape (samples, outputs, parameters). It follows every path through time."""
        data = self.data(x)
        data = replace(data, d=np.zeros((len(data.x), self.outputs)))
        runner = StepwiseRunner(self.wiring, self.parameters, data)
        blocks = [block[:, :-1].copy() for block in runner.jacobian()]  # The last column holds the errors.
        return np.concatenate(blocks).reshape(len(data.x), self.outputs, -1) * self.wiring.exists

    def __repr__(self) -> str:
        return repr(self.wiring.description)

    def to_saved(self) -> dict[str, Any]:
        """Return the description, the weights, and what the last training run left."""
        check_finite(self.parameters)  # Otherwise a file that cannot be loaded would replace one that can.
        description = self.wiring.description
        return {
            "inputs": description.inputs,
            "layers": list(description.entries),
            "bypass": description.bypass,
            "frozen": description.frozen,
            "parameters": self.parameters,
            "learning": self.learning,
        }

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the network around the saved weights."""
        inputs = _checked_inputs(saved["inputs"])
        description = Subnetwork(inputs, tuple(saved["layers"]), saved["bypass"], saved.get("frozen", False))
        dtype = np.float32 if np.asarray(saved["parameters"]).dtype == np.float32 else np.float64
        network = cls._around(description, check_array("parameters", saved["parameters"], dtype=dtype))
        network.learning = dict(saved["learning"])
        return network


def _checked_inputs(inputs: Any) -> int | Shape:
    """Return a number of inputs, or a shape that has several axes."""
    if not isinstance(inputs, tuple | list) or not inputs:
        return check_integer("inputs", inputs, 0)
    if len(inputs) == 1:
        return check_integer("inputs", inputs[0], 0)
    return tuple(check_integer("Each length in the shape of the inputs", length) for length in inputs)


def _checked_dtype(dtype: Any) -> np.dtype:
    for allowed in (np.dtype(np.float64), np.dtype(np.float32)):
        with suppress(TypeError):  # NumPy knows no such type.
            if allowed == dtype:
                return allowed
    raise InputError(f'dtype must be "float64" or "float32", not {dtype!r}.')


def _describe(entries: Any, parts: list[Network]) -> tuple[Any, ...]:
    """Describe a list of entries without their weights, and add the networks among them to `parts`."""
    listed = list(entries) if isinstance(entries, Iterable) else []
    if any(isinstance(entry, LayerView) for entry in listed):
        raise PartError(
            "These layers belong to another network. Put that network itself in the list, or use "
            "layer.description for a new layer of the same kind."
        )
    for entry in listed:
        if isinstance(entry, type) and issubclass(entry, Layer):
            raise PartError(
                f"layers holds the class {entry.__name__}. Call it with its settings, as "
                f"{entry.__name__}(...)."
            )
    if not listed or not all(isinstance(entry, Layer | Network | Parallel) for entry in listed):
        raise PartError(
            f"layers must be a list of layers, as [layers.Dense(3, neurons.tanh)], not {entries}."
        )
    described: list[Any] = []
    for entry in listed:
        if isinstance(entry, Layer):
            described.append(entry)
        elif isinstance(entry, Network):
            described.append(entry.wiring.description)
            parts.append(entry)
        else:
            branches = tuple(_describe(branch, parts) for branch in entry.branches)
            described.append(Branches(branches, entry.merge))
    return tuple(described)


class LayerView:
    """A layer of a network. Its parameters are attributes, beside the fields of its `description`."""

    def __init__(self, network: Network, place: Place) -> None:
        vars(self).update(_network=network, _place=place, description=place.layer, inputs=place.inputs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._place.parameters:
            return self._place.view(name, self._network.parameters)
        if name == "frozen":  # A layer is also frozen if it is in a frozen network.
            return self._place.frozen
        return getattr(self._place.layer, name)

    def __setattr__(self, name: str, values: ArrayLike) -> None:
        if name not in self._place.parameters:
            raise AttributeError(f"Only {list(self._place.parameters)} can be assigned, not {name!r}.")
        _assign(name, getattr(self, name), values)

    def __repr__(self) -> str:
        return repr(self._place.layer)


def _assign(name: str, target: Array, values: ArrayLike) -> None:
    """Fill an array in place, from one number or from values of its shape."""
    values = check_array(name, values, dtype=target.dtype)
    if values.ndim and values.squeeze().shape != target.squeeze().shape:
        raise InputError(
            f"{name} has shape {target.shape}, so it cannot take values of shape {values.shape}."
        )
    target[...] = values.reshape(target.shape) if values.ndim else values


def _finite(y: Array) -> Array:
    if not is_all_finite(y):
        raise DivergenceError(
            f"The network's output is not finite in row {np.argwhere(~np.isfinite(y))[0, 0]}: its weights "
            "are huge, its feedback is unstable, or a neuron is undefined there."
        )
    return y
