"""The multilayer perceptron, for classes and for real targets."""

import math
from functools import partial
from typing import Any

import numpy as np

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.history import History
from neurolab_ro.core.loops.levenberg_marquardt import suits_levenberg_marquardt
from neurolab_ro.core.losses import binary_cross_entropy, cross_entropy, find_loss, squared
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import Callback
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.hidden import HiddenLayer
from neurolab_ro.layers.softmax import Softmax
from neurolab_ro.models.multilayer import Multilayer, Run
from neurolab_ro.models.supervised import Classifier, Regressor, one_versus_rest
from neurolab_ro.models.weighting import Examples
from neurolab_ro.neurons import relu, sigmoid
from neurolab_ro.rules.levenberg_marquardt import BayesianRegularisation
from neurolab_ro.utils.errors import InputError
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
    - `rule` is any supervised rule. The default is Adam, with a falling rate and a little weight decay.
      Levenberg–Marquardt minimises the squared error. A local rule, such as `rules.LMS`, trains only the
      output layer, and the hidden layers stay random.
    - `loss` is what a gradient rule minimises. The default is the cross-entropy, unless the rule was given a
      loss. With "binary_cross_entropy", two classes share one sigmoid output. Together with `hidden=()`, that
      is logistic regression.
    - `epochs` is the number of passes over the rows. Its default depends on the rule and the number of rows.
    - `early_stopping` holds out `validation_fraction` of the rows. Training stops after `patience` epochs
      with no gain on them, and keeps the best weights.
    - `scale` standardises the inputs. X may hold images, in the shape (samples, channels, height, width) or
      (samples, height, width). The pixels of a channel then share one scale.
    - `shuffle` presents the rows in a new order in each epoch.
    - `dtype` is the type of the weights. "float32" trains a large network about twice as fast.
    - `random_state` seeds the first weights, the order of the rows and the choice of validation rows.

    A fitted model has `coefs_` and `intercepts_`, which are in the data's units, and also `network_`, `rule_`
    and `history_`, which holds the `accuracy` of each epoch.

    >>> xor = MLPClassifier(random_state=0).fit([[0, 0], [0, 1], [1, 0], [1, 1]] * 5, list("abba") * 5)
    >>> xor.predict([[1, 0], [1, 1]]).tolist()
    ['b', 'a']
    """

    _min_default_neurons = 32
    _default_neuron = relu
    _default_loss = cross_entropy

    def _has_one_output(self) -> bool:
        """Return whether the network ends in one sigmoid neuron, for the probability of the second class."""
        if self.__sklearn_is_fitted__():
            return self.network_.outputs == 1
        return self._loss() == binary_cross_entropy

    def _encode_targets(self, one_hot: Array) -> Array:
        if not self._has_one_output():
            return one_hot
        if len(self.classes_) > 2:
            raise InputError(
                f"Binary cross-entropy tells two classes apart, but y holds {len(self.classes_)}. Leave "
                "the loss out, to get the cross-entropy of a softmax."
            )
        return one_versus_rest(one_hot)

    def _build_layers(self, rows: int, outputs: int) -> list[HiddenLayer]:
        if outputs == 1:
            return [*self._hidden_layers(rows), Dense(1, sigmoid)]
        return [*super()._build_layers(rows, outputs), Softmax()]

    def _callbacks(self, run: Run) -> list[Callback]:
        """Measure the accuracy after each epoch, unless the rule's loss already counts the right answers."""
        if isinstance(self.rule_, GradientRule) and find_loss(self.rule_.loss).right_answers:
            return []
        callbacks: list[Callback] = [partial(_record_accuracy, "accuracy", run.examples)]
        if run.validation is not None:
            callbacks.append(partial(_record_accuracy, "validation_accuracy", run.validation))
        return callbacks

    def _train_output_layer(self, run: Run) -> None:
        """Train the layer before the softmax to give class scores, since a local rule cannot see through it.

        If the right class scores s and the others score 0, the softmax gives it odds of eˢ / (other classes).
        """
        other_classes = len(self.classes_) - 1
        target_score = math.log(TARGET_ODDS * other_classes)
        run = run._replace(examples=run.examples._replace(d=target_score * run.examples.d))
        if run.validation is not None:
            run = run._replace(validation=run.validation._replace(d=target_score * run.validation.d))

        without_softmax = self.network_.before(-1)
        without_softmax.learning = self.network_.learning
        self._complete(run, without_softmax, layer=-1)
        self.network_.parameters = without_softmax.parameters
        self.network_.learning = without_softmax.learning

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each of `classes_`, with a row for each row of X."""
        outputs = self._network_outputs(X)
        return np.hstack([1 - outputs, outputs]) if self._has_one_output() else outputs

    def _class_scores(self, X: Any) -> Array:
        return self.predict_proba(X)


def _record_accuracy(name: str, examples: Examples, network: Network, history: History) -> None:
    """Add the share of these examples that the network gets right to the history's record of this name."""
    is_right = network(examples.x).argmax(axis=1) == examples.d.argmax(axis=1)
    accuracy = np.average(is_right, weights=examples.sample_weight)
    history.records.setdefault(name, []).append(float(accuracy))


class MLPRegressor(Regressor, Multilayer):
    """A multilayer perceptron with linear outputs. Its default loss is the squared error.

    The settings are those of `MLPClassifier`, but the default neuron is tanh, and `scale` standardises the
    targets too. By default, a small problem is trained by Bayesian regularisation, which finds the weight
    decay that suits its noise. A large problem is trained by Adam, and so is one with dropout or another
    loss. `rule_` is the rule that was used.

    The loss sees the scaled targets. That does not change which quantile `losses.quantile` finds, but the
    `delta` of `losses.huber` is in standard deviations of y.

    >>> import numpy as np
    >>> x = np.linspace(0, 100, 30)[:, None]
    >>> MLPRegressor(hidden=(5,), random_state=0).fit(x, x[:, 0] ** 2).predict([[50]]).round(-1)
    array([2500.])
    """

    def _default_rule(self, examples: Examples) -> Rule:
        weight_count = len(self.network_.parameters)
        error_count = examples.d.size
        # Forming JᵀJ takes errors·weights² multiplications, and solving with it about weights³.
        work_per_epoch = (error_count + weight_count) * weight_count**2
        is_least_squares = self._loss() == squared and suits_levenberg_marquardt(self.network_)
        if is_least_squares and work_per_epoch <= MAX_SECOND_ORDER_WORK:
            return BayesianRegularisation(weight_decay=FIRST_WEIGHT_DECAY, warm_up=2, per_layer=True)
        return super()._default_rule(examples)
