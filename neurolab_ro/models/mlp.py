"""The multilayer perceptron, for classes and for real targets."""

import math
from dataclasses import replace
from typing import Any

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.layer import Layer
from neurolab_ro.core.rule import Rule
from neurolab_ro.layers.softmax import Softmax
from neurolab_ro.models.multilayer import Multilayer
from neurolab_ro.models.supervised import Classifier, Regressor
from neurolab_ro.neurons import relu
from neurolab_ro.rules.levenberg_marquardt import BayesianRegularisation
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array

MAX_SECOND_ORDER_WORK = 5e8
"""The regressor chooses Bayesian regularisation if an epoch of it takes at most so many multiplications."""
FIRST_WEIGHT_DECAY = 1e-4
"""Bayesian regularisation starts from this small weight decay, and then estimates a better one."""
TARGET_ODDS = 19
"""A local rule aims for scores at which the right class has these odds, which is a probability of 95%."""


class MLPClassifier(Classifier, Multilayer):
    """A multilayer perceptron that ends in a softmax, and so gives each class a probability.

    - `hidden` is a size, a layer, or a list that mixes them, such as `[MyLayer(), 8]`. A size means a dense
      layer of `neuron`. The default is one layer that grows with the number of rows, up to 64 neurons.
    - `neuron` is the hidden neurons' activation function. The default is ReLU.
    - `rule` is any supervised rule. The default is Adam, with a falling rate and a little weight decay. A
      gradient rule always minimises the cross-entropy here, and Levenberg–Marquardt the squared error. A
      local rule, such as `rules.LMS`, trains only the output layer, and the hidden layers stay random.
    - `epochs` is the number of passes over the rows. Its default depends on the rule and the number of rows.
    - `early_stopping` holds out `validation_fraction` of the rows. Training stops after `patience` epochs
      with no gain on them, and keeps the best weights.
    - `scale` standardises the inputs.
    - `shuffle` presents the rows in a new order in each epoch.
    - `random_state` seeds the first weights, the order of the rows and the choice of validation rows.

    A fitted model has `coefs_` and `intercepts_`, which are in the data's units, and also `network_`, `rule_`
    and `history_`.

    >>> xor = MLPClassifier(random_state=0).fit([[0, 0], [0, 1], [1, 0], [1, 1]] * 5, list("abba") * 5)
    >>> xor.predict([[1, 0], [1, 1]]).tolist()
    ['b', 'a']
    """

    _min_default_neurons = 32
    _default_neuron = relu

    def _build_layers(self, rows: int, outputs: int) -> list[Layer]:
        return [*super()._build_layers(rows, outputs), Softmax()]

    def _with_loss(self, rule: Rule) -> Rule:
        if isinstance(rule, GradientRule):
            return replace(rule, loss="cross_entropy")
        return rule

    def _train_output_layer(self, x: Array, d: Array, epochs: int, **options: Any) -> None:
        """Train the layer before the softmax to give class scores, since a local rule cannot see through it.

        If the right class scores s and the others score 0, the softmax gives it odds of eˢ / (other classes).
        """
        other_classes = d.shape[1] - 1
        target_score = math.log(TARGET_ODDS * other_classes)
        if "validation" in options:
            validation = options["validation"]
            options["validation"] = Data.plain(validation.x, target_score * validation.d)

        softmax_index = len(self.network_.layers) - 1
        without_softmax = self.network_.before(softmax_index)
        without_softmax.learning = self.network_.learning
        self._train_network(without_softmax, x, target_score * d, epochs, layer=-1, **options)
        self.network_.parameters = without_softmax.parameters
        self.network_.learning = without_softmax.learning

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each of `classes_`, with a row for each row of X."""
        return self._network_outputs(X)


class MLPRegressor(Regressor, Multilayer):
    """A multilayer perceptron with linear outputs, which is trained on the squared error.

    The settings are those of `MLPClassifier`, but the default neuron is tanh, and `scale` standardises the
    targets too. By default, a small problem is trained by Bayesian regularisation, which finds the weight
    decay that suits its noise. A large problem is trained by Adam. `rule_` is the rule that was used.

    >>> import numpy as np
    >>> x = np.linspace(0, 100, 30)[:, None]
    >>> MLPRegressor(hidden=(5,), random_state=0).fit(x, x[:, 0] ** 2).predict([[50]]).round(-1)
    array([2500.])
    """

    def _default_rule(self, rows: int) -> Rule:
        weight_count = len(self.network_.parameters)
        error_count = rows * self.network_.outputs
        # Forming JᵀJ takes errors·weights² multiplications, and solving with it about weights³.
        work_per_epoch = (error_count + weight_count) * weight_count**2
        if work_per_epoch <= MAX_SECOND_ORDER_WORK:
            return BayesianRegularisation(weight_decay=FIRST_WEIGHT_DECAY, warm_up=2, per_layer=True)
        return super()._default_rule(rows)
