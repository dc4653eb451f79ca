"""A trace as text, as HTML, as LaTeX and as a DataFrame."""

import html
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
Cell = list[list[str]]
"""The numbers of one entry as text, with a line for each neuron."""

HEADINGS = ("epoch", "sample", "layer")
SIGNALS = ("x", "v", "y", "slope", "d", "e", "δ")
SHOWN_ROWS, SHOWN_NUMBERS = 60, 8


@dataclass(repr=False, eq=False)
class Trace:
    """What `trace` returns. `table["Δw"]` is a column as an array, and `table["δ", 0]` is that of layer 0.

    Printing leaves out the middle of a long table or array. The exports and the columns are complete.
    """

    start: list[Row]
    """The weights before any update, which the table shows as epoch 0."""
    rows: list[Row]
    network: Network
    """The copy that was trained."""
    note: str = ""
    """Why the run ended early, if it did."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: str | tuple[str, int]) -> Array:
        name, layer = key if isinstance(key, tuple) else (key, None)
        rows = [row for row in self.rows if name in row and layer in (None, row["layer"])]
        if not rows:
            raise InputError(f"The trace has no {key!r}. Its columns are {', '.join(self.columns)}.")
        if name not in HEADINGS and len({row["layer"] for row in rows}) > 1:
            raise InputError(f"Several layers have {name}. Choose one, as [{name!r}, {rows[0]['layer']}].")
        values = [row[name] for row in rows]
        return np.hstack(values) if name in HEADINGS else np.array(values)

    @property
    def columns(self) -> list[str]:
        """The headings, then the signals, the changes, the weights and the rule's state."""
        rows = self.rows + self.start
        names = dict.fromkeys(name for row in rows for name in row)
        if len({row["layer"] for row in rows}) == 1:
            del names["layer"]
        first = [name for name in HEADINGS + SIGNALS if name in names]
        return first + sorted((name for name in names if name not in first), key=lambda name: name[0] != "Δ")

    def to_frame(self) -> "pd.DataFrame":
        """The updates, with a column for each number: `e`, or `x[0]` and `w[0,1]` where there are several."""
        import pandas as pd

        columns: dict[str, Any] = {}
        for name in self.columns if self.rows else ():
            if name in HEADINGS:
                columns[name] = [_heading(row[name]) for row in self.rows]
            else:
                columns |= _spread(name, [row.get(name) for row in self.rows])
        return pd.DataFrame(columns)

    def to_latex(self, digits: int = 4) -> str:
        """A `tabular` with `digits` significant digits. It needs no package."""
        names, digits = self.columns, check_integer("digits", digits)
        lines = [" & ".join(map(_latex_name, names)) + r" \\ \hline"]
        for row in self.start + self.rows:
            lines.append(" & ".join(_latex_cell(_cell(row, name, digits, None)) for name in names) + r" \\")
        return "\n".join([rf"\begin{{tabular}}{{{'r' * len(names)}}}", *lines, r"\end{tabular}"])

    def __repr__(self) -> str:
        head, *body = self._aligned()
        lines = ["  ".join(parts).rstrip() for row in body for parts in zip(*row, strict=True)]
        title = "  ".join(cell[0] for cell in head)
        return "\n".join([title.rstrip(), "─" * len(title), *lines, *self._remarks()])

    def _repr_html_(self) -> str:
        def line(row: list[list[str]], tag: str) -> str:
            style = "white-space: pre; font-family: monospace; vertical-align: top"
            texts = (html.escape("\n".join(cell).rstrip()) for cell in row)
            return "<tr>" + "".join(f'<{tag} style="{style}">{text}</{tag}>' for text in texts) + "</tr>"

        head, *body = self._aligned()
        rows, remarks = "".join(line(row, "td") for row in body), html.escape(" ".join(self._remarks()))
        return f"<table><thead>{line(head, 'th')}</thead><tbody>{rows}</tbody></table><p>{remarks}</p>"

    def _remarks(self) -> list[str]:
        cut = f"{SHOWN_ROWS} of {len(self)} rows are shown; to_frame() has them all."
        return [cut] * (len(self) > SHOWN_ROWS) + [self.note] * bool(self.note)

    def _aligned(self) -> list[list[list[str]]]:
        """The heading and the rows to show. A row's cells have equally many lines, each of its full width."""
        names = self.columns
        rows = self.start + _ends(self.rows, SHOWN_ROWS, None)
        cells = [[_cell(row, name, 4, SHOWN_NUMBERS) if row else [["…"]] for name in names] for row in rows]
        heights = [1, *(max(map(len, row)) for row in cells)]
        columns = [_align(name, column, heights) for name, *column in zip(names, *cells, strict=True)]
        return [list(row) for row in zip(*columns, strict=True)]


