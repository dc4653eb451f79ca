"""Where each layer's numbers live.

A network has one vector of parameters and, at each time step, one vector of signals: the input, every
layer's output and work arrays, and the state. A layer's arguments are views of those two vectors, and its
gradients are the same views of two more. Connecting layers is then just letting their views overlap.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from neurolab_ro.core.layer import Layer, Layout, fills
from neurolab_ro.engine.compilation import argument_names
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Function
from neurolab_ro.utils.validation import check_integer

MAX_PARAMETERS, MAX_STATE = 100_000_000, 2_000_000

Span = tuple[slice, tuple[int, ...]]


@dataclass(frozen=True)
class Place:
    """One layer in a network: the span and shape of each parameter and each signal that it can name."""

    layer: Layer
    layout: Layout
    inputs: int
    parameters: dict[str, Span]
    signals: dict[str, Span]

    @property
    def feeds_back(self) -> bool:
        """Whether the layer remembers the whole network's output."""
        return self.layout.memory is not None and self.layout.memory.of == "output"

    def has(self, signal: str) -> bool:
        """Whether the layer has this signal, and something gives it a value."""
        return signal in self.signals and (signal not in self.layout.work or fills(self.layer, signal))

    def view(self, name: str, parameters: NDArray[Any]) -> NDArray[Any]:
        span, shape = self.parameters[name]
        return parameters[span].reshape(shape + parameters.shape[1:])

    def signal(self, name: str, signals: Array) -> Array:
        span, shape = self.signals[name]
        return signals[span] if len(shape) == 1 else signals[span].reshape(shape)


@dataclass(frozen=True)
class Buffers:
    """The four vectors. Signals and per-sample gradients may have a second axis, over samples."""

    parameters: Array
    signals: Array
    d_parameters: Array
    d_signals: Array

    def arguments(self, function: Function, place: Place, needs_d_x: bool = True) -> tuple[Any, ...]:
        """The arguments that one of a layer's functions names."""
        names = argument_names(function)[hasattr(function, "__self__") :]
        return tuple([needs_d_x if name == "needs_d_x" else self.find(name, place) for name in names])

    def find(self, name: str, place: Place) -> Any:
        if name in place.signals:
            return place.signal(name, self.signals)
        if name in place.parameters:
            return place.view(name, self.parameters)
        if name.startswith("d_") and name[2:] in place.signals:
            return place.signal(name[2:], self.d_signals)
        if name.startswith("d_") and name[2:] in place.parameters:
            return place.view(name[2:], self.d_parameters)
        if name in place.layout.constants:
            return place.layout.constants[name]
        if hasattr(place.layer, name):
            return getattr(place.layer, name)
        known = ", ".join([*place.signals, *place.parameters])
        raise PartError(
            f"{type(place.layer).__name__} names the argument {name!r}, which its layout does not provide. "
            f"It can name {known}, each also with d_ before it, and its own fields."
        )


