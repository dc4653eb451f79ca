"""Your own data is a data set too, so the two readers of `io` can also be found here."""

from neurolab_ro.io.reader import read_series, read_table

__all__ = ["read_series", "read_table"]
