"""Reading series from users' files.

`reading.py` holds the two public functions, and shows the steps in order:

1. `files.py` opens a text (`texts.py`), a workbook (`workbooks.py`) or a MATLAB file (`matlab.py`).
2. `layout.py` and `headers.py` find the table in it. `wide.py` turns a table whose times run across.
3. `rows.py` keeps the rows that were asked for, and `times.py` finds the time of each.
   `rollover.py` dates years and days that start part-way.
4. `columns.py` chooses the columns and reads their values. `interleaved.py` checks that each is one series.

The other files know how people spell numbers, gaps, dates and clock times.
"""

from neurolab_ro.io.reader.reading import read_series, read_table

__all__ = ["read_series", "read_table"]
