"""The command that opens the playground."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from neurolab_ro.playground.parts_file import PartsFile

VIEWS = ["classes", "surface", "map", "hopfield", "digit", "control", "narx", "forecast"]
"""The playground's views are named here too, so that `--help` does not have to import Bokeh."""


@click.command()
@click.argument("view", type=click.Choice(VIEWS), default="classes")
@click.option(
    "--parts",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Run your own script whenever it is saved, and offer the neurons, layers and rules in it.",
)
@click.option("--rule", metavar="FILE:NAME", help="Do as --parts does, and begin with the rule of that name.")
@click.option("--port", type=int, help="Serve the page on this port. By default it is 8642, if that is free.")
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print its address.")
def playground(view: str, parts: Path | None, rule: str | None, port: int | None, browser: bool) -> None:
    """Open a page on which a network learns while you change things. Only this machine can reach it."""
    from neurolab_ro.playground.launch import serve
    from neurolab_ro.playground.parts_file import PartsFile, PartsSource

    if parts and rule:
        raise click.UsageError("Give either --parts or --rule. Each offers all the parts in its file.")
    source = PartsSource()
    if parts:
        source = PartsFile(parts)
    if rule:
        source = _file_with_rule(rule, view)
    with suppress(KeyboardInterrupt):
        serve(view, source, {}, port, browser).wait()


def _file_with_rule(location: str, view: str) -> "PartsFile":
    """Return the file in a location such as my_rules.py:oja, once it is known to hold a suitable rule."""
    from neurolab_ro.playground.launch import check_rule
    from neurolab_ro.playground.parts_file import PartsFile

    file, _, name = location.rpartition(":")  # The last colon is taken, since a Windows path has one too.
    source = PartsFile(Path(file), favourite=name)
    reading = source.read() if Path(file).is_file() else source.reading
    rule = reading.parts.by_name.get(f"your {name}")
    if rule is None:
        advice = f"{location} must name a Python file and a rule in it, as my_rules.py:oja."
        raise click.ClickException(f"{advice}\n{reading.error}".strip())
    check_rule(rule.value, view)
    return source
