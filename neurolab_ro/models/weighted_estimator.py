"""The checking and the scaling of examples that may have weights, and whose samples may have a shape."""

import math
from contextlib import suppress
from typing import Any, Self

import numpy as np

from neurolab_ro.layers.hidden import HiddenLayer
from neurolab_ro.layers.tokens import Embedding
from neurolab_ro.models.base import Estimator
from neurolab_ro.models.rescaling import ColumnStatistics
from neurolab_ro.models.shaped_samples import scale_groups
from neurolab_ro.models.weighting import Examples
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape


class WeightedEstimator(Estimator):
    """An estimator that turns a user's X, y and `sample_weight` into scaled `Examples`, with flat rows."""

    sample_shape_: Shape
    """The shape of one sample in the first X, such as (features,) or (height, width)."""

    def _hidden_layers(self, rows: int = 0) -> list[HiddenLayer]:
        """Return the hidden layers for a table of so many rows. Their kinds decide how inputs are scaled."""
        raise NotImplementedError

    def _first_examples(self, X: Any, y: Any, sample_weight: Any, classes: Any = None) -> Examples:
        """Check the first examples, find their scaling, and return them scaled."""
        table, shape = _as_table(X)
        x, d = self._check_examples(table, y, is_first=True, classes=classes)
        self.sample_shape_ = shape or x.shape[1:]
        examples = Examples.weighted(x, d, sample_weight)
        self._fit_target_scaling(examples.d, examples.sample_weight)
        self._start_scaling(self._input_statistics(examples) if self._scales_inputs() else None)
        return self._scaled(examples)

    def _later_examples(self, X: Any, y: Any, sample_weight: Any, classes: Any) -> Examples:
        """Check further examples, bring the scaling up to date, and return them scaled."""
        x, d = self._check_examples(self._as_fitted_table(X), y, is_first=False, classes=classes)
        examples = Examples.weighted(x, d, sample_weight)
        with self._resuming():
            self._update_target_scaling(examples.d, examples.sample_weight)
            if self.statistics_ is not None:
                self._move_scaling(self._input_statistics(examples))
        return self._scaled(examples)

    def _scaled(self, examples: Examples) -> Examples:
        return examples._replace(x=self._scale_inputs(examples.x), d=self._scale_targets(examples.d))

    def _scales_inputs(self) -> bool:
        """Return whether to scale the inputs. An embedding's inputs are tokens, which have no scale."""
        first_layer = next(iter(self._hidden_layers()), None)
        return self._uses_scaling() and not isinstance(first_layer, Embedding)

    def _input_statistics(self, examples: Examples) -> ColumnStatistics:
        statistics = ColumnStatistics.of(examples.x, examples.sample_weight)
        groups = scale_groups(self.sample_shape_, self._hidden_layers())
        return statistics if groups is None else statistics.pooled(groups)

    def _as_fitted_table(self, X: Any) -> Any:
        """Return X with a flat row for each sample, if the samples are shaped as the first ones were."""
        table, shape = _as_table(X)
        if shape and _without_ones(shape) != _without_ones(self.sample_shape_):
            raise InputError(
                f"The samples in X have shape {shape}, but the model was fitted to the shape "
                f"{self.sample_shape_}."
            )
        return table

    def _network_inputs(self, X: Any) -> Array:
        return super()._network_inputs(self._as_fitted_table(X))

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the model. A file that holds no shape of the samples is of a model for flat rows."""
        model = super().from_saved(saved)
        if model.__sklearn_is_fitted__() and "sample_shape_" not in vars(model):
            model.sample_shape_ = model.network_.input_shape
        return model


def _as_table(X: Any) -> tuple[Any, Shape]:
    """Return X with a flat row for each sample, and the samples' shape. That is () if they were flat."""
    if isinstance(X, list | tuple):
        with suppress(ValueError):  # The rows differ in length, which is explained when they are checked.
            if X and np.ndim(X[0]) > 1:
                X = np.asarray(X)
    if getattr(X, "ndim", 0) <= 2:
        return X, ()
    samples = np.asarray(X)
    shape = samples.shape[1:]
    return samples.reshape(len(samples), math.prod(shape)), shape


def _without_ones(shape: Shape) -> Shape:
    return tuple(length for length in shape if length != 1)
