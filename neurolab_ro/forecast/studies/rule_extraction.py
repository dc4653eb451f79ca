"""Extract if-then rules from a trained network, by fitting a small decision tree to its answers."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from neurolab_ro.forecast.studies.jobs import is_forecaster
from neurolab_ro.forecast.studies.predictors import (
    NamedInputs,
    predict,
    predicts_classes,
    read_inputs,
    select_columns,
)
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state, check_table

ROWS_PER_TEST_ROW = 3
"""One row in this many is kept from the tree, and measures its fidelity."""
MIN_ROWS = 2 * ROWS_PER_TEST_ROW
"""This many rows leave two to measure the fidelity, and R² needs two."""
NOISY_ROWS = 2000
"""Up to this many noisy copies of the rows are added. More would place the thresholds more exactly."""
NOISE_SHARE = 0.1
"""The noise has this share of each column's deviation, so that the copies stay near the real rows."""
SIGNIFICANT_DIGITS = 4
"""A rule shows this many digits from its column's deviation down, so that 2020.5 is not shown as 2020."""


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """If-then rules that imitate a network, in the units of its inputs."""

    lines: list[str]
    """Each line is one rule."""
    fidelity: float
    """On rows that did not shape the rules, this is the share of classes equal to the network's, or R²."""
    tree: Any
    """The rules are the leaves of this scikit-learn decision tree."""
    columns: list[Any] | None = None
    """These are the names of the inputs, if they came with any."""

    def predict(self, x: Any) -> np.ndarray:
        """Return the rules' answer to each row of x."""
        inputs = check_table("x", select_columns(x, self.columns), self.tree.n_features_in_)
        return self.tree.predict(inputs)

    def __repr__(self) -> str:
        return "\n".join([*self.lines, f"Fidelity to the network: {self.fidelity:.0%}"])


def extract_rules(
    model: Any, x: Any, max_rules: int = 6, random_state: Seed = 0, *, most: int | None = None
) -> Rules:
    """Return at most `max_rules` rules that give a trained model's answers on inputs like x.

    The network serves as an oracle (Craven and Shavlik, 1996): a decision tree learns its answers on two
    thirds of the rows and on noisy copies of them. The other third measures the fidelity. `random_state`
    fixes that division and the noise. `most` is another name for `max_rules`.
    """
    if is_forecaster(model) and not hasattr(model, "predict"):
        raise PartError(
            f"A {type(model).__name__} answers to a whole series, and rules need a model of single rows. Fit "
            "models.MLPRegressor() to x, d = series.windows(y, inputs=4) and pass that, or use rank_inputs."
        )
    if most is not None:
        max_rules = most
    max_rules = check_integer("max_rules", max_rules, 2)
    inputs = read_inputs(model, x)
    rng = check_random_state(random_state)
    if len(inputs.values) < MIN_ROWS:
        raise InputError(f"x has {len(inputs.values)} rows. Give at least {MIN_ROWS}.")

    shuffled_rows = rng.permutation(inputs.values)
    test_count = len(shuffled_rows) // ROWS_PER_TEST_ROW
    test_rows = shuffled_rows[:test_count]
    queries = _add_noisy_copies(shuffled_rows[test_count:], inputs.values.std(axis=0), rng)
    answers = predict(model, queries)

    tree_class = DecisionTreeClassifier if predicts_classes(model) else DecisionTreeRegressor
    tree = tree_class(max_leaf_nodes=max_rules, random_state=0).fit(queries, answers)
    lines = _RuleWriter(tree, inputs, answers).rules_below(node=0, thresholds={})
    fidelity = float(tree.score(test_rows, predict(model, test_rows)))
    columns = inputs.names if isinstance(x, pd.DataFrame) else None
    return Rules(lines, fidelity, tree, columns)


def _add_noisy_copies(rows: Array, deviations: Array, rng: np.random.Generator) -> Array:
    """Return the rows, followed by copies of them with Gaussian noise added."""
    copies = rows.repeat(NOISY_ROWS // len(rows), axis=0)
    noisy_copies = rng.normal(copies, NOISE_SHARE * deviations)
    return np.vstack([rows, noisy_copies])


class _Comparison(NamedTuple):
    """A test of one input column against a threshold, by the sign "≤" or ">"."""

    column: int
    sign: str


@dataclass(frozen=True)
class _RuleWriter:
    """Writes a fitted tree as text, with one rule for each leaf. The tree learned the `answers`."""

    tree: Any
    inputs: NamedInputs
    answers: np.ndarray

    def rules_below(self, node: int, thresholds: dict[_Comparison, float]) -> list[str]:
        """Return the rules of all leaves below a node. `thresholds` holds the tests on the way to it."""
        nodes = self.tree.tree_
        is_leaf = nodes.children_left[node] < 0
        if is_leaf and not thresholds:
            return [f"always {self._conclusion(node)}"]
        if is_leaf:
            return [f"if {self._condition(thresholds)} then {self._conclusion(node)}"]

        # A later test of the same column and sign is always the stricter, so it replaces the earlier one.
        column = nodes.feature[node]
        left_thresholds = thresholds | {_Comparison(column, "≤"): nodes.threshold[node]}
        right_thresholds = thresholds | {_Comparison(column, ">"): nodes.threshold[node]}
        left_rules = self.rules_below(nodes.children_left[node], left_thresholds)
        right_rules = self.rules_below(nodes.children_right[node], right_thresholds)
        return left_rules + right_rules

    def _condition(self, thresholds: dict[_Comparison, float]) -> str:
        """Return the part of a rule between "if" and "then"."""
        tests = []
        for comparison, threshold in sorted(thresholds.items()):
            name = self.inputs.names[comparison.column]
            number = _format_number(threshold, self.inputs.values[:, comparison.column])
            tests.append(f"{name} {comparison.sign} {number}")
        return " and ".join(tests)

    def _conclusion(self, leaf: int) -> str:
        """Return the part of a rule after "then", which is a class or a value for each output."""
        leaf_values = self.tree.tree_.value[leaf]
        if is_classifier(self.tree):
            return str(self.tree.classes_[leaf_values.argmax()])
        return ", ".join(_format_number(value, self.answers) for value in leaf_values.flat)


def _format_number(value: float, column: np.ndarray) -> str:
    """Return the value as text, with enough digits to tell it from the other values of its column."""
    deviation = np.std(column)
    digits = SIGNIFICANT_DIGITS
    if 0 < deviation < abs(value):
        digits += int(np.log10(abs(value) / deviation))  # These leading digits are the same in most rows.
    return f"{value:.{digits}g}"
