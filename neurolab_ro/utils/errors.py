"""The library's errors and warnings. Each message names the cause, the place and the way out."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from neurolab_ro.core.history import History


class NeurolabError(Exception):
    """Every error that is meant for the user to read is a subclass of this one."""


class InputError(NeurolabError, ValueError):
    """The data or a setting cannot be used as given."""


class PartError(NeurolabError, TypeError):
    """A neuron, layer or rule is malformed, or does not fit where it was put."""


class CompileError(PartError):
    """A user's function holds something that numba cannot compile."""


class EquationError(CompileError):
    """A part's equations do something that cannot be recorded and differentiated."""


class PartIndexError(PartError, IndexError):
    """A user's function used an index that lies outside an array."""


class PartArithmeticError(PartError, ArithmeticError):
    """A user's function divided a whole number by zero, or made one too large for compiled code."""


class ModelFileError(NeurolabError, ValueError):
    """A model file is damaged, too new, or needs a part that was not given."""


class DivergenceError(NeurolabError, ValueError):
    """Numbers grew without bound. After training, `history` holds the epochs before they did."""

    def __init__(self, message: str, history: History | None = None) -> None:
        super().__init__(message)
        self.history = history


class NotSettledWarning(UserWarning):
    """An associative memory used all its sweeps while some units were still changing."""


class ExtrapolationWarning(UserWarning):
    """An input lies far outside the range that the model was fitted on."""


class UndefinedMeasureWarning(UserWarning):
    """A table of error measures holds NaN, because one of them would have to divide by zero."""
