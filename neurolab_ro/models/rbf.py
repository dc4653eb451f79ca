"""Radial basis function (RBF) networks: a layer of Gaussian neurons, and a linear layer after it."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.base import draw_seed
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.radial import median_spacing, radial_network, radial_responses
from neurolab_ro.models.regression import orthogonal_least_squares, ridge_regression
from neurolab_ro.models.supervised import Classifier, Regressor
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import also_called
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_number, check_random_state

MAX_DEFAULT_CENTRES = 300
"""The default number of centres grows no further, since the output layer's cost grows with its square."""
MAX_RESPONSES = 200_000_000
"""This limits the table of rows × centres, which then takes 1.6 GB."""
SUBSET_ROWS = 2000
"""The centres and the width are chosen on a random subset of at least this many rows, to save time."""
SUBSET_ROWS_PER_CENTRE = 4
"""The subset also has at least this many rows for each centre, so that there are clusters to find."""
KMEANS_ITERATIONS = 10
"""k-means stops early, since the centres only have to cover the data, and need not be the best clusters."""
GROWTH_CANDIDATES = 1000
"""A growing network chooses its centres among this many rows. More would cost more time at every step."""
RELATIVE_WIDTHS = 0.5 ** np.arange(-1, 8)
"""These widths are tried, as multiples of the median distance between two centres: 2, 1, 1/2, … 1/128."""
MIN_WIDTH_PER_SPACING = 0.4
"""A width below this share of the distance between neighbouring centres would leave gaps between them."""

MAX_EXACT_ROWS = 8000
"""An exact network solves an equation for each row. The matrix for this many takes half a gigabyte."""
EXACT_RELATIVE_WIDTHS = 4 * 0.5 ** np.arange(40)
"""An exact network tries these multiples of the rows' spacing in turn. Wider neurons are smoother."""
MAX_WEIGHT_PER_TARGET = 1e6
"""Exact weights that are this many times the targets cancel each other, and rounding spoils the result."""


class _Solution(NamedTuple):
    """Everything that defines an RBF network: its Gaussian neurons, and its output layer."""

    centres: Array
    width: float
    weights: Array
    bias: Array


