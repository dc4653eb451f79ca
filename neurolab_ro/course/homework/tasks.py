"""The two kinds of task in a homework, and what is wrong with an answer to each."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.course.answers import flatten_to_numbers
from neurolab_ro.course.checking import find_fault_in_function, is_close_by_hand
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.exercises.exercise_types import CodeExercise
from neurolab_ro.course.homework.answer_form import NOT_ANSWERED, fault_in_form_of_numbers
from neurolab_ro.utils.errors import InputError

if TYPE_CHECKING:  # These take a second to import, which every kernel that marks would have to wait for.
    from neurolab_ro.course.homework.laws import Law
    from neurolab_ro.course.problems import Problem

DrawProblem = Callable[[EasyNumbers], "Problem"]
LOST_BACKSLASH = re.compile(r"[\a\b\f\r\t\v][a-z]")
"""In a plain string, the start of a command such as \\frac or \\theta becomes one of these characters."""


@dataclass(frozen=True)
class HandTask:
    """A problem to work by hand, whose numbers differ from student to student."""

    points: float
    topic: str | DrawProblem
    """This is the name of a built-in topic, or the lecturer's own function."""

    def draw_problem(self, seed: int) -> Problem:
        """Return the variant of the problem that belongs to this seed."""
        from neurolab_ro.course.problems import TOPICS

        if isinstance(self.topic, str) and self.topic not in TOPICS:
            raise InputError(f"There is no topic {self.topic!r}. The topics are {', '.join(TOPICS)}.")
        draw_problem = TOPICS[self.topic] if isinstance(self.topic, str) else self.topic
        problem = draw_problem(EasyNumbers(np.random.default_rng(seed)))
        _check_problem(problem)
        return problem


@dataclass(frozen=True)
class CodeTask:
    """A function to write. It must agree with the reference on the exercise's cases, and keep the laws."""

    points: float
    exercise: CodeExercise
    laws: list[Law] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.exercise.reference.__name__

    @property
    def question(self) -> str:
        return inspect.getdoc(self.exercise.reference) or ""

    @property
    def arguments(self) -> list[str]:
        return list(inspect.signature(self.exercise.reference).parameters)

    def find_fault(self, function: Any) -> str | None:
        """Describe the first case that the function gets wrong, or else the first law that it breaks."""
        try:
            fault = find_fault_in_function(self.exercise, function)
        except NotImplementedError:
            return NOT_ANSWERED
        if fault is not None:
            return fault.description
        for law in self.laws:
            description = law.find_fault(function)
            if description is not None:
                return description
        return None


Task = HandTask | CodeTask


def find_fault_in_numbers(answer: Any, expected: Mapping[str, float]) -> str | None:
    """Name the numbers that are wrong, without giving the right ones away. Return None if all are right."""
    fault = fault_in_form_of_numbers(answer, list(expected))
    if fault is not None:
        return fault
    sentences = []
    for label, right_number in expected.items():
        given = np.asarray(flatten_to_numbers(answer[label]))
        if not is_close_by_hand(given, np.array(right_number)).all():
            sentences.append(f"{label} = {given.item():g} is not right to two decimals.")
    return "\n".join(sentences) or None


def _check_problem(problem: object) -> None:
    """Refuse a lecturer's problem that could not be set or marked."""
    from neurolab_ro.course.problems import Problem

    if not isinstance(problem, Problem) or not isinstance(problem.question, str):
        raise InputError("The function must return nl.course.Problem(question, answers, working).")
    if LOST_BACKSLASH.search(problem.question):
        raise InputError('Python has taken a backslash of the LaTeX for its own. Write the text as rf"…".')
    if not isinstance(problem.answers, Mapping) or not problem.answers:
        raise InputError('The answers must be a dictionary of labelled numbers, such as {"y": 0.5}.')
    for label, number in problem.answers.items():
        if not isinstance(label, str) or not isinstance(number, Real) or not math.isfinite(number):
            raise InputError(
                f"An answer must be a text label with one finite number, not {label!r}: {number}."
            )
