"""Asking a trained network what it uses: which inputs matter, and which if-then rules it follows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.refitting import check_forecaster, is_forecaster
from neurolab_ro.forecast.studies.importance import OneStep, Score, shuffle_columns, shuffle_lags
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Flags, Seed
from neurolab_ro.utils.validation import (
    check_array,
    check_integer,
    check_number,
    check_random_state,
    check_table,
)

REPEATS = 5
SIGNIFICANT_DIGITS = 4
"""A rule shows this many digits from its column's deviation down, so that 2020.5 is not shown as 2020."""


def _names(x: Any, count: int) -> list[Any]:
    return list(x.columns) if isinstance(x, pd.DataFrame) else [f"x{k}" for k in range(count)]


def _in_order(x: Any, names: Any) -> Any:
    """A DataFrame with its columns in the order of `names`, if there are any. Anything else as it is."""
    if names is None or not isinstance(x, pd.DataFrame):
        return x
    if absent := [name for name in names if name not in x]:
        raise InputError(f"x has no column {absent[0]!r}. Give the columns {list(names)}.")
    return x[list(names)]


def _inputs_of(model: Any, x: Any) -> tuple[Array, list[Any]]:
    """The columns of x as the model takes them, and their names."""
    x = _in_order(x, getattr(model, "feature_names_in_", None))
    values = check_table("x", x)
    return values, _names(x, values.shape[1])


def _classifies(model: Any) -> bool:
    if isinstance(model, BaseEstimator):
        return is_classifier(model)
    return getattr(model, "forecasts_classes", False)


def _answers(model: Any, x: Array) -> np.ndarray:
    """Those of an estimator, a Network or a function."""
    if hasattr(model, "feature_names_in_"):
        return model.predict(pd.DataFrame(x, columns=model.feature_names_in_))
    predict = getattr(model, "predict", model)
    if isinstance(model, type) or not callable(predict):
        raise PartError(f"{model!r} cannot predict. Give a fitted estimator, a Network or a function.")
    return np.asarray(predict(x))


def _score(model: Any, d: Any) -> Score:
    """The model's error on the targets d, as a function of the inputs."""
    targets = np.asarray(d) if _classifies(model) else check_array("d", d)

    def error(x: Array) -> float:
        answers = _answers(model, x)
        if targets.size != answers.size:
            raise InputError(
                f"The model gives {answers.size} answers, and d has {targets.size}. Give one for each."
            )
        wanted = targets.reshape(answers.shape)
        return float(np.mean(answers != wanted if _classifies(model) else (answers - wanted) ** 2))

    return error


def rank_inputs(
    model: Any,
    x: Any,
    d: Any = None,
    repeats: int = REPEATS,
    random_state: Seed = 0,
    *,
    start: int | None = None,
) -> pd.Series:
    """How much a trained model's error rises when each input is shuffled among the rows, the largest first.

    The error is the mean square, or the share of wrong classes. Use rows that the model was not trained on.

    For a forecaster, call `rank_inputs(model, u, y)`; if it has no inputs, `rank_inputs(model, y)` ranks
    the earlier values of the series. The error is then that of `one_step`, which also explains `start`.
    """
    rng = check_random_state(random_state)
    repeats = check_integer("repeats", repeats)
    given_windows = hasattr(model, "predict") and np.ndim(x) == 2 and d is not None
    if is_forecaster(model) and not given_windows:
        one_step = OneStep.of(model, x if d is None else d, None if d is None else x, start)
        if one_step.names:
            names = one_step.names
            rises = shuffle_columns(one_step.error, one_step.u, repeats, rng)
        else:
            rises = shuffle_lags(one_step, repeats, rng)
            names = [f"y(t−{lag})" for lag in range(1, len(rises) + 1)]
    elif d is None:
        raise InputError("The error is measured against targets. Give d, with a row for each row of x.")
    else:
        values, names = _inputs_of(model, x)
        rises = shuffle_columns(_score(model, d), values, repeats, rng)
    return pd.Series(rises, names, name="rise in error").sort_values(ascending=False, kind="stable")


def prune_inputs(model: Any, x: Any, d: Any, tolerance: float = 0.05, held_out: float = 0.3) -> list[Any]:
    """The fewest inputs that leave a model's error within `tolerance` of the least: names, or places.

    A copy is fitted on the first rows and judged on the last `held_out` of them, or of each class. Its least
    useful input is dropped, and so on until none is left. For a forecaster, x is u and d is y.
    """
    tolerance = check_number("tolerance", tolerance, "[0, inf)")
    held_out = check_number("held_out", held_out, "(0, 1)")
    if is_forecaster(model):
        check_forecaster(model, has_inputs=True)
        if x is None:
            raise InputError("There are no inputs to prune. Call prune_inputs(model, u, y).")
        series, *others = Record.from_data(d, x).experiments
        if others:
            raise InputError("Pruning holds out the end of one series. Pass one experiment.")
        values = series.u
        targets: Any = pd.DataFrame(series.y, series.index)
    elif hasattr(model, "get_params") and not isinstance(model, type):
        values = check_table("x", x)
        targets = np.asarray(d)
    else:
        raise PartError(
            f"Pruning fits the model again on fewer inputs, which {model!r} cannot do. Give an estimator "
            "such as models.MLPRegressor(), or a forecaster."
        )
    if targets.shape[:1] != (len(values),):
        raise InputError(f"x has {len(values)} rows, and d has shape {targets.shape}. Give the same rows.")
    held = _last_rows(targets if _classifies(model) else np.zeros(len(values)), held_out)

    kept = list(range(values.shape[1]))
    errors = {}
    rng = check_random_state(0)
    with Progress("Pruning", len(kept), "input") as bar:
        for _ in bar.over(range(len(kept))):
            score, judged = _fitted_score(model, values[:, kept], targets, held)
            errors[tuple(kept)] = score(judged)
            del kept[shuffle_columns(score, judged, REPEATS, rng).argmin()]
    acceptable = min(errors.values()) * (1 + tolerance)
    fewest = min((places for places, error in errors.items() if error <= acceptable), key=len)
    return [x.columns[k] for k in fewest] if isinstance(x, pd.DataFrame) else list(fewest)


