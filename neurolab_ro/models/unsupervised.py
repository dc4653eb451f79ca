"""What the models without a teacher share: one layer, and a rule whose schedules span the run."""

from math import ceil
from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from neurolab_ro.core.rule import Rule
from neurolab_ro.models.base import Estimator
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

MOST_EPOCHS = 500
"""Where a model stops by default, however few the rows are."""


class Unsupervised(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """A transformer with a column for each neuron. It learns by `rule`, or else by its own."""

    rule: Rule | None
    epochs: Any
    scale: bool

    def _enough(self) -> int:
        """How many samples the model needs to see, when `epochs` does not say."""
        raise NotImplementedError

    def _own_rule(self, samples: int) -> Rule:
        """The default rule, for a run of so many samples."""
        raise NotImplementedError

    def _rule(self, x: Array) -> Rule:
        if self.rule is None:
            return self._own_rule(self._enough())
        if not isinstance(self.rule, Rule) or self.rule.supervised:
            raise PartError(f"rule must be one that needs no targets, with its settings, not {self.rule!r}.")
        return self.rule

    def _fit(self, x: Array, d: Any) -> None:
        self._start(x, d)
        self._run(x)

    def _run(self, x: Array) -> None:
        """Train the network that was just started, with schedules that span the run."""
        enough = min(ceil(self._enough() / len(x)), MOST_EPOCHS)
        epochs = enough if self.epochs is None else check_integer("epochs", self.epochs)
        self.rule_ = self.rule or self._own_rule(epochs * len(x))
        self._learn(x, None, epochs)

    def _is_online(self) -> bool:
        return True

    @property
    def _weights(self) -> np.ndarray:
        return self._fitted().layers[0].weights

    @property
    def _n_features_out(self) -> int:
        return len(self._weights)
