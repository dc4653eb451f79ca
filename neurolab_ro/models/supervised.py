"""The base classes of the estimators that learn from a teacher.

`Classifier` and `Regressor` turn the user's y into targets for a network, and its outputs back into y.
"""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from neurolab_ro.models.base import Estimator
from neurolab_ro.models.checks import check_outputs
from neurolab_ro.models.rescaling import ColumnStatistics, Rescaling, rescale_outputs
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

LABEL_KINDS = "biuU"
"""These are NumPy's codes for booleans, signed and unsigned integers, and text, which are always labels."""


def _has_one_value_a_row(X: Any, y: Any) -> bool:
    """Return whether X and y are NumPy arrays, and y is flat with a value for each row of X."""
    return type(X) is np.ndarray and type(y) is np.ndarray and y.shape == X.shape[:1]


def one_versus_rest(one_hot: Array) -> Array:
    """Return a column of targets for each yes-or-no question that tells the classes apart.

    Two classes need only one question: is this the second class? More classes need a question each.
    """
    if one_hot.shape[1] == 2:
        return one_hot[:, 1:]
    return one_hot


class Classifier(ClassifierMixin, Estimator):
    """A model whose network has an output for each of `classes_`. The largest output names the class."""

    def _check_examples(self, X: Any, y: Any, is_first: bool, classes: Any = None) -> tuple[Array, Any]:
        """Return the checked inputs, and the targets that stand for their labels."""
        has_plain_labels = _has_one_value_a_row(X, y) and y.dtype.kind in LABEL_KINDS
        if has_plain_labels and self._passes_quick_check(X, is_first):
            x = X
        else:
            x, y = validate_data(self, X, y, dtype=np.float64, order="C", reset=is_first)
            check_classification_targets(y)

        if is_first:
            self._set_classes(y if classes is None else classes)
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"The classes were fixed as {self.classes_.tolist()}. To change them, fit anew.")
        return x, self._encode_targets(self._one_hot(y))

    def _set_classes(self, labels: Any) -> None:
        """Keep the distinct labels, in sorted order, as `classes_`."""
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise InputError("y holds only one class. Give more, or name them all in partial_fit's classes=.")

    def _one_hot(self, y: np.ndarray) -> Array:
        """Return a row for each label, with 1 in the column of its class and 0 in the others."""
        class_count = len(self.classes_)
        columns = np.searchsorted(self.classes_, y).clip(max=class_count - 1)
        is_unknown = self.classes_[columns] != y
        if is_unknown.any():
            raise InputError(
                f"y holds the new class {y[is_unknown][0]}. Name all classes in the first partial_fit."
            )
        is_class = columns[:, None] == np.arange(class_count)
        return is_class.astype(float)

    def _encode_targets(self, one_hot: Array) -> Array:
        """Return the outputs that the network should give for these classes."""
        return one_hot

    def _class_scores(self, X: Any) -> Array:
        """Return a column of scores for each class, or one column that is positive for the second of two."""
        return self._network_outputs(X)

    def predict(self, X: Any) -> np.ndarray:
        """Return the class of each row of X."""
        scores = self._class_scores(X)
        if scores.shape[1] == 1:
            is_second_class = scores[:, 0] >= 0
            return self.classes_[is_second_class.astype(int)]
        return self.classes_[scores.argmax(axis=1)]


class Regressor(RegressorMixin, Estimator):
    """A model with one or more real targets. The setting `scale` standardises them as well as the inputs."""

    target_statistics_: ColumnStatistics | None
    """The statistics of all the targets so far. If they are None, `target_scaling_` never changes."""

    def _check_examples(self, X: Any, y: Any, is_first: bool, classes: Any = None) -> tuple[Array, Any]:
        """Return the checked inputs, and the targets as a table."""
        has_plain_targets = _has_one_value_a_row(X, y) and y.dtype.kind == "f" and np.isfinite(y).all()
        if has_plain_targets and self._passes_quick_check(X, is_first):
            x = X
        else:
            x, y = validate_data(
                self, X, y, dtype=np.float64, order="C", reset=is_first, multi_output=True, y_numeric=True
            )

        d = np.asarray(y, dtype=float).reshape(len(x), -1)
        if is_first:
            self.target_shape_ = y.shape[1:]
        return x, d

    def _scale_targets(self, d: Array) -> Array:
        return self.target_scaling_.apply(d)

    def _fit_target_scaling(self, d: Array, sample_weight: Array | None = None) -> None:
        if self._uses_scaling():
            self.target_statistics_ = ColumnStatistics.of(d, sample_weight)
            self.target_scaling_ = self.target_statistics_.standard()
        else:
            self.target_statistics_ = None
            self.target_scaling_ = Scaling.none(d)

    def _update_target_scaling(self, d: Array, sample_weight: Array | None = None) -> None:
        columns = len(self.target_scaling_.centre)
        if d.shape[1] != columns:
            raise InputError(f"y has {d.shape[1]} columns, but had {columns} at first.")
        if self.target_statistics_ is None:
            return
        was_constant = self.target_statistics_.is_constant()
        self.target_statistics_ = self.target_statistics_.joined(ColumnStatistics.of(d, sample_weight))
        new_scaling = self.target_statistics_.standard()
        if self._rewrites_weights():
            self._rescale_outputs(Rescaling.between(self.target_scaling_, new_scaling, was_constant))
        self.target_scaling_ = new_scaling

    def _rescale_outputs(self, change: Rescaling) -> None:
        """Rewrite the last layer for a new scaling of the targets. This version suits a linear layer."""
        last_layer = self.network_.layers[-1]
        rescale_outputs(last_layer.weights, last_layer.bias, change)

    def _output_scaling(self) -> Scaling:
        return self.target_scaling_

    def predict(self, X: Any) -> Array:
        """Return the predicted targets for the rows of X, in the shape and the units that y had."""
        outputs = self._network_outputs(X)
        predictions = check_outputs(self.target_scaling_.undo(outputs))
        return predictions.reshape(len(predictions), *self.target_shape_)

    def __sklearn_tags__(self) -> Any:
        """Tell scikit-learn that y may have several columns."""
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
