"""Contrastive divergence is Boltzmann learning for the restricted machine, with the free phase cut short."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dgemm

from neurolab_ro.core.loops.runner import layer_inputs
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

LOSS_ROWS = 256
"""The loss is measured on so many rows at a time, so that the reconstruction of all rows is never held."""


@dataclass(frozen=True)
class ContrastiveDivergence(Rule):
    """The layer learns the data x, and unlearns the states x′ that a few Gibbs steps lead to (Hinton, 2002).

        ΔW = η·⟨p·xᵀ − p′·x′ᵀ⟩      Δb = η·⟨p − p′⟩      Δa = η·⟨x − x′⟩

    W holds the weights, b the hidden units' biases, and a the visible units' biases. p and p′ are the hidden
    units' probabilities given x and x′. η is the `rate`, and ⟨⟩ is the mean over `batch_size` rows, or over
    all rows if that is None. `steps` is the number of Gibbs steps. With more of them, the update comes nearer
    to the gradient of the log-likelihood.

    Inputs lie between 0 and 1. The loss is the mean squared error of their reconstruction from the hidden
    units. Inputs that are shades of grey vary less than two-state samples do, and unlearning such samples
    wears the weights away. With `mean_field`, x′ is the visible units' probabilities instead of a sample.

    The rule trains a `layers.Restricted`. In a stack of them, `train(…, layer=k)` chooses which.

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

    def epochs(self, task: Task) -> Epochs:
        """Update the layer once for each batch. Report the mean loss before the updates."""
        layer, x = _layer_and_inputs(task, task.data)
        scheduler = Scheduler(task, self, ["rate"])
        batches = split_rows(len(x), len(x) if self.batch_size is None else self.batch_size)
        starts = [batch.start for batch in batches]
        sizes = [batch.stop - batch.start for batch in batches]  # The last batch may be smaller.
        updaters = {size: _BatchUpdater(layer, size, self, task.rng) for size in set(sizes)}
        yield {"loss": _reconstruction_error(layer, x)}
        while True:
            order = task.order()
            settings = scheduler.take(len(x), starts)  # A constant rate comes as one row for all batches.
            rates = np.broadcast_to(settings[:, 0], len(batches)).tolist()
            total_loss = 0.0
            for batch, size, rate in zip(batches, sizes, rates, strict=True):
                total_loss += updaters[size].learn(x, order[batch], rate)
            yield {"loss": total_loss / x.size}

    def measure(self, task: Task, data: Data) -> Callable[[], float]:
        layer, x = _layer_and_inputs(task, data)
        return lambda: _reconstruction_error(layer, x)

    def advice(self, task: Task) -> str:
        return "the rate is too high. Lower it."


class _BatchUpdater:
    """The update for batches of one size, with the arrays that it works in. Each has a row for each sample.

    `x_free` and `p_free` are the equation's x′ and p′, and `h` holds the hidden units' sampled states.
    """

    def __init__(
        self, layer: LayerView, size: int, rule: ContrastiveDivergence, rng: np.random.Generator
    ) -> None:
        self.w = layer.weights
        self.b = layer.bias
        self.a = layer.visible_bias
        self.steps = rule.steps
        self.mean_field = rule.mean_field
        self.rng = rng
        hidden, visible = self.w.shape

        # x lies above x′ in one array, and p above p′ in another, so that ΔW is a single matrix product.
        self.stacked_x = np.empty((2 * size, visible))
        self.stacked_p = np.empty((2 * size, hidden))
        self.x, self.x_free = np.split(self.stacked_x, 2)
        self.p, self.p_free = np.split(self.stacked_p, 2)
        self.h = np.empty((size, hidden))
        self.reconstruction = np.empty((size, visible))
        self.hidden_noise = np.empty((size, hidden))
        self.visible_noise = np.empty((size, visible))
        self.no_noise = np.empty((size, 0))

    def learn(self, inputs: Array, rows: Indices, rate: float) -> float:
        """Update the layer from these rows of the inputs. Return their summed squared error before that."""
        inputs.take(rows, axis=0, out=self.x, mode="clip")  # This is x = inputs[rows], with no new array.
        squared_error = self._run_gibbs_chain()

        step = rate / len(rows)
        _add_differences(self.a, step, self.x, self.x_free)
        _add_differences(self.b, step, self.p, self.p_free)
        # With p′ negated, stacked_pᵀ·stacked_x is Σ(p·xᵀ − p′·x′ᵀ). BLAS adds step times that to W, in place.
        np.negative(self.p_free, self.p_free)
        dgemm(step, self.stacked_x.T, self.stacked_p.T, 1.0, self.w.T, trans_b=True, overwrite_c=True)
        return squared_error

    def _run_gibbs_chain(self) -> float:
        """Go from x to p, and on to x′ and p′. Return the first reconstruction's summed squared error."""
        w = self.w
        random = self.rng.random
        squared_error = 0.0
        sample_units(self.x, w.T, self.b, random(out=self.hidden_noise), self.p, self.h)
        for step in range(1, self.steps + 1):
            # The hidden states give the visible probabilities, and x′ is sampled from those.
            sample_units(self.h, w, self.a, random(out=self.visible_noise), self.reconstruction, self.x_free)
            if self.mean_field:
                self.x_free[...] = self.reconstruction
            if step == 1:
                squared_error = _squared_distance(self.x, self.reconstruction)

            # x′ gives p′. The hidden states are sampled from that only if another step will need them.
            noise = random(out=self.hidden_noise) if step < self.steps else self.no_noise
            sample_units(self.x_free, w.T, self.b, noise, self.p_free, self.h)
        return squared_error


