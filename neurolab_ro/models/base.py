"""What every named network shares: scikit-learn's conventions, scaling, labels, training and saving.

A model names its network and its rule. `Classifier` and `Regressor` turn y into targets, and back.
"""

import math
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import prepare_task, train_task
from neurolab_ro.models.checks import check_answers, check_weights
from neurolab_ro.models.rescaling import ColumnStatistics, Rescaling, rescale_inputs, rescale_outputs
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import Model
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_random_state

ENOUGH_SAMPLES = 100_000
FEWEST_EPOCHS = 20


def enough_epochs(rows: int, most: int) -> int:
    """The default epochs of an online rule: a small table needs more passes to give it as many samples."""
    return min(max(math.ceil(ENOUGH_SAMPLES / rows), FEWEST_EPOCHS), most)


class Estimator(BaseEstimator, Model):
    """An estimator whose `network_` sees inputs through `scaling_`, if it has the setting `scale`."""

    epochs: int
    random_state: Seed
    statistics_: ColumnStatistics | None
    """Of all the inputs so far. The scaling follows them; with None, it stays as it is."""

    def _network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        """A new network for these scaled inputs and their targets, which are None without a teacher."""
        raise NotImplementedError

    def _rule(self, x: Array) -> Rule:
        """The rule that trains it, given the first scaled inputs. It is kept as `rule_`."""
        raise NotImplementedError

    def _learn(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        self._train(self.network_, x, d, epochs, **options)

    def _train(
        self, network: Network, x: Array, d: Any, epochs: int, layer: int | None = None, **options: Any
    ) -> None:
        shuffle = options.pop("shuffle", getattr(self, "shuffle", False))
        task = prepare_task(network, self.rule_, x, d, layer=layer, shuffle=shuffle, random_state=self.rng_)
        task.glance = 256
        self.history_ = train_task(task, self.rule_, epochs=epochs, **options)

    def _fit(self, x: Array, d: Any) -> None:
        """Learn from scratch. A model that is not trained by one rule overrides this."""
        self._start(x, d)
        self._learn(x, d, self.epochs)

    def _start(self, x: Array, d: Any) -> None:
        self.rng_ = check_random_state(self.random_state)
        self.rule_, self.network_ = self._rule(x), self._network(x, d, self.rng_)

    def _start_stream(self, x: Array, d: Any) -> None:
        """`_start`, from a first piece that may be very unlike the rest."""
        self._start(x, d)

    def _learn_piece(self, x: Array, d: Any) -> None:
        """One pass over a piece of a stream."""
        self._learn(x, d, 1)

    def _scales(self) -> bool:
        scale = np.asarray(getattr(self, "scale", False)).tolist()
        check_choice("scale", scale, [True, False])
        return scale

    def _scaling(self, statistics: ColumnStatistics) -> Scaling:
        return statistics.standard()

    def _output_scaling(self) -> Scaling | None:
        """What takes the network's outputs to the user's units, if they have any."""
        return None

    def _start_scaling(self, x: Array) -> None:
        self.statistics_ = ColumnStatistics.of(x) if self._scales() else None
        self.scaling_ = None if self.statistics_ is None else self._scaling(self.statistics_)

    def _follow_stream(self, x: Array) -> None:
        """Bring the scaling up to date with a further piece, and keep what the network has learned."""
        if self.statistics_ is None or self.scaling_ is None:
            return
        was_constant = self.statistics_.is_constant()
        self.statistics_ = self.statistics_.including(x)
        scaling = self._scaling(self.statistics_)
        if self._rewrites_weights():
            self._rescale_inputs(Rescaling.between(self.scaling_, scaling, was_constant))
        self.scaling_ = scaling

    def _rewrites_weights(self) -> bool:
        """Whether the weights should be rewritten when the scaling changes, or else left to learn on."""
        return True

    def _rescale_inputs(self, change: Rescaling) -> None:
        """Rewrite the first layer for inputs that are scaled anew. This suits a dense one."""
        first = self.network_.layers[0]
        rescale_inputs(first.weights, first.bias, change)

    def _examples(self, X: Any, y: Any, first: bool, classes: Any = None) -> tuple[Array, Any]:
        """The checked inputs, not yet scaled, and their targets."""
        return self._checked(X, first), None

    def _checked(self, X: Any, first: bool) -> Array:
        if self._is_ready(X, first):
            return X
        return validate_data(self, X, dtype=np.float64, order="C", reset=first)

    def _is_ready(self, X: Any, first: bool, y: Any = None, kinds: str = "") -> bool:
        """Whether X, and a flat y of these kinds, can skip scikit-learn's slow checks."""
        ready = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.flags.carray and X.size
        if not ready or "feature_names_in_" in vars(self) or not np.isfinite(X).all():
            return False
        if kinds and not (type(y) is np.ndarray and y.shape == (len(X),) and y.dtype.kind in kinds):
            return False
        if first:
            self.n_features_in_ = X.shape[1]
        return self.n_features_in_ == X.shape[1] and (kinds != "f" or bool(np.isfinite(y).all()))

    def _prepare(self, X: Any, y: Any, first: bool, classes: Any = None) -> tuple[Array, Any]:
        x, d = self._examples(X, y, first, classes)
        if first:
            self._start_scaling(x)
        else:
            self._follow_stream(x)
        return self._scaled(x), d

    def _scaled(self, x: Array) -> Array:
        return self.scaling_.apply(x) if self.scaling_ else x

    def _inputs(self, X: Any) -> Array:
        """Checked and scaled inputs for a fitted model."""
        self._fitted()
        return self._scaled(self._checked(X, first=False))

    def _fitted(self) -> Network:
        if "network_" not in vars(self):
            check_is_fitted(self)
        return check_weights(self.network_)

    def _outputs(self, X: Any) -> Array:
        x = self._inputs(X)
        return self.network_(x)

    def _is_online(self) -> bool:
        """Whether the rule can learn from a stream, so that `partial_fit` exists."""
        return False

    def fit(self, X: Any, y: Any = None) -> Self:
        """Start afresh and learn from the rows of X."""
        self.__dict__.pop("network_", None)  # if this fit fails, the old network must not meet a new scaling
        self._fit(*self._prepare(X, y, first=True))
        return self

    @available_if(lambda self: self._is_online())
    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> Self:
        """Continue with one pass over these rows. The first call of a classifier needs all its classes."""
        if hasattr(self, "network_"):
            last_run = self._fitted().learning
            continues = np.array_equal(last_run.get("weights", ()), self.network_.parameters)
            x, d = self._prepare(X, y, False, classes)
            if continues:  # rescaled weights are the same weights, so momentum and schedules carry on
                last_run["weights"] = self.network_.parameters.copy()
        else:
            x, d = self._prepare(X, y, True, classes)
            self._start_stream(x, d)
        self._learn_piece(x, d)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def set_params(self, **settings: Any) -> Self:
        """As scikit-learn's. A rule never changes, so `rule__rate=…` replaces it with a changed copy."""
        super().set_params(**{name: value for name, value in settings.items() if "__" not in name})
        for name, value in settings.items():
            owner, nested, setting = name.partition("__")
            if (
                nested
                and isinstance(rule := getattr(self, owner, None), Rule)
                and setting in rule.get_params()
            ):
                setattr(self, owner, replace(rule, **{setting: value}))
            elif nested:
                known = [key for key in self.get_params() if "__" in key]
                if name not in known:
                    raise InputError(f"{type(self).__name__} has no setting {name!r}. Nested ones: {known}.")
                super().set_params(**{name: value})
        return self

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file keeps statistics as plain tuples. A model whose file has none keeps its scaling fixed."""
        model = super().from_saved(saved)
        for name in "statistics_", "target_statistics_":
            fields = getattr(model, name, None)
            setattr(model, name, None if fields is None else ColumnStatistics(*fields))
        return model


class Classifier(ClassifierMixin, Estimator):
    """A model whose targets are 0 or 1, a column for each of `classes_`. The largest output wins."""

    def _examples(self, X: Any, y: Any, first: bool, classes: Any = None) -> tuple[Array, Any]:
        x = X
        if not self._is_ready(X, first, y, "biuU"):
            x, y = validate_data(self, X, y, dtype=np.float64, order="C", reset=first)
            check_classification_targets(y)
        if first:
            self.classes_ = np.unique(y if classes is None else classes)
            if len(self.classes_) < 2:
                raise InputError(
                    "y holds only one class. Give more, or name them all in partial_fit's classes=."
                )
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"The classes were fixed as {self.classes_.tolist()}. To change them, fit anew.")
        codes = np.searchsorted(self.classes_, y).clip(max=len(self.classes_) - 1)
        if (unknown := self.classes_[codes] != y).any():
            raise InputError(
                f"y holds the new class {y[unknown][0]}. Name all classes in the first partial_fit."
            )
        return x, self._targets((codes[:, None] == np.arange(len(self.classes_))).astype(float))

    def _targets(self, one_hot: Array) -> Array:
        """What the network should answer, given a 1 in the column of each sample's class."""
        return one_hot

    def _scores(self, X: Any) -> Array:
        """A column for each class; or, for two classes, one column that is positive for the second."""
        return self._outputs(X)

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        scores = self._scores(X)
        return self.classes_[
            scores.argmax(axis=1) if scores.shape[1] > 1 else (scores[:, 0] >= 0).astype(int)
        ]


class Regressor(RegressorMixin, Estimator):
    """A model with one or more real targets, which `scale` standardises too."""

    def _examples(self, X: Any, y: Any, first: bool, classes: Any = None) -> tuple[Array, Any]:
        x = X
        if not self._is_ready(X, first, y, "f"):
            x, y = validate_data(
                self, X, y, dtype=np.float64, order="C", reset=first, multi_output=True, y_numeric=True
            )
        d = np.asarray(y, dtype=float).reshape(len(x), -1)
        if first:
            self.target_shape_ = y.shape[1:]
            self.target_statistics_ = ColumnStatistics.of(d) if self._scales() else None
            statistics = self.target_statistics_
            self.target_scaling_ = Scaling.none(d) if statistics is None else statistics.standard()
        else:
            self._follow_targets(d)
        return x, self.target_scaling_.apply(d)

    def _follow_targets(self, d: Array) -> None:
        """As `_follow_stream`, for the targets."""
        columns = len(self.target_scaling_.centre)
        if d.shape[1] != columns:
            raise InputError(f"y has {d.shape[1]} columns, but had {columns} at first.")
        if self.target_statistics_ is None:
            return
        was_constant = self.target_statistics_.is_constant()
        self.target_statistics_ = self.target_statistics_.including(d)
        scaling = self.target_statistics_.standard()
        if self._rewrites_weights():
            self._rescale_outputs(Rescaling.between(self.target_scaling_, scaling, was_constant))
        self.target_scaling_ = scaling

    def _rescale_outputs(self, change: Rescaling) -> None:
        """Rewrite the last layer for targets that are scaled anew. This suits a linear dense one."""
        last = self.network_.layers[-1]
        rescale_outputs(last.weights, last.bias, change)

    def _output_scaling(self) -> Scaling:
        return self.target_scaling_

    def predict(self, X: Any) -> Array:
        """The targets expected for each row, in the shape and the units that y had."""
        outputs = self._outputs(X)
        answers = check_answers(self.target_scaling_.undo(outputs))
        return answers.reshape(len(answers), *self.target_shape_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
