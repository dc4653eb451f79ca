"""The command `neurolab-ro forecast`, which turns a file into forecasts, a report and a saved model."""

from pathlib import Path
from typing import Any

import click

from neurolab_ro.cli.forecasting.model_options import MODEL_OPTION_NAMES, ModelOptions, model_options
from neurolab_ro.cli.forecasting.option_types import NumberList, one_or_list
from neurolab_ro.cli.forecasting.request import Request
from neurolab_ro.cli.reading import file_options, split_names
from neurolab_ro.cli.result_files import out_option

DEFAULT_LEVEL = 0.9
"""The intervals should hold this share of the true values, as they do by default in Python."""
OPTIONS_THAT_FIT = (*MODEL_OPTION_NAMES, "by", "backtest", "jobs")
"""These options have a meaning only if a model is fitted, so they cannot go with --from."""


@click.command()
@file_options
@click.option(
    "--inputs", metavar="A,B", default="", help="These columns of numbers or categories drive the series."
)
@click.option("--by", metavar="A,B", default="", help="Forecast each series that these columns tell apart.")
@click.option(
    "--steps",
    type=click.IntRange(1),
    help="Forecast this many rows. By default it is a season or three cycles, from 12 to 100.",
)
@click.option(
    "--level",
    type=NumberList(click.FloatRange(0, 1, min_open=True, max_open=True)),
    metavar="SHARES",
    multiple=True,
    help=f"The intervals should hold these shares of the values, as in 0.8,0.95. By default {DEFAULT_LEVEL}.",
)
@model_options
@click.option(
    "--backtest",
    type=click.IntRange(1),
    metavar="N",
    help="Also fit afresh and forecast at N points of the past, and write backtest.csv.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Share the fits of --by or --backtest among N processes. By default, many series use every core.",
)
@click.option(
    "--from",
    "saved_model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="MODEL.npz",
    help="Forecast again with this saved model, after the new rows in FILE. Nothing is fitted.",
)
@out_option(default="forecast")
def forecast(
    file: Path | None,
    inputs: str,
    by: str,
    steps: int | None,
    level: tuple[list[float], ...],
    backtest: int | None,
    jobs: int | None,
    saved_model: Path | None,
    out: Path,
    **options: Any,
) -> None:
    """Forecast the series in FILE, or the bundled oxygen series.

    This writes forecast.csv, report.html and model.npz into the folder --out, where it replaces only its own
    unchanged results. With --inputs, the last rows that have inputs and no target are the future inputs. With
    --by, verdicts.csv takes the place of model.npz.
    """
    model = ModelOptions(**{name: options.pop(name) for name in MODEL_OPTION_NAMES})
    request = Request(
        file=file,
        inputs=split_names(inputs),
        steps=steps,
        level=one_or_list(level) if level else DEFAULT_LEVEL,
        jobs=jobs,
        out=out,
        reading_options=options,
    )
    if saved_model is not None:
        _refuse_options_that_fit()
        from neurolab_ro.cli.forecasting.saved_model import forecast_again

        forecast_again(request, saved_model)
        return

    keys = split_names(by)
    _check_combination(request, model, keys, backtest)
    if keys:
        from neurolab_ro.cli.forecasting.many_series import forecast_each_series

        forecast_each_series(request, model, keys)
    else:
        from neurolab_ro.cli.forecasting.one_series import forecast_one_series

        forecast_one_series(request, model, backtest)


def _refuse_options_that_fit() -> None:
    """Stop if the user gave an option that a saved model cannot follow."""
    context = click.get_current_context()
    for option in context.command.params:
        was_given = context.get_parameter_source(str(option.name)) != click.core.ParameterSource.DEFAULT
        if was_given and option.name in OPTIONS_THAT_FIT:
            flag = "/".join([*option.opts, *option.secondary_opts])
            raise click.UsageError(
                f"{flag} needs a new fit, and --from uses the saved model as it is. Leave {flag} out, or "
                "leave --from out and give the whole history."
            )


def _check_combination(request: Request, model: ModelOptions, keys: list[str], backtest: int | None) -> None:
    """Stop if some options cannot be used together, or one lacks another that it needs."""
    if model.u_lags and not request.inputs:
        raise click.UsageError("--u-lags gives the lags of the inputs. Name those with --inputs.")
    if keys and request.file is None:
        raise click.UsageError("--by names columns of a file. Name the file too.")
    if keys and backtest is not None:
        raise click.UsageError(
            "--backtest rolls along one series. Choose it with --where in place of --by. With --by, "
            "verdicts.csv has each series' errors on its test rows."
        )
