"""The description of a network without its numbers, and the size of everything in it.

A description is a tree. Its leaves are layers. A `Subnetwork` runs its entries one after another, and
`Branches` gives the same input to several lists of entries.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from neurolab_ro.utils.errors import InputError

if TYPE_CHECKING:
    from neurolab_ro.core.layer import Layer, Layout


@dataclass(frozen=True)
class Subnetwork:
    """A network, either alone or as a part of another. Each entry is a layer, a subnetwork or branches."""

    inputs: int
    entries: tuple[Any, ...]
    bypass: bool = False
    frozen: bool = False

    def __repr__(self) -> str:
        bypass = ", bypass=True" if self.bypass else ""
        frozen = ".frozen()" if self.frozen else ""
        return f"Network({self.inputs}, {list(self.entries)}{bypass}){frozen}"


@dataclass(frozen=True)
class Branches:
    """Lists of entries that all see the same input. Their outputs lie side by side."""

    branches: tuple[tuple[Any, ...], ...]

    def __repr__(self) -> str:
        shown = [repr(branch[0] if len(branch) == 1 else list(branch)) for branch in self.branches]
        return f"Parallel({', '.join(shown)})"


class Bypass(NamedTuple):
    """Direct connections: the `target` also receives the inputs of the `source`. Both are positions."""

    source: int
    target: int


class Sized(NamedTuple):
    """An entry with its sizes. A layer has a layout, and the other kinds have chains of further entries."""

    entry: Any
    inputs: int
    outputs: int
    has_parameters: bool
    layout: Layout | None = None
    chains: tuple[Chain, ...] = ()


class Chain(NamedTuple):
    """Entries that run one after another."""

    entries: list[Sized]
    bypass: Bypass | None = None


def size_network(network: Subnetwork) -> Chain:
    """Find the number of inputs and outputs of every entry of a network."""
    entries = _size_entries(network.entries, network.inputs, None)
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
    return Chain(_size_entries(network.entries, network.inputs, bypass), bypass)


def size_layer(layer: Layer, inputs: int) -> Sized:
    """Ask a layer for its layout."""
    layout = layer.checked_layout(inputs)
    return Sized(layer, inputs, layout.outputs, bool(layout.parameters), layout)


def _size_entries(entries: tuple[Any, ...], inputs: int, bypass: Bypass | None) -> list[Sized]:
    sized: list[Sized] = []
    for k, entry in enumerate(entries):
        width = sized[-1].outputs if sized else inputs
        if bypass and k == bypass.target:
            width += sized[bypass.source].inputs
        if sized and isinstance(sized[-1].entry, Branches) and hasattr(entry, "check_branches"):
            entry.check_branches([chain.entries[-1].outputs for chain in sized[-1].chains])
        sized.append(_size_entry(entry, width))
    return sized


def _size_entry(entry: Any, inputs: int) -> Sized:
    """Find the sizes of one entry, and of all that it holds."""
    if isinstance(entry, Subnetwork):
        if entry.inputs != inputs:
            raise InputError(
                f"{entry} takes {entry.inputs} inputs, but what comes before it gives {inputs}. Change "
                "one of the two, or choose its inputs with layers.Select."
            )
        chains = [size_network(entry)]
    elif isinstance(entry, Branches):
        chains = [Chain(_size_entries(branch, inputs, None)) for branch in entry.branches]
    else:
        return size_layer(entry, inputs)
    outputs = sum(chain.entries[-1].outputs for chain in chains)
    has_parameters = any(sized.has_parameters for chain in chains for sized in chain.entries)
    return Sized(entry, inputs, outputs, has_parameters, chains=tuple(chains))
