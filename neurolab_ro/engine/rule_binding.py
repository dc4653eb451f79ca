"""Giving a rule's function the arguments that it names.

The loops in `core/loops` call every rule with the same arguments. The functions made here pass on just those
that a rule names, in the rule's own order.
"""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import WORK_PER_CALL, jitable
from neurolab_ro.engine.generated import adapter, argument_names, indexed, tuple_of
from neurolab_ro.engine.layer_binding import OVERHEAD_PER_ROW, BoundNetwork, Buffers
from neurolab_ro.engine.layer_functions import SIZE_METHODS, forward_of
from neurolab_ro.engine.overriding import is_library_class, overrides
from neurolab_ro.engine.responses import (
    LayerAlone,
    LayerSignals,
    WholeNetwork,
    layer_response,
    whole_network_response,
    with_mask,
    with_slopes,
)
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function

if TYPE_CHECKING:
    from neurolab_ro.core.loops.sample_by_sample import SampleRule

FEWEST_ROWS_PER_CALL = 256
"""A layer with a large table reads little of it for each row, so even then it takes so many rows a call."""
NEURON_SIGNALS = ("v", "y", "d", "e", "slope")
NO_NUMBERS = np.empty(0)
NO_TABLE = np.empty((0, 0))


@cache
def bind_change(change: Function, settings: tuple[str, ...], running: tuple[str, ...]) -> Function:
    """Return a gradient rule's `change` as a function of (g, w, n, i, running, settings)."""
    if "self" in argument_names(change):
        raise PartError("change must be a @staticmethod, without self.")
    if isinstance(running, str):
        raise PartError(f"running must be a tuple of names. Write ({running!r},), with the comma.")
    sources = {name: name for name in ("g", "w", "n", "i")}
    sources |= indexed("settings", settings)
    sources |= indexed("running", running)
    for name in argument_names(change):
        if name not in sources:
            raise PartError(
                f"change names {name!r}, but can name only {', '.join(sources)}. A setting must be a field "
                "of the rule, whose class then needs @dataclass(frozen=True)."
            )
    return adapter("g, w, n, i, running, settings", change, sources)


class RuleArguments(NamedTuple):
    """What a sample rule names beside the signals."""

    table: Array
    """The settings that are real numbers: a row for each sample, or one row for all."""
    noise: Array
    """Uniform random numbers, with a row for each sample, if the rule names them."""
    others: Any


