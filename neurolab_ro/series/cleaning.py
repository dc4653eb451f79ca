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
from neurolab_ro.utils.types import Flags
from neurolab_ro.utils.validation import check_table


def find_outliers(
    y: ArrayLike, causes: ArrayLike | None = None, period: float | None = None, known: int | None = None
) -> Flags:
    """Which values of a series stand alone, far from the rest. A series of under 16 values has none.

    Each row of `causes` may explain the same row of y, as a plant's delayed inputs do. What recurs every
    `period` is no outlier. What is ordinary is learned from the first `known` rows, or from all. An outlier
    is rare, which does not prove that it is wrong.

    >>> y = np.sin(np.arange(100) / 3)
    >>> y[40] += 2
    >>> np.flatnonzero(find_outliers(y))
    array([40])
    """
    values = check_table("y", y, 1, gaps=True)[:, 0]
    columns = np.empty((len(values), 0)) if causes is None else check_table("causes", causes)
    if len(columns) != len(values):
        raise InputError(f"y has {len(values)} rows, and causes {len(columns)}. Give one row for each value.")
    known = known or len(values)
    detector = fit_outlier_detector(values[:known], columns[:known], [period] if period else [])
    if detector is None or np.count_nonzero(~np.isnan(values)) < MIN_ROWS_FOR_OUTLIERS:
        return np.zeros(len(values), dtype=bool)
    return detector.find_with_hindsight(values, columns, len(values)).found


def replace_outliers(y: Any, period: int | None = None, where: ArrayLike | None = None) -> Any:
    """The series with the values that would have been normal in place of its aberrant ones.

    Those are found, unless `where` flags them. A normal value lies on the line between its neighbours, once
    any season is set aside. This uses later rows, so it suits describing a series, and not forecasting it.

    >>> replace_outliers([1, 2, 90, 4], where=[0, 0, 1, 0])
    array([1., 2., 3., 4.])
    """
    y, where = in_time_order_together(y, where)
    y = insert_gaps(y)
    values = check_series(y)
    wrong = find_outliers(values, period=period) if where is None else check_series(where, name="where") > 0
    if len(wrong) != len(values) or wrong.all():
        raise InputError(
            f"where must have a flag for each of the {len(values)} rows, and some must be false."
        )
    trusted = np.where(wrong, np.nan, values)
    shift, factor = 0, 1
    if period and period > 1 and np.fmin.reduce(trusted) > 0:
        factor = decompose(trusted, period, "multiplicative").season
    elif period and period > 1:
        shift = decompose(trusted, period).season
    normal = interpolate_gaps(((trusted - shift) / factor)[:, None])[:, 0] * factor + shift
    return with_index_of(y, np.where(wrong, normal, values))