@kernel
def _add_differences(bias: Array, step: float, clamped: Array, free: Array) -> None:
    """Add step·(clamped − free) to the biases, for each row."""
    for n in range(len(clamped)):
        for i in range(len(bias)):
            bias[i] += step * (clamped[n, i] - free[n, i])


@kernel
def _squared_distance(x: Array, y: Array) -> float:
    """Return Σ(x − y)², over all rows and columns."""
    total = 0.0
    for n in range(len(x)):
        for i in range(x.shape[1]):
            total += (x[n, i] - y[n, i]) ** 2
    return total


def _reconstruction_error(layer: LayerView, x: Array) -> float:
    """Return the loss with nothing sampled: the hidden units pass down their probabilities."""
    total = 0.0
    for rows in split_rows(len(x), LOSS_ROWS):
        batch = x[rows]
        p = np.empty((len(batch), layer.size))
        reconstruction = np.empty(batch.shape)
        empty = np.empty((len(batch), 0))  # With no noise, no states are sampled.
        sample_units(batch, layer.weights.T, layer.bias, empty, p, empty)
        sample_units(p, layer.weights, layer.visible_bias, empty, reconstruction, empty)
        total += _squared_distance(batch, reconstruction)
    return float(total) / x.size


def _layer_and_inputs(task: Task, data: Data) -> tuple[LayerView, Array]:
    """Return the restricted layer that learns, and what it receives from the layers before it."""
    network = task.network
    k = _choose_layer(task)
    x = layer_inputs(network.wiring, network.parameters, data, k)
    check_probabilities(x)
    return network.layers[k], x


def _choose_layer(task: Task) -> int:
    """Return the index of the layer that learns. Raise PartError if the network does not suit the rule."""
    places = task.network.wiring.places
    candidates = []
    for k, place in enumerate(places):
        is_chosen = task.layer is None or task.layer == k
        if is_chosen and isinstance(place.layer, Restricted) and not place.frozen:
            candidates.append(k)
    if len(candidates) != 1:
        raise PartError(
            "ContrastiveDivergence trains one layers.Restricted that is not frozen, and found "
            f"{len(candidates)}. Add one, or choose one with layer=."
        )
    if overrides(places[candidates[0]].layer, "forward", *SIZE_METHODS):
        raise PartError(
            "ContrastiveDivergence samples the units of layers.Restricted by its own formulas, so it would "
            "ignore your subclass's forward or layout. Use layers.Restricted itself, or another rule."
        )
    if task.network.state_size:
        raise PartError(
            "ContrastiveDivergence needs a network with no memory. Leave out delays and feedback."
        )
    return candidates[0]


def check_probabilities(x: Array) -> None:
    """Refuse inputs that the units of a restricted machine cannot stand for."""
    if x.min() < 0 or x.max() > 1:
        raise InputError(
            f"A restricted machine takes inputs between 0 and 1, but these run from {x.min():g} to "
            f"{x.max():g}. Scale them, as models.RBM(scale=True) does."
        )
