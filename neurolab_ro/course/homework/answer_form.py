"""The check that students see. It looks at the form of an answer, and knows nothing of the right one."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from neurolab_ro.course.answers import flatten_to_numbers
from neurolab_ro.course.checking import is_unanswered

NOT_ANSWERED = "It is not answered yet."


def check_form(answer: Any, labels: Sequence[str] = (), arguments: Sequence[str] | None = None) -> None:
    """Print whether an answer to a homework has a form that can be marked. It may still be wrong.

    The answer is a dictionary with a number for each of the `labels`, or a function of these `arguments`.

    >>> check_form({"w": 0.5, "b": ...}, labels=["w", "b"])
    There is no number for b yet.
    """
    if arguments is None:
        fault = fault_in_form_of_numbers(answer, labels)
    else:
        fault = _fault_in_form_of_function(answer, arguments)
    print(fault or "The answer has the right form. Whether it is right is checked after you hand it in.")


def fault_in_form_of_numbers(answer: Any, labels: Sequence[str]) -> str | None:
    """Say why the answer is not a dictionary with one number for each label. Return None if it is."""
    if not isinstance(answer, Mapping):
        return f"The answer must be a dictionary with a number for each of {', '.join(labels)}."
    missing = [label for label in labels if is_unanswered(answer.get(label))]
    if len(missing) == len(labels):
        return NOT_ANSWERED
    if missing:
        return f"There is no number for {', '.join(missing)} yet."
    for label in labels:
        numbers = flatten_to_numbers(answer[label])
        if numbers is None or len(numbers) != 1 or not np.isfinite(numbers[0]):
            return f"{label} must be one number. Write decimals with a point, as in 0.5."
    return None


def _fault_in_form_of_function(answer: Any, arguments: Sequence[str]) -> str | None:
    if not callable(answer):
        return "The answer must be a function."
    try:
        inspect.signature(answer).bind(*arguments)
    except TypeError:
        return f"The function must take the arguments ({', '.join(arguments)})."
    if inspect.isfunction(answer) and "NotImplementedError" in answer.__code__.co_names:
        return NOT_ANSWERED
    return None
