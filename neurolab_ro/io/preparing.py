"""Make the times of a table that was read fit for forecasting: they must run forward in even steps."""

import pandas as pd

from neurolab_ro import series
from neurolab_ro.io.reader.tables.columns import require_numbers
from neurolab_ro.series.time_axis.timeline import Timeline, UnevenTimesError
from neurolab_ro.utils.errors import InputError

STEP_QUANTILE = 0.9
"""The step that a message suggests for resampling is at least as long as this share of the file's steps."""
CALENDAR_STEPS = {
    "s": "1s",
    "min": "1min",
    "10min": "10min",
    "h": "1h",
    "D": "1D",
    "W": "7D",
    "MS": "31D",
    "QS": "92D",
}
"""These steps may be suggested for dates. Beside each is the longest time that it can last."""


def prepare_times(
    table: pd.DataFrame, file_name: str, ages: bool | None, resample: str | None, key_count: int = 0
) -> pd.DataFrame:
    """Turn ages into times and resample if asked, and say so in the table's description.

    In a table of many series, the first `key_count` columns tell them apart.
    """
    sentences = [table.attrs["description"]]
    if _times_are_ages(table, ages):
        times = 0 - table.index  # A minus sign alone would turn an age of 0.0 into −0.0.
        times = times.rename(f"−{table.index.name or 'row'}")
        table = table.set_axis(times)[::-1]
        sentences.append("Ages became negative times, so the oldest value comes first.")
    if resample:
        table = _resample(table, resample, list(table.columns[:key_count]), file_name)
        empty_count = table.iloc[:, key_count].isna().sum()
        sentences.append(f"Averaged over steps of {resample}: {len(table):,} rows, {empty_count} empty.")
    table.attrs["description"] = " ".join(sentences)
    return table


def _resample(table: pd.DataFrame, step: str, keys: list[str], file_name: str) -> pd.DataFrame:
    """Average the values over even steps. Each series that the columns `keys` name is averaged apart."""
    value_names = [name for name in table if name not in keys]
    require_numbers(table[value_names], f"--resample averages the values of {file_name}")
    if not keys:
        return series.resample(table, step)
    groups = table.groupby(keys, sort=False, observed=True)[value_names]
    averages = {name: series.resample(rows, step) for name, rows in groups}
    return pd.concat(averages, names=keys).reset_index(keys)


def _times_are_ages(table: pd.DataFrame, ages: bool | None) -> bool:
    """Return whether the user has called the times ages. If their name suggests ages, the user must say."""
    name = table.index.name
    if ages is None and table.attrs["ages"]:
        raise InputError(
            f"{name} looks like an age, which runs backward in time. Pass --ages to put the oldest value "
            "first, or --no-ages to keep this order."
        )
    if ages and not _are_numbers(table.index):
        raise InputError(f"Ages are numbers, and {name} holds dates. Leave --ages out.")
    return bool(ages)


def check_even_steps(times: pd.Index) -> None:
    """Refuse uneven times, with advice that names the command's own options."""
    if len(times) < 2:
        return
    try:
        Timeline.of(times)
    except UnevenTimesError as error:
        raise InputError(
            f"{error.cause} Average over even steps with --resample {suggest_step(times)}. Or, if the rows "
            "are in order, oldest first, and their spacing does not matter, pass --time none."
        ) from None


def suggest_step(times: pd.Index) -> str:
    """Return a step for --resample that is long enough for most of the new rows to hold a value."""
    steps = times.diff().to_series()
    long_step = steps.quantile(STEP_QUANTILE)
    if _are_numbers(times):
        rounded_step = float(f"{long_step:.2g}")  # This keeps two significant digits.
        return f"{rounded_step:g}"
    for name, longest_duration in CALENDAR_STEPS.items():
        if long_step <= pd.Timedelta(longest_duration):
            return name
    return "YS"  # This is pandas' name for a step of one year.


def _are_numbers(times: pd.Index) -> bool:
    """Return whether the times are integers or floats, and not dates."""
    return times.dtype.kind in "if"