class Wiring:
    """The plan of a network, without its numbers."""

    def __init__(self, inputs: int, layers: Sequence[Layer], bypass: bool) -> None:
        layouts, widths, self.bypass = _layouts(inputs, layers, bypass)
        # Stage k is layer k's input. A bypass puts its source right after the stage that it joins.
        order = list(range(len(layers) + 1))
        if self.bypass:
            order.insert(self.bypass[1], order.pop(self.bypass[0]))
        sizes = [inputs, *(layout.outputs for layout in layouts)]
        signals, parameters = _Allocator(), _Allocator()
        stages = {k: signals.take((sizes[k],)) for k in order}
        self.input, self.output = stages[0][0], stages[len(layers)][0]
        self.inputs, self.outputs = inputs, sizes[-1]
        self.places: list[Place] = []
        for k, (layer, layout) in enumerate(zip(layers, layouts, strict=True)):
            start = stages[k][0].start
            own = {"x": (slice(start, start + widths[k]), (widths[k],)), "y": stages[k + 1]}
            own |= {name: signals.take((size,)) for name, size in layout.work.items()}
            learned = {name: parameters.take(shape) for name, shape in layout.parameters.items()}
            self.places.append(Place(layer, layout, widths[k], learned, own))
        if parameters.size > MAX_PARAMETERS:
            raise InputError(
                f"This network has {parameters.size:,} weights; the limit is {MAX_PARAMETERS:,}."
            )
        check_integer("The number of this network's signals", signals.size, 0, MAX_PARAMETERS)

        self.first = next((k for k, p in enumerate(self.places) if p.parameters or p.feeds_back), 0)
        """The first layer that a gradient has to reach."""
        self._wire_state(signals)
        self.signal_count, self.parameter_count = signals.size, parameters.size
        self.exists: Flags = np.ones(parameters.size, dtype=bool)
        for place in self.places:
            for name, mask in place.layout.masks.items():
                span, shape = place.parameters[name]
                if mask.shape != shape:
                    raise InputError(f"A mask has shape {mask.shape}, but the {name} that it masks {shape}.")
                self.exists[span] = mask.ravel()
        self.absent = np.flatnonzero(~self.exists)

    def _wire_state(self, signals: "_Allocator") -> None:
        """Give each memory its slots. At every step, slot s takes its next value from signal `sources[s]`."""
        start, sources, learned = signals.size, [], []
        for k, place in enumerate(self.places):
            if (memory := place.layout.memory) and memory.depth:
                kept = self._remembered(place)
                check_integer(f"The size of layer {k}'s memory", memory.depth * len(kept), 0, MAX_STATE)
                place.signals["state"] = slots, _ = signals.take((memory.depth, len(kept)))
                sources += [*kept, *range(slots.start, slots.stop - len(kept))]
                if k > self.first or (k == self.first and memory.of != "x"):
                    origins = [(signal, lag + 1) for lag in range(memory.depth) for signal in kept]
                    learned += [(slot, *origin) for slot, origin in enumerate(origins, slots.start)]
            elif memory:
                place.signals["state"] = signals.take((0, 0))
        self.state = slice(start, signals.size)
        self.sources = np.array(sources, dtype=np.intp)
        self.recurrences = np.array(learned, dtype=np.intp).reshape(-1, 3)
        """A row for each slot that depends on the parameters: the slot, the signal it holds, and the lag."""

    def _remembered(self, place: Place) -> range:
        memory, name = place.layout.memory, type(place.layer).__name__
        assert memory is not None
        if place.feeds_back:
            if memory.width != self.outputs:
                raise PartError(
                    f"{name} feeds back {memory.width} outputs, but the network has {self.outputs}. "
                    f"Pass outputs={self.outputs}."
                )
            return range(self.output.start, self.output.stop)
        if memory.of not in place.signals:
            raise PartError(f"{name} remembers {memory.of!r}, which is none of {list(place.signals)}.")
        return range(place.signals[memory.of][0].start, place.signals[memory.of][0].stop)

    def check(self, parameters: Array, data: Data) -> None:
        """Refuse weights or data that do not fit this plan.

        Compiled loops trust their sizes, so whatever binds a network to one calls this first.
        """
        if parameters.shape != (self.parameter_count,):
            raise InputError(
                f"The network has {self.parameter_count} weights, but was given an array of shape "
                f"{parameters.shape}. Build the network again."
            )
        check_finite(parameters)
        data.check_sizes(self.inputs, self.outputs, len(self.sources))

    def tapped(self, layer: int, name: str) -> Self:
        """The same plan, with one of a layer's signals as its output."""
        other = copy(self)
        other.output = self.places[layer].signals[name][0]
        other.outputs = other.output.stop - other.output.start
        return other

    def free(self, chosen: Iterable[int] | None = None) -> Flags:
        """Which parameters may learn: those that exist, in the chosen layers or else in all not frozen."""
        free = self.exists.copy()
        for k, place in enumerate(self.places):
            if place.layer.frozen or (chosen is not None and k not in chosen):
                for span, _ in place.parameters.values():
                    free[span] = False
        return free


def check_finite(parameters: Array) -> None:
    """Refuse NaN among the weights. A threshold or a contest would turn it into a confident answer."""
    if not np.isfinite(parameters).all():
        raise InputError("The network's weights are not all finite. Set them again, or build a new network.")


class _Allocator:
    """Hands out consecutive spans of a vector."""

    size = 0

    def take(self, shape: tuple[int, ...]) -> Span:
        start, self.size = self.size, self.size + prod(shape)
        return slice(start, self.size), tuple(shape)


def _check_layout(layout: Any, name: str) -> None:
    """Refuse a layout from which no safe plan can be made."""
    if not isinstance(layout, Layout):
        raise PartError(f"{name}.layout must return a Layout.")
    sizes = [layout.outputs, *layout.work.values()]
    for parameter, shape in layout.parameters.items():
        if not isinstance(shape, tuple | list):
            raise PartError(f"The shape of {name}'s {parameter} must be a tuple, as (3,), not {shape!r}.")
        sizes += shape
    if layout.memory:
        sizes.append(layout.memory.depth)
    for size in sizes:
        check_integer(f"Each size in the layout of {name}", size, 0)
    names = ["x", "y", "state", *layout.work, *layout.parameters]
    if len(set(names)) < len(names):
        raise PartError(f"The layout of {name} gives one name to two arrays, among {names}. Rename one.")


def _layouts(
    inputs: int, layers: Sequence[Layer], bypass: bool
) -> tuple[list[Layout], list[int], tuple[int, int] | None]:
    """Each layer's layout and number of inputs, and the layers whose inputs a bypass leaves and joins."""

    def laid_out(ends: tuple[int, int] | None) -> tuple[list[Layout], list[int]]:
        layouts: list[Layout] = []
        widths: list[int] = []
        for k, layer in enumerate(layers):
            width = layouts[-1].outputs if layouts else inputs
            widths.append(width + (widths[ends[0]] if ends and k == ends[1] else 0))
            layouts.append(layer.layout(widths[-1]))
            _check_layout(layouts[-1], type(layer).__name__)
        return layouts, widths

    layouts, widths = laid_out(None)
    if not bypass:
        return layouts, widths, None
    weighted = [k for k, layout in enumerate(layouts) if layout.parameters]
    if len(weighted) < 2:
        raise InputError("A bypass skips the hidden layers, and this network has none. Leave it out.")
    ends = weighted[0], weighted[-1]
    return *laid_out(ends), ends
