"""A law is a hidden property test: something that must be true of a student's function in every case."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy, fixed_dictionaries

from neurolab_ro.course.answers import format_value
from neurolab_ro.course.exercises.exercise_types import Case
from neurolab_ro.testing.counterexamples import CheckFailed, check_laws, law_name

EXAMPLES = 50
"""A law is tried on this many cases, as many as `check_rule` tries."""


@dataclass(frozen=True)
class Law:
    """`test` takes the student's function, and then by name a value from each of the `strategies`."""

    test: Callable[..., object]
    strategies: dict[str, SearchStrategy[Any]]

    def find_fault(self, function: Any) -> str | None:
        """Describe the smallest case in which the function breaks the law. Every run tries the same cases."""

        def holds(case: Case) -> object:
            return self.test(function, **case)

        holds.__name__ = law_name(self.test)
        cases = fixed_dictionaries(self.strategies)
        try:
            if self.strategies:
                check_laws("The function", [holds], cases, EXAMPLES, _describe_case)
            elif _is_false(holds({})):  # Such a law makes its own cases, as `check_rule` does.
                raise AssertionError("The law returned False.")
        except CheckFailed as failure:
            return str(failure)
        except AssertionError as failure:
            return f'The function breaks the law "{law_name(self.test)}". {failure}'.strip()
        except Exception as error:
            return f'The law "{law_name(self.test)}" ended in {type(error).__name__}: {error}'
        return None


def _is_false(result: object) -> bool:
    """Tell whether a law returned False, in Python's form or NumPy's."""
    return isinstance(result, bool | np.bool_) and not result


def _describe_case(case: Case) -> str:
    return ", ".join(f"{name} = {format_value(value)}" for name, value in case.items())
