"""Problems on the mathematics that the course needs."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.terms import as_term, show


@topic
def cosine(draw: EasyTerms, work: Working) -> Problem:
    """Find the angle between a sample and each of two templates (lesson 30)."""
    x = draw.integers(3)
    templates = draw.integers(2, 3)
    question = (
        f"A sample is $x = {show(x)}$, and two templates are $w_1 = {show(templates[0])}$ and "
        f"$w_2 = {show(templates[1])}$. Give the cosine of the angle between $x$ and each template."
    )
    work.say("A cosine is the dot product, divided by the lengths of both vectors.")
    products = work.steps(r"w_# \cdot x", templates @ x)
    length = work.step("|x|", np.sqrt(np.sum(x**2)))
    lengths = work.steps("|w_#|", np.sqrt(np.sum(templates**2, axis=1)))
    cosines = work.steps(r"\cos\theta_#", products / (lengths * length))
    return work.finish(question, {"cosine with w1": cosines[0], "cosine with w2": cosines[1]})


@topic
def chain_rule(draw: EasyTerms, work: Working) -> Problem:
    """Find a gradient through two intermediate results (lesson 31)."""
    w = draw.integers(2)
    a, b, c = draw.tenths(3)
    question = (
        f"Let $y_1 = w_1 w_2$, $y_2 = w_1 + a w_2$ and $E = b y_1^2 + c y_2^2$, with $a = {a}$, $b = {b}$ "
        f"and $c = {c}$. Give $E$ and both elements $g_1$ and $g_2$ of its gradient with respect to the "
        f"weights, at $w = {show(w)}$."
    )
    y = work.steps("y_#", [w[0] * w[1], w[0] + a * w[1]])
    loss = work.step("E", b * y[0] ** 2 + c * y[1] ** 2)
    slopes = work.steps(r"\partial E / \partial y_#", [2 * b * y[0], 2 * c * y[1]])
    work.say("Each weight reaches $E$ through both $y_1$ and $y_2$, so its two paths add up.")
    g = work.steps("g_#", [slopes[0] * w[1] + slopes[1], slopes[0] * w[0] + slopes[1] * a])
    return work.finish(question, {"E": loss, "g1": g[0], "g2": g[1]})


@topic
def bayes(draw: EasyTerms, work: Working) -> Problem:
    """Apply Bayes' rule to both results of a test (lesson 32)."""
    prior = as_term(draw.between(10, 45) / 100)
    hit = as_term(draw.between(60, 90) / 100)
    false_alarm = as_term(draw.between(10, 35) / 100)
    question = (
        f"A part is faulty with the probability $p = {prior}$. A test is positive for a faulty part with the "
        f"probability $a = {hit}$, and for a sound part with the probability $b = {false_alarm}$. Give, in "
        "per cent, the probability of a positive test. Then give, as numbers between 0 and 1, the "
        "probability that a part is faulty if its test is positive, and that it is sound if its test is "
        "negative."
    )
    work.say("Let $F$ stand for a faulty part, $S$ for a sound one, and $+$ and $-$ for the test's results.")
    positive = work.step("P(+)", prior * hit + (1 - prior) * false_alarm)
    percentage = work.step("100 P(+)", 100 * positive)
    faulty = work.step(r"P(F \mid +)", prior * hit / positive)
    sound = work.step(r"P(S \mid -)", (1 - prior) * (1 - false_alarm) / (1 - positive))
    answers = {"positive in per cent": percentage, "faulty if positive": faulty, "sound if negative": sound}
    return work.finish(question, answers)
