"""How a topic draws its numbers, writes down its steps, and tries again until the problem is fair."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neurolab_ro.course.exercises.easy_numbers import LARGEST_INTEGER, TENTHS_IN_ONE, EasyNumbers
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.terms import as_term, as_terms
from neurolab_ro.utils.errors import NeurolabError

MAX_DRAWS = 2000
"""Every topic keeps more than one draw in fifty, so this many fail less often than once in 10¹⁷ times."""
MARKED_DECIMALS = 2
SMALLEST_ANSWER = 0.1
"""An answer is at least this large in size, so that two decimals hold two of its digits."""
SMALLEST_CHANGE = 0.025
"""An answer is this far from each number in the question, so that copying a weight earns no mark."""
SMALLEST_STEP = 0.01
"""A smaller result on the way would hide the mistakes in whatever it multiplies."""
ROUNDING_MARGIN = 0.001
"""An answer may be wrong by this much, as four decimals on the way can make it, and still round alike."""
INSTRUCTION = "Keep four decimals on the way, and round the answers to two."


class UnsuitableDraw(Exception):
    """The numbers that were drawn make a poor problem, so others must be drawn."""


def require(condition: Any) -> None:
    """Give up the present draw unless the condition holds."""
    if not condition:
        raise UnsuitableDraw


def redraw(attempt: Callable[[], Problem]) -> Problem:
    """Return the first problem that `attempt` does not give up."""
    for _ in range(MAX_DRAWS):
        try:
            return attempt()
        except UnsuitableDraw:
            continue
    raise NeurolabError(f"No suitable problem came up in {MAX_DRAWS} draws. Try another seed.")


@dataclass(frozen=True)
class EasyTerms:
    """Draws terms, none of them zero. A method returns an array if it is given a shape."""

    numbers: EasyNumbers

    def integers(self, *shape: int) -> Any:
        """Return whole numbers from −3 to 3."""
        sizes = self.numbers.rng.integers(1, LARGEST_INTEGER + 1, shape)
        return as_terms(self.numbers.signs(*shape) * sizes)

    def signs(self, *shape: int) -> Any:
        """Return numbers that are −1 or +1."""
        return as_terms(self.numbers.signs(*shape))

    def tenths(self, *shape: int) -> Any:
        """Return tenths from −0.9 to 0.9."""
        return as_terms(self.numbers.tenths(*shape))

    def shares(self, *shape: int) -> Any:
        """Return tenths from 0.1 to 0.9."""
        return as_terms(np.abs(self.numbers.tenths(*shape)))

    def rate(self) -> Any:
        """Return a learning rate, in tenths from 0.1 to 0.5."""
        return as_term(self.numbers.count(1, TENTHS_IN_ONE // 2) / TENTHS_IN_ONE)

    def between(self, smallest: int, largest: int, size: int | None = None) -> Any:
        """Return whole numbers between these two positive ones, both included."""
        return as_terms(self.numbers.rng.integers(smallest, largest + 1, size))


@dataclass
class Working:
    """The worked answer of one problem, which grows by a paragraph with each step."""

    paragraphs: list[str] = field(default_factory=list)

    def say(self, sentence: str) -> None:
        """Write down a remark, such as the reason for a choice."""
        self.paragraphs.append(sentence)

    def step(self, symbol: str, term: Any) -> Any:
        """Write down "symbol = arithmetic = result", and return the result for the next steps."""
        result = as_term(term)
        require(abs(result.value) >= SMALLEST_STEP)
        self.say(f"${symbol} = {term} = {result}$")
        return result

    def steps(self, symbol: str, terms: Sequence[Any], first: int = 1) -> Any:
        """Write down a step for each term. A # in the symbol stands for its number, counted from `first`."""
        results = [self.step(symbol.replace("#", str(k)), term) for k, term in enumerate(terms, first)]
        return np.array(results)

    def finish(self, question: str, answers: dict[str, Any]) -> Problem:
        """Return the problem, provided that its answers can be marked fairly."""
        values = {label: float(term) for label, term in answers.items()}
        _require_fair_answers(question, np.array(list(values.values())))
        results = [f"{label} = ${value:.{MARKED_DECIMALS}f}$" for label, value in values.items()]
        self.say(f"The answers are: {'; '.join(results)}.")
        return Problem(f"{question} {INSTRUCTION}", values, "\n\n".join(self.paragraphs))


def _require_fair_answers(question: str, answers: np.ndarray) -> None:
    """Give up if an answer is tiny, could round either way, or repeats a given number or another answer."""
    require(np.abs(answers).min() >= SMALLEST_ANSWER)
    lowest = np.round(answers - ROUNDING_MARGIN, MARKED_DECIMALS)
    highest = np.round(answers + ROUNDING_MARGIN, MARKED_DECIMALS)
    require(np.array_equal(lowest, highest))
    require(len(set(highest)) == len(answers))
    given = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", question)]
    gaps = np.abs(np.subtract.outer(answers, given))
    require(np.all(gaps >= SMALLEST_CHANGE))


def topic(write: Callable[[EasyTerms, Working], Problem]) -> Callable[[EasyNumbers], Problem]:
    """Turn a function that writes one problem into a topic, which draws again when a draw is given up."""

    @functools.wraps(write, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def draw_problem(numbers: EasyNumbers) -> Problem:
        return redraw(lambda: write(EasyTerms(numbers), Working()))

    return draw_problem
