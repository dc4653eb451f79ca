"""Problems on feedback, identification, and control by a model of the plant."""

from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, require, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.shared_steps import cramer_steps, normal_equation_steps
from neurolab_ro.course.problems.terms import as_term, show

LARGEST_POLE = 0.95
"""A pole is smaller than this in size, so that the plant or the loop clearly settles."""


def _draw_plant(draw: EasyTerms) -> tuple[Any, Any, str]:
    """Return the two coefficients of a stable plant of the first order, and a sentence that states it."""
    a, b = draw.shares(2)
    return a, b, f"A plant obeys $y(t+1) = a y(t) + b u(t)$, with $a = {a}$ and $b = {b}$."


@topic
def closed_loop(draw: EasyTerms, work: Working) -> Problem:
    """Find the pole and the offset of proportional control (lesson 48)."""
    a, b, plant = _draw_plant(draw)
    gain = as_term(draw.between(5, 30) / 10)
    reference = draw.between(2, 9)
    load = draw.tenths()
    question = (
        rf"{plant} Its input is $u = k_p (r - y) + \ell$, with the gain $k_p = {gain}$, the reference "
        rf"$r = {reference}$ and the load $\ell = {load}$. Give the pole $p$ of the closed loop, the output "
        "at which it settles, and the input $u$ there, load included."
    )
    work.say(r"The closed loop is $y(t+1) = (a - b k_p) y(t) + b (k_p r + \ell)$.")
    pole = work.step("p", a - b * gain)
    require(abs(pole.value) < LARGEST_POLE)
    work.say("At rest, $y(t+1) = y(t)$.")
    y = work.step("y", b * (gain * reference + load) / (1 - pole))
    u = work.step("u", gain * (reference - y) + load)
    return work.finish(question, {"pole": pole, "steady y": y, "steady u": u})


@topic
def pid(draw: EasyTerms, work: Working) -> Problem:
    """Run a PID controller for two steps (lesson 48)."""
    a, b, plant = _draw_plant(draw)
    k_p = as_term(draw.between(5, 15) / 10)
    k_i, k_d = draw.shares(2)
    reference = draw.between(2, 9)
    question = (
        f"{plant} Its controller is $u(t) = k_p e(t) + k_i S(t) - k_d (y(t) - y(t-1))$, where $e = r - y$ "
        f"and $S(t) = S(t-1) + e(t)$. The gains are $k_p = {k_p}$, $k_i = {k_i}$ and $k_d = {k_d}$, and the "
        f"reference is $r = {reference}$. At first $y(0)$, $y(-1)$ and $S(-1)$ are all 0. Give $u(0)$, "
        "$u(1)$ and $y(2)$."
    )
    y = previous_y = total = as_term(0)
    inputs = []
    for t in range(2):
        e = work.step(f"e({t})", reference - y)
        total = work.step(f"S({t})", total + e)
        inputs.append(work.step(f"u({t})", k_p * e + k_i * total - k_d * (y - previous_y)))
        previous_y = y
        y = work.step(f"y({t + 1})", a * y + b * inputs[t])
    return work.finish(question, {"u(0)": inputs[0], "u(1)": inputs[1], "y(2)": y})


@topic
def identification(draw: EasyTerms, work: Working) -> Problem:
    """Fit a plant of the first order by least squares (lesson 27)."""
    y = draw.between(1, 6, size=4)
    u = draw.integers(3)
    question = (
        f"An experiment gave a plant the inputs $u = {show(u)}$ at the times 0 to 2, and measured the "
        rf"outputs $y = {show(y)}$ at the times 0 to 3. Fit $\hat y(t+1) = a y(t) + b u(t)$ to the three "
        "steps by least squares. Give $a$ and $b$."
    )
    work.say("A step has the inputs $(y(t), u(t))$ and the target $y(t+1)$. So $R (a, b) = c$.")
    matrix, right_side = normal_equation_steps(work, np.column_stack([y[:-1], u]), y[1:])
    a, b = cramer_steps(work, matrix, right_side, ("a", "b"))
    require(0 < a.value < LARGEST_POLE)
    return work.finish(question, {"a": a, "b": b})


@topic
def inverse_control(draw: EasyTerms, work: Working) -> Problem:
    """Take one step of specialised training (lesson 28)."""
    a, b, plant = _draw_plant(draw)
    w = draw.tenths(2)
    target, y = draw.integers(2)
    rate = draw.rate()
    question = (
        rf"{plant} An inverse gives it $u = w_1 y^\ast + w_2 y(t)$, with $w = {show(w)}$. The output is "
        rf"$y(t) = {y}$, and the target is $y^\ast = {target}$. Give $y(t+1)$, and both weights after one "
        rf"step of specialised training, which descends $(y^\ast - y(t+1))^2 / 2$ with $\eta = {rate}$."
    )
    inputs = np.array([target, y])
    u = work.step("u", w @ inputs)
    next_y = work.step("y(t+1)", a * y + b * u)
    e = work.step("e", target - next_y)
    work.say(r"The error passes back through the plant, whose slope $\partial y / \partial u$ is $b$.")
    w = work.steps("w_#", w + rate * e * b * inputs)
    return work.finish(question, {"y(t+1)": next_y, "new w1": w[0], "new w2": w[1]})


