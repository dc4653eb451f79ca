"""Write tables as CSV files in which a user's text stays text."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

FORMULA = re.compile(r"[=@].|[-+](?![\d.,]*$)")
"""A spreadsheet would run a cell that starts like this as a formula. A signed number is harmless."""


def as_plain_text(cell: object) -> object:
    """Return a cell, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def csv_bytes(table: "pd.DataFrame") -> bytes:
    """Return a table without its index as a CSV file, in which a spreadsheet finds no formula."""
    import pandas as pd

    columns = []
    for _, column in table.items():
        may_hold_text = column.dtype.kind in "OUT"
        columns.append(column.map(as_plain_text) if may_hold_text else column)
    plain_table = pd.concat(columns, axis=1).rename(columns=as_plain_text)
    return plain_table.to_csv(index=False, lineterminator="\n").encode()


def forecast_csv(table: "pd.DataFrame") -> bytes:
    """Return the content of forecast.csv, given the table from a forecast's `to_frame`."""
    if table.columns.nlevels > 1:  # Several outputs share one line of headers.
        table = table.set_axis([" ".join(levels) for levels in table.columns], axis=1)
    return csv_bytes(table.rename_axis("time").reset_index())
