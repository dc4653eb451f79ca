"""Problems on neurons, their activation functions, and layers of them."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, require, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.terms import as_term, show, sigmoid

TIME_CONSTANTS = (5, 8, 10)
"""A time step divides by each of these, in milliseconds, without rounding."""


@topic
def threshold_neuron(draw: EasyTerms, work: Working) -> Problem:
    """Correct a threshold neuron that answers wrongly (lesson 1)."""
    w = draw.tenths(3)
    b = draw.tenths()
    x = draw.integers(3)
    rate = draw.rate()
    v = work.step("v", w @ x + b)
    y = int(v.value >= 0)
    d = 1 - y
    question = (
        rf"A threshold neuron answers $y = 1$ if $v = w \cdot x + b$ is at least 0, and otherwise 0. It has "
        f"$w = {show(w)}$ and $b = {b}$, and sees $x = {show(x)}$ with the target $d = {d}$. It learns once, "
        rf"by $\Delta w = \eta (d - y) x$ and $\Delta b = \eta (d - y)$, with $\eta = {rate}$. Give its net "
        "input $v$ before learning, its new bias, and its net input for the same sample afterwards."
    )
    work.say(f"The neuron therefore answers $y = {y}$.")
    e = work.step("e", as_term(d) - y)
    w = work.steps("w_#", w + rate * e * x)
    b = work.step("b", b + rate * e)
    new_v = work.step("v", w @ x + b)
    return work.finish(question, {"v before": v, "new b": b, "v after": new_v})


@topic
def membrane(draw: EasyTerms, work: Working) -> Problem:
    """Follow a leaky membrane by Euler's method, and find its time to a spike (lesson 33)."""
    tau = as_term(draw.numbers.rng.choice(TIME_CONSTANTS))
    h = draw.between(1, 2)
    potential = draw.between(1, 9)
    threshold = draw.between(14, 19)
    v = draw.between(21, 30)
    question = (
        rf"A cell's potential obeys $\tau \, dU/dt = v - U$, with $\tau = {tau}$ ms and the steady drive "
        rf"$v = {v}$ mV. It starts at $U = {potential}$ mV, and its threshold is $\theta = {threshold}$ mV. "
        f"Give the potential after one Euler step of $h = {h}$ ms, and after a second one. Then give the "
        r"exact time $T = \tau \ln(v / (v - \theta))$ that it would take from a potential of 0 mV "
        "to the threshold."
    )
    work.say(r"Each step closes the share $h / \tau$ of the gap $v - U$.")
    first = work.step("U_1", potential + h * (v - potential) / tau)
    second = work.step("U_2", first + h * (v - first) / tau)
    require(second.value < threshold.value)
    time = work.step("T", tau * np.log(v / (v - threshold)))
    return work.finish(question, {"U after one step": first, "U after two steps": second, "T": time})


@topic
def delta_rule(draw: EasyTerms, work: Working) -> Problem:
    """Take one step of the delta rule with a tanh neuron (lesson 2)."""
    w = draw.tenths(2)
    b, d = draw.tenths(2)
    x = draw.integers(2)
    rate = draw.rate()
    question = (
        rf"A neuron computes $y = \tanh(w \cdot x + b)$, with $w = {show(w)}$ and $b = {b}$. It sees "
        rf"$x = {show(x)}$ with the target $d = {d}$. Give $y$, and then $w_1$, $w_2$ and $b$ after one step "
        rf"of the delta rule, which descends $(d - y)^2 / 2$ with $\eta = {rate}$."
    )
    v = work.step("v", w @ x + b)
    y = work.step("y", np.tanh(v))
    slope = work.step("f'(v)", 1 - y**2)
    b_change = work.step(r"\Delta b = \eta (d - y) f'(v)", rate * (d - y) * slope)
    w = work.steps("w_#", w + b_change * x)
    b = work.step("b", b + b_change)
    return work.finish(question, {"y": y, "new w1": w[0], "new w2": w[1], "new b": b})


@topic
def forward_pass(draw: EasyTerms, work: Working) -> Problem:
    """Compute the output of a network with one hidden layer (lesson 3)."""
    weights = draw.tenths(2, 2)
    biases = draw.tenths(2)
    output_weights = draw.integers(2)
    output_bias = draw.tenths()
    x = draw.integers(2)
    question = (
        r"Two hidden neurons have the sigmoid $1 / (1 + \exp(-v))$, the weights "
        f"$w_1 = {show(weights[0])}$ and $w_2 = {show(weights[1])}$, and the biases $b = {show(biases)}$. "
        f"They feed a linear neuron with the weights $c = {show(output_weights)}$ and the bias "
        f"$c_0 = {output_bias}$. Give the hidden outputs $h_1$ and $h_2$, and the network's output $y$, "
        f"for $x = {show(x)}$."
    )
    v = work.steps("v_#", weights @ x + biases)
    h = work.steps("h_#", [sigmoid(net_input) for net_input in v])
    y = work.step("y", output_weights @ h + output_bias)
    return work.finish(question, {"h1": h[0], "h2": h[1], "y": y})
