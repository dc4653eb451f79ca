"""Traces training: the signals of every update are taken from the very loop that makes the update."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.core.training import prepare_task, train_task
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_binding import Buffers
from neurolab_ro.engine.layer_functions import backward_of, has_only_equations
from neurolab_ro.tracing.cells import Row
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.types import Array, Seed

MAX_ROWS = 10_000
"""A longer trace is refused. Nobody could read it, and it runs as Python, one update at a time."""
MAX_NUMBERS = 5_000_000
"""A trace of more numbers is refused too. So many fill 40 MB."""
PARAMETER_SYMBOLS = {"weights": "w", "bias": "b"}
"""The table calls these parameters by the book's symbols."""

Observation = Mapping[str, Any]
"""What a training loop reports after an update. "rows" lists the samples that it used. A sample rule adds its
"layer" and that layer's signals by name, and online backpropagation adds the network's "buffers"."""
NamedArrays = dict[str, Array]


def trace(
    network: Network,
    rule: Rule,
    x: Any,
    d: Any = None,
    epochs: int = 1,
    layer: int | None = None,
    *,
    shuffle: bool = False,
    random_state: Seed = 0,
) -> Trace:
    """Train a copy of the network, and return the table that a student would fill in by hand.

    The arguments mean what they do in `train`. A row holds the signals that an update used, the changes Δw
    and Δb, and then the new weights and the rule's state. Backpropagation has a row for each layer, with its
    δ = −∂E/∂v. A layer that is given by its equations has no v, and shows δy = −∂E/∂y. Layers are numbered
    as in `network.layers`, and a frozen one shows its signals alone.

    The target d and the error e belong to the whole network, and stand in the update's last row. Where that
    row's y is not the network's output, the row also has the column `output`, and e = d − output.

    An update that sums over several samples shows only its changes and weights. A run that diverges is shown
    as far as it got.

    >>> from neurolab_ro import layers, rules
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> trace(net, rules.Backprop(rate=0.25), [2, 1], [4, 1])
    epoch  sample  x  v  y  d   e   δ    Δw    Δb    w    b
    ───────────────────────────────────────────────────────
        0                                            0    0
        1       0  2  0  0  4   4   4     2     1    2    1
        1       1  1  3  3  1  -2  -2  -0.5  -0.5  1.5  0.5
    """
    network = deepcopy(network)
    task = prepare_task(network, rule, x, d, layer=layer, shuffle=shuffle, random_state=random_state)
    recorder = _UpdateRecorder(task, rule)
    task.observer = recorder.record_update
    try:
        history = train_task(
            task, rule, epochs=epochs, min_grad=0, callbacks=[recorder.end_epoch], progress=False
        )
    except DivergenceError as error:
        note = str(error)
    else:
        note = repr(history) if history.epochs < epochs else ""
    return Trace(recorder.start_rows, recorder.rows, network, note)


