"""Contrastive divergence: Boltzmann learning for the restricted machine, with the free phase cut short."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg.blas import dgemm

from neurolab_ro.core.loops.scheduler import Scheduler
from neurolab_ro.core.network import LayerView
from neurolab_ro.core.rule import Epochs, Rule, Schedule, Task, check_setting
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.layer_functions import SIZE_METHODS
from neurolab_ro.engine.overriding import overrides
from neurolab_ro.layers.restricted import Restricted, sample_units
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_choice, check_integer


@dataclass(frozen=True)
class ContrastiveDivergence(Rule):
    """Learn the data x, and unlearn the states x′ that `steps` Gibbs steps lead to from it (Hinton, 2002).

        ΔW = η·⟨p·xᵀ − p′·x′ᵀ⟩      Δb = η·⟨p − p′⟩      Δa = η·⟨x − x′⟩

    p and p′ are the hidden units' probabilities given x and x′, and ⟨⟩ is the mean over a batch; None as
    `batch_size` means all rows. With more steps this nears the gradient of the log-likelihood. Inputs lie
    between 0 and 1. The loss is the mean squared error of rebuilding them from the hidden units.

    Inputs that are shades of grey vary less than two-state samples do, and unlearning such samples wears the
    weights away. With `mean_field`, x′ is the visible units' probabilities instead.

    It trains a `layers.Restricted`. In a stack of them, `train(…, layer=k)` chooses which.

    >>> from neurolab_ro import Network, train
    >>> net = Network(4, [Restricted(2)], random_state=0)
    >>> x = [[1, 1, 0, 0], [0, 0, 1, 1]]
    >>> history = train(net, ContrastiveDivergence(rate=0.5), x, epochs=300, random_state=0)
    >>> round(history.initial_loss, 2), bool(np.median(history.loss[-50:]) < 0.01)
    (0.25, True)
    """

    rate: float | Schedule = 0.1
    steps: int = 1
    batch_size: int | None = 10
    mean_field: bool = False

    supervised = False

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, inf)")
        check_integer("steps", self.steps)
        check_choice("mean_field", self.mean_field, [True, False])
        if self.batch_size is not None:
            check_integer("batch_size", self.batch_size)

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        layer, x = _layer_and_inputs(task, data)
        return lambda: _rebuilding_error(layer, x)

    def epochs(self, task: Task) -> Epochs:
        (layer, x), clock = _layer_and_inputs(task, task.data), Scheduler(task, self, ["rate"])
        batches = split_rows(len(x), self.batch_size or len(x))
        sizes = [batch.stop - batch.start for batch in batches]
        learners = {size: _Learner(layer, size, self, task.rng) for size in set(sizes)}
        yield {"loss": _rebuilding_error(layer, x)}
        while True:
            order, table = task.order(), clock.take(len(x), [batch.start for batch in batches])
            rates, total = np.broadcast_to(table[:, 0], len(batches)).tolist(), 0.0
            for batch, size, rate in zip(batches, sizes, rates, strict=True):
                total += learners[size].learn(x, order[batch], rate)
            yield {"loss": total / x.size}

    def advice(self, task: Task) -> str:
        return "the rate is too high. Lower it."


class _Learner:
    """The update for batches of one size. Data and fantasy are stacked, so ΔW is a single product."""

    def __init__(
        self, layer: LayerView, size: int, rule: ContrastiveDivergence, rng: np.random.Generator
    ) -> None:
        self.w, self.b, self.a = layer.weights, layer.bias, layer.visible_bias
        self.steps = rule.steps
        self.mean_field = rule.mean_field
        self.rng = rng
        self.both_x, self.both_p = np.empty((2 * size, len(self.a))), np.empty((2 * size, len(self.b)))
        self.x, self.x_free = self.both_x[:size], self.both_x[size:]
        self.p, self.p_free = self.both_p[:size], self.both_p[size:]
        self.h, self.h_noise = np.empty((2, *self.p.shape))
        self.rebuilt, self.x_noise = np.empty((2, *self.x.shape))
        self.no_noise = np.empty((size, 0))

    def learn(self, inputs: Array, rows: Indices, rate: float) -> float:
        """Update the layer from these rows, and return their summed squared error before it."""
        w, random, error = self.w, self.rng.random, 0.0
        inputs.take(rows, axis=0, out=self.x, mode="clip")
        sample_units(self.x, w.T, self.b, random(out=self.h_noise), self.p, self.h)
        for step in range(1, self.steps + 1):
            sample_units(self.h, w, self.a, random(out=self.x_noise), self.rebuilt, self.x_free)
            if self.mean_field:
                self.x_free[...] = self.rebuilt
            if step == 1:
                error = _squared_distance(self.x, self.rebuilt)
            noise = random(out=self.h_noise) if step < self.steps else self.no_noise
            sample_units(self.x_free, w.T, self.b, noise, self.p_free, self.h)
        share = rate / len(rows)
        _add_difference(self.a, share, self.x, self.x_free)
        _add_difference(self.b, share, self.p, self.p_free)
        np.negative(self.p_free, self.p_free)
        dgemm(share, self.both_x.T, self.both_p.T, 1.0, w.T, trans_b=True, overwrite_c=True)  # W += ΔW
        return error


@kernel
def _add_difference(bias: Array, share: float, clamped: Array, free: Array) -> None:
    for n in range(len(clamped)):
        for i in range(len(bias)):
            bias[i] += share * (clamped[n, i] - free[n, i])


@kernel
def _squared_distance(x: Array, y: Array) -> float:
    total = 0.0
    for n in range(len(x)):
        for i in range(x.shape[1]):
            total += (x[n, i] - y[n, i]) ** 2
    return total


def _rebuilding_error(layer: Any, x: Array) -> float:
    """The loss without chance: the hidden units pass down their probabilities."""
    total = 0.0
    for rows in split_rows(len(x), 256):
        given = x[rows]
        p, rebuilt, none = (
            np.empty((len(given), layer.size)),
            np.empty(given.shape),
            np.empty((len(given), 0)),
        )
        sample_units(given, layer.weights.T, layer.bias, none, p, none)
        sample_units(p, layer.weights, layer.visible_bias, none, rebuilt, none)
        total += _squared_distance(given, rebuilt)
    return total / x.size


def _layer_and_inputs(task: Task, data: Data) -> tuple[LayerView, Array]:
    """The restricted layer that learns, and what the layers below it make of the data."""
    network = task.network
    able = [
        k
        for k, layer in enumerate(network.layers)
        if isinstance(layer.description, Restricted)
        and not task.network.wiring.places[k].frozen
        and task.layer in (None, k)
    ]
    if len(able) != 1:
        raise PartError(
            f"ContrastiveDivergence trains one layers.Restricted that is not frozen, and found {len(able)}. "
            "Add one, or choose one with layer=."
        )
    if overrides(network.layers[able[0]].description, "forward", *SIZE_METHODS):
        raise PartError(
            "ContrastiveDivergence samples the units of layers.Restricted by its own formulas, so it would "
            "ignore your subclass's forward or layout. Use layers.Restricted itself, or another rule."
        )
    if network.wiring.bypass or len(network.wiring.sources):
        raise PartError("ContrastiveDivergence needs a plain stack of layers, with no bypass and no memory.")
    x = network.before(able[0]).respond(data) if able[0] else data.x
    check_probabilities(x)
    return network.layers[able[0]], x


def check_probabilities(x: Array) -> None:
    """Refuse inputs that the units of a restricted machine cannot stand for."""
    if x.min() < 0 or x.max() > 1:
        raise InputError(
            f"A restricted machine takes inputs between 0 and 1, but these run from {x.min():g} to "
            f"{x.max():g}. Scale them, as models.RBM(scale=True) does."
        )
