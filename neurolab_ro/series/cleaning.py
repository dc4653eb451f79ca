"""Finding the outliers of a series, and putting ordinary values in their place."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.series.decomposition import decompose
from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.outlier_fitting import MIN_ROWS_FOR_OUTLIERS, fit_outlier_detector
from neurolab_ro.series.time_axis.dates import in_time_order_together
from neurolab_ro.series.user_series import check_series, insert_gaps, with_index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_table


def find_outliers(
    y: ArrayLike, causes: ArrayLike | None = None, period: float | None = None, known: int | None = None
) -> Flags:
    """Flag the values of a series that stand alone, far from the rest. A series of under 16 values has none.

    Each row of `causes` may explain the same row of y, as a plant's delayed inputs do. A peak that recurs
    every `period` rows is no outlier. What is ordinary is learned from the first `known` rows, or by default
    from all of them. An outlier is rare, which does not prove that it is wrong.

    >>> y = np.sin(np.arange(100) / 3)
    >>> y[40] += 2
    >>> np.flatnonzero(find_outliers(y))
    array([40])
    """
    values = check_table("y", y, 1, gaps=True)[:, 0]
    causes = np.empty((len(values), 0)) if causes is None else check_table("causes", causes)
    if len(causes) != len(values):
        raise InputError(f"y has {len(values)} rows, and causes {len(causes)}. Give one row for each value.")
    if not known:
        known = len(values)
    periods = [period] if period else []
    detector = fit_outlier_detector(values[:known], causes[:known], periods)
    if detector is None or np.count_nonzero(~np.isnan(values)) < MIN_ROWS_FOR_OUTLIERS:
        return np.zeros(len(values), dtype=bool)
    return detector.find_with_hindsight(values, causes, len(values)).found


def replace_outliers(y: Any, period: int | None = None, where: ArrayLike | None = None) -> Any:
    """Return the series with ordinary values in place of its outliers.

    `where` may flag the values to replace. By default `find_outliers` does. An ordinary value lies on the
    straight line between its neighbours, once any season of `period` rows is set aside. This uses later rows,
    so it suits describing a series, and not forecasting it.

    >>> replace_outliers([1, 2, 90, 4], where=[0, 0, 1, 0])
    array([1., 2., 3., 4.])
    """
    y, where = in_time_order_together(y, where)
    y = insert_gaps(y)
    values = check_series(y)
    if where is None:
        is_outlier = find_outliers(values, period=period)
    else:
        flags = check_series(where, name="where")
        is_outlier = flags > 0
    if len(is_outlier) != len(values) or is_outlier.all():
        raise InputError(
            f"where must have a flag for each of the {len(values)} rows, and some must be false."
        )
    without_outliers = np.where(is_outlier, np.nan, values)
    interpolated = _interpolate_with_season(without_outliers, period)
    return with_index_of(y, np.where(is_outlier, interpolated, values))


def _interpolate_with_season(y: Array, period: int | None) -> Array:
    """Take the season out, fill the gaps by straight lines, and put the season back."""
    if period is None or period <= 1:
        return interpolate_gaps(y)
    is_positive = np.fmin.reduce(y) > 0  # fmin skips gaps.
    if is_positive:
        season = decompose(y, period, "multiplicative").season
        return interpolate_gaps(y / season) * season
    season = decompose(y, period, "additive").season
    return interpolate_gaps(y - season) + season
