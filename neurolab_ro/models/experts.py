"""The mixture of experts, in which a gate learns which of several linear experts to trust where.

The network is one dense layer and a `layers.Mixture`. The dense layer holds a gate neuron for each expert,
and then the output neurons of each expert in turn.
"""

from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.layers.committees import Mixture
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.hidden import HiddenLayer
from neurolab_ro.layers.softmax import Softmax
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.mlp import MLPClassifier, MLPRegressor
from neurolab_ro.models.multilayer import Multilayer, Run
from neurolab_ro.models.rescaling import ColumnStatistics, DenseWeights, Rescaling, rescale_outputs
from neurolab_ro.models.weighting import Examples
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer


class _Start(NamedTuple):
    """The result of training from one random start."""

    error: float
    network: Network
    history: History


class _Experts(Multilayer, Inspectable):
    """A gate and its experts, trained like a multilayer perceptron from several random starts."""

    early_stopping = False
    loss = None
    dtype = "float64"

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
        self.experts = experts
        self.rule = rule
        self.epochs = epochs
        self.starts = starts
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _scaling_from(self, statistics: ColumnStatistics) -> Scaling:
        """Standardise the inputs as a multilayer perceptron does, and do not scale them to [−1, 1]."""
        return statistics.standard()

    def _hidden_layers(self, rows: int = 0) -> list[HiddenLayer]:
        return []

    def _build_layers(self, rows: int, outputs: int) -> list[HiddenLayer]:
        experts = check_integer("experts", self.experts)
        return [Dense(experts + experts * outputs), Mixture(experts)]

    def _build_network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        """Return a network whose gate gives each expert the region around one random sample c.

        The gate's score 2·s·c·x − s·|c|² equals −s·|x − c|², apart from a term that is the same for all the
        experts. So the expert with the nearest c has the largest share, and s is the gate's sharpness.
        """
        network = super()._build_network(x, d, rng)
        # Equal rows would give equal gates. np.resize repeats the rows only if there are fewer than experts.
        distinct_rows = np.unique(x, axis=0)
        centres = distinct_rows[np.resize(rng.permutation(len(distinct_rows)), self.experts)]
        total_variance = distinct_rows.var(axis=0).sum()
        sharpness = 2 / total_variance if total_variance > 0 else 2
        layer = network.layers[0]
        layer.weights[: self.experts] = 2 * sharpness * centres
        layer.bias[: self.experts] = -sharpness * np.vecdot(centres, centres)
        return network

    def _fit_examples(self, examples: Examples) -> None:
        """Train from `starts` random starts, and keep the one with the lowest error."""
        results = []
        for _ in range(check_integer("starts", self.starts)):
            super()._fit_examples(examples)
            results.append(_Start(self._error_on(examples), self.network_, self.history_))
        best = min(results, key=lambda result: result.error)
        self.network_ = best.network
        self.history_ = best.history

    def _error_on(self, examples: Examples) -> float:
        """Return the mean squared error, or else the loss that the rule was given."""
        if self._loss() != self._default_loss:
            return float(self.history_.final_loss or 0)
        squared_errors = np.mean((self.network_(examples.x) - examples.d) ** 2, axis=1)
        return float(np.average(squared_errors, weights=examples.sample_weight))

    def _train_output_layer(self, run: Run) -> None:
        raise PartError(
            f"{type(self.rule_).__name__} is a local rule, and needs targets for the layer that it trains. "
            "Neither the gate nor a single expert has any. Use a gradient rule, such as rules.Adam()."
        )

    def responses(self, X: Any) -> Array:
        """Return the gate, which is each expert's share in the output for each row of X."""
        x = self._network_inputs(X)
        return self.network_.signal(x, 1, "gate")


class ExpertsRegressor(_Experts, MLPRegressor):
    """A mixture of linear experts, under a gate that learns which of them to trust where.

        y = Σ gₖ(x)·yₖ(x)

    yₖ is the output of expert k. The gate's shares gₖ are a softmax of linear scores, and `responses` returns
    them. The gate and the experts learn together (Jacobs, Jordan, Nowlan and Hinton, 1991).

    - `experts` is the number of experts.
    - `starts` is the number of runs from random weights. The best is kept.
    - `rule` is any rule that uses gradients. It, `epochs`, `scale`, `shuffle` and `random_state` are as in
      `MLPRegressor`, with the same defaults.

    >>> x = np.linspace(-1, 1, 50)[:, None]
    >>> ExpertsRegressor(2).fit(x, abs(x[:, 0])).predict([[-0.5], [2]]).round(1)
    array([0.5, 2. ])
    """

    def _rescale_outputs(self, change: Rescaling) -> None:
        """Rewrite the neurons of every expert. The gate's neurons come before them, and have no units."""
        layer = self.network_.layers[0]
        experts = self.network_.layers[1].experts
        change_for_all = Rescaling(np.tile(change.gain, experts), np.tile(change.offset, experts))
        rescale_outputs(layer.weights[experts:], layer.bias[experts:], change_for_all)

    def _unscaled_weights(self) -> list[DenseWeights]:
        layer, mixture = self._fitted_network().layers
        expert_centres = np.tile(self.target_scaling_.centre, mixture.experts)
        expert_spreads = np.tile(self.target_scaling_.spread, mixture.experts)
        # A centre of 0 and a spread of 1 leave the gate's neurons as they are.
        centres = np.concatenate([np.zeros(mixture.experts), expert_centres])
        spreads = np.concatenate([np.ones(mixture.experts), expert_spreads])
        return [DenseWeights(layer.weights, layer.bias).unscaled(self.scaling_, Scaling(centres, spreads))]


class ExpertsClassifier(_Experts, MLPClassifier):
    """A mixture of linear experts that ends in a softmax, and so gives each class a probability.

    The settings are those of `ExpertsRegressor`, with the defaults of `MLPClassifier`.
    """

    def _has_one_output(self) -> bool:
        return False

    def _build_layers(self, rows: int, outputs: int) -> list[HiddenLayer]:
        return [*super()._build_layers(rows, outputs), Softmax()]
