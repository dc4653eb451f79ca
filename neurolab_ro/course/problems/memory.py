"""Problems on networks with delays, with feedback and with gates."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.terms import as_term, show, sigmoid


@topic
def fir(draw: EasyTerms, work: Working) -> Problem:
    """Run a FIR neuron, and find the gradient of its taps (lesson 24)."""
    w = draw.tenths(2)
    x = draw.integers(3)
    d = draw.integers(3)
    question = (
        f"A linear FIR neuron computes $y(t) = w_0 x(t) + w_1 x(t-1)$, with $w_0 = {w[0]}$ and "
        f"$w_1 = {w[1]}$. At the times 0, 1 and 2, its inputs are $x = {show(x)}$ and its targets are "
        f"$d = {show(d)}$. Earlier inputs are 0. The loss $E$ is half the sum of the three squared errors. "
        r"Give $y(2)$, $\partial E / \partial w_0$ and $\partial E / \partial w_1$."
    )
    taps = np.column_stack([x, [as_term(0), *x[:-1]]])
    y = work.steps("y(#)", taps @ w, first=0)
    e = work.steps("e(#)", d - y, first=0)
    g = work.steps(r"\partial E / \partial w_#", -(e @ taps), first=0)
    return work.finish(question, {"y(2)": y[2], "dE/dw0": g[0], "dE/dw1": g[1]})


@topic
def bptt(draw: EasyTerms, work: Working) -> Problem:
    """Backpropagate through two time steps (lesson 25)."""
    w, u = draw.tenths(2)
    output_weight = draw.tenths()
    x = draw.integers(2)
    d = draw.tenths(2)
    question = (
        r"A recurrent network computes $h(t) = \tanh(W x(t) + U h(t-1))$ and $y(t) = V h(t)$, from the state "
        f"0, with $W = {w}$, $U = {u}$ and $V = {output_weight}$. At the times 0 and 1, its inputs are "
        f"$x = {show(x)}$ and its targets are $d = {show(d)}$. The loss $E$ is half the sum of both squared "
        r"errors. Give $h(1)$, $\partial E / \partial W$ and $\partial E / \partial U$."
    )
    h_0 = work.step("h(0)", np.tanh(w * x[0]))
    h_1 = work.step("h(1)", np.tanh(w * x[1] + u * h_0))
    e = work.steps("e(#)", d - output_weight * np.array([h_0, h_1]), first=0)
    work.say(
        r"The deltas $\delta(t) = (1 - h(t)^2)(V e(t) + U \delta(t+1))$ run backward from $\delta(2) = 0$."
    )
    delta_1 = work.step(r"\delta(1)", (1 - h_1**2) * output_weight * e[1])
    delta_0 = work.step(r"\delta(0)", (1 - h_0**2) * (output_weight * e[0] + u * delta_1))
    w_gradient = work.step(r"\partial E / \partial W", -(delta_0 * x[0] + delta_1 * x[1]))
    u_gradient = work.step(r"\partial E / \partial U", -(delta_1 * h_0))
    return work.finish(question, {"h(1)": h_1, "dE/dW": w_gradient, "dE/dU": u_gradient})


@topic
def rtrl(draw: EasyTerms, work: Working) -> Problem:
    """Carry the sensitivities of a recurrent neuron forward (lesson 26)."""
    w, u, h = draw.tenths(3)
    x = draw.integers(2)
    question = (
        rf"A neuron computes $h(t) = \tanh(w x(t) + u h(t-1))$, with $w = {w}$ and $u = {u}$. It starts from "
        f"the fixed state $h(0) = {h}$, and its inputs at the times 1 and 2 are $x = {show(x)}$. The weights "
        r"do not change. Give $h(2)$, and its sensitivities $p_w(2) = \partial h(2) / \partial w$ and "
        r"$p_u(2) = \partial h(2) / \partial u$."
    )
    work.say(
        "Both sensitivities start at 0. They follow $p_w(t) = f'(v(t)) (x(t) + u p_w(t-1))$ and "
        "$p_u(t) = f'(v(t)) (h(t-1) + u p_u(t-1))$."
    )
    p_w = p_u = as_term(0)
    for t, value in enumerate(x, start=1):
        previous = h
        h = work.step(f"h({t})", np.tanh(w * value + u * previous))
        slope = work.step(f"f'(v({t}))", 1 - h**2)
        p_w = work.step(f"p_w({t})", slope * (value + u * p_w))
        p_u = work.step(f"p_u({t})", slope * (previous + u * p_u))
    return work.finish(question, {"h(2)": h, "pw(2)": p_w, "pu(2)": p_u})


@topic
def lstm(draw: EasyTerms, work: Working) -> Problem:
    """Take one step of an LSTM unit (lesson 44)."""
    w = draw.tenths(4)
    u = draw.tenths(4)
    x, cell = draw.integers(2)
    h = draw.tenths()
    question = (
        f"An LSTM unit without biases has the cell $c = {cell}$ and the output $h = {h}$, and receives "
        f"$x = {x}$. The input gate $i$, the forget gate $f$, the candidate $g$ and the output gate $o$ "
        f"have, in this order, the input weights $W = {show(w)}$ and the recurrent weights $U = {show(u)}$. "
        r"The gates use the sigmoid, and the candidate uses $\tanh$. Give the new cell $c' = f c + i g$, and "
        r"the new output $h' = o \tanh c'$."
    )
    v = {name: work.step(f"v_{name}", term) for name, term in zip("ifgo", w * x + u * h, strict=True)}
    i = work.step("i", sigmoid(v["i"]))
    f = work.step("f", sigmoid(v["f"]))
    g = work.step("g", np.tanh(v["g"]))
    o = work.step("o", sigmoid(v["o"]))
    cell = work.step("c'", f * cell + i * g)
    h = work.step("h'", o * np.tanh(cell))
    return work.finish(question, {"new cell": cell, "new output": h})
