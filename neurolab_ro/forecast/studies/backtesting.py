"""Many fits at once: rolling-origin backtests, sweeps over settings, and forecasts of many series.

All go through joblib, so `n_jobs`, or `joblib.parallel_config(backend="dask")`, spreads them without changing
any result.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.evaluation.baselines import naive_forecasts
from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.refitting import Job, Outcome, check_forecaster, fit_and_forecast
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.series.seasons import find_period
from neurolab_ro.utils.errors import InputError, NeurolabError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.validation import check_integer, check_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHODS = ("forecast", "persistence", "mean", "seasonal naive")
DEFAULT_STEPS = 12
FIRST_ORIGIN = 0.7
"""Origins that are given by their number begin after this share of the rows."""


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    """`table` has a row for each origin, step and output: truth, forecast, bounds and baselines.

    Every method is scored on the same rows, against the values as given. A gap in the truth is not scored.
    """

    table: pd.DataFrame
    seconds: float
    """The mean time of one fit and forecast."""
    level: float = 0.9
    """The share of the values that the intervals should hold."""

    def _squares(self) -> pd.DataFrame:
        return self.table.filter(METHODS).sub(self.table["truth"], axis=0) ** 2

    @property
    def rmse(self) -> float:
        """Pooled over all origins, steps and outputs."""
        return float(self.errors()["forecast"])

    @property
    def coverage(self) -> float:
        """The share of true values that fell inside their intervals; NaN if the model gives none."""
        known = self.table.dropna(subset=["truth", "lower", "upper"])
        return float(known["truth"].between(known["lower"], known["upper"]).mean())

    def errors(self) -> pd.Series:
        """The pooled RMS error of the model and of each naive forecast."""
        return self._squares().mean() ** 0.5

    def by_horizon(self) -> pd.DataFrame:
        """The same for each step ahead."""
        return self._squares().groupby(self.table["step"]).mean() ** 0.5

    def by_output(self) -> pd.DataFrame:
        """The same for each output, in its own units."""
        return self._squares().groupby(self.table["output"], sort=False).mean() ** 0.5

    def plot(self, **options: Any) -> "Figure":
        """The error against the horizon."""
        from neurolab_ro.plots.forecasts import error_growth

        return error_growth(self.by_horizon(), **options)

    def __repr__(self) -> str:
        origins = self.table.dropna(subset="truth")["origin"].nunique()
        outputs = self.by_output()
        sentences = []
        for output, errors in outputs.iterrows():
            subject = f"RMSE of {output}" if len(outputs) > 1 else "RMSE"
            figures = ", ".join(f"{method} {error:.4g}" for method, error in errors.items())
            sentences.append(f"{subject} over {origins} origins: {figures}.")
        if np.isnan(self.coverage):
            sentences.append("This model gives no intervals.")
        else:
            sentences.append(f"The {100 * self.level:g}% intervals held {self.coverage:.0%} of the values.")
        if gaps := self.table["truth"].isna().sum():
            sentences.append(f"Gaps left {gaps} of the {len(self.table)} forecasts unscored.")
        return " ".join(sentences)


def backtest(
    model: Any,
    y: Any,
    u: Any = None,
    *,
    steps: int | None = None,
    origins: int | Iterable[int] = 10,
    level: float = 0.9,
    n_jobs: int | None = None,
) -> Backtest:
    """At each origin o, fit a fresh copy of the forecaster on rows [0:o] and forecast the next `steps`.

    `origins` lists those rows, or counts how many to spread over the last 30% of the series. `steps` is by
    default the model's horizon, or 12. The inputs of the forecast rows are taken as known.
    """
    check_forecaster(model, has_inputs=u is not None)
    level = check_number("level", level, "(0, 1)")
    return _backtests([model], Record.from_data(y, u), _steps(model, steps), origins, level, n_jobs)[0]


def sweep(
    model: Any,
    settings: Mapping[str, Sequence[Any]],
    y: Any,
    u: Any = None,
    *,
    steps: int | None = None,
    origins: int | Iterable[int] = 5,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Backtest every combination of the settings' values, on the same origins: a row each, the best first.

    The best of many is flattered by the rows that chose it, so judge it on later ones.
    """
    check_forecaster(model, has_inputs=u is not None)
    if not isinstance(settings, Mapping) or not all(map(_is_list_of_values, settings.values())):
        raise InputError("Give each setting a list of values to try, as {'hidden': [5, 10]}.")
    known = [setting.name for setting in fields(model)]
    if unknown := settings.keys() - set(known):
        raise InputError(
            f"{type(model).__name__} has no setting {min(unknown)!r}. Its settings are {', '.join(known)}."
        )
    grid = [dict(zip(settings, values, strict=True)) for values in itertools.product(*settings.values())]
    models = [replace(model, **each) for each in grid]
    results = _backtests(
        models, Record.from_data(y, u), _steps(model, steps), origins, Backtest.level, n_jobs
    )
    rows = [
        each | {"rmse": result.rmse, "coverage": result.coverage, "seconds": result.seconds}
        for each, result in zip(grid, results, strict=True)
    ]
    return pd.DataFrame(rows).sort_values("rmse", kind="stable")


