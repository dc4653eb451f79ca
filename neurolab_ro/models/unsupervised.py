"""The base classes of the estimators that learn without a teacher."""

import math
from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from neurolab_ro.core.rule import Rule
from neurolab_ro.models.base import MAX_EPOCHS, Estimator
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """A network of one layer that learns from a stream, and whose `transform` gives a column a neuron."""

    def _is_online(self) -> bool:
        return True

    @property
    def _weights(self) -> Array:
        """The layer's weights for the scaled inputs, with a row for each neuron."""
        return self._fitted_network().layers[0].weights

    @property
    def _n_features_out(self) -> int:
        """The number of columns that `transform` gives. scikit-learn looks for it under this name."""
        return len(self._weights)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a name for each column that `transform` gives, such as "som0" and "som1"."""
        self._fitted_network()  # This raises nl.NotFittedError, where scikit-learn would raise its own.
        return super().get_feature_names_out(input_features)


class Unsupervised(Transformer):
    """A transformer that learns by the setting `rule`, or else by a default whose schedules span the run."""

    rule: Rule | None
    scale: bool

    def _default_samples(self) -> int:
        """Return how many samples the model should see, if `epochs` is not given."""
        raise NotImplementedError

    def _default_rule(self, samples: int) -> Rule:
        """Return the default rule for a run of so many samples."""
        raise NotImplementedError

    def _choose_rule(self, x: Array) -> Rule:
        if self.rule is None:
            return self._default_rule(self._default_samples())
        if not isinstance(self.rule, Rule) or self.rule.supervised:
            raise PartError(f"rule must be one that needs no targets, with its settings, not {self.rule!r}.")
        return self.rule

    def _fit(self, x: Array, d: Any) -> None:
        self._initialise(x, d)
        self._train_all_epochs(x)

    def _train_all_epochs(self, x: Array) -> None:
        """Train a new network on the whole table, with schedules that end when the run does."""
        if self.epochs is None:
            epochs = min(math.ceil(self._default_samples() / len(x)), MAX_EPOCHS)
        else:
            epochs = check_integer("epochs", self.epochs)
        if self.rule is None:
            self.rule_ = self._default_rule(epochs * len(x))
        self._train(x, None, epochs)
