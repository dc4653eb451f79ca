"""Worksheets of random problems to work by hand. Their worked answers are traces of the real rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.layers import Dense
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.tracing.trace import trace
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_random_state

INPUT_COUNT = 2
RATES = (0.1, 0.5)
"""A problem has one of these learning rates, which are easy to multiply by."""
LARGEST_DRAWN = 2
"""The first weights and the inputs are whole numbers between minus this and plus this."""
WEIGHT_LIMIT = 10
"""A problem is drawn again if a final weight reaches this size, so that the arithmetic stays easy."""
LATEX_DIGITS = 6
"""A typeset answer shows this many digits. With fewer, a student could not check exact arithmetic."""
LATEX_PREAMBLE = "\\documentclass{article}\n\\usepackage{graphicx}\n\\begin{document}"


@dataclass(frozen=True)
class Topic:
    """A kind of problem: a small network, the rule by which it learns, and the samples that it is shown."""

    description: str
    """The problem's first sentence begins with this text, and goes on with the learning rate."""
    layers: list[Layer]
    make_rule: Callable[[float], Rule]
    """This takes the learning rate, and returns the rule."""
    sample_count: int
    draw_targets: Callable[[EasyNumbers, int], Array] | None = None
    """This draws a target for each sample. It is None for an unsupervised rule."""


TOPICS = {
    "perceptron": Topic(
        description=r"A step neuron fires when $v \ge 0$, and learns by the perceptron rule",
        layers=[Dense(1, neurons.step)],
        make_rule=rules.Perceptron,
        sample_count=4,
        draw_targets=EasyNumbers.bits,
    ),
    "lms": Topic(
        description="A linear neuron learns by LMS",
        layers=[Dense(1)],
        make_rule=rules.LMS,
        sample_count=3,
        draw_targets=EasyNumbers.integers,
    ),
    "hebb": Topic(
        description="A linear neuron without a bias learns by Hebb's rule",
        layers=[Dense(1, bias=False)],
        make_rule=rules.Hebb,
        sample_count=3,
    ),
    "oja": Topic(
        description="A linear neuron without a bias learns by Oja's rule",
        layers=[Dense(1, bias=False)],
        make_rule=rules.Oja,
        sample_count=2,
    ),
    "competitive": Topic(
        description=(
            "Two prototypes compete by squared distance $v$ alone, whatever their share of the wins. "
            "A tie goes to the first, and the winner moves"
        ),
        layers=[layers.Competitive(2)],
        make_rule=rules.Competitive,
        sample_count=3,
    ),
    "backprop": Topic(
        description=(
            r"Two relu neurons, with $f'(0) = 0$, feed a linear one. Without biases, they descend $e^2/2$"
        ),
        layers=[Dense(2, neurons.relu, bias=False), Dense(1, bias=False)],
        make_rule=rules.Backprop,
        sample_count=1,
        draw_targets=EasyNumbers.integers,
    ),
}


class Problem(NamedTuple):
    """The text of one question, and the trace that answers it."""

    question: str
    answer: Trace


def worksheet(
    topics: Iterable[str] = (),
    count: int = 6,
    form: str = "markdown",
    answers: bool = True,
    random_state: Seed = 0,
) -> str:
    """Return the text of a worksheet with `count` problems.

    - `topics` are taken in turn. By default they are all of "perceptron", "lms", "hebb", "oja", "competitive"
      and "backprop".
    - `form` is "markdown", or "latex" for a whole document.
    - `answers` says whether worked answers follow the problems.
    - The same `random_state` gives the same problems, with or without the answers.
    """
    names = [topics] if isinstance(topics, str) else list(topics)
    if not names:
        names = list(TOPICS)
    for name in names:
        check_choice("Each topic", name, TOPICS)
    check_choice("form", form, ["markdown", "latex"])
    draw = EasyNumbers(check_random_state(random_state))

    problems = []
    for k in range(check_integer("count", count)):
        name = names[k % len(names)]
        problems.append(_draw_problem(TOPICS[name], draw))
    if form == "markdown":
        paragraphs = _markdown_paragraphs(problems, answers)
    else:
        paragraphs = _latex_paragraphs(problems, answers)
    return "\n\n".join(paragraphs) + "\n"


