"""What the user asks of the forecast command, whichever way it runs, and the files that it may write."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neurolab_ro.cli.result_files import ResultFiles

FORECAST = "forecast.csv"
REPORT = "report.html"
MODEL = "model.npz"
BACKTEST = "backtest.csv"
VERDICTS = "verdicts.csv"
ALL_RESULTS = (FORECAST, REPORT, MODEL, BACKTEST, VERDICTS)


class Request(NamedTuple):
    """The options that do not concern the model."""

    file: Path | None
    inputs: list[str]
    steps: int | None
    level: float | list[float]
    jobs: int | None
    out: Path
    reading_options: dict[str, Any]
    """These are the values of the options that `file_options` gives a command."""

    def result_files(self, names: Sequence[str], kept: Sequence[str] = ()) -> ResultFiles:
        """Check that these results can be written. The command's others are outdated, unless `kept`."""
        outdated = [name for name in ALL_RESULTS if name not in [*names, *kept]]
        result_files = ResultFiles(self.out, names, self.file, outdated=outdated)
        result_files.check()
        return result_files