@also_called(size="hidden")
class _RBF(Inspectable):
    """An RBF network, which is found by linear algebra and not by a learning rule."""

    def __init__(
        self,
        hidden: int | None = None,
        *,
        centres: str = "kmeans",
        width: float | None = None,
        goal: float = 0.0,
        scale: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.hidden = hidden
        self.centres = centres
        self.width = width
        self.goal = goal
        self.scale = scale
        self.random_state = random_state

    def _fit(self, x: Array, d: Array) -> None:
        check_choice("centres", self.centres, ["kmeans", "grow", "exact"])
        width = None if self.width is None else check_number("width", self.width, "(0, inf)")
        solve = _interpolate if self.centres == "exact" else self._approximate
        with one_blas_thread():
            solution = solve(x, d, width)

        network = radial_network(solution.centres, solution.width, [Dense(d.shape[1])])
        network.layers[1].weights = solution.weights
        network.layers[1].bias = solution.bias
        self.network_ = network
        self.centres_ = self._unscale_inputs(solution.centres)
        self.width_ = solution.width

    def _approximate(self, x: Array, d: Array, width: float | None) -> _Solution:
        """Choose centres and a width on a subset of the rows, and then fit the output layer on all rows."""
        rng = check_random_state(self.random_state)
        count = self._centre_count(len(x))
        subset_size = max(SUBSET_ROWS, SUBSET_ROWS_PER_CENTRE * count)
        subset = rng.permutation(len(x))[:subset_size]
        x_subset = x[subset]
        d_subset = d[subset]

        # k-means subtracts squares, which needs values that lie around zero and are about 1 in size.
        origin = x[0]
        extent = np.abs(x_subset - origin).max()
        if extent == 0:
            extent = 1.0
        cluster_count = min(count, _count_distinct_rows(x_subset))
        kmeans = KMeans(cluster_count, n_init=1, max_iter=KMEANS_ITERATIONS, random_state=draw_seed(rng))
        kmeans.fit((x_subset - origin) / extent)
        centres = kmeans.cluster_centers_ * extent + origin

        if width is None:
            width = _choose_width(centres, x_subset, d_subset, extent)
        if self.centres == "grow":  # The clusters have then served only to choose the width.
            centres = self._grow_centres(x_subset, d_subset, width, count)
        output_layer = ridge_regression(radial_responses(centres, width, x), d)
        return _Solution(centres, width, output_layer.weights, output_layer.bias)

    def _centre_count(self, rows: int) -> int:
        """Return the setting `hidden`, or else a default that suits the number of rows."""
        if self.hidden is None:
            count = min(round(2 * rows**0.5), MAX_DEFAULT_CENTRES)
        else:
            count = check_integer("hidden", self.hidden)
        if count * rows > MAX_RESPONSES:
            raise InputError(f"{count:,} centres on {rows:,} rows would not fit in memory. Lower hidden.")
        return count

    def _grow_centres(self, x: Array, d: Array, width: float, count: int) -> Array:
        """Return at most `count` rows of x, each of which lowered the error most when it was added."""
        goal = check_number("goal", self.goal, "[0, inf)")
        candidates = x[: max(GROWTH_CANDIDATES, count)]
        responses = radial_responses(candidates, width, x)
        return candidates[orthogonal_least_squares(responses, d, count, goal)]


def _count_distinct_rows(x: Array) -> int:
    """Return the number of different rows in x."""
    without_negative_zeros = x + 0.0  # −0.0 equals 0.0, but its bytes differ.
    return len({row.tobytes() for row in without_negative_zeros})


def _choose_width(centres: Array, x: Array, d: Array, extent: float) -> float:
    """Return the width whose network has the best generalised cross-validation score.

    `extent` is the size of the data. It stands in for the distance between centres if there is only one.
    """
    typical_distance = np.median(pdist(centres)) if len(centres) > 1 else extent
    widths = typical_distance * RELATIVE_WIDTHS
    is_wide_enough = widths > MIN_WIDTH_PER_SPACING * median_spacing(centres)
    is_wide_enough[0] = True  # The widest is always tried.
    widths = widths[is_wide_enough]
    scores = []
    for width in widths:
        responses = radial_responses(centres, width, x)
        scores.append(ridge_regression(responses, d).score)
    return float(widths[np.argmin(scores)])


def _interpolate(x: Array, d: Array, width: float | None) -> _Solution:
    """Put a neuron on every distinct row, and solve Φ·w = d so that the output passes through every target.

    Φ holds each neuron's response to each centre. Wide neurons respond almost alike, and then the equations
    cannot be solved. So if no width is given, a wide one is halved until they can.
    """
    centres, centre_of_row, row_counts = np.unique(x, axis=0, return_inverse=True, return_counts=True)
    if len(centres) > MAX_EXACT_ROWS:
        raise InputError(f"An exact network takes at most {MAX_EXACT_ROWS:,} rows. Use centres='kmeans'.")

    # The bias takes the mean target. Rows that repeat share a centre, which gets the mean of their targets.
    bias = d.mean(axis=0)
    target_sums = np.zeros((len(centres), d.shape[1]))
    np.add.at(target_sums, centre_of_row.ravel(), d - bias)
    targets = target_sums / row_counts[:, None]

    trial_widths = median_spacing(centres) * EXACT_RELATIVE_WIDTHS if width is None else [width]
    for trial_width in trial_widths:
        responses = radial_responses(centres, trial_width, centres)
        try:
            cholesky_factor = cho_factor(responses, check_finite=False)
        except np.linalg.LinAlgError:
            continue
        weights = cho_solve(cholesky_factor, targets, check_finite=False)
        del cholesky_factor  # It is as large as the responses, and the next trial needs the room.
        if np.abs(weights).max() <= MAX_WEIGHT_PER_TARGET * np.abs(targets).max():
            return _Solution(centres, float(trial_width), weights.T, bias)
    raise InputError(
        "These bumps overlap too much to pass through every sample. Lower width, or leave it out."
    )


class RBFRegressor(Regressor, _RBF):
    """Gaussian neurons and a linear output layer, which is found by least squares in one step.

        y = Σ wⱼ·exp(−|x − cⱼ|² / 2σ²) + b

    - `hidden` is the number of neurons. For n rows the default is 2√n, up to 300. It may also be given as
      `size`.
    - `centres` says how the centres cⱼ are chosen:
        - "kmeans" puts them on clusters of the inputs (Moody and Darken, 1989).
        - "grow" keeps adding the sample that helps most, until there are `hidden` of them or the mean squared
          error of the scaled targets is down to `goal` (Chen, Cowan and Grant, 1991).
        - "exact" puts one on every sample. The output then passes through every target, noise included.
    - `width` is σ, for the scaled inputs. By default it is chosen by generalised cross-validation, which also
      chooses a small ridge penalty on the weights. An exact network takes the widest that it can solve for.
    - `scale` brings the inputs to the range [−1, 1], and standardises the targets.
    - `random_state` seeds the choice of the centres.

    A fitted model has `centres_`, in the units of X, and `width_`.

    >>> RBFRegressor(centres="exact").fit([[0], [1], [2]], [5, 9, 4]).predict([[1]]).round(6)
    array([9.])
    """


class RBFClassifier(Classifier, _RBF):
    """An RBF network whose targets are 1 for a sample's class and 0 for the other classes.

    The settings are those of `RBFRegressor`.
    """
