"""Checks that are compiled into a user's function wherever machine arithmetic would differ from Python's.

Python's whole numbers have no limit, and a mistake with them raises an error. A processor's have 64 bits,
wrap around in silence, and give 0 for 1 // 0 and for 2 ** -1. `pipelines` puts these checks in place.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic, register_jitable

INTEGER_LIMIT = 2.0**63
"""The first whole number that 64 bits with a sign cannot hold."""
EXACT_LIMIT = 2.0**53
"""A float holds every whole number below this exactly."""
INTEGER_BITS = 64

TOO_LARGE = (
    "A whole number grows too large for compiled code. Compute it with floats, as 10.0 ** n in place of "
    "10 ** n"
)
NEGATIVE_POWER = (
    "A whole number is raised to a negative power where the result must be whole. Make the base a float, "
    "as 2.0 ** n"
)


@register_jitable
def check_size(value: float) -> None:
    if abs(value) >= INTEGER_LIMIT:
        raise OverflowError(TOO_LARGE)


def _overflow_check(instruction: str) -> Callable[[int, int], None]:
    """A check that reads the processor's overflow flag, which is cheap enough for every index."""

    @intrinsic
    def overflows(typing_context: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            result_and_flag = getattr(builder, instruction)(*arguments)
            return builder.extract_value(result_and_flag, 1)

        return types.boolean(types.int64, types.int64), generate

    @register_jitable
    def check(a: int, b: int) -> None:
        if overflows(a, b):  # type: ignore[call-arg]  # numba supplies the typing context
            raise OverflowError(TOO_LARGE)

    return check


check_sum = _overflow_check("sadd_with_overflow")
check_difference = _overflow_check("ssub_with_overflow")
check_product = _overflow_check("smul_with_overflow")


@register_jitable
def check_division(a: int, b: int) -> None:
    if b == 0:
        raise ZeroDivisionError("A whole number is divided by zero. Test the divisor first")


@register_jitable
def check_right_shift(a: int, places: int) -> None:
    if not 0 <= places < INTEGER_BITS:
        raise OverflowError("A whole number is shifted by fewer than 0 or more than 63 places")


@register_jitable
def check_left_shift(a: int, places: int) -> None:
    check_right_shift(a, places)
    check_size(np.float64(a) * 2.0**places)


@register_jitable
def check_conversion(value: float) -> None:
    """A float is about to become a whole number."""
    if not abs(value) < INTEGER_LIMIT:
        raise OverflowError("A float that is huge, infinite or NaN is turned into a whole number")


@register_jitable
def natural_exponent(exponent: int) -> int:
    """The exponent itself, unless it is negative, which NumPy refuses for an array of whole numbers."""
    if exponent < 0:
        raise ArithmeticError(NEGATIVE_POWER)
    return exponent


@register_jitable
def natural_exponents(exponents: Any) -> Any:
    for exponent in exponents.flat:
        natural_exponent(exponent)
    return exponents


@register_jitable
def whole_power(base: int, exponent: int) -> int:
    """base ** exponent, where the result has to be a whole number."""
    natural_exponent(exponent)
    check_size(np.float64(base) ** np.float64(exponent))
    return int(base) ** int(exponent)


@register_jitable
def real_power(base: int, exponent: int) -> float:
    """base ** exponent as a float, since a negative exponent gives a fraction."""
    if exponent < 0:
        check_division(1, base)
    result = np.float64(base) ** np.float64(exponent)
    if abs(result) > EXACT_LIMIT:
        raise OverflowError(TOO_LARGE)
    return result
