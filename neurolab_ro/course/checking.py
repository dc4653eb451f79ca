"""Check a student's answer to an exercise, and explain what is wrong with it."""

import traceback
from copy import deepcopy
from typing import Any

import numpy as np

from neurolab_ro.course.exercises import EXERCISES
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.exercises.exercise_types import CodeExercise, HandExercise
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

CASE_SIZES = (1, 2, 3, 5)
"""Code is tried on cases of these sizes, the smallest first, so that a failure is easy to follow."""
CASES_PER_SIZE = 12
"""Code is tried on this many cases of each size. With fewer, a slip at a tie or a zero could be missed."""
HAND_TOLERANCE = 0.005
"""An answer that was worked by hand may be rounded to two decimals."""
RELATIVE_TOLERANCE = 1e-4
ABSOLUTE_TOLERANCE = 1e-5
"""Code may differ from the reference by these two, because some references come from an iterative search."""
SHOWN_DECIMALS = 4
"""A message rounds numbers to this many decimals, so that it stays short."""


class _ArgumentChangedError(Exception):
    """The student's function wrote into one of its arguments. The error's text is that argument's name."""


def check(name: str, answer: Any) -> bool:
    """Print and return whether `answer` solves the exercise that has this name, such as "04.2".

    The answer is a number, a list of numbers or a function. A wrong or missing one raises no error.

    >>> _ = check("03.1", 26)
    Exercise 03.1 is right.
    """
    if name not in EXERCISES:
        raise InputError(
            f"There is no exercise {name!r}. They run from {min(EXERCISES)} to {max(EXERCISES)}."
        )
    exercise = EXERCISES[name]
    try:
        if isinstance(exercise, HandExercise):
            mistake = _find_mistake_in_numbers(exercise, answer)
        else:
            mistake = _find_mistake_in_function(exercise, answer)
    except NotImplementedError:
        print(f"Exercise {name} is not solved yet.")
        return False
    except _ArgumentChangedError as argument:
        print(f"Exercise {name} gives the right result, but changes its argument {argument}. Work on a copy.")
        return False

    if mistake is None:
        print(f"Exercise {name} is right.")
        return True
    print(f"Exercise {name} is wrong. {mistake}\n  Hint: {exercise.hint}")
    return False


def _find_mistake_in_numbers(exercise: HandExercise, answer: Any) -> str | None:
    """Return a sentence about the first wrong number, without giving the right one away, or else None."""
    if answer is None or answer is ...:  # A lesson has ... where the student has yet to write an answer.
        raise NotImplementedError
    actual = _flatten_to_numbers(answer)
    expected = np.ravel(exercise.reference())
    if actual is None or len(actual) != len(expected):
        return f"It takes {len(expected)} number(s), and you gave {answer!r}."
    is_close = np.isclose(actual, expected, atol=HAND_TOLERANCE, rtol=0)
    if is_close.all():
        return None
    first_wrong = np.flatnonzero(~is_close)[0]
    return f"Number {first_wrong + 1} of your answer cannot be {actual[first_wrong]:g}."


def _find_mistake_in_function(exercise: CodeExercise, function: Any) -> str | None:
    """Return a sentence about the first random case that the function gets wrong, or else None."""
    if not callable(function):
        return "Pass the function itself, without calling it."
    draw = EasyNumbers(np.random.default_rng(0))
    for size in CASE_SIZES:
        for _ in range(CASES_PER_SIZE):
            mistake = _try_case(exercise, function, exercise.draw_case(draw, size))
            if mistake is not None:
                return mistake
    return None


def _try_case(exercise: CodeExercise, function: Any, case: dict[str, Any]) -> str | None:
    """Call the function on copies of the case's arguments. Return a sentence if it fails, or else None."""
    arguments = deepcopy(case)
    case_text = ", ".join(f"{name} = {_format_value(value)}" for name, value in case.items())
    try:
        with np.errstate(all="ignore"):
            result = function(*arguments.values())
    except NotImplementedError:
        raise
    except Exception as error:
        line = traceback.extract_tb(error.__traceback__)[-1].lineno
        return f"For {case_text}, line {line} raises {type(error).__name__}: {error}"
    if result is None:
        return "It returns nothing. End it with a return statement."

    expected = exercise.reference(**case)
    if not _agrees(result, expected):
        return (
            f"For {case_text}, it gives {_format_value(result)}, but should give {_format_value(expected)}."
        )
    for name in case:
        if not np.array_equal(case[name], arguments[name]):
            raise _ArgumentChangedError(name)
    return None


def _agrees(result: Any, expected: Any) -> bool:
    """Return whether the result holds the expected numbers in the same order, whatever its shape."""
    actual = _flatten_to_numbers(result)
    expected = np.ravel(expected)
    if actual is None or actual.shape != expected.shape:
        return False
    return np.allclose(actual, expected, rtol=RELATIVE_TOLERANCE, atol=ABSOLUTE_TOLERANCE)


def _flatten_to_numbers(value: Any) -> Array | None:
    """Return all the numbers in a value as one flat array, or None if it holds anything else."""
    parts = value if isinstance(value, tuple | list) else [value]
    try:
        return np.concatenate([np.ravel(part) for part in parts]).astype(float)
    except (TypeError, ValueError):
        return None


def _format_value(value: Any) -> str:
    """Return a value as short text, with its numbers rounded."""
    if isinstance(value, tuple | list):
        parts = ", ".join(_format_value(part) for part in value)
        return f"({parts})"
    if _flatten_to_numbers(value) is None:
        return repr(value)
    rounded = np.round(np.array(value, float), SHOWN_DECIMALS)
    rounded = rounded + 0.0  # Adding zero turns −0.0 into 0.0.
    return str(rounded.tolist())
