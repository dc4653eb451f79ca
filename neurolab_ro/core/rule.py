"""The contract for a learning rule: a small immutable value that yields one report an epoch."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.history import StopReason
from neurolab_ro.core.layer import FORWARD, SIZES
from neurolab_ro.core.network import Network
from neurolab_ro.engine.blockwise import engine
from neurolab_ro.engine.overriding import is_library_class, is_library_code, overrides
from neurolab_ro.engine.wiring import Place
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Function, Indices
from neurolab_ro.utils.validation import check_number

Schedule = Callable[[Array], ArrayLike]
"""A setting that changes: a function of t, the number of samples presented so far."""

Report = dict[str, float]
"""An epoch's "loss", its "gradient" norm if there is one, and anything else that the history should keep."""

Epochs = Generator[Report, None, StopReason]


@dataclass
class Task:
    """What a rule is asked to do, and the running state that it keeps while doing it."""

    network: Network
    data: Data
    layer: int | None = None
    """The only layer that learns, if the user chose one."""
    shuffle: bool = False
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))
    state: dict[str, Any] = field(default_factory=dict)
    observer: Callable[[Mapping[str, Any]], None] | None = None
    """If set, an online rule calls it after every update, with the signals that it has just used."""
    glance: int | None = None
    """If set, a local rule may estimate the loss before training from so many rows. So may a run of very
    few epochs the loss after it."""
    remeasure: Callable[[int | None], float] | None = None
    """A rule may leave a function here that gives the present loss, from all rows or about so many.

    It spares the end of the run from setting `measure` up anew.
    """

    def free(self) -> Flags:
        """Which of the network's parameters may change."""
        free = self.network.wiring.free(None if self.layer is None else [self.layer])
        if not free.any():
            raise InputError("Nothing here can learn: the layers are frozen or have no weights.")
        return free

    def order(self) -> Indices:
        """The rows in the order of the next epoch."""
        return self.data.order(self.rng if self.shuffle else None)

    def batches(self, size: int) -> Iterator[Indices]:
        """The same, some rows at a time."""
        return self.data.batches(size, self.rng if self.shuffle else None)

    def keep(self, name: str, initial: ArrayLike) -> Any:
        """An array of running state, to change in place. A second `train` finds it as the first left it."""
        fresh, kept = np.array(initial, order="C"), self.state.get(name)
        if not isinstance(kept, np.ndarray) or (kept.shape, kept.dtype) != (fresh.shape, fresh.dtype):
            self.state[name] = fresh
        return self.state[name]


@dataclass(frozen=True)
class Rule:
    """A way to change weights. Its fields are its settings; it never changes itself."""

    supervised: ClassVar[bool] = True
    """Whether the rule needs targets."""

    def epochs(self, task: Task) -> Epochs:
        """Yield a report before any change, then one after each epoch. Return a reason to stop, if any."""
        raise NotImplementedError

    def data(self, network: Network, x: Any, d: Any, prefix: str = "") -> Data:
        """The user's inputs and targets, checked."""
        return network.data(x, d, prefix)

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        """A function that gives the loss on `data`, with the network's weights as they are when called."""
        runner, count = engine(task.network.wiring, task.network.parameters, data), data.count()
        return lambda: runner.loss() / count

    def advice(self, task: Task) -> str:
        """What to tell the user when training diverges."""
        if "rate" in self.get_params() and len(task.network.wiring.recurrences):
            return "the gradient exploded through time. Lower the rate, or use Adam or LevenbergMarquardt."
        if "rate" in self.get_params():
            return "the rate is too high for these inputs. Lower it, or scale the inputs."
        return "the error is not finite. Scale the inputs and the targets."

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name, which lets scikit-learn search over `rule__rate`."""
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def with_settings(self, **changes: Any) -> Self:
        """Return a rule like this one, with the named settings changed."""
        if unknown := changes.keys() - self.get_params().keys():
            raise InputError(f"{type(self).__name__} has no setting {min(unknown)!r}.")
        return replace(self, **changes)

    def __sklearn_clone__(self) -> Self:
        return self


def arithmetic_advice(function: Function) -> str:
    """The other cause of a divergence, if the rule's function is a user's."""
    if is_library_code(function.__code__):
        return ""
    return (
        " Also check whether the rule divides by zero, or takes the root or the logarithm of a negative "
        "number. As in NumPy, those give infinity or NaN."
    )


def needs_checked_indices(rule: Rule, *places: Place) -> bool:
    """Whether a user's subclass of the rule, or of a layer, may have changed the sizes that it trusts."""
    if not is_library_class(type(rule)):
        return True
    return any(overrides(place.layer, *SIZES, *FORWARD) for place in places)


def check_optional_rule(rule: Any, example: str) -> None:
    """Check a model's setting that is a rule, or None for the model's own."""
    if not isinstance(rule, Rule | None):
        raise PartError(f"rule must be a rule with its settings, as rules.{example}(), not {rule!r}.")


def check_supervised_rule(rule: Any) -> None:
    """The same for a rule that must learn from targets."""
    if rule is not None and not (isinstance(rule, Rule) and rule.supervised):
        raise PartError(f"rule must be a supervised rule with its settings, as rules.Adam(), not {rule!r}.")


def check_setting(name: str, value: float | Schedule, interval: str = "(-inf, inf)") -> None:
    """Check a setting that is a number or a schedule; a schedule's values are checked as they are used."""
    if not callable(value):
        check_number(name, value, interval)


class Scheduler:
    """Counts the samples presented, and gives the settings for the next ones as a table for compiled code."""

    def __init__(self, task: Task, settings: Mapping[str, float | Schedule], rule: Rule) -> None:
        self.t, self.settings, self.rule = task.keep("t", 0), settings, rule
        scheduled = any(map(callable, settings.values()))
        self.constant = None if scheduled else np.array([list(settings.values())], dtype=float)

    def take(self, samples: int, rows: Sequence[int] | None = None) -> Array:
        """A row of settings for each of the next samples, or the given ones; just one if all are constant."""
        start = int(self.t)
        self.t[...] = start + samples
        if self.constant is not None:
            return self.constant
        t = start + (np.arange(max(samples, 1), dtype=float) if rows is None else np.array(rows, dtype=float))
        table = np.empty((len(t), len(self.settings)))
        for column, (name, value) in zip(table.T, self.settings.items(), strict=True):
            column[:] = _evaluate(value, t) if callable(value) else value
            if not np.isfinite(column).all():
                bad = t[~np.isfinite(column)][0]
                raise InputError(f"The schedule for {name} is not finite at t = {bad:g}. t starts at 0.")
            for extreme in (column.min(), column.max()) if callable(value) else ():
                try:
                    replace(self.rule, **{name: float(extreme)})
                except InputError as error:
                    raise InputError(f"A schedule went too far: {error}") from None
        return table


def _evaluate(schedule: Schedule, t: Array) -> ArrayLike:
    try:
        return schedule(t)
    except (TypeError, ValueError):  # written with `if` or `math`, for one t at a time
        return np.vectorize(schedule, otypes=[float])(t)
