"""Problems to work by hand, drawn at random. Their worked answers are traces of the real rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np

from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.course.exercises.bench import Dice
from neurolab_ro.layers import Dense
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.tracing.trace import trace
from neurolab_ro.utils.types import Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_random_state


@dataclass(frozen=True)
class _Topic:
    setting: str
    stack: list[Any]
    rule: Callable[[float], Rule]
    samples: int = 3
    targets: Callable[[Dice, int], Any] | None = None


_ALONE = [Dense(1, bias=False)]
TOPICS = {
    "perceptron": _Topic(
        r"A step neuron fires when $v \ge 0$, and learns by the perceptron rule",
        [Dense(1, neurons.step)],
        rules.Perceptron,
        4,
        lambda dice, n: (dice.signs(n) + 1) / 2,
    ),
    "lms": _Topic("A linear neuron learns by LMS", [Dense(1)], rules.LMS, 3, Dice.small),
    "hebb": _Topic("A linear neuron without a bias learns by Hebb's rule", _ALONE, rules.Hebb),
    "oja": _Topic("A linear neuron without a bias learns by Oja's rule", _ALONE, rules.Oja, 2),
    "competitive": _Topic(
        "Two prototypes compete by squared distance $v$ alone, whatever their share of the wins. "
        "A tie goes to the first, and the winner moves",
        [layers.Competitive(2)],
        rules.Competitive,
    ),
    "backprop": _Topic(
        r"Two relu neurons, with $f'(0) = 0$, feed a linear one. Without biases, they descend $e^2/2$",
        [Dense(2, neurons.relu, bias=False), *_ALONE],
        rules.Backprop,
        1,
        Dice.small,
    ),
}


def worksheet(
    topics: Iterable[str] = (),
    count: int = 6,
    form: str = "markdown",
    answers: bool = True,
    random_state: Seed = 0,
) -> str:
    """`count` problems on the topics, or all, in turn, as "markdown" or as a "latex" document, with answers.

    The same `random_state` gives the same problems, with or without the answers.
    """
    names, dice = (
        [topics] if isinstance(topics, str) else list(topics) or list(TOPICS),
        Dice(check_random_state(random_state)),
    )
    check_choice("form", form, ["markdown", "latex"])
    for name in names:
        check_choice("Each topic", name, TOPICS)
    problems = [_problem(TOPICS[name], dice) for name in islice(cycle(names), check_integer("count", count))]
    heading = "## {}" if form == "markdown" else r"\section*{{{}}}"
    parts = [
        part for k, (text, _) in enumerate(problems, 1) for part in (heading.format(f"Problem {k}"), text)
    ]
    for k, (_, table) in enumerate(problems if answers else [], 1):
        worked = (
            f"```text\n{table}\n```"
            if form == "markdown"
            else rf"\resizebox{{\linewidth}}{{!}}{{{table.to_latex(6)}}}"
        )
        parts += [r"\newpage"] * (form == "latex" and k == 1) + [heading.format(f"Answer {k}"), worked]
    if form == "latex":
        parts = [
            "\\documentclass{article}\n\\usepackage{graphicx}\n\\begin{document}",
            *parts,
            r"\end{document}",
        ]
    return "\n\n".join(parts) + "\n"


def _problem(topic: _Topic, dice: Dice) -> tuple[str, Trace]:
    """Drawn again until every layer learns something, and the numbers stay small."""
    while True:
        network, rate = Network(2, topic.stack, random_state=0), float(dice.rng.choice([0.1, 0.5]))
        network.parameters = dice.rng.integers(-2, 3, len(network.parameters))
        x, d = (
            dice.rng.integers(-2, 3, (topic.samples, 2)),
            topic.targets and topic.targets(dice, topic.samples),
        )
        table = trace(network, topic.rule(rate), x, d)
        moved = [
            (a.weights != b.weights).any() for a, b in zip(network.layers, table.network.layers, strict=True)
        ]
        if all(moved) and x.any(axis=1).all() and np.abs(table.network.parameters).max() < 10:
            break
    start = [
        f"$w = {_listed(layer.weights)}$" + "".join(f" and $b = {b:g}$" for b in getattr(layer, "bias", ()))
        for layer in network.layers
    ]
    samples = [
        f"$x = {_listed(row[None])}$" + ("" if d is None else f" with $d = {d[k]:g}$")
        for k, row in enumerate(x)
    ]
    text = rf"{topic.setting} with $\eta = {rate}$. At first {', and in the output layer '.join(start)}."
    return f"{text} Find all the weights after each sample: {'; '.join(samples)}.", table


def _listed(rows: np.ndarray) -> str:
    return ", ".join("(" + ", ".join(f"{value:g}" for value in row) + ")" for row in rows)
