"""The base class of the named networks that are scikit-learn estimators.

`fit` goes through the same four steps in every model:

1. Check the examples (`_check_examples`).
2. Find a scaling for the inputs (`_fit_scaling`), and apply it.
3. Choose a rule and build a network (`_choose_rule` and `_build_network`).
4. Train the network by the rule (`_train`).

`partial_fit` learns from a stream, which is data that arrives one piece at a time. It takes the same steps
for the first piece. For each later piece it updates the scaling, and goes on training the same network.

A model overrides the steps in which it differs. X and y are the data as the user gave them. x holds the
checked inputs and d the network's targets, both with one sample a row. Without a teacher, d is None.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Task
from neurolab_ro.core.training import prepare_task, train_task
from neurolab_ro.models.checks import check_flag, check_weights, is_clean_table
from neurolab_ro.models.rescaling import ColumnStatistics, Rescaling, rescale_inputs
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.model import Model, raise_not_fitted
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import SEED_LIMIT, check_random_state

DEFAULT_SAMPLES = 100_000
"""By default, an online rule runs for enough epochs to see this many samples."""
MIN_EPOCHS = 20
"""By default, an online rule runs for at least this many epochs, however many rows there are."""
MAX_EPOCHS = 500
"""By default, most models stop after this many epochs, however few rows there are."""
INITIAL_LOSS_ROWS = 256
"""The loss before training may be estimated from this many rows, which saves a pass over all of them."""


def default_epochs(rows: int, max_epochs: int = MAX_EPOCHS) -> int:
    """Return the default epochs of an online rule. A small table needs more of them than a large one."""
    epochs = math.ceil(DEFAULT_SAMPLES / rows)
    return min(max(epochs, MIN_EPOCHS), max_epochs)


def draw_seed(rng: np.random.Generator) -> int:
    """Return a random whole number that can serve as another model's `random_state`."""
    return int(rng.integers(SEED_LIMIT))