@topic
def feedforward(draw: EasyTerms, work: Working) -> Problem:
    """Add feedback to the exact inverse of a plant (lesson 49)."""
    a, b, plant = _draw_plant(draw)
    gain = draw.shares()
    target, next_target = draw.between(1, 6, size=2)
    require(target.value != next_target.value)
    y = as_term(target + draw.tenths())
    question = (
        rf"{plant} The target moves from $y^\ast(t) = {target}$ to $y^\ast(t+1) = {next_target}$, and the "
        rf"output is $y(t) = {y}$. The feedforward $u_f$ is the input that would take the plant from the "
        rf"one target to the other. Feedback adds $k_p e(t)$, with $e = y^\ast - y$ and $k_p = {gain}$. Give "
        "$u_f$, the whole input $u$, and the next error $e(t+1)$."
    )
    planned = work.step("u_f", (next_target - a * target) / b)
    u = work.step("u", planned + gain * (target - y))
    next_y = work.step("y(t+1)", a * y + b * u)
    e = work.step("e(t+1)", next_target - next_y)
    return work.finish(question, {"feedforward": planned, "u": u, "e(t+1)": e})


@topic
def pole_placement(draw: EasyTerms, work: Working) -> Problem:
    """Place both poles of a loop with an integrator (lesson 50)."""
    a, b, plant = _draw_plant(draw)
    p_1, p_2 = draw.shares(2)
    question = (
        f"{plant} Its controller is $u(t) = u(t-1) + T r - s_0 y(t) - s_1 y(t-1)$. Give the $s_0$ and $s_1$ "
        f"that put the poles of the loop at $p_1 = {p_1}$ and $p_2 = {p_2}$, and the $T$ with which the "
        "output settles at the reference $r$."
    )
    work.say(
        "The loop's polynomial is $1 - (1 + a - b s_0) z^{-1} + (a + b s_1) z^{-2}$. It must equal "
        "$1 - (p_1 + p_2) z^{-1} + p_1 p_2 z^{-2}$."
    )
    s_0 = work.step("s_0", (1 + a - p_1 - p_2) / b)
    s_1 = work.step("s_1", (p_1 * p_2 - a) / b)
    work.say("At rest with $y = r$, the input must stay as it is.")
    reference_gain = work.step("T", s_0 + s_1)
    return work.finish(question, {"s0": s_0, "s1": s_1, "T": reference_gain})


class _Prediction(NamedTuple):
    """What both problems on predictive control begin with."""

    text: str
    step_response: Any
    free_errors: Any
    last_input: Any


def _predict_two_steps(draw: EasyTerms, work: Working) -> _Prediction:
    """Draw a plant and two references, and write down its free response and its step response."""
    a = draw.shares()
    b, last_input, y = draw.between(1, 3, size=3)
    references = draw.between(2, 9, size=2)
    text = (
        f"A plant obeys $y(t+1) = a y(t) + b u(t)$, with $a = {a}$ and $b = {b}$. Now $y(t) = {y}$ and "
        f"$u(t-1) = {last_input}$, and the next two references are $r = {show(references)}$. A predictive "
        r"controller minimises the sum of the two squared errors, plus $\rho$ times the sum of its squared "
        r"moves $\Delta u$, which are the changes of the input."
    )
    work.say(r"The free response $\hat y_0$ holds the input at $u(t-1)$.")
    first = work.step(r"\hat y_0(t+1)", a * y + b * last_input)
    second = work.step(r"\hat y_0(t+2)", a * first + b * last_input)
    free_errors = work.steps("e_0(t+#)", references - np.array([first, second]))
    work.say(f"The step response begins with $h_1 = {b}$.")
    step_response = np.array([b, work.step("h_2", a * b + b)])
    return _Prediction(text, step_response, free_errors, last_input)


@topic
def predictive_move(draw: EasyTerms, work: Working) -> Problem:
    """Find the best single move of a predictive controller (lesson 29)."""
    prediction = _predict_two_steps(draw, work)
    rho = draw.between(1, 5)
    question = (
        rf"{prediction.text} It has $\rho = {rho}$, and plans one move, after which the input stays as it "
        r"is. Give the move $\Delta u(t)$, and the smallest cost $J$."
    )
    h = prediction.step_response
    move = work.step(r"\Delta u(t)", h @ prediction.free_errors / (np.sum(h**2) + rho))
    errors = work.steps("e(t+#)", prediction.free_errors - h * move)
    cost = work.step("J", np.sum(errors**2) + rho * move**2)
    return work.finish(question, {"move": move, "J": cost})


@topic
def predictive_plan(draw: EasyTerms, work: Working) -> Problem:
    """Plan two moves of a predictive controller (lesson 29)."""
    prediction = _predict_two_steps(draw, work)
    rho = draw.between(1, 5)
    question = (
        rf"{prediction.text} It has $\rho = {rho}$, and plans two moves. Give $\Delta u(t)$, "
        r"$\Delta u(t+1)$, and the input $u(t)$."
    )
    h_1, h_2 = prediction.step_response
    work.say(
        r"$D$ has the rows $(h_1, 0)$ and $(h_2, h_1)$. Let $R = D^\top D + \rho I$ and $c = D^\top e_0$."
    )
    effects = np.array([[h_1, as_term(0)], [h_2, h_1]])
    matrix, right_side = normal_equation_steps(work, effects, prediction.free_errors, rho)
    moves = cramer_steps(work, matrix, right_side, (r"\Delta u(t)", r"\Delta u(t+1)"))
    u = work.step("u(t)", prediction.last_input + moves[0])
    return work.finish(question, {"first move": moves[0], "second move": moves[1], "u(t)": u})
