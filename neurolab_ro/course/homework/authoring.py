"""`Homework`, with which a lecturer writes the tasks."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from neurolab_ro.course.exercises.exercise_types import CodeExercise, DrawCase, Reference
from neurolab_ro.course.homework.tasks import CodeTask, DrawProblem, HandTask, Task, find_fault_in_numbers
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_integer, check_number

if TYPE_CHECKING:
    from neurolab_ro.course.problems import Problem

SAMPLE_SEED = 0
"""The lecturer tries a problem on the variant that has this seed."""


class Homework:
    """A title and a list of tasks, which are numbered from 1 in the order in which they are added.

    `neurolab-ro homework set` reads it from a Python file, and makes each student's variant.

    >>> homework = Homework("Neurons")
    >>> homework.by_hand("perceptron", points=2)
    >>> @homework.in_code(points=3, case=lambda draw, n: {"w": draw.tenths(n), "x": draw.integers(n)})
    ... def net_input(w, x):
    ...     "Return the net input of a neuron that has no bias."
    ...     return w @ x
    >>> _ = homework.check(2, lambda w, x: sum(w * x))
    Task 2 is right.
    """

    def __init__(self, title: str) -> None:
        if not isinstance(title, str) or not title.strip():
            raise InputError('A homework needs a title, as in Homework("The perceptron").')
        self.title = " ".join(title.split())
        self.tasks: list[Task] = []

    def by_hand(self, topic: str, *, points: float) -> None:
        """Add a problem on one of the built-in topics, which `neurolab-ro problems --list` lists."""
        if not isinstance(topic, str):
            raise InputError("by_hand takes the name of a topic. Add a function with @homework.problem.")
        self.tasks.append(HandTask(_check_points(points), topic))

    def problem(self, *, points: float) -> Callable[[DrawProblem], DrawProblem]:
        """Return a decorator for a function that takes `draw`, an `EasyNumbers`, and returns a `Problem`."""

        def add(draw_problem: DrawProblem) -> DrawProblem:
            self.tasks.append(HandTask(_check_points(points), draw_problem))
            return draw_problem

        return add

    def in_code(self, *, points: float, case: DrawCase) -> Callable[[Reference], Reference]:
        """Return a decorator for the right answer to an exercise in code, whose docstring is the question.

        `case(draw, n)` returns the arguments of one trial of size n, as a dictionary in their order.
        """

        def add(reference: Reference) -> Reference:
            if not inspect.isfunction(reference) or not inspect.getdoc(reference):
                raise InputError("in_code takes a plain function, with the question as its docstring.")
            if self._code_task_named(reference.__name__) is not None:
                raise InputError(f"Two tasks ask for a function {reference.__name__}. Rename one of them.")
            self.tasks.append(CodeTask(_check_points(points), CodeExercise(case, reference)))
            return reference

        return add

    def law(self, reference: Reference, /, **strategies: Any) -> Callable[[Reference], Reference]:
        """Return a decorator for a hidden property test of the exercise that `reference` answers.

        The test takes the student's function, and then a value from each Hypothesis strategy by its name.
        It raises AssertionError, or returns False, if the law is broken. With no strategy it runs once,
        which suits a call to `nl.testing.check_rule`.
        """
        from neurolab_ro.course.homework.laws import Law

        task = self._code_task_named(getattr(reference, "__name__", ""))
        if task is None:
            raise InputError("A law names a function that has @homework.in_code, as in @homework.law(step).")

        def add(test: Reference) -> Reference:
            task.laws.append(Law(test, strategies))
            return test

        return add

    def sample(self, number: int) -> Problem:
        """Return the variant of a task by hand on which `check` tries an answer."""
        task = self._task(number)
        if not isinstance(task, HandTask):
            raise InputError(f"Task {number} is an exercise in code, which is the same for every student.")
        return task.draw_problem(SAMPLE_SEED)

    def check(self, number: int, answer: Any) -> bool:
        """Print and return whether an answer would earn the points of the task that has this number.

        The answer is a function, or a dictionary of the numbers that `sample(number)` asks for.
        """
        task = self._task(number)
        if isinstance(task, HandTask):
            fault = find_fault_in_numbers(answer, self.sample(number).answers)
        else:
            fault = task.find_fault(answer)
        print(f"Task {number} is right." if fault is None else f"Task {number} is wrong. {fault}")
        return fault is None

    def _task(self, number: int) -> Task:
        return self.tasks[check_integer("The task's number", number, most=len(self.tasks)) - 1]

    def _code_task_named(self, name: str) -> CodeTask | None:
        return next((task for task in self.tasks if isinstance(task, CodeTask) and task.name == name), None)


def _check_points(points: float) -> float:
    return float(check_number("points", points, "(0, inf)"))
