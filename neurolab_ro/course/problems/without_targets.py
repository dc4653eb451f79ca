"""Problems on maps, on networks with an energy, and on reinforcement."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, require, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.terms import Term, as_term, as_terms, show, sigmoid


@topic
def kohonen(draw: EasyTerms, work: Working) -> Problem:
    """Move the prototypes of a short map (lesson 7)."""
    w = draw.between(1, 9, size=3)
    x = as_term(draw.between(5, 95) / 10)
    rate = draw.shares()
    sigma = draw.between(1, 2)
    question = (
        f"Three neurons with one input sit on a line, 1 apart, and have the prototypes $w = {show(w)}$. The "
        f"one whose prototype is nearest to $x = {x}$ wins. Give all three prototypes after one step of "
        r"$\Delta w_j = \eta h_j (x - w_j)$, where $h_j = \exp(-r_j^2 / (2 \sigma^2))$, and $r_j$ is the "
        rf"distance along the line from the winner. Use $\eta = {rate}$ and $\sigma = {sigma}$."
    )
    gaps = work.steps("x - w_#", x - w)
    distances = np.abs(gaps.astype(float))
    require(np.isclose(distances, distances.min()).sum() == 1)
    winner = int(distances.argmin())
    r = as_terms(np.abs(np.arange(len(w)) - winner))
    work.say(f"Neuron {winner + 1} has the smallest gap in size, and wins. So $r = {show(r)}$.")
    h = work.steps("h_#", np.exp(-(r**2 / (2 * sigma**2))))
    w = work.steps("w_#", w + rate * h * gaps)
    return work.finish(question, {"new w1": w[0], "new w2": w[1], "new w3": w[2]})


@topic
def hopfield(draw: EasyTerms, work: Working) -> Problem:
    """Update each neuron of a Hopfield network, and watch the energy fall (lesson 8)."""
    w_12, w_13, w_23 = draw.tenths(3)
    b = draw.tenths(3)
    y = draw.signs(3)
    question = (
        f"A Hopfield network of three neurons has the symmetric weights $w_{{12}} = {w_12}$, "
        f"$w_{{13}} = {w_13}$ and $w_{{23}} = {w_23}$, none from a neuron to itself, and the biases "
        f"$b = {show(b)}$. Its energy is $E = -(w_{{12}} y_1 y_2 + w_{{13}} y_1 y_3 + w_{{23}} y_2 y_3) - b "
        rf"\cdot y$, and its state is $y = {show(y)}$. The neurons 1, 2 and 3 in turn take the sign of their "
        "net input, and each sees the changes before it. Give the first energy, the net input of neuron 3 "
        "in its turn, and the last energy."
    )

    def energy() -> Term:
        return -(w_12 * y[0] * y[1] + w_13 * y[0] * y[2] + w_23 * y[1] * y[2]) - b @ y

    first_energy = work.step("E", energy())
    weights_from_others = np.array([[w_12, w_13], [w_12, w_23], [w_13, w_23]])
    for j, weights in enumerate(weights_from_others):
        v = work.step(f"v_{j + 1}", weights @ np.delete(y, j) + b[j])
        y[j] = as_term(np.sign(v.value))  # It is never zero, for `step` gives up a draw with a tiny result.
        work.say(f"The state is now $y = {show(y)}$.")
    last_energy = work.step("E", energy())
    return work.finish(question, {"first energy": first_energy, "v3": v, "last energy": last_energy})


@topic
def boltzmann(draw: EasyTerms, work: Working) -> Problem:
    """Find the choice of a stochastic neuron at two temperatures (lesson 41)."""
    w = draw.tenths(3)
    b = draw.tenths()
    y = draw.signs(3)
    cold = as_term(draw.between(5, 15) / 10)
    hot = draw.between(2, 5)
    question = (
        rf"A neuron of a Boltzmann machine has the bias $b = {b}$, and the weights $w = {show(w)}$ from "
        f"three neurons with the outputs $y = {show(y)}$. It chooses $+1$ with the probability "
        r"$1 / (1 + \exp(-2 v / T))$, and otherwise $-1$. Give its net input $v$, and that probability, "
        f"between 0 and 1, at the temperatures $T_1 = {cold}$ and $T_2 = {hot}$."
    )
    v = work.step("v", w @ y + b)
    exponents = work.steps("2 v / T_#", [2 * v / cold, 2 * v / hot])
    p = work.steps("P_#", [sigmoid(exponent) for exponent in exponents])
    return work.finish(question, {"v": v, "probability at T1": p[0], "probability at T2": p[1]})


@topic
def temporal_difference(draw: EasyTerms, work: Working) -> Problem:
    """Learn the values of two states from two moves (lesson 9)."""
    value_a, value_b = draw.integers(2)
    rewards = draw.tenths(2)
    gamma = as_term(draw.between(5, 9) / 10)
    rate = draw.rate()
    question = (
        f"Two states have the values $V_A = {value_a}$ and $V_B = {value_b}$. An agent moves from A to B and "
        f"back to A, and gets the rewards $r = {show(rewards)}$ in turn. After each move, the TD error "
        r"$\delta$ is the reward, plus $\gamma$ times the value of the state reached, minus the value of the "
        r"state left. The value of the state left then grows at once by $\eta \delta$. For "
        rf"$\gamma = {gamma}$ and $\eta = {rate}$, give both TD errors and both new values."
    )
    first = work.step(r"\delta_1", rewards[0] + gamma * value_b - value_a)
    value_a = work.step("V_A", value_a + rate * first)
    second = work.step(r"\delta_2", rewards[1] + gamma * value_a - value_b)
    value_b = work.step("V_B", value_b + rate * second)
    answers = {"first TD error": first, "second TD error": second, "new VA": value_a, "new VB": value_b}
    return work.finish(question, answers)
