"""The search for the smallest case that breaks a law, and the words in which it is reported."""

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
"""A function of one case that raises AssertionError, or returns False, if the case breaks it."""


class CheckFailed(AssertionError):
    """A part broke a law. `case` is the smallest counter-example that was found."""

    def __init__(self, message: str, case: Any = None) -> None:
        super().__init__(message)
        self.case = case


def require(condition: object, complaint: str) -> None:
    """`assert`, which also works under `python -O`."""
    if not condition:
        raise AssertionError(complaint)


def words(values: ArrayLike) -> str:
    """Numbers on one line, as short as they allow."""
    array = np.asarray(values)
    return f"[{', '.join(map(words, array))}]" if array.ndim else f"{array + 0.0:.6g}"


def listed(laws: Iterable[Any]) -> list[Any]:
    """A user's laws, checked."""
    given = list(laws) if isinstance(laws, Iterable) else [laws]
    if not all(map(callable, given)):
        raise PartError(f"laws must be functions, as [testing.reduces_error], not {laws!r}.")
    return given


def name_of(law: Any) -> str:
    return getattr(getattr(law, "func", law), "__name__", repr(law)).replace("_", " ").strip()


def smallest(cases: SearchStrategy[Case], condition: Callable[[Case], bool], examples: int) -> Case | None:
    """The simplest case that meets the condition, if any does. Every run tries the same cases."""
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


def uphold(
    part: object,
    laws: list[Law[Case]],
    cases: SearchStrategy[Case],
    examples: int,
    describe: Callable[[Case], str] = str,
) -> list[str]:
    """Try each law on the cases. Return the laws' names, or raise CheckFailed for the first that breaks."""
    suspects = list(laws)

    def breaks(case: Case) -> bool:
        broken = next((law for law in suspects if _complaint(law, case)), None)
        if broken:
            suspects[:] = [broken]  # from here on, the search simplifies this one failure
        return broken is not None

    if (case := smallest(cases, breaks, examples)) is not None:
        if earlier := laws[: laws.index(suspects[0])]:  # a more basic law, if it breaks too, is the cause
            uphold(part, earlier, cases, examples, describe)
        raise CheckFailed(
            f'{part} breaks the law "{name_of(suspects[0])}".\n'
            f"The smallest case found: {describe(case)}.\n{_complaint(suspects[0], case)}",
            case,
        )
    return [name_of(law) for law in laws]


def _complaint(law: Law[Case], case: Case) -> str | None:
    """What goes wrong, if anything. The law gets a copy, so that it may spoil it."""
    try:
        with np.errstate(all="ignore"):
            verdict = law(deepcopy(case))
    except (AssertionError, DivergenceError) as error:
        return str(error) or "An assert in the law failed."
    except (ArithmeticError, IndexError) as error:
        return f"It raised {type(error).__name__}: {error}."
    return "The law returned False." if verdict is False or verdict is np.False_ else None
