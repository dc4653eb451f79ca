"""Reading saved files that hold a value under another name than the one that the code uses."""

from typing import Any


def with_current_names(saved: dict[str, Any], current_names: dict[str, str]) -> dict[str, Any]:
    """Return the saved values, with each name that appears in `current_names` replaced by its entry there.

    >>> with_current_names({"transform": "log", "period": 12}, {"transform": "kind"})
    {'kind': 'log', 'period': 12}
    """
    return {current_names.get(name, name): value for name, value in saved.items()}
