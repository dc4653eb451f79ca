"""Estimating what one unit of each input adds to a series at once, as a promotion adds to that day's sales.

    w(t) = β·u(t) + n(t)

The rest, n, keeps its own seasons, trend and memory. A plain regression would credit any input that shares a
trend or a season with the series. So both sides are first compared with a season before, and then with the
row before, which leaves errors that are nearly independent (Cochrane and Orcutt, 1949).
"""

import numpy as np

from neurolab_ro.forecast.linear import ridge_regression
from neurolab_ro.utils.types import Array

PERSISTENCE_ROUNDS = 2
"""The effects and the persistence of the errors depend on each other, and are estimated in turn so often."""
MIN_SEASONS_TO_COMPARE = 3
"""Rows are compared with those of a season before only if the series covers this many seasons."""


def estimate_effects(w_tables: list[Array], u_tables: list[Array], periods: tuple[float, ...]) -> Array:
    """Return β, with a row for each input and a column for each output. Each table is one experiment."""
    rows = max(len(w) for w in w_tables)
    season_length = round(max((p for p in periods if MIN_SEASONS_TO_COMPARE * p <= rows), default=0))
    effects = np.zeros((u_tables[0].shape[1], w_tables[0].shape[1]))
    for output in range(effects.shape[1]):
        tables = [np.column_stack([w[:, output], u]) for w, u in zip(w_tables, u_tables, strict=True)]
        if season_length > 0:
            tables = [table[season_length:] - table[:-season_length] for table in tables]
        effects[:, output] = _cochrane_orcutt(tables)
    return effects


def _cochrane_orcutt(tables: list[Array]) -> Array:
    """Regress the first column on the others, if each error is ρ times the one before it plus noise."""
    present = np.vstack([table[1:] for table in tables])
    previous = np.vstack([table[:-1] for table in tables])
    is_complete = ~np.isnan(present[:, 0] + previous[:, 0])
    if not is_complete.any():
        return np.zeros(present.shape[1] - 1)
    present = present[is_complete] - present[is_complete].mean(axis=0)
    previous = previous[is_complete] - previous[is_complete].mean(axis=0)

    effects = _regress_first_column(present - previous)
    for _ in range(PERSISTENCE_ROUNDS):
        errors = present[:, 0] - present[:, 1:] @ effects
        previous_errors = previous[:, 0] - previous[:, 1:] @ effects
        if not previous_errors.any():
            break
        persistence = np.clip(errors @ previous_errors / (previous_errors @ previous_errors), -1, 1)
        effects = _regress_first_column(present - persistence * previous)
    return effects


def _regress_first_column(table: Array) -> Array:
    """Return the weights of the other columns. Each is scaled first, so that its unit does not matter."""
    largest = np.abs(table).max(axis=0)
    unit = np.where(largest > 0, largest, 1)
    scaled = table / unit
    return ridge_regression(scaled[:, 1:], scaled[:, :1])[0] * unit[0] / unit[1:]
