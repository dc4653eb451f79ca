"""Numbers that remember their arithmetic, so that one line both computes a step and writes it out."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

SHOWN_DECIMALS = 4
"""Students keep this many decimals on the way, and a worked answer shows as many."""


class Precedence(IntEnum):
    """How tightly a term holds together. A negative number needs brackets wherever a sum does."""

    SUM = 0
    QUOTIENT = 1
    PRODUCT = 2
    POWER = 3
    NUMBER = 4


OPERATIONS: dict[str, tuple[Callable[[float, float], float], Precedence, Precedence]] = {
    "+": (operator.add, Precedence.SUM, Precedence.SUM),
    "-": (operator.sub, Precedence.SUM, Precedence.SUM),
    r"\cdot": (operator.mul, Precedence.PRODUCT, Precedence.PRODUCT),
    "/": (operator.truediv, Precedence.PRODUCT, Precedence.QUOTIENT),
}
"""Each sign has its function, the precedence that its operands need, and the precedence of its result."""


@dataclass(frozen=True)
class Term:
    r"""A value, and the arithmetic that gave it in LaTeX. NumPy's functions work on arrays of terms.

    >>> weighted_sum = as_terms([2, -1]) @ as_terms([3, 4])
    >>> print(weighted_sum, "=", weighted_sum.value)
    2 \cdot 3 + (-1) \cdot 4 = 2.0
    """

    value: float
    text: str
    precedence: Precedence

    def __str__(self) -> str:
        return self.text

    def __float__(self) -> float:
        return self.value

    def __add__(self, other: Any) -> "Term":
        return _combine(self, "+", other)

    def __radd__(self, other: Any) -> "Term":
        return _combine(other, "+", self)

    def __sub__(self, other: Any) -> "Term":
        return _combine(self, "-", other)

    def __rsub__(self, other: Any) -> "Term":
        return _combine(other, "-", self)

    def __mul__(self, other: Any) -> "Term":
        return _combine(self, r"\cdot", other)

    def __rmul__(self, other: Any) -> "Term":
        return _combine(other, r"\cdot", self)

    def __truediv__(self, other: Any) -> "Term":
        return _combine(self, "/", other)

    def __rtruediv__(self, other: Any) -> "Term":
        return _combine(other, "/", self)

    def __neg__(self) -> "Term":
        return Term(-self.value, f"-{self.bracketed(Precedence.PRODUCT)}", Precedence.SUM)

    def __pow__(self, exponent: int) -> "Term":
        text = f"{self.bracketed(Precedence.NUMBER)}^{{{exponent}}}"
        return Term(self.value**exponent, text, Precedence.POWER)

    def __abs__(self) -> "Term":
        return Term(abs(self.value), f"|{{{self}}}|", Precedence.NUMBER)

    def sqrt(self) -> "Term":
        return Term(math.sqrt(self.value), rf"\sqrt{{{self}}}", Precedence.POWER)

    def exp(self) -> "Term":
        return Term(math.exp(self.value), rf"\exp({self})", Precedence.POWER)

    def log(self) -> "Term":
        return Term(math.log(self.value), rf"\ln({self})", Precedence.POWER)

    def tanh(self) -> "Term":
        return Term(math.tanh(self.value), rf"\tanh({self})", Precedence.POWER)

    def bracketed(self, needed: int) -> str:
        """Return the text, in brackets if it holds together less tightly than is needed."""
        return self.text if self.precedence >= needed else f"({self.text})"


def as_term(value: Any) -> Term:
    """Return a term that shows only this number, without the arithmetic that gave it."""
    number = float(value)
    rounded = round(number, SHOWN_DECIMALS) + 0.0  # Adding zero turns −0 into 0.
    text = np.format_float_positional(rounded, trim="-")
    return Term(number, text, Precedence.SUM if rounded < 0 else Precedence.NUMBER)


def as_terms(values: Any) -> Any:
    """Return an array of terms for an array of numbers, and one term for one number."""
    return np.frompyfunc(as_term, 1, 1)(values)


def show(vector: Any) -> str:
    """Return the elements of a vector in brackets, as the lessons write them."""
    return "(" + ", ".join(str(element) for element in vector) + ")"


def sigmoid(v: Any) -> Any:
    """Return the logistic function of a term, written out so that a calculator can follow it."""
    return 1 / (1 + as_term(-v).exp())


def _combine(left: Any, sign: str, right: Any) -> Term:
    """Return the result of one operation. An array is left to NumPy, which comes back for each element."""
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        return NotImplemented
    first = left if isinstance(left, Term) else as_term(left)
    second = right if isinstance(right, Term) else as_term(right)
    function, needed, precedence = OPERATIONS[sign]
    text = f"{first.bracketed(needed)} {sign} {second.bracketed(needed + 1)}"
    return Term(function(first.value, second.value), text, precedence)
