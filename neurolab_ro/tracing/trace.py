"""Training in slow motion: the signals of every update, taken from the loop that makes it."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.core.training import prepare_task, train_task
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_binding import Buffers
from neurolab_ro.engine.layer_functions import backward_of
from neurolab_ro.tracing.tables import Row, Trace
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.types import Array, Seed

MAX_ROWS, MAX_NUMBERS = 10_000, 5_000_000
SYMBOLS = {"weights": "w", "bias": "b"}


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

    A row holds the signals that an update used, the changes Δw and Δb, and then the new weights and the
    rule's state. Backpropagation has a row for each layer, with its δ = −∂E/∂v. An update that sums over
    several samples shows only its changes and weights. A run that diverges is shown as far as it got.

    >>> from neurolab_ro import layers, rules
    >>> net = Network(1, [layers.Dense(1, start="zeros")])
    >>> trace(net, rules.Backprop(rate=0.25), [2, 1], [4, 1])
    epoch  sample  x  v  y  d   e   δ    Δw    Δb    w    b
    ───────────────────────────────────────────────────────
        0                                            0    0
        1       0  2  0  0  4   4   4     2     1    2    1
        1       1  1  3  3  1  -2  -2  -0.5  -0.5  1.5  0.5
    """
    task = prepare_task(
        deepcopy(network), rule, x, d, layer=layer, shuffle=shuffle, random_state=random_state
    )
    scribe = _Scribe(task, rule)
    task.observer, note = scribe.update, ""
    try:
        history = train_task(
            task, rule, epochs=epochs, min_grad=0, callbacks=[scribe.end_epoch], progress=False
        )
    except DivergenceError as error:
        note = str(error)
    else:
        note = repr(history) if history.epochs < epochs else ""
    return Trace(scribe.start, scribe.rows, task.network, note)


class _Scribe:
    """Watches a task, and writes down each update."""

    def __init__(self, task: Task, rule: Rule) -> None:
        self.task, self.rule, self.places = task, rule, task.network.wiring.places
        self.before, self.free = task.network.parameters.copy(), task.free()
        self.learning = [k for k in range(len(self.places)) if self._learned(k, self.before)]
        self.start = [{"epoch": 0, "layer": k} | self._learned(k, self.before) for k in self.learning]
        self.rows: list[Row] = []
        self.epoch, self.numbers = 1, 0

    def update(self, seen: Mapping[str, Any]) -> None:
        """Called after every update, with the samples that it used and whatever signals it still has."""
        samples, now = np.array(seen["rows"]), self.task.network.parameters.copy()
        for k, signals in self._signals(seen).items():
            changes = {f"Δ{name}": change for name, change in self._learned(k, now - self.before).items()}
            state = {name: seen[name] for name in getattr(self.rule, "traced", ()) if name in seen}
            values = signals | changes | self._learned(k, now) | state
            copies = {name: np.array(value, ndmin=1) for name, value in values.items() if np.size(value)}
            self.rows.append({"epoch": self.epoch, "sample": samples, "layer": k} | copies)
            self.numbers += sum(value.size for value in copies.values())
        self.before = now
        if len(self.rows) > MAX_ROWS or self.numbers > MAX_NUMBERS:
            raise InputError(
                f"This trace would pass {MAX_ROWS:,} rows or {MAX_NUMBERS:,} numbers. Trace fewer samples or "
                "epochs, as x[:10], or follow a long run with train(..., callbacks=[nl.Recording()])."
            )

    def end_epoch(self, network: Network, history: History) -> None:
        """A rule that shows no single updates, such as Levenberg–Marquardt, is traced epoch by epoch."""
        if not self.rows or self.rows[-1]["epoch"] < self.epoch:
            self.update({"rows": self.task.data.order()})
        self.epoch += 1

    def _learned(self, k: int, vector: Array) -> dict[str, Array]:
        """The parts of a vector of parameters that belong to layer k, if it learns them."""
        place = self.places[k]
        names = [name for name in place.parameters if place.view(name, self.free).any()]
        return {SYMBOLS.get(name, name): place.view(name, vector) for name in names}

    def _signals(self, seen: Mapping[str, Any]) -> dict[int, dict[str, Array]]:
        """The signals of each layer that gets a row."""
        if len(seen["rows"]) > 1 or not seen.keys() & {"buffers", "y"}:
            return {k: {} for k in self.learning}
        if "buffers" in seen:
            signals = {k: self._passing(k, seen["buffers"]) for k in range(len(self.places))}
        else:
            names = ["x", "v", "y", "slope"]
            signals = {
                seen.get("layer", self.learning[-1]): {name: seen[name] for name in names if name in seen}
            }
        if self.rule.supervised:
            last, d = signals[max(signals)], self.task.data.d[seen["rows"][0]]
            last |= {"d": d, "e": d - seen.get("output", last["y"])}
        return signals

    def _passing(self, k: int, buffers: Buffers) -> dict[str, Array]:
        """What went forward through layer k, and the δ that came back."""
        place = self.places[k]
        signals = {name: buffers.find(name, place) for name in ("x", "v", "y") if place.has(name)}
        if k >= self.task.network.wiring.first_backward and "d_v" in argument_names(backward_of(place.layer)):
            signals["δ"] = -buffers.find("d_v", place)
        return signals