class _UpdateRecorder:
    """Observes a task while it is trained, and turns each update into rows of the table."""

    def __init__(self, task: Task, rule: Rule) -> None:
        self.task = task
        self.rule = rule
        self.wiring = task.network.wiring
        self.is_free = task.free()
        self.previous_weights = task.network.parameters.copy()
        self.epoch = 1
        self.number_count = 0
        self.rows: list[Row] = []

        self.learning_layers: list[int] = []
        self.start_rows: list[Row] = []
        first_weights = task.network.parameters.copy()
        for layer in range(len(self.wiring.places)):
            learned_weights = self._learned_part(layer, first_weights)
            if learned_weights:
                self.learning_layers.append(layer)
                self.start_rows.append({"epoch": 0, "layer": layer, **learned_weights})

        # A rule that runs the network again overwrites the signals that its update began from. A second
        # network, which is always one update behind, then gives them.
        self.replay = None
        if isinstance(rule, SampleRule) and "forward" in argument_names(rule.written_function()):
            self.replay = StepwiseRunner(self.wiring, self.previous_weights, task.data)

    def record_update(self, observation: Observation) -> None:
        """Add a row for each layer that took part in the update which has just been made."""
        samples = np.array(observation["rows"])
        weights = self.task.network.parameters
        changes = weights - self.previous_weights
        for layer, signals in self._signals_by_layer(observation).items():
            columns = dict(signals)
            for name, change in self._learned_part(layer, changes).items():
                columns[f"Δ{name}"] = change
            columns.update(self._learned_part(layer, weights))
            for name in getattr(self.rule, "traced", ()):
                if name in observation:
                    columns[name] = observation[name]
            self._add_row(samples, layer, columns)
        self.previous_weights[:] = weights
        if len(self.rows) > MAX_ROWS or self.number_count > MAX_NUMBERS:
            raise InputError(
                f"This trace would pass {MAX_ROWS:,} rows or {MAX_NUMBERS:,} numbers. Trace fewer samples or "
                "epochs, as x[:10], or follow a long run with train(..., callbacks=[nl.Recording()])."
            )

    def end_epoch(self, network: Network, history: History) -> None:
        """Count an epoch. If the rule reported no update in it, as Levenberg–Marquardt, record it as one."""
        if not self.rows or self.rows[-1]["epoch"] < self.epoch:
            self.record_update({"rows": self.task.data.order()})
        self.epoch += 1

    def _add_row(self, samples: Array, layer: int, columns: NamedArrays) -> None:
        """Add a row with copies of the arrays, since the next update overwrites them. Skip empty arrays."""
        row: Row = {"epoch": self.epoch, "sample": samples, "layer": layer}
        for name, values in columns.items():
            copied = np.array(values, ndmin=1)
            if copied.size > 0:
                row[name] = copied
                self.number_count += copied.size
        self.rows.append(row)

    def _learned_part(self, layer: int, vector: Array) -> NamedArrays:
        """From a vector with a number for each weight, return the parameters that this layer learns."""
        place = self.wiring.places[layer]
        parameters = {}
        for name in place.parameters:
            if place.view(name, self.is_free).any():
                parameters[PARAMETER_SYMBOLS.get(name, name)] = place.view(name, vector)
        return parameters

    def _signals_by_layer(self, observation: Observation) -> dict[int, NamedArrays]:
        """Return the signals of each layer that gets a row for this update."""
        has_signals = "buffers" in observation or "y" in observation
        if len(observation["rows"]) > 1 or not has_signals:
            return {layer: {} for layer in self.learning_layers}
        signals = {}
        if "buffers" in observation:
            buffers = observation["buffers"]
            for layer in range(len(self.wiring.places)):
                signals[layer] = self._forward_signals(layer, buffers) | self._delta(layer, buffers)
            output = buffers.signals[self.wiring.output]
        else:
            layer = observation.get("layer", self.learning_layers[-1])
            signals[layer] = {
                name: observation[name] for name in ("x", "v", "y", "slope") if name in observation
            }
            output = observation.get("output", observation.get("y"))
            if self.replay is not None:
                self.replay.state[:] = observation["network_state"]
                output = self.replay.outputs(observation["rows"])[0]
                signals[layer].update(self._forward_signals(layer, self.replay.buffers))
        if self.rule.supervised:
            last_layer = max(signals)
            signals[last_layer].update(self._error_signals(last_layer, observation["rows"][0], output))
        return signals

    def _forward_signals(self, layer: int, buffers: Buffers) -> NamedArrays:
        """Return a layer's input x, its net input v if it has one, and its output y."""
        place = self.wiring.places[layer]
        return {name: buffers.find(name, place) for name in ("x", "v", "y") if place.has(name)}

    def _delta(self, layer: int, buffers: Buffers) -> NamedArrays:
        """Return a layer's δ = −∂E/∂v. Equations name no v, so a layer made of those gives δy = −∂E/∂y."""
        place = self.wiring.places[layer]
        if layer < self.wiring.first_backward:
            return {}
        if has_only_equations(place.layer):
            return {"δy": -buffers.find("d_y", place)}
        if "d_v" not in argument_names(backward_of(place.layer)):
            return {}
        return {"δ": -buffers.find("d_v", place)}

    def _error_signals(self, layer: int, sample: int, output: Array) -> NamedArrays:
        """Return d and e for this layer's row, with the network's output unless that is the layer's y."""
        d = self.task.data.d[sample]
        signals = {"d": d, "e": d - output}
        if not self.wiring.gives_output(layer):
            signals["output"] = output
        return signals
