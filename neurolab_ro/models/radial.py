"""Networks of Gaussian bumps: RBF networks, and those with a bump on every sample, PNN and GRNN."""

from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans

from neurolab_ro.core.network import Network
from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.distances import distance_blocks
from neurolab_ro.layers.radial import Radial
from neurolab_ro.models.base import Classifier, Regressor
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_number, check_random_state

MAX_EXACT, MAX_RESPONSES = 8000, 200_000_000
RIDGES = np.logspace(-11, -1, 11)[:, None]


def radial_network(centres: Array, width: float, *later: Any, normalised: bool = False) -> Network:
    """Bumps of one width on these centres, followed by the `later` layers."""
    network = Network(centres.shape[1], [Radial(len(centres), normalised), *later], random_state=0)
    network.layers[0].weights, network.layers[0].log_width = centres, np.log(width)
    return network


def spacing(x: Array) -> float:
    """The median distance from a row to the nearest row that differs from it."""
    some = x[:: len(x) // 200 + 1]
    nearest = np.concatenate([np.where(v > 0, v, np.inf).min(axis=1) for v in distance_blocks(x, some)])
    return float(np.sqrt(np.median(nearest))) if np.isfinite(nearest).all() else 1.0


class _RBF(Inspectable):
    def __init__(
        self,
        size: int | None = None,
        *,
        centres: str = "kmeans",
        width: float | None = None,
        goal: float = 0.0,
        scale: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.size, self.centres, self.width, self.goal = size, centres, width, goal
        self.scale, self.random_state = scale, random_state

    def _fit(self, x: Array, d: Array) -> None:
        check_choice("centres", self.centres, ["kmeans", "grow", "exact"])
        width = None if self.width is None else check_number("width", self.width, "(0, inf)")
        with one_blas_thread():
            fitted = _interpolated(x, d, width) if self.centres == "exact" else self._smoothed(x, d, width)
        centres, self.width_, weights, bias = fitted
        network = radial_network(centres, self.width_, Dense(d.shape[1]))
        network.layers[1].weights, network.layers[1].bias = weights, bias
        self.network_, self.centres_ = network, self.scaling_.undo(centres) if self.scaling_ else centres

    def _smoothed(self, x: Array, d: Array, width: float | None) -> tuple[Array, float, Array, Array]:
        rng = check_random_state(self.random_state)
        size = min(round(2 * len(x) ** 0.5), 300) if self.size is None else check_integer("size", self.size)
        if size * len(x) > MAX_RESPONSES:
            raise InputError(f"{size:,} centres on {len(x):,} rows would not fit in memory. Lower size.")
        some = rng.permutation(len(x))[: max(2000, 4 * size)]
        distinct = len({row.tobytes() for row in x[some] + 0.0})
        unit = np.abs(x[some] - x[0]).max() or 1.0
        means = KMeans(min(size, distinct), n_init=1, max_iter=10, random_state=rng.integers(2**31))
        centres = means.fit((x[some] - x[0]) / unit).cluster_centers_ * unit + x[0]
        if width is None:
            widths = (np.median(pdist(centres)) if len(centres) > 1 else unit) * 0.5 ** np.arange(-1, 8)
            widths = widths[(widths > 0.4 * spacing(centres)) | (widths == widths[0])]
            width = min(widths, key=lambda w: _ridge(radial_network(centres, w)(x[some]), d[some])[0])
        if self.centres == "grow":
            candidates, goal = x[some[: max(1000, size)]], check_number("goal", self.goal, "[0, inf)")
            responses = radial_network(candidates, width)(x[some])
            centres = candidates[_most_useful(responses, d[some], size, goal)]
        return centres, float(width), *_ridge(radial_network(centres, width)(x), d)[1:]


def _ridge(responses: Array, d: Array) -> tuple[float, Array, Array]:
    """The output layer, with the penalty that generalised cross-validation favours; and that score first."""
    mean, rest = responses.mean(axis=0), d - d.mean(axis=0)
    responses -= mean
    spectrum, axes = np.linalg.eigh(responses.T @ responses)
    spectrum, along = spectrum.clip(0), axes.T @ (responses.T @ rest)
    inverse = 1 / (spectrum + RIDGES * spectrum[-1] + 1e-100)
    errors = (np.sum(rest**2) - (inverse * (2 - inverse * spectrum)) @ np.sum(along**2, axis=1)).clip(0)
    scores = errors / (len(d) - 1 - inverse @ spectrum).clip(1e-9) ** 2
    weights = (along.T * inverse[scores.argmin()]) @ axes.T
    return float(scores.min()), weights, d.mean(axis=0) - weights @ mean


def _most_useful(responses: Array, d: Array, size: int, goal: float) -> Indices:
    """Orthogonal least squares: take the column that lowers the error most, and remove it from the others."""
    columns, rest = responses - responses.mean(axis=0), d - d.mean(axis=0)
    power, along = np.einsum("tj,tj->j", columns, columns), columns.T @ rest
    floor, error = 1e-9 * power + 1e-300, np.sum(rest**2)
    taken = np.empty((min(size, len(power)), len(power)))
    chosen: list[int] = []
    for k in range(len(taken)):
        gains = np.where(power > floor, np.sum(along**2, axis=1) / power.clip(floor), -1)
        if chosen and (gains.max() <= 0 or error <= goal * d.size):
            break
        chosen.append(j := int(gains.argmax()))
        length = np.sqrt(max(power[j], floor[j]))
        taken[k] = (
            columns[:, j] @ columns - taken[:k, j] @ taken[:k]
        ) / length  # each column's part along it
        power, along, error = (
            power - taken[k] ** 2,
            along - np.outer(taken[k], along[j] / length),
            error - gains[j],
        )
    return np.array(chosen)


def _interpolated(x: Array, d: Array, width: float | None) -> tuple[Array, float, Array, Array]:
    """A bump on every distinct row. A width of our own is halved until the equations can be solved."""
    centres, which, counts = np.unique(x, axis=0, return_inverse=True, return_counts=True)
    if len(centres) > MAX_EXACT:
        raise InputError(f"An exact network takes at most {MAX_EXACT:,} rows. Use centres='kmeans'.")
    targets = np.column_stack(
        [np.bincount(which.ravel(), column) / counts for column in (d - d.mean(axis=0)).T]
    )
    for trial in [width] if width else 4 * spacing(centres) * 0.5 ** np.arange(40):
        responses = radial_network(centres, trial)(centres)
        try:
            weights = cho_solve(cho_factor(responses, check_finite=False), targets, check_finite=False)
        except np.linalg.LinAlgError:
            continue
        if np.abs(weights).max() <= 1e6 * np.abs(targets).max():
            return centres, float(trial), weights.T, d.mean(axis=0)
    raise InputError(
        "These bumps overlap too much to pass through every sample. Lower width, or leave it out."
    )


class RBFRegressor(Regressor, _RBF):
    """Gaussian bumps and a linear output layer, which is found by least squares in one step.

    - `centres="kmeans"` puts `size` bumps on clusters, by default 2√n up to 300 (Moody and Darken, 1989).
    - "grow" adds the sample that helps most, until there are `size` or the scaled mean squared error is down
      to `goal` (Chen, Cowan and Grant, 1991).
    - "exact" has a bump on every sample, and passes through them all, noise included.

    `width` is σ, for inputs scaled to [−1, 1]. By default it is chosen by generalised cross-validation, as a
    small ridge penalty always is. After `fit`, see `centres_` and `width_`.

    >>> RBFRegressor(centres="exact").fit([[0], [1], [2]], [5, 9, 4]).predict([[1]]).round(6)
    array([9.])
    """


class RBFClassifier(Classifier, _RBF):
    """An `RBFRegressor` whose targets are 1 for a sample's class and 0 for the others."""


class _Parzen(Inspectable):
    def __init__(self, width: float | None = None, *, scale: bool = True) -> None:
        self.width, self.scale = width, scale

    def _fit(self, x: Array, d: Array) -> None:
        self.width_ = (
            _left_out_width(x, d) if self.width is None else check_number("width", self.width, "(0, inf)")
        )
        network = radial_network(x, self.width_, Dense(d.shape[1], bias=False), normalised=True)
        network.layers[1].weights = d.T
        self.network_ = network


def _left_out_width(x: Array, d: Array) -> float:
    """The width at which some rows are best predicted from all the others."""
    rows = np.random.default_rng(0).permutation(len(x))[: int(np.clip(3e5 // len(x), 100, 300))]
    widths, errors = spacing(x) * 2.0 ** np.r_[-2:1:0.5, 1:10], [np.inf]
    for width in widths if len(x) > 1 else ():
        errors.append(0.0)
        done = 0
        for v in distance_blocks(x, x[rows]):
            own, done = rows[done : done + len(v)], done + len(v)
            v[np.arange(len(v)), own] = np.inf
            bumps = np.exp(np.maximum((v.min(axis=1, keepdims=True) - v) / (2 * width**2), -200))
            errors[-1] += np.sum((bumps @ d / bumps.sum(axis=1, keepdims=True) - d[own]) ** 2)
        if errors[-1] > 1.3 * min(errors):
            break
    return float(widths[max(int(np.argmin(errors)) - 1, 0)])


class GRNN(Regressor, _Parzen):
    """The general regression network: the mean of all targets, weighted by nearness (Specht, 1991).

        y(x) = Σ dⱼ·φⱼ(x) / Σ φⱼ(x)      φⱼ(x) = exp(−|x − xⱼ|² / 2σ²)

    `width` is σ, for inputs scaled to [−1, 1]. By default it is the one that best predicts rows left out.

    >>> GRNN(width=1).fit([[0], [2]], [10, 20]).predict([[1]])
    array([15.])
    """


class PNN(Classifier, _Parzen):
    """The probabilistic network: Bayes's rule, with Parzen's estimate of each class's density (Specht, 1990).

        P(class | x) = Σ φⱼ(x) over the class / Σ φⱼ(x) over all samples

    The priors are the classes' shares of the samples. φ and `width` are as in `GRNN`.

    >>> PNN().fit([[0], [1], [5], [6]], list("aabb")).predict([[2], [100]]).tolist()
    ['a', 'b']
    """

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, a row for each row of X."""
        return self._outputs(X).clip(max=1)
