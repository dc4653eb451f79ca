"""The contract for a layer: what it needs, and what it computes for one sample."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.neuron import Neuron, check_is_neuron
from neurolab_ro.engine.equations.tracing import as_result, noise, run_equations
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Flags, Function, Shape
from neurolab_ro.utils.validation import check_integer

INITIAL_WEIGHT = 0.1
"""Weights start between minus and plus this, which is small enough to saturate no neuron."""


@dataclass(frozen=True)
class Memory:
    """The last `depth` values of a signal, which the network keeps for a layer.

    `of` is "x", "y" or one of the layer's work arrays. It may also be "output", which is the output of the
    whole network. `width` then says how many outputs that has.
    """

    of: str
    depth: int = 1
    width: int | None = None


@dataclass(frozen=True)
class Layout:
    """What a layer needs from the network, for a given number of inputs."""

    outputs: int
    parameters: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The shape of each array that is learned."""
    work: Mapping[str, int] = field(default_factory=dict)
    """The length of each array that `forward` fills on the way to its output."""
    memory: Memory | None = None
    constants: Mapping[str, Any] = field(default_factory=dict)
    """Numbers and arrays that the two functions may name, beside the layer's own fields."""
    masks: Mapping[str, Flags] = field(default_factory=dict)
    """For a parameter, which entries exist. The others are always zero."""
    shape: Shape | None = None
    """The shape of the outputs, for a layer that sees its input's shape.

    Any other sees and gives flat rows.
    """


