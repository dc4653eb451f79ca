"""The settings of a view. Each is a short text, which stands in the page's address and in a control.

Texts come from the browser, so none is used as it is. It must be one of the options, or pass a parser.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from neurolab_ro.utils.errors import InputError

RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)
"""A slider for a learning rate stops at these. Each is about three times the one before it."""


@dataclass(frozen=True)
class Setting:
    """One setting. `parse` turns its text into the value that the view uses, or raises an InputError."""

    name: str
    default: str
    parse: Callable[[str], Any]
    restarts: bool = True
    """This says whether a change makes the view start afresh."""
    control: Literal["menu", "slider"] | None = None
    """A setting that has no control is changed by the view itself, after a click in a plot."""
    label: str = ""
    options: list[str] = field(default_factory=list)
    in_address: bool = True
    """A setting that belongs to an uploaded file stays out of the address, since the file is not in it."""


def menu(
    name: str, label: str, options: Mapping[str, Any], default: str | None = None, restarts: bool = True
) -> Setting:
    """Return a setting that is chosen from a menu. `options` gives the value for each text in the menu."""
    texts = list(options)
    parse = partial(_look_up, name, options)
    return Setting(name, default or texts[0], parse, restarts, "menu", label, texts)


def slider(name: str, label: str, numbers: Iterable[float], default: float, restarts: bool = True) -> Setting:
    """Return a setting that is chosen with a slider, which stops at these numbers."""
    options = {f"{number:g}": number for number in numbers}
    parse = partial(_look_up, name, options)
    return Setting(name, f"{default:g}", parse, restarts, "slider", label, list(options))


def _look_up(name: str, options: Mapping[str, Any], text: str) -> Any:
    if text not in options:
        raise InputError(f"The setting {name} cannot be {text!r}. Choose from {', '.join(options)}.")
    return options[text]
