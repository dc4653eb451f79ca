"""Turns the entries of a trace into text. The printed table and the LaTeX one are made of these cells."""

from typing import Any

import numpy as np

Row = dict[str, Any]
"""One row of a trace. It maps a column's name to its entry, and lacks the columns that do not apply to it."""
Cell = list[list[str]]
"""One entry as text. It has a line for each neuron, and each line is a list of numbers."""

LABEL_COLUMNS = ("epoch", "sample", "layer")
"""These columns say which update a row belongs to. All others hold arrays of floats."""
MAX_LISTED_SAMPLES = 4
"""The label of a shuffled batch names at most so many of its samples."""
ELLIPSIS = "…"


def format_label(value: Any) -> int | str:
    """Return an epoch, a layer or a sample as a number, and several samples as "0-3" or as "5, 2"."""
    numbers = np.ravel(value).tolist()
    if len(numbers) == 1:
        return numbers[0]
    are_consecutive = (np.diff(numbers) == 1).all()
    if are_consecutive:
        return f"{numbers[0]}-{numbers[-1]}"
    listed = omit_middle(numbers, MAX_LISTED_SAMPLES, ELLIPSIS)
    return ", ".join(str(number) for number in listed)


def omit_middle(items: list[Any], max_items: int | None, marker: Any) -> list[Any]:
    """Return the items. If there are more than `max_items`, an even number, a marker replaces the middle."""
    if max_items is None or len(items) <= max_items:
        return items
    half = max_items // 2
    return [*items[:half], marker, *items[-half:]]


def format_cell(row: Row, name: str, digits: int, max_numbers: int | None) -> Cell:
    """Return a row's entry as text, with at most `max_numbers` lines and as many numbers in a line."""
    if name not in row:
        return []
    if name in LABEL_COLUMNS:
        return [[str(format_label(row[name]))]]
    # The input is written on one line, as a row of weights is. Everything else has a line for each neuron.
    line_count = 1 if name == "x" else len(row[name])
    values = row[name].reshape(line_count, -1) + 0.0  # Adding zero turns −0 into 0.
    lines = []
    for numbers in values.tolist():
        texts = [f"{number:.{digits}g}" for number in numbers]
        lines.append(omit_middle(texts, max_numbers, ELLIPSIS))
    return omit_middle(lines, max_numbers, [ELLIPSIS])
