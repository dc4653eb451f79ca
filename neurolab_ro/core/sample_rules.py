"""Rules that run the whole network on a sample, and then change one layer in a way of their own.

A local rule sees only its layer's signals. These also see the network's answer, and whatever else the layer
keeps: which cells are active, which categories were reset.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

import numpy as np

from neurolab_ro.core.loops import Feed, Ports, advance, present
from neurolab_ro.core.rule import Epochs, Report, Rule, Scheduler, Task, needs_checked_indices
from neurolab_ro.core.stepwise import Stepwise
from neurolab_ro.engine.compilation import argument_names, caller, jitable, kernel, tuple_of
from neurolab_ro.engine.overriding import distance
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Function, Indices


@dataclass(frozen=True)
class SampleRule(Rule):
    """A rule given by a static method `update`, which changes a layer's parameters in place.

    `update` names any of: what the layer's own `forward` may name; `output` and `d`, the network's answer
    and its target; the rule's fields, each a number or a schedule; and the arrays from `provide`.
    """

    update: ClassVar[Function]
    traced: ClassVar[tuple[str, ...]] = ()
    """The layer's further signals that a trace shows."""

    def place(self, task: Task) -> int:
        """The index of the layer that learns. Raise PartError if the network does not suit the rule."""
        raise NotImplementedError

    def ending(self, task: Task, kinds: list[type], wanted: str) -> int:
        """The index at which the network's last layers begin, provided that they are of these kinds."""
        stack = [place.layer for place in task.network.wiring.places]
        k = len(stack) - len(kinds)
        if (
            k < 0
            or not all(map(isinstance, stack[k:], kinds))
            or stack[k].frozen
            or task.layer not in (None, k)
        ):
            raise PartError(
                f"{type(self).__name__} trains a network that ends in {wanted}, not {task.network}."
            )
        return k

    def provide(self, task: Task) -> Mapping[str, Any]:
        """Further arrays that `update` may name."""
        return {}

    def function(self, forward: Function) -> Function:
        """`update`. A rule that tries changes out builds it around `forward(layers)`, and names `layers`."""
        return type(self).update

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        return _Learner(self, replace(task, data=data, state={}, observer=None)).loss

    def epochs(self, task: Task) -> Epochs:
        learner = _Learner(self, task)
        task.remeasure = learner.loss
        yield learner.epoch(task.data.order()[: task.glance], learning=False)
        while True:
            yield learner.epoch(task.order())


class _Learner:
    """One rule and one task, bound to a compiled loop."""

    def __init__(self, rule: SampleRule, task: Task) -> None:
        wiring = task.network.wiring
        k = rule.place(task)
        place = wiring.places[k]
        task.free()
        steps = Stepwise(wiring, task.network.parameters, task.data)
        if rule.supervised:
            task.data.require_targets()
        has_own_update = distance(rule, "update") < distance(rule, "function")
        written = type(rule).update if has_own_update else rule.function(steps.forward)
        update = jitable(written, checked=needs_checked_indices(rule, *wiring.places))

        known = {"output": steps.ports[2], "layers": steps.layers, **rule.provide(task)}
        names = argument_names(update)
        settings = {name: getattr(rule, name) for name in names if name in rule.get_params()}
        others = [name for name in names if name not in settings and name != "d"]
        for name in others:
            if name in place.signals and not place.has(name):
                raise PartError(
                    f"{type(rule).__name__} reads {name}, which the forward function of "
                    f"{type(place.layer).__name__} does not fill. Name it there, and fill it."
                )
        self.task = task
        self.steps = steps
        self.bound = tuple(
            known[name] if name in known else steps.buffers.find(name, place) for name in others
        )
        self.loop = _learning(steps.forward, update, tuple(settings), tuple(others))
        self.clock = Scheduler(task, settings, rule)
        shown = [name for name in ("x", "v", "y", *rule.traced) if place.has(name)]
        self.seen = {name: steps.buffers.find(name, place) for name in shown}
        self.seen |= {"output": known["output"], "layer": k}

    def loss(self, most: int | None = None) -> float:
        """The mean loss, with nothing learned, over all rows or, without memory, about `most` of them."""
        order = self.task.data.order()
        if most and not len(self.steps.state):
            order = order[:: -(-len(order) // most)]
        return self.epoch(order, learning=False)["loss"]

    def epoch(self, order: Indices, learning: bool = True) -> Report:
        """Present these rows, and report their mean loss."""
        task = self.task
        steps = self.steps
        total = 0.0
        for piece in split_rows(len(order), 1 if task.observer else max(steps.rows_per_call, 256)):
            table = self.clock.take(piece.stop - piece.start) if learning else np.empty((0, 0))
            total += self.loop(order[piece], steps.feed, steps.ports, steps.layers, self.bound, table)
            if learning and len(steps.wiring.absent):
                steps.parameters[steps.wiring.absent] = 0
            if learning and task.observer:
                task.observer({"rows": order[piece], **self.seen})
        return {"loss": total / (len(order) * max(task.data.d.shape[1], 1))}


@cache
def _learning(
    forward: Function, update: Function, settings: tuple[str, ...], others: tuple[str, ...]
) -> Function:
    """The loss is the squared error or, without a teacher, 1 for a sample that leaves every output at 0."""
    sources = {"d": "d"} | {name: f"settings[{k}]" for k, name in enumerate(settings)}
    sources |= {name: f"bound[{k}]" for k, name in enumerate(others)}
    call = caller(
        "d, settings, bound", ((update, ", ".join(map(sources.__getitem__, argument_names(update)))),)
    )
    unpack = tuple_of(len(settings))

    def learn(rows: Indices, feed: Feed, ports: Ports, layers: Any, bound: Any, table: Array) -> float:
        output, total = ports[2], 0.0
        for n in range(len(rows)):
            present(feed, rows[n], ports)
            forward(layers)
            d, silent = feed[1][rows[n]], True
            for k in range(len(output)):
                total += (d[k] - output[k]) ** 2 if len(d) else 0.0
                silent &= output[k] == 0
            total += silent and not len(d)
            if len(table):
                call(d, unpack(table[min(n, len(table) - 1)]), bound)
            advance(ports)
        return total

    return kernel(learn)