def _markdown_paragraphs(problems: list[Problem], with_answers: bool) -> list[str]:
    """Return the headings, questions and answers in Markdown."""
    paragraphs = []
    for number, problem in enumerate(problems, start=1):
        paragraphs.append(f"## Problem {number}")
        paragraphs.append(problem.question)
    if with_answers:
        for number, problem in enumerate(problems, start=1):
            paragraphs.append(f"## Answer {number}")
            paragraphs.append(f"```text\n{problem.answer}\n```")
    return paragraphs


def _latex_paragraphs(problems: list[Problem], with_answers: bool) -> list[str]:
    """Return the parts of a LaTeX document. The answers begin on a new page, and are scaled to its width."""
    paragraphs = [LATEX_PREAMBLE]
    for number, problem in enumerate(problems, start=1):
        paragraphs.append(rf"\section*{{Problem {number}}}")
        paragraphs.append(problem.question)
    if with_answers:
        paragraphs.append(r"\newpage")
        for number, problem in enumerate(problems, start=1):
            table = problem.answer.to_latex(LATEX_DIGITS)
            paragraphs.append(rf"\section*{{Answer {number}}}")
            paragraphs.append(r"\resizebox{\linewidth}{!}{" + table + "}")
    paragraphs.append(r"\end{document}")
    return paragraphs


def _draw_problem(topic: Topic, draw: EasyNumbers) -> Problem:
    """Draw a rate, first weights and samples, again and again until they make an instructive problem."""
    while True:
        rate = float(draw.rng.choice(RATES))
        network = Network(INPUT_COUNT, topic.layers, random_state=0)
        network.parameters = draw.rng.integers(-LARGEST_DRAWN, LARGEST_DRAWN + 1, len(network.parameters))
        x = draw.rng.integers(-LARGEST_DRAWN, LARGEST_DRAWN + 1, (topic.sample_count, INPUT_COUNT))
        d = None if topic.draw_targets is None else topic.draw_targets(draw, topic.sample_count)
        answer = trace(network, topic.make_rule(rate), x, d)
        if _is_instructive(network, answer.network, x):
            return Problem(_write_question(topic, rate, network, x, d), answer)


def _is_instructive(before: Network, after: Network, x: np.ndarray) -> bool:
    """Return whether every layer learns something, no sample is all zeros, and the weights stay small."""
    for layer_before, layer_after in zip(before.layers, after.layers, strict=True):
        if np.array_equal(layer_before.weights, layer_after.weights):
            return False
    is_nonzero_sample = x.any(axis=1)
    largest_weight = np.abs(after.parameters).max()
    return bool(is_nonzero_sample.all() and largest_weight < WEIGHT_LIMIT)


def _write_question(topic: Topic, rate: float, network: Network, x: np.ndarray, d: Array | None) -> str:
    """Return the question in words, with its mathematics between dollar signs."""
    layer_texts = []
    for layer in network.layers:
        weight_rows = ", ".join(_format_vector(row) for row in layer.weights)
        text = f"$w = {weight_rows}$"
        for bias in getattr(layer, "bias", ()):
            text += f" and $b = {bias:g}$"
        layer_texts.append(text)

    sample_texts = []
    for k, sample in enumerate(x):
        text = f"$x = {_format_vector(sample)}$"
        if d is not None:
            text += f" with $d = {d[k]:g}$"
        sample_texts.append(text)

    first_weights = ", and in the output layer ".join(layer_texts)
    samples = "; ".join(sample_texts)
    return (
        rf"{topic.description} with $\eta = {rate}$. At first {first_weights}. "
        f"Find all the weights after each sample: {samples}."
    )


def _format_vector(values: np.ndarray) -> str:
    numbers = ", ".join(f"{value:g}" for value in values)
    return f"({numbers})"
