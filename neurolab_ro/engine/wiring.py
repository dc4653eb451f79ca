"""Where each layer's numbers live.

A network has one vector of parameters and, at each time step, one vector of signals: the input, every
layer's output and work arrays, and the state. A layer's arguments are views of those two vectors, and its
gradients are the same views of two more. To connect two layers is then just to let their views overlap, so
a network that is made of other networks runs as one flat list of layers.
"""

from __future__ import annotations

from collections.abc import Collection
from copy import copy
from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from neurolab_ro.engine.layer_functions import draws_noise
from neurolab_ro.engine.place import Place, Span
from neurolab_ro.engine.structure import Bypass, Chain, Sized, Subnetwork, size_layer, size_network
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Shape
from neurolab_ro.utils.validation import check_integer, is_all_finite

if TYPE_CHECKING:
    from neurolab_ro.core.layer import Layer

MAX_NUMBERS = 100_000_000
"""The limit on a network's weights, and on its signals. So many fill 800 MB, and more is surely a slip."""
MAX_STATE = 2_000_000
"""The limit on one layer's memory, every number of which moves at every time step."""


class Part(NamedTuple):
    """A network inside another, and where its layers and its weights lie among the other's."""

    description: Subnetwork
    layers: range
    parameters: slice


class Boundary(NamedTuple):
    """A point between two of a network's entries: the signals, layers and parameters that come up to it."""

    shape: Shape
    layers: int
    parameters: int


class Recurrence(NamedTuple):
    """A slot of the state that depends on the weights. It holds a signal as that was `lag` steps ago."""

    slot: int
    signal: int
    lag: int


class _Context(NamedTuple):
    """What an entry inherits from the networks around it."""

    output: slice
    frozen: bool
    depth: int


