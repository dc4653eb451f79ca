"""The contract for a learning rule: a small value that never changes, and that trains one epoch at a time.

There are three kinds of rule, by what a rule needs to know in order to change a weight:

- A `SampleRule` needs the signals of one sample. `@local_rule` and `@layer_rule` make one from a function.
- A `GradientRule` needs the gradient of the loss. `@gradient_rule` makes one from a function.
- Any other `Rule`, such as Levenberg–Marquardt, runs its own `epochs`.
"""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.history import StopReason
from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.core.losses import squared
from neurolab_ro.core.network import Network
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Function, Indices
from neurolab_ro.utils.validation import check_number

Schedule = Callable[[Array], ArrayLike]
"""A setting that changes. It is a function of t, the number of samples presented so far."""

Report = dict[str, float]
"""An epoch's "loss", the length of its "gradient" if there is one, and all else for the history to keep."""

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
    """If this is set, an online rule calls it after every update, with the signals that it has just used."""
    initial_loss_rows: int | None = None
    """If this is set, a sample rule may estimate the loss before training from about so many rows. After a
    run of very few epochs, it may do the same for the final loss."""
    current_loss: Callable[[int | None], float] | None = None
    """A rule may leave a function here that measures the loss, on all rows or on about so many. It saves
    setting `measure` up again at the end of the run."""
    rows_done: Callable[[int], None] = lambda rows: None
    """A rule may call this within an epoch, with the rows that it has just learned, for the progress bar."""

    def free(self) -> Flags:
        """Flag the network's parameters that may change."""
        free = self.network.wiring.free(None if self.layer is None else [self.layer])
        if not np.count_nonzero(free):
            raise InputError("Nothing here can learn: the layers are frozen or have no weights.")
        return free

    def order(self) -> Indices:
        """Return the rows in the order of the next epoch."""
        return self.data.order(self.rng if self.shuffle else None)

    def batches(self, size: int) -> Iterator[Indices]:
        """Yield the rows in the order of the next epoch, `size` at a time."""
        return self.data.batches(size, self.rng if self.shuffle else None)

    def keep(self, name: str, initial: ArrayLike) -> Any:
        """Return an array of running state, to change in place. A second `train` finds it as it was left."""
        fresh = np.array(initial, order="C")
        earlier = self.state.get(name)
        fits = (
            isinstance(earlier, np.ndarray) and earlier.shape == fresh.shape and earlier.dtype == fresh.dtype
        )
        if not fits:
            self.state[name] = fresh
        return self.state[name]


@dataclass(frozen=True)
class Rule:
    """A way to change weights. Its fields are its settings, and it never changes itself.

    A subclass gives `epochs`, a generator. It changes `task.network.parameters` in place, and pauses after
    each epoch with a report, so that `train` can decide whether to go on. It may change only the weights
    that `task.free()` flags, which leaves out frozen ones.

    >>> from neurolab_ro import layers, train
    >>> class Shrink(Rule):
    ...     def epochs(self, task):
    ...         loss = self.measure(task, task.data)
    ...         while True:
    ...             yield {"loss": loss()}
    ...             task.network.parameters[task.free()] *= 0.5
    >>> net = Network(1, [layers.Dense(1, bias=False)])
    >>> net.parameters = 8
    >>> train(net, Shrink(), [1], [0], epochs=3).loss
    array([16.,  4.,  1.])
    """

    supervised: ClassVar[bool] = True
    """Whether the rule needs targets."""
    takes_sample_weights: ClassVar[bool] = False
    """Whether the rule heeds `task.data.sample_weights`."""
    takes_noise: ClassVar[bool] = False
    """Whether the rule switches on the layers that are random in training, such as dropout."""

    def epochs(self, task: Task) -> Epochs:
        """Yield a report before any change, then one after each epoch. Return a reason to stop, if any."""
        raise PartError(f"{type(self).__name__} needs a method epochs(self, task) that yields reports.")

    def data(self, network: Network, x: Any, d: Any, prefix: str = "") -> Data:
        """Return the user's inputs and targets, checked. `prefix` goes before their names in messages."""
        return network.data(x, d, prefix)

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        """Return a function that gives the loss on `data`, at whatever weights the network then has."""
        runner = make_runner(task.network.wiring, task.network.parameters, data)
        targets = data.count()
        return lambda: runner.loss(squared) / targets

    def advice(self, task: Task) -> str:
        """Return what to tell the user when training diverges."""
        if "rate" not in self.get_params():
            return "the error is not finite. Scale the inputs and the targets."
        if task.network.wiring.recurrences:
            return "the gradient exploded through time. Lower the rate, or use Adam or LevenbergMarquardt."
        return "the rate is too high for these inputs. Lower it, or scale the inputs."

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings by name, which lets scikit-learn search over `rule__rate`."""
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def with_settings(self, **changes: Any) -> Self:
        """Return a rule like this one, with the named settings changed."""
        for name in changes:
            if name not in self.get_params():
                raise InputError(f"{type(self).__name__} has no setting {name!r}.")
        return replace(self, **changes)

    def __sklearn_clone__(self) -> Self:
        return self


def arithmetic_advice(function: Function) -> str:
    """Return a sentence on the other cause of a divergence, if the rule's function is a user's."""
    if is_library_code(function.__code__):
        return ""
    return (
        " Also check whether the rule divides by zero, or takes the root or the logarithm of a negative "
        "number. As in NumPy, those give infinity or NaN."
    )


def check_optional_rule(rule: Any, example: str) -> None:
    """Check a model's setting that is a rule, or None for the model's own."""
    if not isinstance(rule, Rule | None):
        raise PartError(f"rule must be a rule with its settings, as rules.{example}(), not {rule!r}.")


def check_supervised_rule(rule: Any) -> None:
    """Check a model's setting that is a rule which learns from targets, or None for the model's own."""
    if rule is not None and not (isinstance(rule, Rule) and rule.supervised):
        raise PartError(f"rule must be a supervised rule with its settings, as rules.Adam(), not {rule!r}.")


def check_takes_sample_weights(rule: Rule) -> None:
    """Refuse a rule that would ignore the weights of the samples."""
    if not rule.takes_sample_weights:
        raise InputError(
            f"{type(rule).__name__} cannot weight the samples. Use a gradient rule, such as Adam, or "
            "LevenbergMarquardt."
        )


def check_takes_noise(rule: Rule, network: Network) -> None:
    """Refuse a rule that would leave a layer such as dropout switched off."""
    if not rule.takes_noise and network.wiring.noisy_layers:
        raise PartError(
            f"{type(rule).__name__} needs the same network at every step, and "
            f"{network.wiring.noisy_layers[0]} is random in training. Use a rule such as Adam or Backprop, "
            "or leave that layer out."
        )


def check_setting(name: str, value: float | Schedule, interval: str = "(-inf, inf)") -> None:
    """Check a setting that is a number or a schedule. A schedule's values are checked as they are used."""
    if not callable(value):
        check_number(name, value, interval)
