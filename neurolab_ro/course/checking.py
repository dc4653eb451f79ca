"""Check a student's answer to an exercise, and explain what is wrong with it."""

import inspect
import io
import textwrap
import traceback
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from neurolab_ro.course.answers import agrees, flatten_to_numbers, labelled
from neurolab_ro.course.exercises import find_exercise
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.exercises.exercise_types import Case, CodeExercise, HandExercise
from neurolab_ro.utils.types import Array

CASE_SIZES = (1, 2, 3, 5)
"""Code is tried on cases of these sizes, the smallest first, so that a failure is easy to follow."""
CASES_PER_SIZE = 12
"""Code is tried on this many cases of each size. With fewer, a slip at a tie or a zero could be missed."""
HAND_TOLERANCE = 0.005001
"""An answer that was worked by hand may be rounded to two decimals. The last digit lets 0.125 become 0.13."""
KEPT_CHARACTERS = 2000
"""About this much of what a function prints is kept. An endless loop of prints would fill the memory."""


@dataclass(frozen=True)
class Fault:
    """What is wrong with an answer. It has a hint only if the answer is one of the common mistakes."""

    description: str
    hint: str | None = None


class _Printout(io.StringIO):
    """Collects the beginning of what a function prints."""

    def write(self, text: str) -> int:
        if self.tell() < KEPT_CHARACTERS:
            super().write(text[:KEPT_CHARACTERS])
        return len(text)


def check(name: str, answer: Any) -> bool:
    """Print and return whether `answer` solves the exercise that has this name, such as "04.2".

    The answer is a number, a list of numbers or a function. A wrong or missing one raises no error.

    >>> _ = check("03.1", 26)
    Exercise 03.1 is right.
    """
    exercise = find_exercise(name)
    try:
        if isinstance(exercise, HandExercise):
            fault = _find_fault_in_numbers(exercise, answer)
        else:
            fault = find_fault_in_function(exercise, answer)
    except NotImplementedError:
        print(f"Exercise {name} is not solved yet.")
        return False

    if fault is None:
        print(f"Exercise {name} is right.")
        return True
    print(f"Exercise {name} is wrong. {fault.description}")
    if fault.hint is not None:
        print(f"  Hint: {fault.hint}")
    return False


def draw_cases(exercise: CodeExercise) -> list[Case]:
    """Return the cases on which every answer to this exercise is tried, the smallest first."""
    draw = EasyNumbers(np.random.default_rng(0))
    cases = []
    for size in CASE_SIZES:
        for _ in range(CASES_PER_SIZE):
            cases.append(exercise.draw_case(draw, size))
    return cases


def _find_fault_in_numbers(exercise: HandExercise, answer: Any) -> Fault | None:
    """Describe the first wrong number, without giving the right one away. Return None if all are right."""
    if is_unanswered(answer):
        raise NotImplementedError
    actual = flatten_to_numbers(answer)
    expected = np.ravel(exercise.reference())
    if actual is None or len(actual) != len(expected):
        wanted = "one number" if len(expected) == 1 else f"a list of {len(expected)} numbers"
        description = f"It takes {wanted}, and you gave {answer!r}. Write decimals with a point, as in 0.5."
    else:
        is_close = is_close_by_hand(actual, expected)
        if is_close.all():
            return None
        first_wrong = np.flatnonzero(~is_close)[0]
        subject = "The answer" if len(expected) == 1 else f"Number {first_wrong + 1} of your answer"
        description = f"{subject} cannot be {actual[first_wrong]:g}."
    return Fault(description, _hint_for_numbers(exercise, actual))


def is_unanswered(answer: Any) -> bool:
    """Tell whether the answer still holds the three dots that a lesson has in its place."""
    if isinstance(answer, tuple | list):
        return any(part is ... for part in answer)
    return answer is None or answer is ...


def is_close_by_hand(actual: Array, expected: Array) -> Any:
    """Tell for each number whether it is right to two decimals."""
    return np.isclose(actual, expected, atol=HAND_TOLERANCE, rtol=0)


def _hint_for_numbers(exercise: HandExercise, actual: Array | None) -> str | None:
    """Return the hint of the common mistake that leads to these very numbers, if there is one."""
    if actual is None:
        return None
    for mistake in exercise.mistakes:
        wrong = np.ravel(mistake.answer)
        if len(wrong) == len(actual) and is_close_by_hand(actual, wrong).all():
            return mistake.hint
    return None


