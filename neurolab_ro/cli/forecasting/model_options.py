"""The options that describe the model, and the forecaster that they make."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import click

from neurolab_ro.cli.forecasting.option_types import (
    InputLags,
    Lags,
    NumberList,
    one_or_list,
    parse_input_lags,
    parse_lags,
)
from neurolab_ro.cli.reading import split_names, with_options

if TYPE_CHECKING:
    from neurolab_ro.forecast import Forecaster

MODELS = {
    "narx": "NARX",
    "classic": "NARX.classic",
    "tdnn": "TDNN",
    "fir": "FIR",
    "jordan": "Jordan",
    "elman": "Elman",
    "lstm": "LSTM",
    "gru": "GRU",
    "statespace": "StateSpace",
    "pipelined": "Pipelined",
}
"""Each choice of --model has this name in `neurolab_ro.forecast`, which is imported only when needed."""

_OPTIONS = [
    click.option(
        "--model",
        "model_name",
        type=click.Choice(list(MODELS)),
        default="narx",
        show_default=True,
        help="Fit this kind of network.",
    ),
    click.option(
        "--hidden", type=click.IntRange(0), help="Use this many hidden neurons. By default it is chosen."
    ),
    click.option(
        "--y-lags",
        type=parse_lags,
        metavar="LAGS",
        help="Read these past values of the series: 3 for the last three, or a list such as 1-3,12.",
    ),
    click.option(
        "--u-lags",
        type=parse_input_lags,
        metavar="[NAME=]LAGS",
        multiple=True,
        help="Read these past values of all inputs, or of the named one. 0 is the present value.",
    ),
    click.option(
        "--transform",
        type=click.Choice(["none", "sqrt", "log"]),
        help="Apply this function to the series first. By default it is chosen.",
    ),
    click.option(
        "--trend",
        type=click.Choice(["level", "change", "drift"]),
        help="Return to the known range, stay at new heights, or carry a trend on. By default it is chosen.",
    ),
    click.option(
        "--period",
        type=NumberList(click.FloatRange(1)),
        metavar="ROWS",
        multiple=True,
        help="The seasons have this many rows, as in 24,168; give 1 for none. By default they are found.",
    ),
    click.option(
        "--holidays", metavar="COUNTRY", help="Use the public holidays of this place, such as RO or ES-MD."
    ),
    click.option(
        "--dates",
        metavar="DAYS",
        multiple=True,
        help="These days are special, every year or once, as in 12-24,2024-03-08.",
    ),
    click.option(
        "--direct/--no-direct",
        default=None,
        help="Say whether to use networks that predict each step ahead directly. By default it is chosen.",
    ),
    click.option("--clean", is_flag=True, help="Treat suspected outliers as gaps. By default they are kept."),
    click.option(
        "--allow-negative", is_flag=True, help="Let a series that was never negative go below zero."
    ),
    click.option(
        "--time-budget",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help="Aim to spend no longer than this on each fit.",
    ),
    click.option(
        "--seed", type=click.IntRange(0), help="This decides the first weights. By default it is 0."
    ),
]


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that `ModelOptions` holds."""
    return with_options(command, _OPTIONS)


class ModelOptions(NamedTuple):
    """The values of the options that describe the model. One that was not given is None or empty."""

    model_name: str
    hidden: int | None
    y_lags: Lags | None
    u_lags: tuple[InputLags, ...]
    transform: str | None
    trend: str | None
    period: tuple[list[float], ...]
    holidays: str | None
    dates: tuple[str, ...]
    direct: bool | None
    clean: bool
    allow_negative: bool
    time_budget: float | None
    seed: int | None

    def make_model(self, input_names: Sequence[str], horizon: int | None) -> "Forecaster":
        """Return the forecaster. An option that was not given is left out, so the model keeps its default."""
        import neurolab_ro.forecast

        dates = [date.strip() for text in self.dates for date in split_names(text)]
        settings = {
            "horizon": horizon,
            "hidden": self.hidden,
            "y_lags": self.y_lags,
            "u_lags": _lags_of_inputs(self.u_lags, input_names),
            "transform": self.transform,
            "trend": self.trend,
            "period": one_or_list(self.period) if self.period else None,
            "holidays": self.holidays,
            "dates": dates if dates else None,
            "direct": self.direct,
            "clean": True if self.clean else None,
            "nonnegative": False if self.allow_negative else None,
            "time_budget": self.time_budget,
            "random_state": self.seed,
        }
        constructor = attrgetter(MODELS[self.model_name])(neurolab_ro.forecast)
        return constructor(**{name: value for name, value in settings.items() if value is not None})


MODEL_OPTION_NAMES = ModelOptions._fields


def _lags_of_inputs(
    options: Sequence[InputLags], input_names: Sequence[str]
) -> Lags | dict[str, Lags] | None:
    """Return the setting u_lags. Lags without a name serve every input that has none of its own."""
    lags_by_name: dict[str | None, Lags] = {}
    for option in options:
        name = None if option.name is None else _find_input(option.name, input_names)
        if name in lags_by_name:
            raise click.UsageError(
                f"--u-lags gives the lags of {name or 'all inputs'} twice. Give them once, as in 0,1,2."
            )
        lags_by_name[name] = [0] if option.lags == 0 else option.lags
    common_lags = lags_by_name.pop(None, None)
    if not lags_by_name:
        return common_lags
    each_input = {name: lags_by_name.get(name, common_lags) for name in input_names}
    return {name: lags for name, lags in each_input.items() if lags is not None}


def _find_input(wanted: str, input_names: Sequence[str]) -> str:
    """Return the file's own spelling of an input's name. As in --inputs, case and diacritics may differ."""
    from neurolab_ro.io.reader.cells.words import normalize_name

    if wanted in input_names:
        return wanted
    matches = [name for name in input_names if normalize_name(name) == normalize_name(wanted)]
    if len(matches) != 1:
        raise click.UsageError(f"--u-lags names {wanted!r}, and the inputs are {', '.join(input_names)}.")
    return matches[0]
