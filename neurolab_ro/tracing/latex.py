"""Writes a trace as a LaTeX `tabular` that needs no package."""

from neurolab_ro.tracing.cells import ELLIPSIS, Cell, Row, format_cell

SYMBOLS = {"δ": r"\delta", "δy": r"\delta_y", "slope": "f'(v)"}
"""These columns are not headed by their own names."""


def as_latex(names: list[str], rows: list[Row], digits: int) -> str:
    """Return the named columns of all the rows, with `digits` significant digits."""
    alignment = "r" * len(names)
    header = " & ".join(_latex_name(name) for name in names)
    lines = [r"\begin{tabular}{" + alignment + "}", header + r" \\ \hline"]
    for row in rows:
        cells = [_latex_cell(format_cell(row, name, digits, max_numbers=None)) for name in names]
        lines.append(" & ".join(cells) + r" \\")
    lines.append(r"\end{tabular}")
    return "\n".join(lines)


def _latex_name(name: str) -> str:
    """Return a column's name as mathematics. A single letter is italic, and a word is upright."""
    if name in SYMBOLS:
        return f"${SYMBOLS[name]}$"
    quantity = name.removeprefix("Δ")
    symbol = quantity.replace("_", r"\_")
    if len(quantity) > 1:
        symbol = r"\mathrm{" + symbol + "}"
    if name.startswith("Δ"):
        symbol = r"\Delta " + symbol
    return f"${symbol}$"


def _latex_cell(cell: Cell) -> str:
    """Return a single number as it is, and several as a matrix in square brackets."""
    if not cell:
        return ""
    lines = []
    for numbers in cell:
        lines.append(" & ".join(_latex_number(number) for number in numbers))
    body = r" \\ ".join(lines)
    column_count = len(cell[0])
    if len(cell) == 1 and column_count == 1:
        return f"${body}$"
    alignment = "r" * column_count
    return rf"$\left[\begin{{array}}{{{alignment}}} {body} \end{{array}}\right]$"


def _latex_number(text: str) -> str:
    """Return a number such as "1.5e-07", or a label such as "0-3", as mathematics."""
    if "e" in text:
        mantissa, exponent = text.split("e")
        return rf"{mantissa} \cdot 10^{{{int(exponent)}}}"
    # A hyphen in the first place is a minus sign. A later one is the dash in a range of samples.
    text = text[0] + text[1:].replace("-", r"\mbox{--}")
    text = text.replace(ELLIPSIS, r"\dots")
    text = text.replace("inf", r"\infty")
    return text.replace("nan", r"\mathrm{NaN}")
