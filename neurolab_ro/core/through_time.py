"""Two ways to follow the exact gradient of a network with memory while the samples are still coming."""

from functools import cache
from typing import Any

import numpy as np

from neurolab_ro.core import loops
from neurolab_ro.core.descent import Stepper
from neurolab_ro.core.layer import backward_of
from neurolab_ro.core.loops import Feed, Gradients, Ports, advance, clear, copy, present
from neurolab_ro.core.rule import Epochs
from neurolab_ro.core.stepwise import Stepwise
from neurolab_ro.engine.compilation import caller, kernel
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function, Indices

MAX_SENSITIVITIES = 50_000_000


class RealTime:
    """Carries the derivative of the state forward, and updates the weights after every row."""

    def __init__(self, stepper: Stepper) -> None:
        wiring = stepper.wiring
        if len(np.unique(wiring.recurrences[:, 1])) * wiring.parameter_count > MAX_SENSITIVITIES:
            raise InputError("This network is too large for real-time learning. Use rules.BPTT.")
        self.stepper, self.steps = stepper, Stepwise(wiring, stepper.weights, stepper.task.data)
        self.sensitivities = self.steps.sensitivities()
        differentiate = loops.differentiation(self.steps.forward, self.steps.reverse[0])
        self.loop = _following(differentiate, stepper.loss.value, stepper.loss.slope, stepper.update)
        self.block = np.empty((wiring.outputs, wiring.parameter_count + 1))
        self.rule = (stepper.weights, np.zeros(wiring.parameter_count), *stepper.state)

    def learn(self, rows: Indices) -> tuple[float, Array]:
        """The summed loss of these rows, and the outputs before each update."""
        y, settings = np.empty((len(rows), len(self.block))), self.stepper.clock.take(len(rows))
        return self.loop(rows, self.steps.feed, (*self.sensitivities, self.block), self.rule, settings, y), y

    def resume(self, state: Array, recent: Array) -> Array:
        """Learn from all rows as the sequel of a stream, whose state and derivatives are updated in place."""
        self.steps.feed[2][:], self.steps.state[:], self.sensitivities[-1][:] = -1, state, recent
        y = self.learn(self.steps.data.order())[1]
        state[:], recent[:] = self.steps.state, np.roll(self.sensitivities[-1], -len(y), axis=0)
        return y

    def epochs(self) -> Epochs:
        task, terms = self.stepper.task, self.stepper.loss.terms(self.stepper.task.data)
        yield {"loss": self.steps.loss(self.stepper.loss) / terms}
        while True:
            total = 0.0
            for rows in task.batches(1 if task.observer else min(self.steps.rows_per_jacobian, 5000)):
                total += self.learn(rows)[0]
                if task.observer:
                    task.observer({"rows": rows})
            yield {"loss": total / terms}


@cache
def _following(differentiate: Function, value: Function, slope: Function, update: Function) -> Function:
    def follow(rows: Indices, feed: Feed, network: Any, rule: Any, settings: Array, y: Array) -> float:
        output, block = network[0][2], network[-1]
        gradient, loss = rule[1], 0.0
        for n in range(len(rows)):
            differentiate(rows[n : n + 1], feed, *network)
            copy(output, y[n])
            for k in range(len(output)):
                target = feed[1][rows[n], k]
                if not np.isnan(target):
                    loss += value(output[k], target)
                    pull = slope(output[k], target)
                    for p in range(len(gradient)):
                        gradient[p] += pull * block[k, p]
            update(rule, settings[min(n, len(settings) - 1)], 1)
        return loss

    return kernel(follow)