def find_fault_in_function(exercise: CodeExercise, function: Any) -> Fault | None:
    """Describe the first case that the function gets wrong. Return None if it gets them all right."""
    if is_unanswered(function):
        raise NotImplementedError
    if not callable(function):
        return Fault("Pass the function itself, without calling it.")
    cases = draw_cases(exercise)
    for case in cases:
        description = _try_case(exercise, function, case)
        if description is not None:
            return Fault(description, _hint_for_function(exercise, function, cases))
    return _find_changed_argument(function, cases)


def _try_case(exercise: CodeExercise, function: Any, case: Case) -> str | None:
    """Call the function on copies of the case's arguments. Describe how it fails, or else return None."""
    printed = _Printout()
    try:
        result = _call(function, deepcopy(case), printed)
    except NotImplementedError:
        raise
    except Exception as error:
        return _describe_case(case, printed.getvalue(), _describe_error(error, function, case))

    expected = _call(exercise.reference, deepcopy(case))
    if agrees(result, expected):
        return None
    if result is None:
        outcome = f"{_name_and_place(function)} returns nothing. Every path through it needs a return."
    else:
        lines = [
            f"{_name_and_place(function)} gives the wrong result.",
            labelled("  It gives    ", result),
            labelled("  should give ", expected),
        ]
        outcome = "\n".join(lines)
    return _describe_case(case, printed.getvalue(), outcome)


def _find_changed_argument(function: Any, cases: list[Case]) -> Fault | None:
    """Name the first argument into which a function with the right results writes, if there is one."""
    for case in cases:
        arguments = deepcopy(case)
        _call(function, arguments)
        for name in case:
            if not agrees(arguments[name], case[name]):
                return Fault(f"It gives the right result, but changes its argument {name}. Work on a copy.")
    return None


def _call(function: Any, arguments: Case, printed: io.StringIO | None = None) -> Any:
    """Call a function with the arguments in their order, so that a student may name them differently.

    What it prints goes into `printed`, or nowhere, since the prints of all the cases would bury the verdict.
    """
    with np.errstate(all="ignore"), redirect_stdout(printed or _Printout()):
        return function(*arguments.values())


def _hint_for_function(exercise: CodeExercise, function: Any, cases: list[Case]) -> str | None:
    """Return the hint of a common mistake that behaves like this function in every case, or None."""
    if not exercise.mistakes:
        return None
    results = [_result_or_none(function, case) for case in cases]
    if all(result is None for result in results):
        return None
    for mistake in exercise.mistakes:
        wrong_results = (_result_or_none(mistake.answer, case) for case in cases)
        if all(map(_is_same_outcome, results, wrong_results)):
            return mistake.hint
    return None


def _result_or_none(function: Any, case: Case) -> Any:
    """Return the function's result for a copy of the case, or None if it raises an error."""
    try:
        return _call(function, deepcopy(case))
    except Exception:
        return None


def _is_same_outcome(result: Any, other: Any) -> bool:
    both_failed = result is None and other is None
    return both_failed or agrees(result, other)


def _describe_case(case: Case, printed: str, outcome: str) -> str:
    """Return the arguments of a case, one under another, what the function printed, and what came of it."""
    lines = [labelled(f"  {name} = ", value) for name, value in case.items()]
    if printed:
        lines.append("It printed")
        lines.append(textwrap.indent(printed.rstrip(), "  "))
    lines.append(outcome)
    return "It was called with\n" + textwrap.indent("\n".join(lines), "  ")


def _describe_error(error: Exception, function: Any, case: Case) -> str:
    """Name the error, and quote the student's own line that led to it, though NumPy may have raised it."""
    summary = f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    called_frames = [frame for frame in frames if frame.filename != __file__]
    if not called_frames:
        names = ", ".join(case)
        return f"{_name_and_place(function)} must take the arguments ({names}). The call raises {summary}"
    students_folder = Path(called_frames[0].filename).parent  # A notebook's cells share one folder, too.
    own_frames = [frame for frame in called_frames if Path(frame.filename).parent == students_folder]
    frame = own_frames[-1]
    return f"Line {frame.lineno} of {_describe_file(frame.filename)} raises {summary}\n  {frame.line}"


def _name_and_place(function: Any) -> str:
    """Return words such as "Your function lms_step, at line 80 of 05_adaline.py,"."""
    if not inspect.isfunction(function):
        return "Your function"
    code = function.__code__
    place = f"line {code.co_firstlineno} of {_describe_file(code.co_filename)}"
    return f"Your function {function.__name__}, at {place},"


def _describe_file(file: str) -> str:
    """Return the name of a script. The file of a notebook's cell has a name that would mean nothing."""
    is_notebook_cell = "ipykernel_" in file or file.startswith("<ipython")
    return "its cell" if is_notebook_cell else Path(file).name
