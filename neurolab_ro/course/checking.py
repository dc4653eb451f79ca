"""Checking a student's answer. Code is tried on small cases first, so that a failure is easy to follow."""

import traceback
from copy import deepcopy
from typing import Any

import numpy as np

from neurolab_ro.course.exercises import EXERCISES
from neurolab_ro.course.exercises.bench import ByHand, Coded, Dice
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

SIZES, TRIES = (1, 2, 3, 5), 12


class _InPlace(Exception):
    """An answer wrote into the argument of this name."""


def check(name: str, answer: Any) -> bool:
    """Say whether `answer` solves the exercise, as "04.2". A wrong or missing one raises no error.

    >>> _ = check("03.1", 26)
    Exercise 03.1 is right.
    """
    if name not in EXERCISES:
        raise InputError(
            f"There is no exercise {name!r}. They run from {min(EXERCISES)} to {max(EXERCISES)}."
        )
    exercise = EXERCISES[name]
    try:
        fault = _by_hand(exercise, answer) if isinstance(exercise, ByHand) else _coded(exercise, answer)
    except NotImplementedError:
        print(f"Exercise {name} is not solved yet.")
        return False
    except _InPlace as argument:
        print(f"Exercise {name} gives the right result, but changes its argument {argument}. Work on a copy.")
        return False
    verdict = f"wrong. {fault}\n  Hint: {exercise.hint}" if fault else "right."
    print(f"Exercise {name} is {verdict}")
    return not fault


def _numbers(value: Any) -> Array | None:
    try:
        parts = value if isinstance(value, tuple | list) else [value]
        return np.concatenate([np.ravel(part) for part in parts]).astype(float)
    except (TypeError, ValueError):
        return None


def _shown(value: Any) -> str:
    if isinstance(value, tuple | list):
        return "(" + ", ".join(map(_shown, value)) + ")"
    return (
        repr(value) if _numbers(value) is None else str((np.round(np.array(value, float), 4) + 0.0).tolist())
    )


def _by_hand(exercise: ByHand, answer: Any) -> str:
    if answer is None or answer is ...:
        raise NotImplementedError
    given, right = _numbers(answer), np.ravel(exercise.result())
    if given is None or len(given) != len(right):
        return f"It takes {len(right)} number(s), and you gave {answer!r}."
    wrong = np.flatnonzero(~np.isclose(given, right, atol=0.005, rtol=0))
    return f"Number {wrong[0] + 1} of your answer cannot be {given[wrong[0]]:g}." if len(wrong) else ""


def _coded(exercise: Coded, function: Any) -> str:
    if not callable(function):
        return "Pass the function itself, without calling it."
    rng = np.random.default_rng(0)
    for size in np.repeat(SIZES, TRIES).tolist():
        case = exercise.case(Dice(rng), size)
        passed, place = (
            deepcopy(case),
            "For " + ", ".join(f"{name} = {_shown(value)}" for name, value in case.items()),
        )
        try:
            with np.errstate(all="ignore"):
                result = function(*passed.values())
        except NotImplementedError:
            raise
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[-1].lineno
            return f"{place}, line {line} raises {type(error).__name__}: {error}"
        if result is None:
            return "It returns nothing. End it with a return statement."
        wanted = exercise.result(**case)
        given, right = _numbers(result), np.ravel(wanted)
        if given is None or given.shape != right.shape or not np.allclose(given, right, rtol=1e-4, atol=1e-5):
            return f"{place}, it gives {_shown(result)}, but should give {_shown(wanted)}."
        if changed := [name for name in case if not np.array_equal(case[name], passed[name])]:
            raise _InPlace(changed[0])
    return ""
