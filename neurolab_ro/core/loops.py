"""The compiled loops over time, each written once for every stack of layers.

All of them work on the vector of signals that `Wiring` lays out. `forward` and `backward` run all the
layers on it for one step; `ports` says where the input, the output and the state begin in it.
"""

from functools import cache
from typing import Any

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.types import Array, Function, Indices

Feed = tuple[Array, Array, Indices, Array]  # inputs, targets, where sequences begin, their first states
Ports = tuple[Array, Array, Array, Array, Indices]  # all signals; input, output and state; sources
Gradients = tuple[Array, Array, Array]  # for all signals; for the output; for the state


def copy(source: Array, target: Array) -> None:
    for i in range(len(target)):
        target[i] = source[i]


def clear(vector: Array) -> None:
    for i in range(len(vector)):
        vector[i] = 0.0


def beginning(begins: Indices, t: int) -> int:
    """The sequence that begins at row t, or −1."""
    return begins[t] if t < len(begins) else -1


def present(feed: Feed, t: int, ports: Ports) -> None:
    """Put row t on the input, and reset the state if a sequence begins there."""
    x, _, begins, states = feed
    _, inputs, _, state, _ = ports
    copy(x[t], inputs)
    if len(state) and beginning(begins, t) >= 0:
        copy(states[begins[t]], state)


def advance(ports: Ports) -> None:
    """Let one time step pass: every remembered value moves one place down its line."""
    signals, _, _, state, sources = ports
    for s in range(len(state) - 1, -1, -1):
        state[s] = signals[sources[s]]


@cache
def running(forward: Function) -> Function:
    """The loop that fills `y`, and `tape`, if it has columns, with the state before each step."""

    def run(rows: Indices, feed: Feed, ports: Ports, layers: Any, y: Array, tape: Array) -> None:
        _, _, output, state, _ = ports
        for n in range(len(rows)):
            present(feed, rows[n], ports)
            copy(state, tape[n])
            forward(layers)
            copy(output, y[n])
            advance(ports)

    return kernel(run)


@cache
def unwinding(forward: Function, backward: Function, slope: Function) -> Function:
    """Backpropagation through time: the loop that visits the rows in reverse and adds up the gradient.

    `carry` is the gradient of all later errors with respect to the state that this step leaves.
    """

    def unwind(
        rows: Indices,
        feed: Feed,
        ports: Ports,
        layers: Any,
        gradients: Gradients,
        d_layers: Any,
        tape: Array,
        carry: Array,
    ) -> None:
        x, d, begins, _ = feed
        _, inputs, output, state, sources = ports
        d_signals, d_output, d_state = gradients
        for n in range(len(rows) - 1, -1, -1):
            t = rows[n]
            copy(x[t], inputs)
            copy(tape[n], state)
            forward(layers)
            clear(d_signals)
            for k in range(len(output)):
                d_output[k] = slope(output[k], d[t, k]) if d[t, k] == d[t, k] else 0.0
            for s in range(len(carry)):
                d_signals[sources[s]] += carry[s]
            backward(d_layers)
            for s in range(len(carry)):
                carry[s] = d_state[s] if beginning(begins, t) < 0 else 0.0

    return kernel(unwind)


@cache
def differentiation(forward: Function, backward: Function) -> Function:
    """Forward sensitivities: the loop that fills a block of [J | e], a row for each output at each step.

        ds(t)/dw = ∂s(t)/∂w + Σ ∂s(t)/∂state · d(state)/dw

    The `tracked` signals s are the outputs, then whatever else is remembered. `recent` is a ring of their
    latest total derivatives; a row of `links` says which of those a slot of the state holds.
    """

    def differentiate(
        rows: Indices,
        feed: Feed,
        ports: Ports,
        layers: Any,
        gradients: Gradients,
        d_layers: Any,
        d_parameters: Array,
        tracked: Indices,
        links: Indices,
        recent: Array,
        block: Array,
    ) -> None:
        _, d, begins, _ = feed
        output, d_signals = ports[2], gradients[0]
        size, ring = len(d_parameters), len(recent)
        for n in range(len(rows)):
            t = rows[n]
            present(feed, t, ports)
            if beginning(begins, t) >= 0:
                for step in range(ring):
                    for k in range(len(tracked)):
                        clear(recent[step, k])
            forward(layers)
            now = t % ring
            for k in range(len(tracked)):
                clear(d_signals)
                clear(d_parameters)
                d_signals[tracked[k]] = 1.0
                backward(d_layers)
                for link in range(len(links)):
                    weight = d_signals[links[link, 0]]
                    if weight != 0:
                        earlier = recent[now - links[link, 2], links[link, 1]]  # a negative index wraps
                        for p in range(size):
                            d_parameters[p] += weight * earlier[p]
                copy(d_parameters, recent[now, k])
            for k in range(len(output)):
                row = block[n * len(output) + k]
                if d[t, k] == d[t, k]:
                    copy(recent[now, k], row[:size])
                    row[size] = d[t, k] - output[k]
                else:
                    clear(row)
            advance(ports)

    return differentiate


@cache
def differentiating(forward: Function, backward: Function) -> Function:
    return kernel(differentiation(forward, backward))


@cache
def descending(
    forward: Function, backward: Function, value: Function, slope: Function, update: Function
) -> Function:
    """Online learning: the loop that updates the weights after every `batch` rows, and sums the loss."""

    def descend(
        rows: Indices,
        feed: Feed,
        ports: Ports,
        layers: Any,
        gradients: Gradients,
        d_layers: Any,
        batch: int,
        rule: Any,
        settings: Array,
    ) -> float:
        d, output = feed[1], ports[2]
        d_signals, d_output, _ = gradients
        loss, waiting = 0.0, 0
        for n in range(len(rows)):
            t = rows[n]
            present(feed, t, ports)
            forward(layers)
            clear(d_signals)
            for k in range(len(output)):
                if d[t, k] == d[t, k]:
                    loss += value(output[k], d[t, k])
                    d_output[k] = slope(output[k], d[t, k])
            backward(d_layers)
            advance(ports)
            waiting += 1
            if waiting == batch or n == len(rows) - 1:
                update(rule, settings[min(n + 1 - waiting, len(settings) - 1)], waiting)
                waiting = 0
        return loss

    return kernel(descend)
