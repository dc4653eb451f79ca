"""This reads a table of years by months, or of days by hours, as one long series."""

import re

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import PERIOD_MARKS, parts_of_year, with_first_years
from neurolab_ro.io.reader.cells.kinds import parse_year
from neurolab_ro.io.reader.cells.numbers import without_flag
from neurolab_ro.io.reader.cells.words import is_total
from neurolab_ro.io.reader.files.grids import Sheet
from neurolab_ro.io.reader.layouts.wide_headers import WideHeader
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.tables.rows import drop_rows
from neurolab_ro.io.reader.times.time_parts import numbered_unit

DEFAULT_SERIES_NAME = "value"
"""This is the name of a series that has none, such as the one in a table of years by months."""
_SPAN_OF_YEARS = re.compile(r"\d{4} ?[-–] ?\d{4}")
"""This matches a label such as 1991-2020, which a climate's normal values have."""


def stack_rows(columns: Columns, header: WideHeader, position: int) -> Sheet:
    """Return one series, whose times join those of the header to the parts in the column at `position`."""
    sheet = columns.sheet
    unit = numbered_unit(columns, position)
    labels = [_time_label(text, header, unit) for text in columns.texts(position).fillna("")]
    drop_rows(sheet, np.array([not label for label in labels]), "that have no time of their own")
    labels = [label for label in labels if label]
    times = []
    for label in labels:
        for header_time in header.times.values():
            times.append(_join_time(label, header_time, header))

    # If the rows' times repeat, the other labels tell the series apart, and must stay.
    keys = []
    if len(set(labels)) < len(labels):
        keys = [key for key in header.label_positions if key != position]
    cells = sheet.cells
    values_per_row = len(header.times)
    key_columns = [cells[key].ffill().to_numpy().repeat(values_per_row) for key in keys]
    values = cells[list(header.times)].to_numpy().ravel()
    new_columns = dict(enumerate([times, *key_columns, values]))
    table = pd.DataFrame(new_columns, index=cells.index.repeat(values_per_row), dtype=object)
    names = [["date", *sheet.names[position]], *(sheet.names[key] for key in keys), [DEFAULT_SERIES_NAME]]
    sheet.notes.append("The rows and the columns each give a part of the time, and were read as one series.")
    return Sheet(table, names, sheet.style, sheet.notes, is_padded=True)


def _join_time(row_label: str, header_time: str, header: WideHeader) -> str:
    """Return the time of one value, with the year or the date first, as in "2020 M1"."""
    if header.needs:
        return f"{row_label} {header_time}"
    year = parse_year(header_time)
    if year is None:  # It is a split year such as 2018/19.
        return f"{header_time} {row_label}"
    return f"{year} {row_label}"


def _time_label(text: str, header: WideHeader, unit: str | None) -> str:
    """Return a row's part of the time, ready to be joined to the header's. A total or a remark has none."""
    text = without_flag(text).removesuffix(".0")
    if header.needs:
        is_span = _SPAN_OF_YEARS.fullmatch(text) and not with_first_years([text])
        has_year_or_date = re.search(r"\d{4}|\d[-/.]\w+[-/.]\d", text)
        return text if has_year_or_date and not is_span and not is_total(text) else ""
    if unit is not None and text.isdecimal():
        return PERIOD_MARKS[unit] + text
    is_time = not is_total(text) and any(parts_of_year([text], every_language=True))
    return text if is_time else ""
