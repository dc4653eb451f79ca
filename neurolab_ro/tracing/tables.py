"""The table that `trace` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.tracing.cells import LABEL_COLUMNS, Row, omit_middle
from neurolab_ro.tracing.frames import as_frame
from neurolab_ro.tracing.latex import as_latex
from neurolab_ro.tracing.text_layout import as_html, as_text
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    import pandas as pd

SIGNAL_COLUMNS = ("x", "v", "y", "slope", "output", "d", "e", "δ", "δy")
"""The signals are shown in this order, which is the order in which they are computed by hand."""
SHOWN_ROWS = 60
"""A printed trace shows at most so many updates, half from its start and half from its end."""


@dataclass(repr=False, eq=False)
class Trace:
    """A table of updates. `table["Δw"]` is a column as an array, and `table["δ", 0]` is that of layer 0.

    Printing leaves out the middle of a long table or array. The exports and the columns are complete.
    """

    start: list[Row]
    """The weights before any update, which the table shows as epoch 0."""
    rows: list[Row]
    """A row for each update and each layer that took part in it."""
    network: Network
    """The copy of the network that was trained."""
    note: str = ""
    """Why the run ended early, if it did."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: str | tuple[str, int]) -> Array:
        """Return the column of this name, or for the pair (name, layer) that layer's share of the column."""
        if isinstance(key, tuple):
            name, layer = key
            rows = [row for row in self.rows if name in row and layer in (None, row["layer"])]
        else:
            name = key
            rows = [row for row in self.rows if name in row]
        if not rows:
            raise InputError(f"The trace has no {key!r}. Its columns are {', '.join(self.columns)}.")
        entries = [row[name] for row in rows]
        if name in LABEL_COLUMNS:
            return np.hstack(entries)
        if _count_layers(rows) > 1:
            raise InputError(f"Several layers have {name}. Choose one, as [{name!r}, {rows[0]['layer']}].")
        return np.array(entries)

    @property
    def columns(self) -> list[str]:
        """The columns' names: first the labels, then the signals, the changes, the weights and the state."""
        rows = self.rows + self.start
        all_names = [name for row in rows for name in row]
        names = list(dict.fromkeys(all_names))  # This drops the repeats, and keeps the order.
        if _count_layers(rows) == 1:
            names.remove("layer")
        labels_and_signals = [name for name in LABEL_COLUMNS + SIGNAL_COLUMNS if name in names]
        changes = [name for name in names if name.startswith("Δ")]
        weights_and_state = [name for name in names if name not in labels_and_signals + changes]
        return labels_and_signals + changes + weights_and_state

    def to_frame(self) -> "pd.DataFrame":
        """Return the updates with a column for each number, such as `e`, `x[0]` or `w[0,1]`."""
        return as_frame(self.columns, self.rows)

    def to_latex(self, digits: int = 4) -> str:
        """Return a LaTeX `tabular` with `digits` significant digits. It needs no package."""
        return as_latex(self.columns, self.start + self.rows, check_integer("digits", digits))

    def __repr__(self) -> str:
        return as_text(self.columns, self._shown_rows(), self._remarks())

    def _repr_html_(self) -> str:
        return as_html(self.columns, self._shown_rows(), self._remarks())

    def _shown_rows(self) -> list[Row | None]:
        """Return the rows to print. None stands for those that are left out."""
        return [*self.start, *omit_middle(self.rows, SHOWN_ROWS, None)]

    def _remarks(self) -> list[str]:
        """Return the sentences to print under the table."""
        remarks = []
        if len(self) > SHOWN_ROWS:
            remarks.append(f"{SHOWN_ROWS} of {len(self)} rows are shown; to_frame() has them all.")
        if self.note:
            remarks.append(self.note)
        return remarks


def _count_layers(rows: list[Row]) -> int:
    return len({row["layer"] for row in rows})
