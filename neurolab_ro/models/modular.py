"""Networks made of smaller ones: ADALINEs that vote, and experts under a gate."""

from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, check_optional_rule
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.layers.committees import Mixture, Vote
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.softmax import Softmax
from neurolab_ro.models.base import Classifier
from neurolab_ro.models.checks import check_answers
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.mlp import MLPClassifier, MLPRegressor, Multilayer
from neurolab_ro.models.rescaling import Rescaling, Weights, rescale_outputs
from neurolab_ro.neurons import signum
from neurolab_ro.rules.madaline import MadalineI
from neurolab_ro.rules.schedules import Exponential
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state


class Madaline(Classifier, Inspectable):
    """`units` ADALINEs and a fixed `vote`: "majority", "and" or "or". Each class has such a committee.

    `rule` is `rules.MadalineI`, by default with a falling rate, or `rules.MadalineII`. Both can get stuck, so
    a committee that still makes mistakes starts afresh, up to `starts` times, and the best is kept.

    >>> xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> Madaline(2, "or").fit(xor, [0, 1, 1, 0]).predict(xor)
    array([0, 1, 1, 0])
    """

    def __init__(
        self,
        units: int = 3,
        vote: str = "majority",
        *,
        rule: Rule | None = None,
        epochs: int = 50,
        starts: int = 5,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.units, self.vote, self.rule, self.epochs, self.starts = units, vote, rule, epochs, starts
        self.scale, self.shuffle, self.random_state = scale, shuffle, random_state

    def _targets(self, one_hot: Array) -> Array:
        return 2 * (one_hot[:, 1:] if one_hot.shape[1] == 2 else one_hot) - 1

    def _network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        voters = Dense(check_integer("units", self.units) * d.shape[1], signum, start="small_random")
        return Network(x.shape[1], [voters, Vote(self.vote, d.shape[1])], random_state=rng)

    def _fit(self, x: Array, d: Array) -> None:
        check_optional_rule(self.rule, "MadalineII")
        self.rng_ = check_random_state(self.random_state)
        self.rule_ = self.rule or MadalineI(
            Exponential(0.5, 0.02, check_integer("epochs", self.epochs) * len(x))
        )
        committees = [self._committee(x, d[:, [k]]).layers[0] for k in range(d.shape[1])]
        self.network_ = self._network(x, d, self.rng_)
        self.network_.layers[0].weights = np.vstack([each.weights for each in committees])
        self.network_.layers[0].bias = np.hstack([each.bias for each in committees])

    def _committee(self, x: Array, d: Array) -> Network:
        tried = []
        for _ in range(check_integer("starts", self.starts)):
            self.network_ = self._network(x, d, self.rng_)
            self._learn(x, d, self.epochs)
            tried.append((np.count_nonzero(self.network_(x) != d), self.network_))
            if not tried[-1][0]:
                break
        return min(tried, key=lambda trial: trial[0])[1]

    def _scores(self, X: Any) -> Array:
        """For each committee, the net input of the member whose vote decides."""
        x = self._inputs(X)
        voters, vote = self.network_.layers
        if not isinstance(vote.description, Vote):
            raise PartError("network_ must stay a layer of ADALINEs and a layers.Vote. Fit the model again.")
        layout = vote.layout(vote.inputs)
        needed = layout.constants["needed"]
        v = voters.weights @ x.T + voters.bias[:, None]
        check_answers(v.T)
        v = v.reshape(layout.outputs, -1, len(x))
        _rank(v, needed)
        return v[:, needed - 1].T


@kernel
def _rank(v: Array, count: int) -> None:
    """Bring each committee's `count` largest to the front, in order. v is (committees, members, samples)."""
    for k in range(len(v)):
        for first in range(min(count, v.shape[1])):
            for later in range(first + 1, v.shape[1]):
                high, low = v[k, first], v[k, later]
                for t in range(len(high)):
                    high[t], low[t] = max(high[t], low[t]), min(high[t], low[t])


class _Experts(Multilayer, Inspectable):
    def __init__(
        self,
        experts: int = 3,
        *,
        rule: Rule | None = None,
        epochs: int | None = None,
        starts: int = 3,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.experts, self.rule, self.epochs, self.starts = experts, rule, epochs, starts  # type: ignore[assignment]
        self.scale, self.shuffle, self.random_state = scale, shuffle, random_state

    early_stopping = False
    _scaling = Multilayer._scaling

    def _layers(self, rows: int, outputs: int) -> list[Layer]:
        return [Dense(check_integer("experts", self.experts) * (1 + outputs)), Mixture(self.experts)]

    def _network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        """The gate starts by giving each expert the region around one sample."""
        network, homes = super()._network(x, d, rng), x[np.resize(rng.permutation(len(x)), self.experts)]
        sharpness = 2 / (x.var(axis=0).sum() or 1)
        network.layers[0].weights[: self.experts] = 2 * sharpness * homes
        network.layers[0].bias[: self.experts] = -sharpness * np.vecdot(homes, homes)
        return network

    def _fit(self, x: Array, d: Array) -> None:
        tried, self.rng_ = [], check_random_state(self.random_state)
        for _ in range(check_integer("starts", self.starts)):
            self.network_ = self._network(x, d, self.rng_)
            self._ignore_constant_inputs()
            self.rule_ = self._default_rule(len(x)) if self.rule is None else self._rule(x)
            self._learn(x, d, self._epochs(self.rule_, len(x)))
            tried.append((np.mean((self.network_(x) - d) ** 2), self.network_, self.history_))
        _, self.network_, self.history_ = min(tried, key=lambda trial: trial[0])

    def _learn_locally(self, x: Array, d: Array, epochs: int, **options: Any) -> None:
        raise PartError(
            f"{type(self.rule_).__name__} is a local rule, and needs targets for the layer that it trains. "
            "Neither the gate nor a single expert has any. Use a gradient rule, such as rules.Adam()."
        )

    def responses(self, X: Any) -> Array:
        """The gate: each expert's share in the answer to each row."""
        x = self._inputs(X)
        return self.network_.signal(x, 1, "gate")


class ExpertsRegressor(_Experts, MLPRegressor):
    """A mixture of linear `experts`, under a gate that learns which to trust where.

    Gate and experts learn together, by any gradient rule, with the defaults of `MLPRegressor`. The best of
    `starts` runs is kept. `responses` gives the gate.

    >>> x = np.linspace(-1, 1, 50)[:, None]
    >>> ExpertsRegressor(2).fit(x, abs(x[:, 0])).predict([[-0.5], [2]]).round(1)
    array([0.5, 2. ])
    """

    def _rescale_outputs(self, change: Rescaling) -> None:
        """The layer holds the gate's neurons, which have no units, and then each expert's."""
        layer = self.network_.layers[0]
        experts = self.network_.layers[1].experts
        for_all = Rescaling(np.tile(change.gain, experts), np.tile(change.offset, experts))
        rescale_outputs(layer.weights[experts:], layer.bias[experts:], for_all)

    def _in_units(self) -> list[Weights]:
        layer, mixture = self._fitted().layers
        outputs = Scaling(
            np.r_[np.zeros(mixture.experts), np.tile(self.target_scaling_.centre, mixture.experts)],
            np.r_[np.ones(mixture.experts), np.tile(self.target_scaling_.spread, mixture.experts)],
        )
        return [Weights(layer.weights, layer.bias).in_units(self.scaling_, outputs)]


class ExpertsClassifier(_Experts, MLPClassifier):
    """An `ExpertsRegressor` that ends in a softmax, with the defaults of `MLPClassifier`."""

    def _layers(self, rows: int, outputs: int) -> list[Layer]:
        return [*super()._layers(rows, outputs), Softmax()]
