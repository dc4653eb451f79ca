"""Networks that keep every sample as the centre of a Gaussian neuron: the GRNN and the PNN.

Both return a mean of the training targets, in which nearer samples weigh more. Their only training is to
choose how wide the neurons are.
"""

from typing import Any

import numpy as np

from neurolab_ro.engine.distances import distance_blocks
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.radial import median_spacing, radial_network
from neurolab_ro.models.supervised import Classifier, Regressor
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_number

RELATIVE_WIDTHS = 2.0 ** np.concatenate([np.arange(-2, 1, 0.5), np.arange(1, 10)])
"""These multiples of the rows' spacing are tried: from 1/4 to 2 in steps of √2, and then doubling to 512."""
TRIAL_DISTANCES = 300_000
"""A width is tested on as many rows as need about this many distances, within the next two limits."""
MIN_TEST_ROWS = 100
"""A width is tested on at least this many rows, if there are so many. Fewer would give a noisier error."""
MAX_TEST_ROWS = 300
"""A width is tested on at most this many rows. More would take longer."""
GIVE_UP_RATIO = 1.3
"""Once the error is this many times the lowest so far, the search assumes that wider is only worse."""
MIN_EXPONENT = -200
"""Lower exponents are raised to this. The result is still negligible, and it cannot underflow."""


class _Parzen(Inspectable):
    """A normalised Gaussian neuron on every sample, and a linear layer whose weights are the targets."""

    def __init__(self, width: float | None = None, *, scale: bool = True) -> None:
        self.width = width
        self.scale = scale

    def _fit(self, x: Array, d: Array) -> None:
        if self.width is None:
            self.width_ = _choose_width(x, d)
        else:
            self.width_ = check_number("width", self.width, "(0, inf)")
        output_layer = Dense(d.shape[1], bias=False)
        network = radial_network(x, self.width_, [output_layer], normalised=True)
        network.layers[1].weights = d.T
        self.network_ = network


def _choose_width(x: Array, d: Array) -> float:
    """Return the width with the lowest leave-one-out error, trying them from narrow to wide."""
    widths = median_spacing(x) * RELATIVE_WIDTHS
    if len(x) == 1:  # No other row is left to predict it from.
        return float(widths[0])

    test_row_count = np.clip(TRIAL_DISTANCES // len(x), MIN_TEST_ROWS, MAX_TEST_ROWS)
    test_rows = np.random.default_rng(0).permutation(len(x))[:test_row_count]
    best_width = widths[0]
    lowest_error = np.inf
    for width in widths:
        error = _leave_one_out_error(x, d, test_rows, width)
        if error < lowest_error:
            best_width = width
            lowest_error = error
        if error > GIVE_UP_RATIO * lowest_error:
            break
    return float(best_width)


def _leave_one_out_error(x: Array, d: Array, test_rows: Indices, width: float) -> float:
    """Return the summed squared error when each test row is predicted from all the other rows."""
    error = 0.0
    start = 0
    for squared_distances in distance_blocks(x, x[test_rows]):
        rows = test_rows[start : start + len(squared_distances)]
        start += len(rows)
        squared_distances[np.arange(len(rows)), rows] = np.inf  # This leaves each row itself out.

        # Measuring from the nearest row changes no share, and keeps the responses from all being zero.
        nearest = squared_distances.min(axis=1, keepdims=True)
        exponents = (nearest - squared_distances) / (2 * width**2)
        responses = np.exp(np.maximum(exponents, MIN_EXPONENT))
        predictions = responses @ d / responses.sum(axis=1, keepdims=True)
        error += np.sum((predictions - d[rows]) ** 2)
    return error


class GRNN(Regressor, _Parzen):
    """The general regression network, which gives the mean of all the targets, weighted by nearness.

        y(x) = Σ dⱼ·φⱼ(x) / Σ φⱼ(x)      φⱼ(x) = exp(−|x − xⱼ|² / 2σ²)

    xⱼ and dⱼ are the inputs and the target of training sample j (Specht, 1991).

    - `width` is σ, for the scaled inputs. By default it is the one that best predicts rows that are left out.
    - `scale` brings the inputs to the range [−1, 1], and standardises the targets.

    >>> GRNN(width=1).fit([[0], [2]], [10, 20]).predict([[1]])
    array([15.])
    """


class PNN(Classifier, _Parzen):
    """The probabilistic neural network, which applies Bayes's rule to Parzen's estimate of each density.

        P(class | x) = Σ φⱼ(x) over the class / Σ φⱼ(x) over all samples

    The prior of a class is its share of the samples (Specht, 1990). φ and the settings are as in `GRNN`.

    >>> PNN().fit([[0], [1], [5], [6]], list("aabb")).predict([[2], [100]]).tolist()
    ['a', 'b']
    """

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each of `classes_`, with a row for each row of X."""
        return self._network_outputs(X).clip(max=1)  # Rounding can take a sum of shares just above 1.
