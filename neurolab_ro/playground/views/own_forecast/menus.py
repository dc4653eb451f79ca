"""The menus that say how to read a file, and the rewording of advice so that it points to them.

The reader's messages advise a Python argument or an option of the command, as in "pass blanks='gap' (--blanks
gap)". The page has neither, so it names the menu that does the same, or else the command.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from neurolab_ro.playground.settings import Setting, menu

AUTOMATIC = "(automatic)"
NO_TIMES = "(none: count the rows)"
STEPS = (1, 2, 3, 6, 7, 12, 14, 24, 30, 36, 48, 52, 100, 168, 365)
"""These cover the usual numbers of hours, days, weeks and months."""


class Menu(NamedTuple):
    """A menu's label, and the value of each of its options after the first, which leaves the matter open."""

    label: str
    options: dict[str, Any]


MENUS = {
    "column": Menu("Column", {}),
    "time": Menu("Time column", {NO_TIMES: "none"}),
    "steps": Menu("Steps ahead", {str(steps): steps for steps in STEPS}),
    "day_first": Menu("Order in dates", {"day first": True, "month first": False}),
    "decimal": Menu("Decimal mark", {"point": ".", "comma": ","}),
    "blanks": Menu("Empty lines", {"gap": "gap", "skip": "skip"}),
    "repeats": Menu("Repeated times", {way: way for way in ("mean", "sum", "first", "last")}),
    "resample": Menu("Uneven times", {"average": True}),
    "ages": Menu("Times are ages", {"yes": True, "no": False}),
}

PHRASES = {
    "with day_first=True or False (--day-first or --month-first)": "in the menu Order in dates",
    "Pass --ages to": "Choose “yes” in the menu Times are ages to",
    "or --no-ages to": "or “no” to",
    "Leave --ages out": "Choose “no” in the menu Times are ages",
    "pass --time none": f"choose “{NO_TIMES}” in the menu Time column",
    "pass nonnegative=False, or --allow-negative": "use neurolab-ro forecast --allow-negative",
    "clean=True, or --clean": "--clean in the command neurolab-ro forecast",
    " All are listed in outliers_.": "",
}
"""These pieces of advice have a form of their own."""
RESAMPLE_HINT = re.compile(r"with --resample \S+(?=\. )")
OPTION_HINT = re.compile(
    r"(?P<verb>\b(?:[Pp]ass|set) )?\b(?P<name>[a-z_]+)=(?:'[^']*'|\{.*?\}|\[.*?\])? "
    r'\((?P<option>--[a-z-]+(?: (?P<value>"[^"]*"|[^)]*))?)\)'
)
"""This matches what the functions in the reader's `messages.py` write."""


def all_settings(labels: Sequence[str], numbers: Sequence[str]) -> list[Setting]:
    """Return the menus for a file whose columns have these labels. Those in `numbers` can be forecast."""
    options = {name: {AUTOMATIC: None} | entry.options for name, entry in MENUS.items()}
    options["column"] |= {label: label for label in numbers}
    # A time column is given by its position, because it might be called "none".
    options["time"] |= {label: position for position, label in enumerate(labels, start=1)}
    menus = [menu(name, entry.label, options[name]) for name, entry in MENUS.items()]
    return [replace(setting, in_address=setting.name == "steps") for setting in menus]


def reword(message: str) -> str:
    """Return a message of the library's, with its advice in terms of the page."""
    for phrase, replacement in PHRASES.items():
        message = message.replace(phrase, replacement)
    message = RESAMPLE_HINT.sub("by choosing “average” in the menu Uneven times", message)
    return OPTION_HINT.sub(_reword_hint, message)


def names_a_menu(message: str) -> bool:
    """Return whether a reworded message says that a menu is the way out."""
    return any(f"the menu {entry.label}" in message for entry in MENUS.values())


def _reword_hint(hint: re.Match[str]) -> str:
    entry = MENUS.get(hint["name"])
    if entry is None:
        verb = "use "
        advice = f"{hint['option']} in the command neurolab-ro forecast"
    else:
        choices = [text for text, value in entry.options.items() if value == hint["value"]]
        verb = "choose " if choices else "use "
        advice = f"“{choices[0]}” in the menu {entry.label}" if choices else f"the menu {entry.label}"
    if hint["verb"] is None:
        return advice
    return (verb.capitalize() if hint["verb"].istitle() else verb) + advice