@dataclass(frozen=True)
class Layer:
    """A description of a layer. The network owns its weights and its state.

    The simplest way to write a layer is `@nl.layer`, which needs only its equations. This class is for one
    whose steps are written by hand, as loops that are compiled.

    A subclass gives `layout` and two static methods, which name the arguments they want, in any order:

    - `forward` reads `x`, its parameters, its fields and `state`, and fills `y` and its work arrays.
      `state[k]` is the remembered signal k + 1 steps ago.
    - `backward` may read all of those, and `d_y`, the gradient of the loss with respect to `y`. It *adds*
      the gradients that follow to `d_x`, `d_state` and `d_<parameter>`. It may skip `d_x` when `needs_d_x`
      is false. A layer without `backward` suits only rules that need no derivative.

    >>> class Gain(Layer):
    ...     def layout(self, inputs):
    ...         return Layout(outputs=inputs, parameters={"gain": (inputs,)})
    ...     @staticmethod
    ...     def forward(gain, x, y):
    ...         y[:] = gain * x
    ...     @staticmethod
    ...     def backward(gain, x, d_y, d_gain, d_x):
    ...         d_gain += d_y * x
    ...         d_x += d_y * gain

    Those two are the fastest way to take one sample at a time. To take many at a time, a layer adds the
    method `equations`, which names the same arguments as `forward` and *returns* y, or a dictionary of y and
    its work arrays. It is written with NumPy, as for `@nl.layer`. If all of a network's layers have one,
    mini-batches run on a tape. Instead, a layer without memory may add `forward_block` and `backward_block`.
    They run as Python, on signals with a column for each sample. `backward_block` *sets* its parameters'
    gradients: summed over the samples or, if they have one more axis, sample by sample.

    A subclass of another layer may give its own `forward` or `backward`. What it inherits never stands in
    for them: inherited equations and batched methods are not used, and an inherited `backward` is refused as
    the derivative of a new `forward`.
    """

    frozen: bool = field(default=False, kw_only=True, repr=False)
    """Whether training leaves the parameters as they are."""

    gives_probabilities: ClassVar[bool] = False
    """Whether the outputs are positive and sum to one, as cross-entropy requires."""

    def layout(self, inputs: int) -> Layout:
        """Return the sizes of the outputs, the parameters, the work arrays and the memory."""
        raise PartError(f"{type(self).__name__} needs a method layout(self, inputs) that returns a Layout.")

    def initial(self, inputs: int, rng: np.random.Generator) -> Mapping[str, ArrayLike]:
        """Return the first value of each parameter: small and random, unless a subclass knows better."""
        shapes = self.layout(inputs).parameters
        return {name: rng.uniform(-INITIAL_WEIGHT, INITIAL_WEIGHT, shape) for name, shape in shapes.items()}

    def layout_for(self, input_shape: Shape) -> Layout:
        """Return the layout for an input of this shape. Unless a subclass knows better, that is flattened."""
        return self.checked_layout(math.prod(input_shape))

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> Mapping[str, ArrayLike]:
        """Return the first value of each parameter, for an input of this shape."""
        return self.initial(math.prod(input_shape), rng)

    def check_inputs(self, name: str, x: Array) -> None:
        """Refuse a user's data, called `name`, that this layer cannot take as a network's first."""

    def signals(self, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return what the layer's equations give, by name: y, and perhaps some work arrays."""
        returned = self.run_equations(arguments)
        signals = returned if isinstance(returned, Mapping) else {"y": returned}
        return {name: as_result(type(self).__name__, value) for name, value in signals.items()}

    def run_equations(self, arguments: Mapping[str, Any]) -> Any:
        """Call `equations` with what it names: these arguments, its `noise`, or the layer's fields."""
        layer_name = type(self).__name__
        equations = getattr(self, "equations", None)
        if equations is None:
            raise PartError(f"{layer_name} needs a method equations(self, x) that returns its output.")
        named = {}
        for name in argument_names(equations)[hasattr(equations, "__self__") :]:
            if name in arguments:
                named[name] = arguments[name]
            elif name == "noise":
                shape = arguments["x"].shape
                named[name] = noise(shape) if arguments["training"] else np.full(shape, 0.5)
            elif hasattr(self, name):
                named[name] = getattr(self, name)
            else:
                raise PartError(
                    f"The equations of {layer_name} name {name!r}, which is no parameter or field."
                )
        return run_equations(layer_name, equations, named)

    def checked_layout(self, inputs: int) -> Layout:
        """Return the layout, provided that a network can safely be built from it."""
        return self._checked(self.layout(inputs))

    def _checked(self, layout: Layout) -> Layout:
        name = type(self).__name__
        if not isinstance(layout, Layout):
            raise PartError(f"{name}.layout must return a Layout.")
        sizes = [layout.outputs, *layout.work.values()]
        for parameter, shape in layout.parameters.items():
            if not isinstance(shape, tuple | list):
                raise PartError(f"The shape of {name}'s {parameter} must be a tuple, as (3,), not {shape!r}.")
            sizes.extend(shape)
        if layout.memory:
            sizes.append(layout.memory.depth)
        description = f"Each size in the layout of {name}"
        for size in sizes:
            check_integer(description, size, 0)
        names = ["x", "y", "state", *layout.work, *layout.parameters]
        if len(set(names)) < len(names):
            raise PartError(f"The layout of {name} gives one name to two arrays, among {names}. Rename one.")
        return layout


class NeuronLayer(Layer):
    """A layer with a field `neuron`, whose function and derivative its `forward` and `backward` may name.

    They call them as `activation(v, *neuron_settings)` and `derivative(v, y, *neuron_settings)`.
    """

    neuron: Neuron

    def checked_layout(self, inputs: int) -> Layout:
        """Return the layout, provided that the layer has a neuron."""
        check_is_neuron(getattr(self, "neuron", None))
        return super().checked_layout(inputs)

    @property
    def activation(self) -> Function:
        return self.neuron.function

    @property
    def derivative(self) -> Function:
        return self.neuron.require_derivative()

    @property
    def neuron_settings(self) -> tuple[float, ...]:
        return self.neuron.values


@dataclass(frozen=True)
class Identity(Layer):
    """Passes its inputs on unchanged. Beside another branch of a `Parallel`, it is a shortcut around that."""

    def layout(self, inputs: int) -> Layout:
        return Layout(outputs=inputs)

    def layout_for(self, input_shape: Shape) -> Layout:
        layout = super().layout_for(input_shape)
        return replace(layout, shape=input_shape) if layout.outputs == math.prod(input_shape) else layout

    def equations(self, x: Array) -> Array:
        return x

    @staticmethod
    def forward(x: Array, y: Array) -> None:
        for i in range(len(x)):
            y[i] = x[i]

    @staticmethod
    def backward(d_y: Array, d_x: Array) -> None:
        for i in range(len(d_x)):
            d_x[i] += d_y[i]

    def forward_block(self, x: Array, y: Array) -> None:
        y[...] = x

    def backward_block(self, d_y: Array, d_x: Array) -> None:
        d_x += d_y
