"""Cut the trace of one update into narrow tables, which fit beside the diagram."""

import html

from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.playground.parts import Part
from neurolab_ro.rules.recursive import RecursivePredictionError
from neurolab_ro.tracing.cells import Row
from neurolab_ro.tracing.tables import SIGNAL_COLUMNS, Trace
from neurolab_ro.tracing.text_layout import as_html

STYLESHEET = """
    :host { overflow: auto; max-height: 58vh; width: 100%; font-size: 0.85em; }
    td, th { padding: 0 0.5em !important; }
    tbody tr { border-top: 1px solid #DDDDDD; }
    table { border-collapse: collapse; }
    section { display: inline-block; vertical-align: top; margin-right: 1.5em; }
    h4 { margin: 0.7em 0 0.2em; }
"""


def update_as_html(table: Trace, row: int, name: str, rule: Part) -> str:
    """Return the signals, the changes and the weights of the update for this row of the training set."""
    # Each later layer's x is the y of the one before it, and would make the table too wide.
    signals = [name for name in table.columns if name in SIGNAL_COLUMNS and name != "x"]
    inputs = ["x"] if "x" in table.columns else []
    changes = [name for name in table.columns if name.startswith("Δ")]
    weights = [name.removeprefix("Δ") for name in changes]
    sections = [
        _section("The input", inputs, table.rows[:1]),
        _section("The signals", signals, table.rows),
        _section("The changes", changes, table.rows),
        _section("The weights before", weights, table.start),
        _section("The weights after", weights, table.rows),
    ]
    tables = "".join(sections) or "<p>The rule has changed nothing.</p>"
    return f"<p>{html.escape(_introduction(row, name, rule))}</p>{tables}"


def _introduction(row: int, name: str, rule: Part) -> str:
    """Say whose update this is, and how it differs from those that the rule makes in an epoch."""
    text = f"This is the update by {name} for sample {row}, which has the red ring."
    if isinstance(rule.value, SampleRule | RecursivePredictionError):
        return text
    if not rule.has_setting("batch_size"):
        return f"{text} The rule is made for all samples at once, so fitting one alone may raise the loss."
    text += " δ is −∂E/∂v for E = e²/2."
    if rule.value.running and rule.value.batch_size != 1 and getattr(rule.value, "momentum", True):
        text += (
            " The rule remembers earlier updates, and forgets them when the batch size changes, so its first "
            "step here may be large. With a batch size of 1, it goes on from the epochs."
        )
    return text


def _section(heading: str, columns: list[str], rows: list[Row]) -> str:
    if not columns:
        return ""
    return f"<section><h4>{heading}</h4>{as_html(['layer', *columns], list(rows), remarks=[])}</section>"
