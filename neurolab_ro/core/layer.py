"""The contract for a layer: what it needs, and two functions of one sample."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.engine.compilation import argument_names, jitable
from neurolab_ro.engine.overriding import distance, is_library_class, overrides
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Flags, Function


@dataclass(frozen=True)
class Memory:
    """The last `depth` values of a signal, which the network keeps for a layer.

    `of` is "x", "y" or one of the layer's work arrays; or "output", the whole network's, of size `width`.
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


@dataclass(frozen=True)
class Layer:
    """A description of a layer. The network owns its weights and its state.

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

    For speed, a layer without memory may add the methods `forward_block` and `backward_block`. They run as
    Python and name the same arguments, but each signal has one column a sample. `backward_block` *sets* its
    parameters' gradients: summed over the samples or, if they have one more axis, sample by sample.

    A subclass of another layer may give its own `forward` or `backward`. What it inherits never stands in
    for them: inherited batched methods are not used, and an inherited `backward` is refused as the derivative
    of a new `forward`.
    """

    frozen: bool = field(default=False, kw_only=True, repr=False)
    """Whether training leaves the parameters as they are."""

    gives_probabilities: ClassVar[bool] = False
    """Whether the outputs are positive and sum to one, as cross-entropy requires."""

    def layout(self, inputs: int) -> Layout:
        """The sizes of the outputs, the parameters, the work arrays and the memory."""
        raise PartError(f"{type(self).__name__} needs a method layout(self, inputs) that returns a Layout.")

    def initial(self, inputs: int, rng: np.random.Generator) -> Mapping[str, ArrayLike]:
        """The starting value of each parameter: small and random, unless a subclass knows better."""
        return {name: rng.uniform(-0.1, 0.1, shape) for name, shape in self.layout(inputs).parameters.items()}

    def forward_function(self) -> Function:
        """`forward`, ready to compile. A layer that builds it from other parts overrides this."""
        return self._function("forward", "Write it as a static method that fills y.")

    def backward_function(self) -> Function:
        """`backward`, ready to compile."""
        advice = "No gradient can pass through it: give it one, or use a rule that needs no derivative."
        return self._function("backward", advice)

    def _function(self, name: str, advice: str) -> Function:
        if getattr(self, name, None) is None:
            raise PartError(f"{type(self).__name__} has no {name} function. {advice}")
        if hasattr(getattr(self, name), "__self__"):
            raise PartError(f"{type(self).__name__}.{name} must be a @staticmethod, without self.")
        return jitable(getattr(self, name))


FORWARD = ("forward", "forward_function")
BACKWARD = ("backward", "backward_function")
SIZES = ("layout", "__post_init__")
"""The methods that decide how large a layer's arrays are."""


def forward_of(layer: Layer) -> Function:
    """The forward function that runs: a subclass's own `forward` comes before an inherited one."""
    if is_library_class(type(layer)):
        return layer.forward_function()
    if distance(layer, "forward") < distance(layer, "forward_function"):
        return Layer.forward_function(layer)
    return _checked_if_resized(layer, layer.forward_function())


def backward_of(layer: Layer) -> Function:
    """The backward function that runs, provided that it was written for the forward one."""
    if distance(layer, *FORWARD) < distance(layer, *BACKWARD):
        raise PartError(
            f"{type(layer).__name__} has no backward function for its own forward, and an inherited one "
            "would be another function's gradient. Give it one, or use a rule that needs no derivative."
        )
    if distance(layer, "backward") < distance(layer, "backward_function"):
        return Layer.backward_function(layer)
    return _checked_if_resized(layer, layer.backward_function())


def _checked_if_resized(layer: Layer, function: Function) -> Function:
    """The library's functions trust its own layouts. Under a user's, their indices are checked."""
    return jitable(function, checked=True) if overrides(layer, *SIZES) else function


def is_batched(layer: Layer) -> bool:
    """Whether the layer has batched methods that were written for its present functions and sizes."""
    if not hasattr(layer, "forward_block"):
        return False
    if is_library_class(type(layer)):
        return True
    if distance(layer, *FORWARD, *SIZES) < distance(layer, "forward_block"):
        return False
    if distance(layer, *BACKWARD) < distance(layer, "backward_block"):
        return False
    resized = distance(layer, *SIZES) < distance(layer, "backward_block")
    return not (resized and hasattr(layer, "backward_block"))


def fills(layer: Layer, name: str) -> bool:
    """Whether the forward function names a work array. A subclass's may leave an inherited one at zero."""
    return not overrides(layer, *FORWARD) or name in argument_names(forward_of(layer))