class SampleBinding:
    """A sample rule, the layer that it trains and the data, laid out for the loop over samples.

    It offers the loop three functions:

    - `respond(network, targets, row, signals)` runs a row forward, and returns x and d.
    - `settings_at(arguments, n)` gives the rule's other arguments for the n-th sample.
    - `update` is the rule's own function. It takes (x, d, signals, settings), or (w, x, neuron, settings)
      if it gives the change of one weight.

    Where `inputs` gives what the layer receives, that layer runs alone. Otherwise the whole network runs.
    """

    def __init__(
        self,
        rule: "SampleRule",
        wiring: Wiring,
        parameters: Array,
        data: Data,
        layer: int,
        inputs: Array | None,
    ) -> None:
        self.rule = rule
        self.wiring = wiring
        self.place = wiring.places[layer]
        self.inputs = inputs
        self.function = jitable(rule.written_function(), checked=self._needs_checked_indices())
        self.names = argument_names(self.function)
        self.known: dict[str, Any] = {}
        """What the rule may name beside its settings, the signals and the layer's own arrays."""
        self.respond: Function
        self._functions: dict[str, Function] = {}
        if inputs is None:
            self._bind_whole_network(BoundNetwork(wiring, parameters, data))
        else:
            wiring.check(parameters, data)
            self._bind_layer_alone(parameters, inputs)
        self._check_signals()
        self.signals = self._layer_signals()
        if "slope" in self.names:
            self._add_slopes()
        if len(wiring.absent):
            self.respond = with_mask(self.respond)
            self.signals = self.signals._replace(mask=(parameters, wiring.absent))

    def _needs_checked_indices(self) -> bool:
        """Tell whether a user's subclass of the rule, or of a layer, may have changed its sizes."""
        if not is_library_class(type(self.rule)):
            return True
        return any(overrides(place.layer, "forward", *SIZE_METHODS) for place in self.wiring.places)

    def _bind_whole_network(self, bound: BoundNetwork) -> None:
        self.buffers = bound.buffers
        self.output = bound.signals.output
        self.respond = whole_network_response(bound.forward)
        self.network: Any = WholeNetwork(bound.samples, bound.signals, bound.forward_arrays, self.find("x"))
        self.rows_per_call = max(bound.rows_per_call, FEWEST_ROWS_PER_CALL)
        self.known["forward_arrays"] = bound.forward_arrays
        self._functions["forward"] = bound.forward

    def _bind_layer_alone(self, parameters: Array, inputs: Array) -> None:
        self.buffers = Buffers(parameters, np.zeros(self.wiring.signal_count), NO_NUMBERS, NO_NUMBERS)
        self.output = self.find("y")
        forward = forward_of(self.place.layer)
        arrays = tuple([self.find(name) for name in argument_names(forward) if name != "x"])
        self.respond = layer_response(forward)
        self.network = LayerAlone(inputs.ravel(), 0, self.place.inputs, self.place.inputs, arrays, NO_TABLE)
        rows_per_call = WORK_PER_CALL // (len(parameters) + OVERHEAD_PER_ROW)
        self.rows_per_call = max(rows_per_call, FEWEST_ROWS_PER_CALL)

    def find(self, name: str) -> Any:
        """Return one of the layer's own arrays, constants or fields."""
        return self.buffers.find(name, self.place)

    def _find_for_rule(self, name: str) -> Any:
        """Return what `find` does. If there is no such name, blame the rule that asks, and not the layer."""
        try:
            return self.find(name)
        except PartError:
            raise PartError(
                f"{type(self.rule).__name__} names {name!r}, which is not a signal, not one of its dataclass "
                f"fields, and not something that {self.place.layer} has. Correct it, or add the field."
            ) from None

    def _check_signals(self) -> None:
        """Refuse a rule that reads another branch's errors, or a work array that nothing fills."""
        y = self.place.signals["y"].where
        output = self.wiring.output
        if "e" in self.names and y != output and output.start <= y.start < output.stop:
            raise PartError(
                f"{type(self.rule).__name__} reads e, which holds the errors of all the network's outputs, "
                "but this layer gives only some of them. Train its branch as a network of its own."
            )
        for name in self.names:
            # Without a net input, y serves as a neuron's v. It cannot serve as a distance from a prototype.
            has_stand_in = name == "v" and hasattr(self.place.layer, "neuron")
            if name in self.place.signals and not self.place.has(name) and not has_stand_in:
                raise PartError(
                    f"{type(self.rule).__name__} reads {name}, which the forward function of "
                    f"{type(self.place.layer).__name__} does not fill. Name it there, and fill it."
                )

    def _layer_signals(self) -> LayerSignals:
        """Collect the layer's arrays under the short names that rules use."""
        place = self.place
        y = self.find("y")
        weights = place.parameters.get("weights")
        has_matrix = weights is not None and weights.shape == (len(y), place.inputs)
        return LayerSignals(
            w=self.find("weights") if has_matrix else NO_TABLE,
            b=self.find("bias") if "bias" in place.parameters else NO_NUMBERS,
            v=self.find("v") if place.has("v") else y,
            y=y,
            slope=np.zeros(len(y)),
            output=self.output,
            e=np.zeros(len(self.output)),
            scratch=np.empty(place.inputs),
        )

    def _add_slopes(self) -> None:
        """Let `respond` also find f′(v) for each neuron."""
        layer = self.place.layer
        rule_name = type(self.rule).__name__
        if not hasattr(layer, "neuron"):
            raise PartError(f"{rule_name} reads slope, but {layer} has no neuron to give it.")
        if overrides(layer, "forward") and _replaces_a_built_in_forward(type(layer)):
            raise PartError(
                f"{rule_name} reads slope, but {layer} has its own forward, whose slope may not be its "
                "neuron's. Put the function in a neuron, with @nl.neuron, or use Backprop."
            )
        self.respond = with_slopes(self.respond, jitable(layer.neuron.require_derivative()))
        self.signals = self.signals._replace(neuron_settings=layer.neuron.values)

    def bind_update(self, real_settings: tuple[str, ...], provided: Mapping[str, Any]) -> None:
        """Make `update` and `settings_at`, and collect in `others` all else that the rule names."""
        per_weight = self.rule.changes_one_weight()
        signals = _WEIGHT_SOURCES if per_weight else _LAYER_SOURCES
        known = self.known | self.rule.get_params() | dict(provided)
        self.others = {}
        for name in self.names:
            is_bound = name in signals or name in real_settings or name in self._functions
            if not is_bound:
                self.others[name] = known[name] if name in known else self._find_for_rule(name)
        functions = {name: function for name, function in self._functions.items() if name in self.names}
        self.update = _sample_adapter(
            self.function, per_weight, real_settings, tuple(self.others), **functions
        )
        self.needs_noise = "noise" in self.names and not per_weight
        self.settings_at = _settings_reader(len(real_settings), self.needs_noise)

    @property
    def can_skip_rows(self) -> bool:
        """Whether a row's result is the same whichever rows were run before it."""
        return self.inputs is not None or not len(self.wiring.sources)

    def apply_masks(self) -> None:
        """Undo what the last update did to connections that do not exist."""
        if self.signals.mask:
            self.buffers.parameters[self.wiring.absent] = 0.0

    def sliding_along(self, signal: Array, d: Array, y: Array) -> LayerAlone:
        """Return the layer with a window that slides along a signal as its input, and y for its outputs.

        The window holds as many rows of the signal as the layer has inputs for, the newest first. With time
        reversed they lie side by side in memory, so no window has to be copied.
        """
        channels = signal.shape[1]
        first = (len(d) - 1) * channels
        neurons = len(self.signals.y)
        fits = self.inputs is not None and signal.size == first + self.place.inputs
        if not fits or not d.shape == y.shape == (len(d), neurons):
            raise InputError(
                f"A layer of {self.place.inputs} inputs and {neurons} neurons cannot slide along a signal "
                f"of shape {signal.shape} with targets of shape {d.shape}. Make the filter again."
            )
        return LayerAlone(signal[::-1].flatten(), first, -channels, self.place.inputs, self.network.arrays, y)

    def signals_by_name(self, row: int) -> dict[str, Any]:
        """Return the signals and the rule's other arrays, as the update for this row has left them."""
        x = self.find("x") if self.inputs is None else self.inputs[row]
        by_name = {name: getattr(self.signals, name) for name in ("w", "b", "y", "output", "e")}
        if self.place.has("v") or "v" in self.names:
            by_name["v"] = self.signals.v
        if "slope" in self.names:
            by_name["slope"] = self.signals.slope
        by_name["network_state"] = self.buffers.signals[self.wiring.state]
        traced = {name: self.find(name) for name in self.rule.traced if self.place.has(name)}
        return {"x": x} | by_name | traced | self.others


