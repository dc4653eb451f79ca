"""Searches for the smallest case that breaks a law, and reports it.

Hypothesis generates the cases. Once one fails, Hypothesis *shrinks* it: it tries ever simpler cases, and
keeps those that still fail.
"""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, TypeVar

import numpy as np
from hypothesis import HealthCheck, Phase, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy
from numpy.typing import ArrayLike

from neurolab_ro.utils.errors import DivergenceError, PartError
from neurolab_ro.utils.validation import check_integer

Case = TypeVar("Case")
Law = Callable[[Case], object]
"""A law is a function of one case. It raises AssertionError, or returns False, if the case breaks it."""


class CheckFailed(AssertionError):
    """A part broke a law. `case` is the smallest counter-example that was found."""

    def __init__(self, message: str, case: Any = None) -> None:
        super().__init__(message)
        self.case = case


def require(condition: object, message: str) -> None:
    """Raise AssertionError unless the condition holds. Unlike `assert`, this also works under `python -O`."""
    if not condition:
        raise AssertionError(message)


def format_numbers(values: ArrayLike) -> str:
    """Return a number or an array on one line, with at most six significant digits for each number."""
    array = np.asarray(values)
    if array.ndim == 0:
        return f"{array + 0.0:.6g}"  # Adding zero turns −0 into 0.
    entries = ", ".join(format_numbers(entry) for entry in array)
    return f"[{entries}]"


def as_list_of_laws(laws: Iterable[Any]) -> list[Any]:
    """Return a user's law, or several laws, as a list. Refuse anything that is not a function."""
    law_list = list(laws) if isinstance(laws, Iterable) else [laws]
    if not all(callable(law) for law in law_list):
        raise PartError(f"laws must be functions, as [testing.reduces_error], not {laws!r}.")
    return law_list


def law_name(law: Any) -> str:
    """Return the name of a law's function, with spaces for its underscores."""
    function = getattr(law, "func", law)  # A functools.partial keeps its function there.
    name = getattr(function, "__name__", repr(law))
    return name.replace("_", " ").strip()


def find_smallest(
    cases: SearchStrategy[Case], condition: Callable[[Case], bool], examples: int
) -> Case | None:
    """Return the simplest case that meets the condition, or None. Every run tries the same cases."""
    repeatable = settings(
        max_examples=check_integer("examples", examples),
        derandomize=True,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
    )
    try:
        return find(cases, condition, settings=repeatable)
    except NoSuchExample:
        return None


def check_laws(
    part: object,
    laws: list[Law[Case]],
    cases: SearchStrategy[Case],
    examples: int,
    describe: Callable[[Case], str] = str,
) -> list[str]:
    """Try the laws on up to `examples` cases. Return their names, or raise CheckFailed if one breaks.

    The laws come in order, the most basic first. `describe` puts a case into words for the message.
    """
    laws_to_try = list(laws)

    def breaks_a_law(case: Case) -> bool:
        for law in laws_to_try:
            if _failure_message(law, case) is not None:
                laws_to_try[:] = [law]  # From here on, the search shrinks this one failure.
                return True
        return False

    counterexample = find_smallest(cases, breaks_a_law, examples)
    if counterexample is None:
        return [law_name(law) for law in laws]

    broken_law = laws_to_try[0]
    more_basic_laws = laws[: laws.index(broken_law)]
    if more_basic_laws:  # If one of these breaks too, it is the likelier cause, and is reported instead.
        check_laws(part, more_basic_laws, cases, examples, describe)
    raise CheckFailed(
        f'{part} breaks the law "{law_name(broken_law)}".\n'
        f"The smallest case found: {describe(counterexample)}.\n"
        f"{_failure_message(broken_law, counterexample)}",
        counterexample,
    )


def _failure_message(law: Law[Case], case: Case) -> str | None:
    """Return how the case breaks the law, or None if it does not. The law gets a copy that it may change."""
    try:
        with np.errstate(all="ignore"):
            result = law(deepcopy(case))
    except (AssertionError, DivergenceError) as error:
        return str(error) or "An assert in the law failed."
    except (ArithmeticError, IndexError) as error:
        return f"It raised {type(error).__name__}: {error}."
    if result is False or result is np.False_:
        return "The law returned False."
    return None
