"""Checks that are compiled into a user's function wherever machine arithmetic would differ from Python's.

Python's whole numbers have no limit, and a mistake with them raises an error. In compiled code they have 64
bits, wrap around silently, and give 0 for 1 // 0 and for 2 ** -1. `pipelines` puts these checks in place.
A check takes the same operands as the operation that it guards, even if it needs only one of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic, register_jitable

INTEGER_LIMIT = 2.0**63
"""This is the first whole number that 64 bits with a sign cannot hold."""
EXACT_LIMIT = 2.0**53
"""A float holds every whole number below this exactly."""
INTEGER_BITS = 64
"""A whole number in compiled code has so many bits."""

TOO_LARGE_MESSAGE = (
    "A whole number grows too large for compiled code. Compute it with floats, as 10.0 ** n in place of "
    "10 ** n"
)
NEGATIVE_POWER_MESSAGE = (
    "A whole number is raised to a negative power where the result must be whole. Make the base a float, "
    "as 2.0 ** n"
)


@register_jitable
def check_size(value: float) -> None:
    """Refuse a result, worked out as a float, that is too large for a whole number."""
    if abs(value) >= INTEGER_LIMIT:
        raise OverflowError(TOO_LARGE_MESSAGE)


def _make_overflow_check(instruction: str) -> Callable[[int, int], None]:
    """Return a check that runs this LLVM instruction and reads the processor's overflow flag.

    That is cheap enough to do for every index. An `intrinsic` is numba's way to emit an instruction directly.
    """

    @intrinsic
    def overflows(typing_context: Any, a: Any, b: Any) -> Any:
        def emit_instruction(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            result_and_flag = getattr(builder, instruction)(*arguments)
            return builder.extract_value(result_and_flag, 1)

        return types.boolean(types.int64, types.int64), emit_instruction

    @register_jitable
    def check(a: int, b: int) -> None:
        if overflows(a, b):  # type: ignore[call-arg]  # numba supplies the typing context.
            raise OverflowError(TOO_LARGE_MESSAGE)

    return check


check_sum = _make_overflow_check("sadd_with_overflow")
check_difference = _make_overflow_check("ssub_with_overflow")
check_product = _make_overflow_check("smul_with_overflow")


@register_jitable
def check_division(dividend: int, divisor: int) -> None:
    """Refuse to divide a whole number by zero."""
    if divisor == 0:
        raise ZeroDivisionError("A whole number is divided by zero. Test the divisor first")


@register_jitable
def check_right_shift(value: int, places: int) -> None:
    """Refuse a shift by a number of places for which the processor's result is not defined."""
    if not 0 <= places < INTEGER_BITS:
        raise OverflowError("A whole number is shifted by fewer than 0 or more than 63 places")


@register_jitable
def check_left_shift(value: int, places: int) -> None:
    """Refuse the same shifts as to the right, and also one whose result is too large."""
    check_right_shift(value, places)
    check_size(np.float64(value) * 2.0**places)


@register_jitable
def check_conversion(value: float) -> None:
    """Refuse to turn a float into a whole number that cannot hold it."""
    fits = abs(value) < INTEGER_LIMIT  # This is false for NaN too.
    if not fits:
        raise OverflowError("A float that is huge, infinite or NaN is turned into a whole number")


@register_jitable
def non_negative_exponent(exponent: int) -> int:
    """Return the exponent. Refuse a negative one, as NumPy does for an array of whole numbers."""
    if exponent < 0:
        raise ArithmeticError(NEGATIVE_POWER_MESSAGE)
    return exponent


@register_jitable
def non_negative_exponents(exponents: Any) -> Any:
    """Return an array of exponents. Refuse it if any of them is negative."""
    for exponent in exponents.flat:
        non_negative_exponent(exponent)
    return exponents


@register_jitable
def integer_power(base: int, exponent: int) -> int:
    """Return base ** exponent, where the result has to be a whole number."""
    non_negative_exponent(exponent)
    check_size(np.float64(base) ** np.float64(exponent))
    return int(base) ** int(exponent)


@register_jitable
def float_power(base: int, exponent: int) -> float:
    """Return base ** exponent as a float, since a negative exponent gives a fraction."""
    if exponent < 0:
        check_division(1, base)  # A negative power divides by the base.
    result = np.float64(base) ** np.float64(exponent)
    if abs(result) > EXACT_LIMIT:
        raise OverflowError(TOO_LARGE_MESSAGE)
    return result
