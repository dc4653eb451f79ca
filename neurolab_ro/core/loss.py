"""The contract for a loss: how wrong the outputs y of one sample are, given its targets d."""

import inspect
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.engine.equations.symbol import Symbol
from neurolab_ro.engine.equations.tracing import as_result, run_equations
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import EquationError, InputError, PartError
from neurolab_ro.utils.types import Function, Shape
from neurolab_ro.utils.validation import check_array, check_number


class SampleLoss(NamedTuple):
    """The loss of one sample, and how many right answers it has, if the loss counts those."""

    value: Any
    hits: Any


@dataclass(frozen=True, repr=False)
class Loss:
    """A measure of error, with its settings. Make one with `@loss`, or take one from `nl.losses`.

    Call it on the outputs and targets of one sample to get its value, or with settings alone to get a loss
    that has them. Rules descend E = scale·value, and the history reports the mean of the value.
    """

    function: Function
    """The loss, as a function of (y, d, *values). It returns one number, or a term for each output."""
    values: tuple[Any, ...] = ()
    scale: float = 1.0
    per_sample: bool = True
    """Whether the history's mean is taken over the samples. Otherwise it is taken over all target values."""
    derivative: Function | None = None
    """∂E/∂y for one output. With it, online learning needs no tape, which is faster for a small network."""
    right_answers: Function | None = None
    """For a loss of classes, this function of (y, d) flags the right answers, which give the accuracy."""
    limits: str = "(-inf, inf)"
    """The interval in which each setting must lie."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def settings(self) -> dict[str, Any]:
        return dict(zip(argument_names(self.function)[2:], self.values, strict=True))

    @property
    def is_built_in(self) -> bool:
        return is_library_code(self.function.__code__)

    def __call__(self, y: Any = None, d: Any = None, /, **settings: Any) -> Any:
        for name in settings:
            if name not in self.settings:
                raise InputError(f"{self.name} has no setting {name!r}. It has {list(self.settings)}.")
        chosen = self.settings | settings
        values = tuple(self._checked(name, value) for name, value in chosen.items())
        if y is None and d is None:
            return replace(self, values=values)
        if y is None or d is None:
            raise InputError(f"Call {self.name}(y, d) for its value, or give its settings by name.")
        if not isinstance(y, Symbol):
            y = np.atleast_1d(check_array("y", y))
            d = np.atleast_1d(check_array("d", d))
        return np.sum(self.function(y, d, *self._as_arrays(values)))

    def _checked(self, name: str, value: ArrayLike) -> Any:
        """Return a setting as a number, or as a tuple of numbers, such as one for each output."""
        if np.ndim(value) == 0:
            return check_number(name, value, self.limits)
        return tuple(check_number(name, item, self.limits) for item in np.ravel(value))

    @staticmethod
    def _as_arrays(values: tuple[Any, ...]) -> list[Any]:
        return [np.array(value) if isinstance(value, tuple) else value for value in values]

    def terms_of(self, y: Symbol, d: Symbol) -> Symbol:
        """Read the equations, and return what they give: one number, or a term for each output."""
        arguments = dict(
            zip(argument_names(self.function), (y, d, *self._as_arrays(self.values)), strict=True)
        )
        terms = as_result(self.name, run_equations(self.name, self.function, arguments))
        if terms.size != 1 and terms.shape != y.shape:
            raise EquationError(
                f"{self.name} must return one number, or one for each output. For outputs of shape "
                f"{y.shape}, it returns an array of shape {terms.shape}. Sum it with np.sum."
            )
        return terms

    def of_one_sample(self, y: Symbol, d: Any, has_gaps: bool) -> SampleLoss:
        """Return the graph of a sample's loss. With `has_gaps`, each target that is NaN is left out."""
        is_known = d == d
        if has_gaps:
            d = np.where(is_known, d, 0)
        terms: Any = self.terms_of(y, d)
        hits: Any = 0 if self.right_answers is None else self.right_answers(y, d)
        if has_gaps:
            terms = np.where(is_known if terms.shape == y.shape else np.min(is_known), terms, 0)
            if self.right_answers is not None:  # All the classes of one answer are known, or none is.
                hits = hits * is_known[..., : hits.shape[-1]]
        return SampleLoss(np.sum(terms), np.sum(hits))

    def terms(self, data: Data, output_shape: Shape) -> int:
        """Return the number by which the summed value is divided to give the mean.

        A row without targets does not count. For a loss of classes, each token counts as a sample.
        """
        if not self.per_sample:
            return data.count()
        if self.right_answers:
            return self.answers(data, output_shape)
        has_gaps = data.count() < data.d.size
        return int(np.count_nonzero(~np.isnan(data.d).all(axis=1))) if has_gaps else len(data.d)

    def answers(self, data: Data, output_shape: Shape) -> int:
        """Return the number by which the count of right answers is divided to give the accuracy."""
        return max(data.count() // output_shape[-1], 1) if self.per_sample else data.count()

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle a built-in loss as its name and its settings."""
        if self.is_built_in:
            return _built_in_loss, (self.function.__module__, self.name, self.settings)
        return super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        if self.values == (self.function.__defaults__ or ()):
            return self.name
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{self.name}({settings})"


def loss(function: Function, /) -> Loss:
    """Turn a function of one sample's outputs y and targets d into a loss. Its gradient is found for you.

    The function is written with NumPy, as for `@nl.layer`. It returns one number, or a term for each output,
    which are then summed. Further arguments, with defaults, are settings. Any gradient rule takes the result
    as its `loss`, and the history reports its mean over the samples.

    >>> @loss
    ... def cubic(y, d, factor=1.0):
    ...     return factor * np.sum(np.abs(y - d) ** 3)
    >>> float(cubic([2, 1], [0, 0])), cubic(factor=2)
    (9.0, cubic(factor=2.0))
    """
    if not inspect.isfunction(function):
        raise PartError(f"A loss must be written with def or lambda, which {function!r} is not.")
    defaults = function.__defaults__ or ()
    if len(inspect.signature(function).parameters) != len(defaults) + 2 or function.__kwdefaults__:
        raise PartError(f"{function.__name__} must take y and d, and then only settings that have defaults.")
    if argument_names(function)[:2] != ("y", "d"):  # By position alone, the two could be swapped unnoticed.
        raise PartError(
            f"{function.__name__} must call its first two arguments y and d, in that order: y holds the "
            "network's outputs, and d the targets."
        )
    if function.__name__ != "<lambda>" and function.__globals__.get(function.__qualname__) is not function:
        function.__qualname__ += (
            ".function"  # The loss takes the function's name, so pickle must go through it.
        )
    made: Loss = Loss(function, defaults)()
    object.__setattr__(made, "__doc__", function.__doc__)
    return made


def built_in_loss(**details: Any) -> Function:
    """Return the decorator for one of the library's losses, which may set any field of `Loss`."""

    def decorate(function: Function) -> Loss:
        made = Loss(function, function.__defaults__ or (), **details)
        object.__setattr__(made, "__doc__", function.__doc__)
        return made

    return decorate


def _built_in_loss(module: str, name: str, settings: dict[str, Any]) -> Any:
    return getattr(import_module(module), name)(**settings)