def _replaces_a_built_in_forward(kind: type) -> bool:
    return any(is_library_class(base) and "forward" in vars(base) for base in kind.__mro__)


_WEIGHT_SOURCES = {"w": "w", "x": "x"} | {name: f"neuron.{name}" for name in NEURON_SIGNALS}
_LAYER_SOURCES = {"x": "x", "d": "d", "noise": "settings[2]"} | {
    name: f"signals.{name}" for name in ("w", "b", "v", "y", "slope", "output", "e")
}


@cache
def _sample_adapter(
    function: Function,
    per_weight: bool,
    reals: tuple[str, ...],
    others: tuple[str, ...],
    **functions: Function,
) -> Function:
    sources = dict(_WEIGHT_SOURCES if per_weight else _LAYER_SOURCES)
    sources |= indexed("settings[0]", reals)
    sources |= indexed("settings[1]", others)
    sources |= {name: name for name in functions}
    signature = "w, x, neuron, settings" if per_weight else "x, d, signals, settings"
    return adapter(signature, function, sources, **functions)


@cache
def _settings_reader(count: int, needs_noise: bool) -> Function:
    """Return the function that gathers the real settings, the others and the noise for the n-th sample."""
    read_row = tuple_of(count)

    def settings_at(arguments: RuleArguments, n: int) -> Any:
        reals = read_row(arguments.table[n if len(arguments.table) > 1 else 0])
        if needs_noise:
            return reals, arguments.others, arguments.noise[n]
        return reals, arguments.others

    return settings_at