def forecast_many(
    model: Any, series: Any, steps: int, *, level: float = 0.9, n_jobs: int | None = None
) -> dict[Any, Forecast]:
    """Fit a copy of the model to each series of a dict, a list or a DataFrame's columns, and forecast it."""
    check_forecaster(model)
    named = dict(series.items() if isinstance(series, Mapping | pd.DataFrame) else enumerate(series))
    if any(np.isscalar(y) for y in named.values()):
        raise InputError("series must hold several series, as a dict or a list. Pass a single one as [y].")
    jobs = [(f"Series {name!r}", Job(model, y, steps, level=level)) for name, y in named.items()]
    return {name: outcome.forecast for name, outcome in zip(named, _in_parallel(jobs, n_jobs), strict=True)}


def _is_list_of_values(values: Any) -> bool:
    return isinstance(values, list | tuple | range | np.ndarray) and len(values) > 0


def _steps(model: Any, steps: int | None) -> int:
    if steps is None:
        steps = getattr(model, "horizon", None) or DEFAULT_STEPS
    return check_integer("steps", steps)


def _backtests(
    models: list[Any], record: Record, steps: int, origins: Any, level: float, n_jobs: int | None
) -> list[Backtest]:
    if len(record.experiments) > 1:
        raise InputError("A backtest rolls along one series. Pass one experiment.")
    (series,) = record.experiments
    rows = _origin_rows(series, steps, origins)
    jobs = [(f"Origin {row}", _job(model, record, row, steps, level)) for model in models for row in rows]
    all_outcomes = iter(_in_parallel(jobs, n_jobs))
    backtests = []
    for _ in models:
        outcomes = list(itertools.islice(all_outcomes, len(rows)))
        period = _baseline_period(series, rows[0], outcomes)
        tables = [
            _table(record, row, outcome.forecast, period) for row, outcome in zip(rows, outcomes, strict=True)
        ]
        seconds = float(np.mean([outcome.seconds for outcome in outcomes]))
        backtests.append(Backtest(pd.concat(tables, ignore_index=True), seconds, level))
    return backtests


def _origin_rows(series: Experiment, steps: int, origins: Any) -> list[int]:
    count = len(series.y)
    last = count - steps
    if last < 1:
        raise InputError(f"y has {count} rows, too few to test a forecast of {steps} steps. Lower steps.")
    if not isinstance(origins, Iterable):
        first = min(round(FIRST_ORIGIN * count), last)
        origins = np.linspace(last, first, check_integer("origins", origins)).astype(int)
    rows = sorted({check_integer("Each origin", origin, -count) for origin in origins})
    if not rows or rows[0] < 1 or rows[-1] > last:
        raise InputError(f"With {count} rows and {steps} steps, origins must lie between 1 and {last}.")
    if all(np.isnan(series.y[row : row + steps]).all() for row in rows):
        raise InputError("y has only gaps after these origins, so nothing can be scored. Give other origins.")
    return rows


def _job(model: Any, record: Record, origin: int, steps: int, level: float) -> Job:
    """The forecast from one origin, which sees no output from that row on."""
    (series,) = record.experiments
    times = series.index[:origin] if series.timeline else None
    job = Job(model, record.outputs.wrap_output(series.y[:origin], times), steps, level=level)
    if not record.inputs.count:
        return job
    # A forecast needs an input at every step, so a gap among those is bridged by a straight line.
    inputs = pd.DataFrame(series.u[: origin + steps]).interpolate().to_numpy()
    return job._replace(u=record.inputs.wrap_output(series.u[:origin], times), u_future=inputs[origin:])


def _baseline_period(series: Experiment, first_origin: int, outcomes: list[Outcome]) -> float:
    """One season for the baseline at all origins: the models', the calendar's, or one that the values show.

    The last two keep a model that misses the season from being spared the comparison.
    """
    if found := Counter(outcome.period for outcome in outcomes if outcome.period > 1):
        return found.most_common(1)[0][0]
    calendar = series.timeline.periods() if series.timeline else []
    if calendar and calendar[0] <= first_origin:
        return calendar[0]
    return find_period(series.y[:first_origin, 0]) or 1


def _table(record: Record, origin: int, forecast: Forecast, period: float) -> pd.DataFrame:
    """The rows of `Backtest.table` for one origin."""
    (series,) = record.experiments
    names = record.outputs.labels("y")
    runs = Runs(np.array([origin]), np.array([len(forecast)]))
    baselines = naive_forecasts(series.y[:origin], runs, period)
    if period > 1:  # Until a whole season has passed, the best that this baseline can do is the last value.
        baselines.setdefault("seasonal naive", baselines["persistence"])
    labels = {
        "origin": origin,
        "step": (runs.ahead + 1).repeat(len(names)),
        "output": names * len(forecast),
        "time": series.index[runs.rows].repeat(len(names)),
    }
    values = {
        "truth": series.y[runs.rows],
        "forecast": forecast.mean,
        "lower": forecast.lower,
        "upper": forecast.upper,
        **baselines,
    }
    return pd.DataFrame(labels | {name: np.ravel(column) for name, column in values.items()})


def _run(place: str, job: Job) -> Outcome:
    try:
        return fit_and_forecast(job)
    except NeurolabError as error:
        raise type(error)(f"{place}: {error.args[0]}") from None


def _in_parallel(jobs: list[tuple[str, Job]], n_jobs: int | None) -> list[Outcome]:
    """The outcome of each job, which comes with the name that an error in it should show."""
    from joblib import Parallel, delayed

    with Progress("Fitting", len(jobs), "fit") as bar:
        outcomes = Parallel(n_jobs, return_as="generator")(delayed(_run)(*job) for job in jobs)
        return list(bar.over(outcomes))
