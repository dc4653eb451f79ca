"""These modules read a single cell: a name, a number, a gap, a date or a clock time."""