class Estimator(Model, BaseEstimator):
    """A network, the rule that trains it, and a scaling of its inputs.

    A fitted estimator has a `network_`. Until then, every method that needs one raises `nl.NotFittedError`,
    and so does reading any learned attribute, whose name ends in an underscore.
    """

    epochs: Any
    random_state: Seed
    statistics_: ColumnStatistics | None
    """The statistics of all the inputs so far. If they are None, the scaling never changes."""
    scaling_: Scaling | None
    """The scaling from the user's inputs to the network's. It is None if the inputs are not scaled."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Forget any earlier training, learn from the rows of X, and return the model."""
        self._forget()
        x, d = self._prepare_first_examples(X, y)
        self._fit(x, d)
        return self

    @available_if(lambda self: self._is_online())
    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> Self:
        """Continue training with one pass over these rows, and return the model.

        In its first call, a classifier must be given all its `classes`, unless y holds them all.
        """
        if self.__sklearn_is_fitted__():
            x, d = self._prepare_later_piece(X, y, classes)
        else:
            x, d = self._prepare_first_examples(X, y, classes)
            self._initialise_stream(x, d)
        self._partial_fit(x, d)
        return self

    def _forget(self) -> None:
        """Drop all that was learned, so that a fit which fails leaves no old network beside a new scaling."""
        for name in list(vars(self)):
            if name.endswith("_"):
                delattr(self, name)

    def _prepare_first_examples(self, X: Any, y: Any, classes: Any = None) -> tuple[Array, Any]:
        """Check the first examples and find their scaling. Return the scaled inputs and their targets."""
        x, d = self._check_examples(X, y, is_first=True, classes=classes)
        self._fit_target_scaling(d)
        self._fit_scaling(x)
        return self._scale_inputs(x), self._scale_targets(d)

    def _prepare_later_piece(self, X: Any, y: Any, classes: Any) -> tuple[Array, Any]:
        """Check further examples and update the scaling. Return the scaled inputs and their targets."""
        x, d = self._check_examples(X, y, is_first=False, classes=classes)
        with self._resuming():
            self._update_target_scaling(d)
            self._update_scaling(x)
        return self._scale_inputs(x), self._scale_targets(d)

    @contextmanager
    def _resuming(self) -> Iterator[None]:
        """Let the weights be rescaled, without losing the momentum and the schedules of the last run.

        Training resumes those only if it finds the weights as it left them. Rescaled weights stand for the
        same network, so the record of the last run is rescaled with them.
        """
        last_run = self._fitted_network().learning
        can_resume = np.array_equal(last_run.get("weights", ()), self.network_.parameters)
        yield
        if can_resume:
            last_run["weights"] = self.network_.parameters.copy()

    # Building and training the network. Here x and d are already scaled.

    def _build_network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        """Return a new network that suits these inputs and targets."""
        raise NotImplementedError

    def _choose_rule(self, x: Array) -> Rule:
        """Return the rule that trains the network, given the first inputs."""
        raise NotImplementedError

    def _is_online(self) -> bool:
        """Return whether the model can learn from a stream. Only then does it have `partial_fit`."""
        return False

    def _initialise(self, x: Array, d: Any) -> None:
        """Set up the random numbers, the rule and an untrained network."""
        self.rng_ = check_random_state(self.random_state)
        self.rule_ = self._choose_rule(x)
        self.network_ = self._build_network(x, d, self.rng_)

    def _initialise_stream(self, x: Array, d: Any) -> None:
        """Set up from the first piece of a stream, which may be very unlike the pieces that follow."""
        self._initialise(x, d)

    def _fit(self, x: Array, d: Any) -> None:
        """Build a network and train it on the whole table."""
        self._initialise(x, d)
        self._train(x, d, self.epochs)

    def _partial_fit(self, x: Array, d: Any) -> None:
        """Train for one pass over a piece of a stream."""
        self._train(x, d, epochs=1)

    def _train(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        """Train `network_` by `rule_`."""
        self._train_network(self.network_, x, d, epochs, **options)

    def _train_network(
        self, network: Network, x: Array, d: Any, epochs: int, layer: int | None = None, **options: Any
    ) -> None:
        """Train any network by `rule_`, and keep the run's `history_`. The options are as in `nl.train`."""
        shuffle = options.pop("shuffle", getattr(self, "shuffle", False))
        task = self._prepare_task(network, x, d, layer, shuffle)
        self.history_ = train_task(task, self.rule_, epochs=epochs, **options)

    def _prepare_task(self, network: Network, x: Array, d: Any, layer: int | None, shuffle: bool) -> Task:
        task = prepare_task(network, self.rule_, x, d, layer=layer, shuffle=shuffle, random_state=self.rng_)
        task.initial_loss_rows = INITIAL_LOSS_ROWS
        return task

    # Checking the data.

    def _check_examples(self, X: Any, y: Any, is_first: bool, classes: Any = None) -> tuple[Array, Any]:
        """Return the checked inputs, and their targets, neither of which is scaled yet."""
        return self._check_inputs(X, is_first), None

    def _check_inputs(self, X: Any, is_first: bool) -> Array:
        """Return X as a table of floats. The first table fixes the columns that later ones must have."""
        if self._passes_quick_check(X, is_first):
            return X
        return validate_data(self, X, dtype=np.float64, order="C", reset=is_first)

    def _passes_quick_check(self, X: Any, is_first: bool) -> bool:
        """Return whether X is plainly valid, so that it can skip scikit-learn's slow checks."""
        if "feature_names_in_" in vars(self) or not is_clean_table(X):
            return False
        if is_first:
            self.n_features_in_ = X.shape[1]
        return X.shape[1] == self.n_features_in_

    # Scaling.

    def _uses_scaling(self) -> bool:
        """Return the setting `scale`, after checking it."""
        return check_flag("scale", getattr(self, "scale", False))

    def _scaling_from(self, statistics: ColumnStatistics) -> Scaling:
        """Return the scaling for inputs that have these statistics."""
        return statistics.standard()

    def _fit_scaling(self, x: Array) -> None:
        """Find the scaling from the first inputs."""
        self._start_scaling(ColumnStatistics.of(x) if self._uses_scaling() else None)

    def _start_scaling(self, statistics: ColumnStatistics | None) -> None:
        self.statistics_ = statistics
        self.scaling_ = None if statistics is None else self._scaling_from(statistics)

    def _update_scaling(self, x: Array) -> None:
        """Bring the scaling up to date with further inputs, and keep what the network has learned."""
        if self.statistics_ is not None:
            self._move_scaling(ColumnStatistics.of(x))

    def _move_scaling(self, new_statistics: ColumnStatistics) -> None:
        if self.statistics_ is None or self.scaling_ is None:
            return
        was_constant = self.statistics_.is_constant()
        self.statistics_ = self.statistics_.joined(new_statistics)
        new_scaling = self._scaling_from(self.statistics_)
        if self._rewrites_weights():
            self._rescale_inputs(Rescaling.between(self.scaling_, new_scaling, was_constant))
        self.scaling_ = new_scaling

    def _rewrites_weights(self) -> bool:
        """Return whether to rewrite the weights when the scaling changes. If not, learning adapts them."""
        return True

    def _rescale_inputs(self, change: Rescaling) -> None:
        """Rewrite the first layer for a new scaling of the inputs. This version suits a dense layer."""
        first_layer = self.network_.layers[0]
        rescale_inputs(first_layer.weights, first_layer.bias, change)

    def _scale_inputs(self, x: Array) -> Array:
        """Return the inputs as the network sees them."""
        return x if self.scaling_ is None else self.scaling_.apply(x)

    def _unscale_inputs(self, x: Array) -> Array:
        """Return points of the network's input space, such as prototypes, in the units of X."""
        return x if self.scaling_ is None else self.scaling_.undo(x)

    def _fit_target_scaling(self, d: Any, sample_weight: Array | None = None) -> None:
        """Find the scaling from the first targets. Only a regressor has one."""

    def _update_target_scaling(self, d: Any, sample_weight: Array | None = None) -> None:
        """Bring that scaling up to date with further targets, and keep what the network has learned."""

    def _scale_targets(self, d: Any) -> Any:
        """Return the targets as the network learns them."""
        return d

    def _output_scaling(self) -> Scaling | None:
        """Return the scaling between y and the network's outputs. Only a regressor has one."""
        return None

    # Using the fitted model.

    def _fitted_network(self) -> Network:
        """Return the network, provided that the model is fitted and its weights are finite."""
        return check_weights(self.network_)

    def _network_inputs(self, X: Any) -> Array:
        """Return the rows of X, checked and scaled for the fitted network."""
        self._fitted_network()
        x = self._check_inputs(X, is_first=False)
        return self._scale_inputs(x)

    def _network_outputs(self, X: Any) -> Array:
        """Return the fitted network's outputs for the rows of X."""
        x = self._network_inputs(X)
        return self.network_(x)

    def __sklearn_is_fitted__(self) -> bool:
        return "network_" in vars(self)

    if not TYPE_CHECKING:  # A type checker that saw this method would accept any misspelled attribute.

        def __getattr__(self, name: str) -> Any:
            """Explain a missing attribute. Python calls this only after the usual lookup has failed."""
            is_learned = name.endswith("_") and not name.startswith("_")
            if is_learned and not self.__sklearn_is_fitted__():
                raise_not_fitted(self)
            return object.__getattribute__(self, name)  # This fails again, with the usual message.

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the statistics, which a file holds as plain tuples. Without them, the scaling is fixed."""
        model = super().from_saved(saved)
        for name in ["statistics_", "target_statistics_"]:
            fields = vars(model).get(name)
            statistics = None if fields is None else ColumnStatistics(*fields)
            setattr(model, name, statistics)
        return model
