"""The two types of exercise, and the decorators that declare them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from neurolab_ro.course.exercises.easy_numbers import EasyNumbers

Reference = Callable[..., Any]
"""Such a function computes the right answer to an exercise."""
DrawCase = Callable[[EasyNumbers, int], dict[str, Any]]
"""Such a function takes a source of numbers and a size n, and returns named arguments in their order."""


@dataclass(frozen=True)
class HandExercise:
    """An exercise whose answer is a few numbers. `reference()` gives them, and `hint` follows a mistake."""

    reference: Reference
    hint: str


@dataclass(frozen=True)
class CodeExercise:
    """An exercise whose answer is a function. It must agree with `reference` on cases from `draw_case`."""

    draw_case: DrawCase
    reference: Reference
    hint: str


class ExerciseCollection:
    """Gathers the exercises of one file in `by_name`. Its methods decorate their reference functions."""

    def __init__(self) -> None:
        self.by_name: dict[str, HandExercise | CodeExercise] = {}

    def by_hand(self, name: str, hint: str) -> Callable[[Reference], Reference]:
        """Return a decorator that adds an exercise to work by hand."""

        def add(reference: Reference) -> Reference:
            self.by_name[name] = HandExercise(reference, hint)
            return reference

        return add

    def in_code(self, name: str, case: DrawCase, hint: str) -> Callable[[Reference], Reference]:
        """Return a decorator that adds an exercise in code. `case` draws the arguments of one trial."""

        def add(reference: Reference) -> Reference:
            self.by_name[name] = CodeExercise(case, reference, hint)
            return reference

        return add
