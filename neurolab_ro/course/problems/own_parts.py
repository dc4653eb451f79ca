"""Problems on automatic differentiation, and on parts of one's own."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.terms import as_term, show, sigmoid


@topic
def adjoints(draw: EasyTerms, work: Working) -> Problem:
    """Run a small graph forward and backward (lesson 38)."""
    a, b = draw.tenths(2)
    c = as_term(draw.between(5, 25) / 10)
    question = (
        rf"A graph computes $p = a b$, $q = p + c$, $h = \tanh a$ and $E = q^2 h$. For $a = {a}$, $b = {b}$ "
        rf"and $c = {c}$, give $E$ and the adjoints $\bar a$, $\bar b$ and $\bar c$. The adjoint of a node "
        "is the derivative of $E$ with respect to it."
    )
    p = work.step("p", a * b)
    q = work.step("q", p + c)
    h = work.step("h", np.tanh(a))
    loss = work.step("E", q**2 * h)
    work.say("The backward pass visits the nodes in reverse. Both $p$ and $h$ use $a$, so two terms add up.")
    h_adjoint = work.step(r"\bar h", q**2)
    q_adjoint = work.step(r"\bar q = \bar p = \bar c", 2 * q * h)
    b_adjoint = work.step(r"\bar b", q_adjoint * a)
    a_adjoint = work.step(r"\bar a", q_adjoint * b + h_adjoint * (1 - h**2))
    answers = {"E": loss, "adjoint of a": a_adjoint, "adjoint of b": b_adjoint, "adjoint of c": q_adjoint}
    return work.finish(question, answers)


@topic
def swish(draw: EasyTerms, work: Working) -> Problem:
    """Differentiate a new activation function (lesson 39)."""
    w, b = draw.tenths(2)
    x = draw.integers()
    beta = as_term(draw.between(5, 20) / 10)
    question = (
        r"A neuron computes $v = w x + b$ and $y = v \sigma(\beta v)$, where "
        rf"$\sigma(z) = 1 / (1 + \exp(-z))$. For $w = {w}$, $b = {b}$, $\beta = {beta}$ and $x = {x}$, give "
        r"$y$, the slope $dy / dv$, and $\partial y / \partial w$."
    )

    v = work.step("v", w * x + b)
    z = work.step(r"\beta v", beta * v)
    s = work.step(r"s = \sigma(\beta v)", sigmoid(z))
    y = work.step("y", v * s)
    slope = work.step(r"dy / dv = s + \beta v s (1 - s)", s + z * s * (1 - s))
    derivative = work.step(r"\partial y / \partial w", slope * x)
    return work.finish(question, {"y": y, "dy/dv": slope, "dy/dw": derivative})


@topic
def normalised_lms(draw: EasyTerms, work: Working) -> Problem:
    """Check the law that the normalised LMS rule must obey (lesson 40)."""
    w = draw.tenths(2)
    x = draw.integers(2)
    d = draw.integers()
    rate = draw.shares()
    question = (
        rf"A linear neuron without a bias has $w = {show(w)}$. It learns from $x = {show(x)}$ and $d = {d}$ "
        rf"by $\Delta w = \eta e x / (x \cdot x)$, with $e = d - w \cdot x$ and $\eta = {rate}$. Give the "
        r"new weights, and the new error on the same sample. As a check, that must be $(1 - \eta) e$."
    )
    e = work.step("e", d - w @ x)
    squared_length = work.step(r"x \cdot x", np.sum(x**2))
    w = work.steps("w_#", w + rate * e * x / squared_length)
    new_error = work.step("e'", d - w @ x)
    work.say("The law gives the same error.")
    work.step(r"(1 - \eta) e", (1 - rate) * e)
    return work.finish(question, {"new w1": w[0], "new w2": w[1], "new e": new_error})