def _last_rows(classes: np.ndarray, share: float) -> Flags:
    """Flags for the last `share` of the rows of each class."""
    held = np.zeros(len(classes), dtype=bool)
    for label in np.unique(classes):
        rows = np.flatnonzero(classes == label)
        held[rows[round(len(rows) * (1 - share)) :]] = True
    if held.all() or not held.any():
        raise InputError(f"held_out={share} does not divide these {len(held)} rows in two. Give more rows.")
    return held


def _fitted_score(model: Any, x: Array, d: Any, held: Flags) -> tuple[Score, Array]:
    """The held-out error of a copy that is fitted to the other rows, and the held-out inputs."""
    if not is_forecaster(model):
        return _score(clone(model).fit(x[~held], d[~held]), d[held]), x[held]
    fitted = replace(model).fit(d[~held], x[~held])
    first = max(int(held.argmax()) - fitted.depth_, 0)  # The rows before the held-out ones fill the lags.
    one_step = OneStep.of(fitted, d.to_numpy()[first:], x[first:], first)
    return one_step.error, one_step.u


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """If-then rules that imitate a network, in the units of its inputs.

    `fidelity` is how well they do so on rows that did not shape them: the share of equal classes, or R².
    """

    lines: list[str]
    fidelity: float
    tree: Any
    columns: list[Any] | None = None
    """The names of the inputs, if they came with any."""

    def predict(self, x: Any) -> np.ndarray:
        return self.tree.predict(check_table("x", _in_order(x, self.columns), self.tree.n_features_in_))

    def __repr__(self) -> str:
        return "\n".join([*self.lines, f"Fidelity to the network: {self.fidelity:.0%}"])


def extract_rules(model: Any, x: Any, most: int = 6, random_state: Seed = 0) -> Rules:
    """At most `most` rules that give a trained model's answers on inputs like x.

    The network serves as an oracle (Craven and Shavlik, 1996): a decision tree learns its answers on two
    thirds of the rows and on blurred copies of them. The other third measures the fidelity.
    """
    if is_forecaster(model) and not hasattr(model, "predict"):
        raise PartError(
            f"A {type(model).__name__} answers to a whole series, and rules need a model of single rows. Fit "
            "models.MLPRegressor() to x, d = series.windows(y, inputs=4) and pass that, or use rank_inputs."
        )
    values, names = _inputs_of(model, x)
    rng = check_random_state(random_state)
    if len(values) < 6:
        raise InputError(f"x has {len(values)} rows. Give at least 6.")
    judging, shaping = np.split(rng.permutation(values), [len(values) // 3])
    copies = shaping.repeat(2000 // len(shaping), axis=0)
    asked = np.vstack([shaping, rng.normal(copies, 0.1 * values.std(axis=0))])
    answers = _answers(model, asked)
    kind = DecisionTreeClassifier if _classifies(model) else DecisionTreeRegressor
    tree = kind(max_leaf_nodes=check_integer("most", most, 2), random_state=0).fit(asked, answers)
    nodes = tree.tree_

    def conclusion(leaf: int) -> str:
        if _classifies(model):
            return str(tree.classes_[nodes.value[leaf].argmax()])
        return ", ".join(_shown(value, answers) for value in nodes.value[leaf].flat)

    def read(node: int, bounds: dict[tuple[int, str], float]) -> list[str]:
        if nodes.children_left[node] < 0:
            tests = " and ".join(
                f"{names[k]} {sign} {_shown(edge, values[:, k])}"
                for (k, sign), edge in sorted(bounds.items())
            )
            return [f"if {tests} then {conclusion(node)}" if tests else f"always {conclusion(node)}"]
        k = nodes.feature[node]
        edge = nodes.threshold[node]
        below = read(nodes.children_left[node], bounds | {(k, "≤"): edge})
        above = read(nodes.children_right[node], bounds | {(k, ">"): edge})
        return below + above

    fidelity = float(tree.score(judging, _answers(model, judging)))
    return Rules(read(0, {}), fidelity, tree, names if isinstance(x, pd.DataFrame) else None)


def _shown(value: float, column: np.ndarray) -> str:
    deviation = np.std(column)
    leading_digits = int(np.log10(max(abs(value) / deviation, 1))) if deviation else 0
    return f"{value:.{SIGNIFICANT_DIGITS + leading_digits}g}"
