"""Cut the trace of one update into narrow tables, which fit beside the diagram."""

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


def update_as_html(table: Trace, row: int) -> str:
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
    return f"<p>This is the update for sample {row}, which has the red ring.</p>{tables}"


def _section(heading: str, columns: list[str], rows: list[Row]) -> str:
    if not columns:
        return ""
    return f"<section><h4>{heading}</h4>{as_html(['layer', *columns], list(rows), remarks=[])}</section>"
