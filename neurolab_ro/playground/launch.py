"""Open the playground: in a notebook's cell if there is one, and otherwise in a browser."""

import sys
import threading
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from neurolab_ro.core.rule import Rule
from neurolab_ro.playground.page.server import Server
from neurolab_ro.playground.parts import is_a
from neurolab_ro.playground.parts_file import PartsFile, PartsSource
from neurolab_ro.playground.views import VIEWS, view_class
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.notebooks import in_notebook
from neurolab_ro.utils.types import FilePath
from neurolab_ro.utils.validation import check_choice, check_integer

LARGEST_PORT = 65535


def playground(
    view: str = "classes",
    rule: Any = None,
    block: bool = True,
    *,
    parts: FilePath | None = None,
    settings: Mapping[str, Any] | None = None,
    port: int | None = None,
    browser: bool = True,
) -> Server | None:
    """Open one of the views. `neurolab_ro.plots.playground` describes the arguments."""
    check_choice("view", view, VIEWS)
    source = _source_of_parts(view, rule, parts)
    texts = _checked_texts(view, source, settings or {})
    if in_notebook() and "spyder_kernels" not in sys.modules:  # Spyder's console shows no widgets.
        from neurolab_ro.playground.page.notebook import (
            show_in_notebook,
        )  # Only a notebook waits for IPython.

        show_in_notebook(view, source, texts)
        return None
    server = serve(view, source, texts, port, browser)
    if block:
        server.wait(until_closed=True)
    return server


def serve(
    view: str, source: PartsSource, texts: Mapping[str, str], port: int | None, browser: bool
) -> Server:
    """Start the server, say where it is, and perhaps open the view in a browser."""
    if port is not None:
        check_integer("port", port, 0, LARGEST_PORT)
    server = Server(source, port)
    address = f"{server.url}?{urlencode({'view': view, **texts})}"
    print(f"The playground is at {address}\nPress Ctrl+C here to stop it.", flush=True)
    if browser:
        # For some browsers, this call lasts as long as their window does.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    return server


def check_rule(rule: Any, view: str) -> None:
    """Raise an error unless this is a rule, or the class of one, that suits the view."""
    if not is_a(Rule, rule):
        raise PartError(f"{rule!r} is not a rule. Make one with @nl.local_rule.")
    if rule.supervised != view_class(view).supervised:
        suitable_view = "classes" if rule.supervised else "map"
        raise PartError(f"This rule suits the view {suitable_view}, and not {view}.")


def _source_of_parts(view: str, rule: Any, path: FilePath | None) -> PartsSource:
    if path is None:
        if rule is not None:
            check_rule(rule, view)
        return PartsSource(rule)
    if rule is not None:
        raise InputError("Give either rule or parts. To have both, put the rule into the file of parts.")
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}. parts must name a Python file with parts of your own.")
    return PartsFile(Path(path))


def _checked_texts(view: str, source: PartsSource, settings: Mapping[str, Any]) -> dict[str, str]:
    """Return the settings as they would stand in the address. Raise an error if the view refuses one."""
    texts = {}
    if settings:
        trial = view_class(view)(source.read().parts, perform=lambda action: None)
        for name, value in settings.items():
            check_choice("The name of a setting", name, trial.declared)
            texts[name] = f"{value:g}" if isinstance(value, float) else str(value)
            trial.assign(name, texts[name])
    return texts
