"""The description of a network without its numbers, and the size of everything in it.

A description is a tree. Its leaves are layers. A `Subnetwork` runs its entries one after another, and
`Branches` gives the same input to several lists of entries.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Shape

if TYPE_CHECKING:
    from neurolab_ro.core.layer import Layer, Layout


@dataclass(frozen=True)
class Subnetwork:
    """A network, either alone or as a part of another. Each entry is a layer, a subnetwork or branches."""

    inputs: int | Shape
    entries: tuple[Any, ...]
    bypass: bool = False
    frozen: bool = False

    @property
    def input_shape(self) -> Shape:
        return self.inputs if isinstance(self.inputs, tuple) else (self.inputs,)

    def __repr__(self) -> str:
        bypass = ", bypass=True" if self.bypass else ""
        frozen = ".frozen()" if self.frozen else ""
        return f"Network({self.inputs}, {list(self.entries)}{bypass}){frozen}"


@dataclass(frozen=True)
class Branches:
    """Lists of entries that all see the same input. Their outputs lie side by side.

    In a residual connection, the second branch is a shortcut, and the layer `merge` adds the two.
    """

    branches: tuple[tuple[Any, ...], ...]
    merge: Any = None

    def __repr__(self) -> str:
        if self.merge is not None:
            return f"Residual({', '.join(map(repr, self.branches[0]))})"
        shown = [repr(branch[0] if len(branch) == 1 else list(branch)) for branch in self.branches]
        return f"Parallel({', '.join(shown)})"


class Bypass(NamedTuple):
    """Direct connections: the `target` also receives the inputs of the `source`. Both are positions."""

    source: int
    target: int


class Sized(NamedTuple):
    """An entry with its sizes. A layer has a layout, and the other kinds have chains of further entries."""

    entry: Any
    input_shape: Shape
    output_shape: Shape
    has_parameters: bool
    layout: Layout | None = None
    chains: tuple[Chain, ...] = ()
    merge: Any = None

    @property
    def inputs(self) -> int:
        return math.prod(self.input_shape)

    @property
    def outputs(self) -> int:
        return math.prod(self.output_shape)


class Chain(NamedTuple):
    """Entries that run one after another."""

    entries: list[Sized]
    bypass: Bypass | None = None


def size_network(network: Subnetwork) -> Chain:
    """Find the number of inputs and outputs of every entry of a network."""
    entries = _size_entries(network.entries, network.input_shape, None)
    if not network.bypass:
        return Chain(entries)
    weighted = [k for k, sized in enumerate(entries) if sized.has_parameters]
    if len(weighted) < 2:
        raise InputError("A bypass skips the hidden layers, and this network has none. Leave it out.")
    bypass = Bypass(source=weighted[0], target=weighted[-1])
    if isinstance(entries[bypass.target].entry, Subnetwork):
        raise InputError(
            f"A bypass must end at a layer, and not at {entries[bypass.target].entry}. Use a shortcut "
            "instead, as in Parallel(hidden_part, layers.Identity())."
        )
    return Chain(_size_entries(network.entries, network.input_shape, bypass), bypass)


def size_layer(layer: Layer, input_shape: Shape) -> Sized:
    """Ask a layer for its layout."""
    layout = layer.layout_for(input_shape)
    output_shape = (layout.outputs,) if layout.shape is None else layout.shape
    return Sized(layer, input_shape, output_shape, bool(layout.parameters), layout)


def _size_entries(entries: tuple[Any, ...], input_shape: Shape, bypass: Bypass | None) -> list[Sized]:
    sized: list[Sized] = []
    for k, entry in enumerate(entries):
        shape = sized[-1].output_shape if sized else input_shape
        if bypass and k == bypass.target:
            shape = (math.prod(shape) + sized[bypass.source].inputs,)
        is_after_parallel = sized and isinstance(sized[-1].entry, Branches) and sized[-1].merge is None
        if is_after_parallel and hasattr(entry, "check_branches"):
            entry.check_branches([chain.entries[-1].outputs for chain in sized[-1].chains])
        sized.append(_size_entry(entry, shape))
    return sized


def _size_entry(entry: Any, input_shape: Shape) -> Sized:
    """Find the sizes of one entry, and of all that it holds."""
    if isinstance(entry, Subnetwork):
        inputs = math.prod(input_shape)
        if math.prod(entry.input_shape) != inputs:
            raise InputError(
                f"{entry} takes {entry.inputs} inputs, but what comes before it gives {inputs}. Change "
                "one of the two, or choose its inputs with layers.Select."
            )
        chains = [size_network(entry)]
    elif isinstance(entry, Branches):
        chains = [Chain(_size_entries(branch, input_shape, None)) for branch in entry.branches]
    else:
        return size_layer(entry, input_shape)
    output_shape = chains[0].entries[-1].output_shape
    merge = None
    if getattr(entry, "merge", None) is not None:
        if math.prod(output_shape) != math.prod(input_shape):
            raise InputError(
                f"{entry} adds its input, of shape {input_shape}, to the output of its layers, of shape "
                f"{output_shape}. Make the two equal."
            )
        output_shape = input_shape
        merge = size_layer(entry.merge, (len(chains), *input_shape))
    elif len(chains) > 1:
        output_shape = (sum(chain.entries[-1].outputs for chain in chains),)
    has_parameters = any(sized.has_parameters for chain in chains for sized in chain.entries)
    return Sized(entry, input_shape, output_shape, has_parameters, chains=tuple(chains), merge=merge)
