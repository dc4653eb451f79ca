"""Entries of a network's list that give one input to several branches."""

from typing import Any, ClassVar, Self

from neurolab_ro.core.equation_layer import Add
from neurolab_ro.core.layer import Identity, Layer
from neurolab_ro.engine.structure import Branches
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.saving import Saveable


class Parallel(Saveable):
    """Branches that all see the same input, and whose outputs lie side by side.

    Each branch is a layer, a network, or a list of those in series. `layers.Sum` adds their outputs.

    >>> from neurolab_ro import Network, layers
    >>> double = Network(1, [layers.Dense(1, bias=False)])
    >>> double.parameters = 2
    >>> Network(1, [Parallel(layers.Identity(), double, [double, double])])([5])
    array([[ 5., 10., 20.]])
    """

    merge: ClassVar[Layer | None] = None
    """The layer that joins the branches' outputs, if they do not just lie side by side."""

    def __init__(self, *branches: Any) -> None:
        if not branches:
            raise PartError("Parallel needs its branches, as Parallel(first_network, second_network).")
        self.branches = [branch if isinstance(branch, list | tuple) else [branch] for branch in branches]

    def __repr__(self) -> str:
        return repr(Branches(tuple(map(tuple, self.branches)), self.merge))

    def to_saved(self) -> dict[str, Any]:
        """Return the branches. They are saved like this when they are a model's `hidden` setting."""
        return {"branches": self.branches}

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the branches. Those of a `Residual` already include its shortcut."""
        joined = cls.__new__(cls)
        joined.branches = saved["branches"]
        return joined


class Residual(Parallel):
    """Layers with a shortcut around them, which learn only what to add to their input (He et al., 2016).

        y = x + f(x)

    The gradient passes through the shortcut unchanged, however deep the network is. f, which is made of these
    layers or networks in series, must keep the shape of x.

    >>> from neurolab_ro import Network, layers
    >>> net = Network(1, [Residual(layers.Dense(1, bias=False))])
    >>> net.parameters = 2
    >>> net([5])
    array([[15.]])
    """

    merge = Add()

    def __init__(self, *layers: Any) -> None:
        if not layers:
            raise PartError("Residual needs the layers that its shortcut goes around.")
        is_one_list = len(layers) == 1 and isinstance(layers[0], list | tuple)
        super().__init__(layers[0] if is_one_list else layers, Identity())