def delayed(stepper: Stepper) -> Epochs:
    """Each layer works as many steps behind as the filters above it are long, when its δ is complete.

    Two rings hold the signals of the latest steps, and the gradients that have reached them so far.
    """
    task, wiring = stepper.task, stepper.wiring
    if any(place.layout.memory and place.layout.memory.of != "x" for place in wiring.places):
        raise PartError(f"{type(stepper.rule).__name__} takes no feedback. Use rules.BPTT or rules.RTRL.")
    steps, plan, delay = Stepwise(wiring, stepper.weights, task.data), [], 0
    places = wiring.places[wiring.first :][::-1]
    for place in places:
        x, depth = place.signals["x"][0], place.layout.memory.depth if place.layout.memory else 0
        plan.append([delay, x.start, x.stop, place.signals["state"][0].start if depth else 0, depth])
        delay += depth
    past, pending = np.zeros((2, delay + 1, wiring.signal_count))
    backwards = tuple(backward_of(place.layer) for place in places)
    loop = _lagging(steps.forward, backwards, stepper.loss.value, stepper.loss.slope, stepper.update)
    network = (steps.feed, steps.ports, steps.layers, steps.gradients, steps.reverse[1])
    rings = (np.array(plan), past, pending, np.empty(wiring.signal_count))
    rule, terms = (stepper.weights, steps.buffers.d_parameters, *stepper.state), stepper.loss.terms(task.data)
    lengths, size = task.data.lengths, 1 if task.observer else max(min(steps.rows_per_call, 5000), 1)
    starts = lengths.cumsum() - lengths
    yield {"loss": steps.loss(stepper.loss) / terms}
    while True:
        total = 0.0
        for k in task.rng.permutation(len(lengths)) if task.shuffle else range(len(lengths)):
            pending.fill(0)
            for begin in range(0, lengths[k], size):
                end = min(begin + size, lengths[k])
                flushed = end + plan[-1][0] * (end == lengths[k])
                settings = stepper.clock.take(end - begin)
                total += loop(starts[k], begin, flushed, lengths[k], *network, rings, rule, settings)
                if task.observer:
                    task.observer({"rows": np.array([starts[k] + begin])})
        yield {"loss": total / terms}


def _recall(k: int, t: int, length: int, rings: Any, signals: Array, d_signals: Array) -> None:
    """Put back the signals of the step that layer k has come to, and their gradients so far."""
    plan, past, pending, _ = rings
    step = t - plan[k, 0]
    if 0 <= step < length:
        copy(past[step % len(past)], signals)
        copy(pending[step % len(past)], d_signals)
    else:
        clear(d_signals)


def _hand_down(k: int, t: int, length: int, rings: Any, d_signals: Array) -> None:
    """Credit the gradient of each tap to the step whose input that tap held."""
    plan, _, pending, _ = rings
    delay, first, stop, state, depth = plan[k]
    step = t - delay
    if 0 <= step < length:
        copy(d_signals[first:stop], pending[step % len(pending), first:stop])
        for lag in range(min(depth, step)):
            earlier = pending[(step - lag - 1) % len(pending)]
            for i in range(stop - first):
                earlier[first + i] += d_signals[state + lag * (stop - first) + i]


@cache
def _lagging(
    forward: Function, backwards: tuple[Function, ...], value: Function, slope: Function, update: Function
) -> Function:
    calls: list[tuple[Function, str]] = []
    for k, backward in enumerate(backwards):
        calls += [(_recall, f"{k}, t, length, rings, signals, d_signals"), (backward, f"*layers[{k}]")]
        calls += [(_hand_down, f"{k}, t, length, rings, d_signals")]
    step_back = caller("t, length, rings, signals, d_signals, layers", tuple(calls))

    def lag(
        start: int,
        begin: int,
        end: int,
        length: int,
        feed: Feed,
        ports: Ports,
        layers: Any,
        gradients: Gradients,
        d_layers: Any,
        rings: Any,
        rule: Any,
        settings: Array,
    ) -> float:
        (signals, _, output, _, _), (d_signals, d_output, _) = ports, gradients
        (_, past, pending, present_signals), loss = rings, 0.0
        for t in range(begin, end):
            if t < length:
                present(feed, start + t, ports)
                forward(layers)
                clear(d_signals)
                for k in range(len(output)):
                    target = feed[1][start + t, k]
                    if not np.isnan(target):
                        loss += value(output[k], target)
                        d_output[k] = slope(output[k], target)
                copy(signals, past[t % len(past)])
                copy(d_signals, pending[t % len(past)])
                advance(ports)
            copy(signals, present_signals)
            step_back(t, length, rings, signals, d_signals, d_layers)
            copy(present_signals, signals)
            update(rule, settings[min(t - begin, len(settings) - 1)], 1)
        return loss

    return kernel(lag)
