"""This package reads series from users' files.

Start with `_read` in `reading.py`, which takes a file through these steps.

1. **From bytes to rows** (`files/`). `decoding.py` turns bytes into text, `separators.py` finds what parts
   its cells, and `text_files.py` splits it. `workbooks.py` and `formulas.py` read a spreadsheet. Either way,
   the result is a `Grid` (`grids.py`), which holds every row of the file. `matlab.py` needs no step 2.

2. **From rows to a table** (`layouts/`). In most files the series run down the columns. `row_pattern.py`
   learns what a row of data looks like, `tall.py` finds the first and the last, and `tall_headers.py` names
   the columns. If `wide_headers.py` finds times running across instead, `wide.py` turns the table, by
   `transposing.py` or `stacking.py`. The result is a `Sheet`, whose cells are still as they were written.

3. **The rows that are wanted** (`tables/`). `rows.py` applies `where` and skips totals. From here on, the
   sheet is examined through `Columns` (`columns.py`).

4. **The time of each row** (`times/`). `time_columns.py` finds the column of times, and `time_parts.py` the
   months or hours beside it. `row_times.py` hands them to `dates.py` (with `days.py` and `periods.py`),
   `numeric_times.py` (with `packed_dates.py`) or `times_of_day.py`. `rollover.py`, `jitter.py` and `zones.py`
   then correct years that start in April, times such as 00:59:59.997, and time zones.

5. **The values** (`tables/`). `number_columns.py` reads the numbers, and `gap_codes.py` makes gaps of codes
   such as −999. `repeats.py` and `interleaved.py` check that the rows are one series and not several.
   If the user asks for all the series of a long table, `long_tables.py` tells them apart.

6. **The result** (`reading.py`). The rows are sorted by time, and `read_series` returns the one column.

Every step uses `cells/`, which knows how people write a single name, number, gap, date or clock time.

No step guesses in silence. What it skips or assumes, it adds to the sheet's `notes`, which the user sees in
the result's description. Where a file can be read in two ways, it raises an `InputError` that names the
option to give. Those messages begin in lower case, because `read_table` puts the file's name before them.
"""

from neurolab_ro.io.reader.reading import read_series, read_table

__all__ = ["read_series", "read_table"]