class Wiring:
    """The plan of a network, without its numbers. `identity` is a layer that copies its input."""

    def __init__(self, description: Subnetwork, identity: Layer) -> None:
        self.description = description
        self.places: list[Place] = []
        self.parts: list[Part] = []
        self.parameter_count = 0
        self.signal_count = 0
        self._identity = identity
        self._loops: list[range] = []

        chain = size_network(description)
        self.inputs = prod(description.input_shape)
        self.outputs = chain.entries[-1].outputs
        self.output_shape = chain.entries[-1].output_shape
        self.noise: np.random.Generator | None = None
        """In training, this is where layers such as dropout get their random numbers."""
        self.output = self._take_signals((self.outputs,)).where
        self.boundaries = self._wire_network(chain, None, _Context(self.output, description.frozen, 0))
        self.input = self.places[0].signals["x"].where
        self.entry_bypass = chain.bypass
        self.bypass = None
        """The positions, among the `places`, of the two layers that the bypass joins."""
        if chain.bypass:
            self.bypass = Bypass(*(self.boundaries[k].layers for k in chain.bypass))
        self._check_size()

        reached = (k for k, place in enumerate(self.places) if place.parameters or place.feeds_back)
        self.first_backward = next(reached, 0)
        """The first layer that a gradient has to reach."""
        self._wire_state()
        self.exists = self._connections()
        """For each parameter, whether the layer's mask allows it."""
        self.absent = (~self.exists).nonzero()[0]

    def _take_signals(self, shape: tuple[int, ...]) -> Span:
        start = self.signal_count
        self.signal_count += prod(shape)
        return Span(slice(start, self.signal_count), shape)

    def _take_parameters(self, shape: tuple[int, ...]) -> Span:
        start = self.parameter_count
        self.parameter_count += prod(shape)
        return Span(slice(start, self.parameter_count), tuple(shape))

    def _wire_network(self, chain: Chain, x: slice | None, context: _Context) -> list[Boundary]:
        """Wire a whole network, and note the layers that lie on its feedback loop."""
        first = len(self.places)
        boundaries = self._wire_chain(chain, x, context.output, context)
        for k in range(first, len(self.places)):
            if self.places[k].feeds_back and self.places[k].network_output == context.output:
                self._loops.append(range(k, len(self.places)))
        return boundaries

    def _wire_chain(self, chain: Chain, x: slice | None, y: slice, context: _Context) -> list[Boundary]:
        """Wire entries in series from x to y. Stage k is the input of entry k."""
        widths = [chain.entries[0].inputs, *(sized.outputs for sized in chain.entries)]
        order = list(range(0 if x is None else 1, len(chain.entries)))
        if chain.bypass:
            # The source's stage is put just after the target's, so that one view covers both.
            order.remove(chain.bypass.source)
            order.insert(order.index(chain.bypass.target) + 1, chain.bypass.source)
        stages = {k: self._take_signals((widths[k],)).where for k in order}
        stages[len(chain.entries)] = y
        if x is not None:
            stages[0] = x

        boundaries = [Boundary(chain.entries[0].input_shape, len(self.places), self.parameter_count)]
        for k, sized in enumerate(chain.entries):
            inputs = slice(stages[k].start, stages[k].start + sized.inputs)
            if sized.layout is not None:
                self._wire_layer(sized, inputs, stages[k + 1], context)
            elif isinstance(sized.entry, Subnetwork):
                self._wire_part(sized, inputs, stages[k + 1], context)
            else:
                self._wire_branches(sized, inputs, stages[k + 1], context)
            boundaries.append(Boundary(sized.output_shape, len(self.places), self.parameter_count))
        return boundaries

    def _wire_layer(self, sized: Sized, x: slice, y: slice, context: _Context) -> None:
        layout = sized.layout
        assert layout is not None
        signals = {"x": Span(x, (sized.inputs,)), "y": Span(y, (sized.outputs,))}
        for name, size in layout.work.items():
            signals[name] = self._take_signals((size,))
        parameters = {name: self._take_parameters(shape) for name, shape in layout.parameters.items()}
        frozen = context.frozen or sized.entry.frozen
        input_shape = (sized.inputs,) if layout.shape is None else sized.input_shape
        self.places.append(
            Place(sized.entry, layout, sized.inputs, input_shape, parameters, signals, frozen, context.output)
        )

    def _wire_part(self, sized: Sized, x: slice, y: slice, context: _Context) -> None:
        """Wire a network that is an entry of another."""
        chain = sized.chains[0]
        if chain.bypass and chain.bypass.source == 0:
            # Its input already has a place, so the bypass leaves from a copy, which can be put anywhere.
            copier = size_layer(self._identity, chain.entries[0].input_shape)
            chain = Chain([copier, *chain.entries], Bypass(1, chain.bypass.target + 1))
        first_layer = len(self.places)
        first_parameter = self.parameter_count
        self._wire_network(chain, x, _Context(y, context.frozen or sized.entry.frozen, context.depth + 1))
        if context.depth == 0:
            description = replace(sized.entry, frozen=True) if context.frozen else sized.entry
            layers = range(first_layer, len(self.places))
            self.parts.append(Part(description, layers, slice(first_parameter, self.parameter_count)))

    def _wire_branches(self, sized: Sized, x: slice, y: slice, context: _Context) -> None:
        """Let every branch read x, and write its share of y, or of the input of the layer that adds them."""
        side_by_side = y if sized.merge is None else self._take_signals((sized.merge.inputs,)).where
        start = side_by_side.start
        for chain in sized.chains:
            stop = start + chain.entries[-1].outputs
            self._wire_chain(chain, x, slice(start, stop), context)
            start = stop
        if sized.merge is not None:
            self._wire_layer(sized.merge, side_by_side, y, context)

    def _check_size(self) -> None:
        if self.parameter_count > MAX_NUMBERS:
            raise InputError(
                f"This network has {self.parameter_count:,} weights; the limit is {MAX_NUMBERS:,}."
            )
        if self.signal_count > MAX_NUMBERS:
            raise InputError(f"This network has {self.signal_count:,} signals; the limit is {MAX_NUMBERS:,}.")

    def _wire_state(self) -> None:
        """Give each memory its slots. At every step, slot s takes its next value from signal `sources[s]`."""
        start = self.signal_count
        sources: list[int] = []
        self.recurrences: list[Recurrence] = []
        for k, place in enumerate(self.places):
            memory = place.layout.memory
            if memory is None:
                continue
            if not memory.depth:
                place.signals["state"] = self._take_signals((0, 0))
                continue
            remembered = _remembered_signals(place)
            check_integer(f"The size of layer {k}'s memory", memory.depth * len(remembered), 0, MAX_STATE)
            place.signals["state"] = self._take_signals((memory.depth, len(remembered)))
            slots = place.signals["state"].where
            sources.extend(remembered)
            sources.extend(range(slots.start, slots.stop - len(remembered)))
            if k > self.first_backward or (k == self.first_backward and memory.of != "x"):
                self.recurrences.extend(_recurrences(slots, remembered))
        self.state = slice(start, self.signal_count)
        self.sources = np.array(sources, dtype=np.intp)

    def _connections(self) -> Flags:
        exists = np.ones(self.parameter_count, dtype=bool)
        for place in self.places:
            for name, mask in place.layout.masks.items():
                where, shape = place.parameters[name]
                if mask.shape != shape:
                    raise InputError(f"A mask has shape {mask.shape}, but the {name} that it masks {shape}.")
                exists[where] = mask.ravel()
        return exists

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

    def gives_output(self, layer: int) -> bool:
        """Tell whether this layer's outputs are the network's."""
        return self.places[layer].signals["y"].where == self.output

    def is_in_a_loop(self, layer: int) -> bool:
        """Tell whether this layer's outputs can come back to its inputs through a feedback layer."""
        return any(layer in loop for loop in self._loops)

    def cuts_a_loop(self, start: int, stop: int) -> bool:
        """Tell whether the layers from `start` up to `stop` hold a feedback layer but not its whole loop."""
        return any(start <= loop.start < stop < loop.stop for loop in self._loops)

    def tapped(self, layer: int, name: str) -> Self:
        """Return the same plan, with one of a layer's signals as its output."""
        other = copy(self)
        other.output = self.places[layer].signals[name].where
        other.outputs = other.output.stop - other.output.start
        is_like_the_output = self.gives_output(layer) and other.outputs == self.outputs and name != "x"
        other.output_shape = self.output_shape if is_like_the_output else (other.outputs,)
        return other

    @property
    def noisy_layers(self) -> list[Layer]:
        """The layers that draw random numbers in training. A frozen one does not."""
        return [place.layer for place in self.places if not place.frozen and draws_noise(place.layer)]

    def in_training(self, rng: np.random.Generator) -> Self:
        """Return the same plan, in which layers such as dropout are switched on."""
        if not self.noisy_layers:
            return self
        other = copy(self)
        other.noise = rng
        return other

    def up_to(self, layer: int) -> Self:
        """Return the plan of the layers before this one, whose output is all that this one receives."""
        other = self.tapped(layer, "x")
        other.places = self.places[:layer]
        return other

    def free(self, chosen: Collection[int] | None = None) -> Flags:
        """Flag the parameters that may learn: those that exist and are not frozen, in the chosen layers."""
        free = self.exists.copy()
        for k, place in enumerate(self.places):
            if place.frozen or (chosen is not None and k not in chosen):
                for span in place.parameters.values():
                    free[span.where] = False
        return free