def _heading(value: Any) -> int | str:
    """An epoch, a layer or a sample; or the several samples of one update, as "0-3" or "5, 2"."""
    numbers = np.ravel(value).tolist()
    if len(numbers) == 1:
        return numbers[0]
    in_order = (np.diff(numbers) == 1).all()
    return f"{numbers[0]}-{numbers[-1]}" if in_order else ", ".join(map(str, _ends(numbers, 4, "…")))


def _ends(items: list[Any], most: int | None, gap: Any) -> list[Any]:
    """The items, with `gap` for the middle ones if there are too many."""
    return items if most is None or len(items) <= most else [*items[: most // 2], gap, *items[-most // 2 :]]


def _cell(row: Row, name: str, digits: int, most: int | None) -> Cell:
    if name not in row:
        return []
    if name in HEADINGS:
        return [[str(_heading(row[name]))]]
    lines = row[name].reshape(1 if name == "x" else len(row[name]), -1).tolist()
    texts = [[f"{value + 0.0:.{digits}g}" for value in line] for line in lines]  # −0 + 0 is 0
    return _ends([_ends(line, most, "…") for line in texts], most, ["…"])


def _align(name: str, cells: list[Cell], heights: list[int]) -> list[list[str]]:
    """A column under its name, with the numbers below one another, and vectors in brackets."""
    lines = [line for cell in cells for line in cell]
    widths = [max(map(len, numbers)) for numbers in zip_longest(*lines, fillvalue="")]
    frame = "[{}]" if len(widths) > 1 else "{}"
    texts = [[frame.format(" ".join(map(str.rjust, line, widths))) for line in cell] for cell in cells]
    width = max([len(name), *(len(text) for cell in texts for text in cell)])
    padded = [
        cell + [""] * (height - len(cell)) for cell, height in zip([[name], *texts], heights, strict=True)
    ]
    pad = str.ljust if len(widths) > 1 else str.rjust
    return [[pad(text, width) for text in cell] for cell in padded]


def _spread(name: str, entries: list[Array | None]) -> dict[str, Array]:
    """A column of arrays as columns of numbers. NaN stands where a layer has no such number."""
    shape = np.max([entry.shape for entry in entries if entry is not None], axis=0)
    block = np.full((len(entries), *shape), np.nan)
    for target, entry in zip(block, entries, strict=True):
        if entry is not None:
            target[tuple(map(slice, entry.shape))] = entry
    block = block.reshape(len(entries), *shape[shape != 1])
    labels = (f"[{','.join(map(str, index))}]" if index else "" for index in np.ndindex(block.shape[1:]))
    return {name + label: c for label, c in zip(labels, block.reshape(len(block), -1).T, strict=True)}


def _latex_name(name: str) -> str:
    symbol = {"δ": r"\delta", "slope": "f'(v)"}.get(name) or name.removeprefix("Δ").replace("_", r"\_")
    if len(name.removeprefix("Δ")) > 1 and name != "slope":
        symbol = rf"\mathrm{{{symbol}}}"
    return rf"$\Delta {symbol}$" if name[0] == "Δ" else f"${symbol}$"


def _latex_cell(cell: Cell) -> str:
    lines = [" & ".join(map(_latex_number, line)) for line in cell]
    if sum(map(len, cell)) <= 1:
        return "".join(f"${line}$" for line in lines)
    body = r" \\ ".join(lines)
    return rf"$\left[\begin{{array}}{{{'r' * len(cell[0])}}} {body} \end{{array}}\right]$"


def _latex_number(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return rf"{mantissa} \cdot 10^{{{int(exponent)}}}"
    text = text[0] + text[1:].replace("-", r"\mbox{--}")
    return text.replace("…", r"\dots").replace("inf", r"\infty").replace("nan", r"\mathrm{NaN}")
