"""Read from a file the columns that a saved model was fitted on."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.cli.forecasting.request import Request
from neurolab_ro.cli.reading import read_columns, split_names
from neurolab_ro.forecast.columns import Columns
from neurolab_ro.forecast.record import OutputsAndInputs, Record
from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.io.reader.cells.words import normalize_name
from neurolab_ro.io.reader.tables.columns import require_numbers
from neurolab_ro.utils.errors import InputError


def refuse_inputs(inputs: list[str]) -> None:
    """Stop if the user names inputs for a model that has none."""
    if inputs:
        raise InputError(
            "The saved model has no inputs. Leave --inputs out, or leave --from out to fit anew."
        )


def read_rows(file: Path, request: Request, record: Record) -> OutputsAndInputs:
    """Return the file's outputs and inputs as two tables, under the names that the model knows them by."""
    options = dict(request.reading_options)
    output_names = _output_names(record.outputs, options.pop("column"))
    input_names = _input_names(record.inputs, request.inputs)
    # A file of future inputs needs no column for the series.
    optional = output_names if input_names else []
    table = _read_with_times(file, record, [*output_names, *input_names], optional=optional, **options)

    output_count = table.shape[1] - len(input_names)
    y = table.iloc[:, :output_count]
    u = table.iloc[:, output_count:]
    require_numbers(y, file.name)
    if output_count == 0:
        y = pd.DataFrame(np.nan, table.index, record.outputs.labels("y"))
    elif output_count < len(output_names):
        raise InputError(f"{file.name} must have values of all of {join_names(output_names)}, or of none.")
    y = y.set_axis(record.outputs.labels("y"), axis=1)
    y.attrs = table.attrs
    return OutputsAndInputs(y, u.set_axis(list(record.inputs.groups()), axis=1))


def _read_with_times(file: Path, record: Record, columns: list[str | None], **options: Any) -> pd.DataFrame:
    """Read the columns. A few rows may not show which holds the times, so the model's is tried first."""
    time_name = record.experiments[-1].index.name
    if options["time"] is None and isinstance(time_name, str):
        with_time: dict[str, Any] = options | {"time": time_name}
        # If the file has no such column, or has another fault, the second reading finds its way or says why.
        with suppress(InputError):
            return read_columns(file, columns, **with_time)
    return read_columns(file, columns, **options)


def _known_names(columns: Columns) -> list[str] | None:
    """Return the names of the model's columns, or None if it was fitted on values without names."""
    if columns.given_names:
        return columns.given_names
    if columns.names and all(isinstance(name, str) for name in columns.names):
        return columns.names
    return None


def _output_names(outputs: Columns, column: str | None) -> list[str | None]:
    """Return the file's columns that hold the outputs. None stands for its only other column of numbers."""
    known_names = _known_names(outputs)
    if column is None and known_names is not None:
        return list(known_names)
    if outputs.count == 1:
        return [column]
    given_names = split_names(column or "")
    if len(given_names) != outputs.count:
        raise InputError(
            f"The saved model has {outputs.count} outputs. Name them in order, with --column A,B."
        )
    return list(given_names)


def _input_names(inputs: Columns, given_names: list[str]) -> list[str]:
    """Return the file's columns that hold the inputs, in the model's order."""
    if inputs.count == 0:
        refuse_inputs(given_names)
        return []
    known_names = _known_names(inputs)
    if known_names is not None:
        are_the_known_ones = sorted(map(normalize_name, given_names)) == sorted(
            map(normalize_name, known_names)
        )
        if not given_names or are_the_known_ones:
            return known_names
        raise InputError(
            f"The saved model's inputs are {join_names(known_names)}, and others need a new fit. Leave "
            "--inputs out, or leave --from out."
        )
    if len(given_names) != inputs.count:
        raise InputError(
            f"The saved model has {inputs.count} input(s) without names. Name their columns in order, with "
            "--inputs."
        )
    return given_names