def check_finite(parameters: Array) -> None:
    """Refuse NaN among the weights. A threshold or a contest would turn it into a confident answer."""
    if not is_all_finite(parameters):
        raise InputError("The network's weights are not all finite. Set them again, or build a new network.")


def _remembered_signals(place: Place) -> range:
    """Return the positions of the signals that a layer's memory keeps."""
    memory = place.layout.memory
    assert memory is not None
    name = type(place.layer).__name__
    if place.feeds_back:
        outputs = range(place.network_output.start, place.network_output.stop)
        if memory.width != len(outputs):
            raise PartError(
                f"{name} feeds back {memory.width} outputs, but the network has {len(outputs)}. "
                f"Pass outputs={len(outputs)}."
            )
        return outputs
    if memory.of not in place.signals:
        raise PartError(f"{name} remembers {memory.of!r}, which is none of {list(place.signals)}.")
    return range(place.remembered.start, place.remembered.stop)


def _recurrences(slots: slice, remembered: range) -> list[Recurrence]:
    """Say which signal each slot of a memory holds, and how long ago."""
    recurrences = []
    for slot in range(slots.start, slots.stop):
        older, position = divmod(slot - slots.start, len(remembered))
        recurrences.append(Recurrence(slot, remembered[position], lag=older + 1))
    return recurrences
