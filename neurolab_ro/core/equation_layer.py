"""Layers that are given by their equations alone. The gradient is found from those."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.layer import INITIAL_WEIGHT, Layer, Layout, Memory
from neurolab_ro.engine.equations.symbol import Symbol
from neurolab_ro.engine.equations.tracing import as_result, heading, leaf
from neurolab_ro.utils.errors import EquationError
from neurolab_ro.utils.types import Array, Shape

PREVIOUS_OUTPUT = "h"
"""An argument of this name is the layer's own output at the time step before."""
GLOROT_FACTOR = 6
"""Weights that are uniform within ±√(6 / (rows + columns)) keep signals and gradients at a steady size."""


@dataclass(frozen=True)
class EquationLayer(Layer):
    """A layer with only `equations`, and no `forward` and `backward`. `@nl.layer` makes one from a function.

    A subclass gives `equations`, written with NumPy for one sample, and `shapes` if it has parameters. If it
    remembers anything, it also gives `states`. Unlike other layers, it sees its input in the shape that the
    layer before it gave, such as (channels, height, width).
    """

    def shapes(self, input_shape: Shape) -> Mapping[str, Shape]:
        """Return the shape of each parameter. This is also the place to refuse an unsuitable input."""
        return {}

    def states(self, input_shape: Shape) -> Mapping[str, Shape]:
        """Return the shape of each array that is remembered from one time step to the next.

        The equations name them, and return their next values after the output. `h` is the output itself,
        and so is not returned twice. All start from zero.
        """
        return {}

    def layout(self, inputs: int) -> Layout:
        return self.layout_for((inputs,))

    def layout_for(self, input_shape: Shape) -> Layout:
        """Read the equations once, to learn the shape of the output."""
        return self._layout_with(input_shape, self.states(input_shape))

    def _layout_with(self, input_shape: Shape, states: Mapping[str, Shape]) -> Layout:
        """Return the layout for states of these shapes. The network keeps them end to end, in one array."""
        shapes = self.shapes(input_shape)
        state_size = sum(map(math.prod, states.values()))
        constants = {"state_shapes": states}
        arguments: dict[str, Any] = {name: leaf("parameter", shape) for name, shape in shapes.items()}
        arguments |= {
            "x": leaf("input", input_shape),
            "state": leaf("state", (1, state_size)),
            "training": False,
        }
        y = self.signals(arguments | constants)["y"]
        remembers_more = bool(set(states) - {PREVIOUS_OUTPUT})
        layout = Layout(
            outputs=y.size,
            shape=y.shape or (1,),
            parameters=shapes,
            work={"next_state": state_size} if remembers_more else {},
            memory=Memory("next_state" if remembers_more else "y") if states else None,
            constants=constants,
        )
        return self._checked(layout)

    def signals(self, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the output, and the next states joined into one array."""
        values = self.results(arguments)
        signals: dict[str, Any] = {"y": values[PREVIOUS_OUTPUT]}
        if len(values) > 1:
            next_states = [values[name].reshape(-1) for name in arguments["state_shapes"]]
            signals["next_state"] = np.concatenate(next_states)
        return signals

    def results(self, arguments: Mapping[str, Any]) -> dict[str, Symbol]:
        """Hand the equations each state by its name. Return the output as h, and each further next state."""
        state_shapes = arguments["state_shapes"]
        states = {}
        start = 0
        for name, shape in state_shapes.items():
            states[name] = arguments["state"][0, start : start + math.prod(shape)].reshape(shape)
            start += math.prod(shape)

        values = self._name_results(self.run_equations({**arguments, **states}), state_shapes)
        self._check_state_shapes(values, state_shapes)
        return values

    def _name_results(self, returned: Any, states: Mapping[str, Shape]) -> dict[str, Symbol]:
        """Name the arrays that the equations have returned, provided that they are as many as expected."""
        results = returned if isinstance(returned, tuple) else (returned,)
        names = [PREVIOUS_OUTPUT, *(name for name in states if name != PREVIOUS_OUTPUT)]
        if len(results) == len(names) + 1 and PREVIOUS_OUTPUT in states and results[0] is results[1]:
            results = results[1:]  # The output was returned again, as the next h.
        if len(results) != len(names):
            expected = ", and then the next ".join(["its output", *names[1:]])
            count = "one array" if len(results) == 1 else f"{len(results)} arrays"
            raise self._error(
                f"must return {expected}, but it returns {count}. List all that it remembers beside its "
                'output, as in @nl.layer(..., state=["c"]).'
            )
        try:
            symbols = [as_result(type(self).__name__, result) for result in results]
        except EquationError as error:
            raise EquationError(f"{error}\n{self._heading()}") from None
        if symbols[0].size == 0:
            raise self._error(f"returns an empty array, of shape {symbols[0].shape}. Check its slices.")
        return dict(zip(names, symbols, strict=True))

    def _check_state_shapes(self, values: Mapping[str, Symbol], shapes: Mapping[str, Shape]) -> None:
        for name, shape in shapes.items():
            if (values[name].shape or (1,)) != (shape or (1,)):
                raise self._error(
                    f"is given a state {name} of shape {shape}, but returns one of shape "
                    f"{values[name].shape}. If that is meant, give its shape, as in "
                    f'@nl.layer(..., state={{"{name}": ("size",)}}).'
                )

    def _error(self, fault: str) -> EquationError:
        """Return an error that names the layer, its fault, and the place where its equations are."""
        return EquationError(f"{type(self).__name__} {fault}\n{self._heading()}")

    def _heading(self) -> str:
        return heading(self.equations)  # type: ignore[attr-defined]

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> Mapping[str, ArrayLike]:
        """Return small random first values. Those of a matrix are Glorot and Bengio's (2010)."""
        values = {}
        for name, shape in self.shapes(input_shape).items():
            limit = math.sqrt(GLOROT_FACTOR / max(sum(shape[-2:]), 1)) if len(shape) > 1 else INITIAL_WEIGHT
            values[name] = rng.uniform(-limit, limit, shape)
        return values


@dataclass(frozen=True)
class Add(EquationLayer):
    """The layer that ends a `Residual`. It adds the output of the layers to that of the shortcut."""

    def equations(self, x: Array) -> Array:
        return x[0] + x[1]
