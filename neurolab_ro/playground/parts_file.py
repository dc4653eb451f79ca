"""Read the student's own parts from a Python file, and read them again whenever it is saved.

The file is named when the playground starts. Nothing that comes from the browser can name another.
"""

import linecache
import runpy
import threading
import traceback
from pathlib import Path
from typing import Any, NamedTuple

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule
from neurolab_ro.playground.parts import OwnParts, Part, is_a
from neurolab_ro.utils.errors import NeurolabError


class Reading(NamedTuple):
    """What came of running the file. After an error, the parts are those of the last run that worked."""

    parts: OwnParts
    error: str = ""
    saved_at: int | None = None


class PartsSource:
    """Gives the views parts that never change: none at all, or a rule that was passed from Python."""

    path: Path | None = None

    def __init__(self, rule: Any = None) -> None:
        parts = OwnParts()
        if rule is not None:
            by_name = {"your rule": Part(rule, "my_rule")}
            parts = OwnParts(by_name, ("# my_rule is the rule that you gave to the playground.",))
        self.reading = Reading(parts)

    def has_changed_since(self, reading: Reading) -> bool:
        """Tell whether `read` would now give something else than this."""
        return False

    def read(self) -> Reading:
        """Return the parts as they are now."""
        return self.reading


class PartsFile(PartsSource):
    """Gives the views the parts in a file. The one that has the name `favourite` comes first in its menu."""

    path: Path

    def __init__(self, path: Path, favourite: str | None = None) -> None:
        self.path = path.resolve()
        self.favourite = favourite
        self.reading = Reading(OwnParts())
        self._lock = threading.Lock()  # Several tabs may ask at once, and the file should run only once.

    def has_changed_since(self, reading: Reading) -> bool:
        saved_at = self._saved_at()
        return saved_at is not None and saved_at != reading.saved_at

    def read(self) -> Reading:
        with self._lock:
            if self.has_changed_since(self.reading):
                self.reading = self._run()
            return self.reading

    def _saved_at(self) -> int | None:
        """Return when the file was last saved. Some editors remove it for a moment while they save it."""
        try:
            return self.path.stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def _run(self) -> Reading:
        saved_at = self._saved_at()
        linecache.checkcache(str(self.path))  # Otherwise errors would quote the file's earlier lines.
        try:
            definitions = runpy.run_path(str(self.path))
        except (Exception, SystemExit) as error:
            return Reading(self.reading.parts, describe_error(error, self.path), saved_at)

        names = [name for name, value in definitions.items() if self._is_offered(name, value)]
        names.sort(key=lambda name: name != self.favourite)
        by_name = {f"your {name}": Part(definitions[name], f"own[{name!r}]") for name in names}
        preamble = ("from runpy import run_path", f"own = run_path({str(self.path)!r})")
        error_text = ""
        if not names:
            error_text = (
                f"{self.path.name} defines no neuron, layer or rule. "
                "Write one with @nl.neuron, @nl.layer, @nl.gradient_rule or @nl.local_rule."
            )
        return Reading(OwnParts(by_name, preamble), error_text, saved_at)

    def _is_offered(self, name: str, value: Any) -> bool:
        """Tell whether this is a part. Those that the file has only imported from the library are not."""
        if not any(is_a(kind, value) for kind in (Neuron, Layer, Rule)):
            return False
        if name == self.favourite:
            return True
        if isinstance(value, Neuron):
            return not value.function.__module__.startswith("neurolab_ro.")
        return not (isinstance(value, type) and value.__module__.startswith("neurolab_ro."))


def describe_error(error: BaseException, own_file: Path | None) -> str:
    """Return an error in words. If it arose in the student's own file, quote the line."""
    description = str(error)
    if not isinstance(error, NeurolabError):
        description = "".join(traceback.format_exception_only(error)).rstrip()
    frames = traceback.extract_tb(error.__traceback__)
    own_frames = [frame for frame in frames if Path(frame.filename) == own_file]
    if own_file is None or not own_frames:
        return description
    frame = own_frames[-1]
    return f"Line {frame.lineno} of {own_file.name}: {frame.line}\n{description}"
