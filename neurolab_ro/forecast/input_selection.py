"""Finding the inputs that do not help, so that no network is misled by them.

The next value is regressed on the series' own past and on the inputs. An input helps if leaving its terms out
raises the squared error by more than chance would, which an F test decides. The least helpful input is
dropped, and the others are tested again. So of two inputs that say the same, one stays.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc as f_upper_tail

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.dead_times import clip_extremes, own_past_lags
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.time_split import TEST, TimeSplit
from neurolab_ro.utils.types import Array, Flags, Indices

SELECTION_ROWS = 5000
"""Inputs are tested on at most this many of the latest rows before the test rows."""
TESTED_LAGS = 3
"""The wide test reads so many consecutive lags, from the present and from the dead time."""
MAX_INPUTS_FOR_PRODUCTS = 8
"""With more inputs than this, the products of two inputs are too many to test."""
ROWS_PER_TESTED_TERM = 4
"""The wide test needs this many rows for each of its terms. With fewer, it tests only the lags."""
RIDGE = 1e-9
"""This share of the rows is added to the diagonal, so that terms which repeat each other can be solved."""


class _Term(NamedTuple):
    """A regressor, and the numbers of the inputs that it is made from."""

    values: Array
    inputs: frozenset[int]


def find_useless_inputs(split: TimeSplit, search: Search, may_be_dropped: Flags) -> list[int]:
    """Return the numbers of those of the flagged inputs that do not help to predict any output."""
    series = split.scaled
    kept = set(np.flatnonzero(~split.target_transform.is_constant_input).tolist())
    rows = series.example_rows(split.parts != TEST, 1)[-SELECTION_ROWS:]
    z = clip_extremes(series.interpolated_z, rows)
    own_past = series.lag_matrix(z, own_past_lags(len(rows), search.periods), rows)
    own_terms = [_Term(column, frozenset()) for column in [np.ones(len(rows)), rows / rows[-1], *own_past.T]]

    plain_terms = own_terms + _lagged_terms(split, search, sorted(kept), rows, lag_count=1)
    lagged_terms = own_terms + _lagged_terms(split, search, sorted(kept), rows, TESTED_LAGS)
    wide_terms = lagged_terms + _nonlinear_terms(split, search, sorted(kept), z, rows)
    tests = [_FTest(plain_terms, z[rows], thresholds.PLAIN_INPUT_SIGNIFICANCE)]
    if not tests[0].has_rows_enough:
        return []
    for terms in (wide_terms, lagged_terms):
        if ROWS_PER_TESTED_TERM * len(terms) <= len(rows):
            tests.append(_FTest(terms, z[rows], thresholds.WIDE_INPUT_SIGNIFICANCE))
            break

    useless = []
    while any(may_be_dropped[k] for k in kept):
        doubts = [test.doubts(kept) for test in tests]
        doubt = {k: min(by_input[k] for by_input in doubts) for k in kept if may_be_dropped[k]}
        weakest = max(doubt, key=lambda k: (doubt[k], k))
        if doubt[weakest] <= 1:
            break
        kept.remove(weakest)
        useless.append(weakest)
    return sorted(useless)


def _lagged_terms(
    split: TimeSplit, search: Search, inputs: list[int], rows: Indices, lag_count: int
) -> list[_Term]:
    """Return each input at so many consecutive lags from the present on, and from its dead time on."""
    series = split.scaled
    terms: list[_Term] = []
    for k in inputs:
        dead_time = search.dead_times[k]
        lags = sorted({*range(lag_count), *range(dead_time, dead_time + lag_count)})
        lagged_u = series.lag_matrix(series.u[:, [k]], lags, rows)
        terms.extend(_Term(column, frozenset([k])) for column in lagged_u.T)
    return terms


def _nonlinear_terms(
    split: TimeSplit, search: Search, inputs: list[int], z: Array, rows: Indices
) -> list[_Term]:
    """Return the terms that show a curved or a joint effect of the inputs."""
    series = split.scaled
    terms = []
    for k in inputs:
        terms.append(_Term(series.u[rows, k] * z[rows - 1, 0], frozenset([k])))
        if len(np.unique(series.u[rows, k])) > 2:
            for term in _lagged_terms(split, search, [k], rows, TESTED_LAGS):
                terms.append(_Term(term.values**2, term.inputs))
        if len(inputs) <= MAX_INPUTS_FOR_PRODUCTS:
            for j in inputs[: inputs.index(k)]:
                for lag in (0, 1):
                    product = series.u[rows - lag, k] * series.u[rows - lag, j]
                    terms.append(_Term(product, frozenset([j, k])))
    return terms


class _FTest:
    """A regression of each output on some terms, from which the terms of one input can be left out."""

    def __init__(self, terms: list[_Term], z: Array, significance: float) -> None:
        x = np.column_stack([term.values for term in terms])
        self.terms = terms
        self.significance = significance
        self.rows = len(x)
        self.gram = x.T @ x + RIDGE * self.rows * np.eye(len(terms))
        self.correlations = x.T @ z
        self.sum_of_squares = np.sum(z**2, axis=0)
        self.has_rows_enough = self.rows > 2 * len(terms)

    def doubts(self, inputs: set[int]) -> dict[int, float]:
        """Return each input's p-value over the significance level. An input with more than 1 does not help.

        With V = (XᵀX)⁻¹, leaving out the q terms g raises the squared error by w_gᵀ·(V_gg)⁻¹·w_g. That rise
        per term, divided by the variance of the errors, has the F distribution if those terms are useless.
        """
        used = [i for i, term in enumerate(self.terms) if term.inputs <= inputs]
        inverse = np.linalg.inv(self.gram[np.ix_(used, used)])
        weights = inverse @ self.correlations[used]
        squared_error = self.sum_of_squares - np.sum(weights * self.correlations[used], axis=0)
        freedom = self.rows - len(used)
        variance = squared_error.clip(RIDGE * self.rows) / freedom

        doubts = {}
        for k in inputs:
            own = [place for place, i in enumerate(used) if k in self.terms[i].inputs]
            rise = np.sum(weights[own] * np.linalg.solve(inverse[np.ix_(own, own)], weights[own]), axis=0)
            p_values = f_upper_tail(len(own), freedom, rise.clip(0) / len(own) / variance)
            # The best of several outputs looks better than it is, which Bonferroni's factor allows for.
            doubts[k] = float(p_values.min() * len(p_values) / self.significance)
        return doubts
