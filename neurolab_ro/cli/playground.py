"""The command that opens the playground."""

import runpy
from pathlib import Path
from typing import Any

import click

VIEWS = ["classes", "surface", "map", "hopfield", "narx"]
"""The playground's views are named here too, so that `--help` does not have to import matplotlib."""


@click.command()
@click.argument("view", type=click.Choice(VIEWS), default="classes")
@click.option(
    "--rule", metavar="FILE:NAME", help="Run your own script, and offer the rule of that name in it."
)
def playground(view: str, rule: str | None) -> None:
    """Open a window in which a network learns while you change things."""
    from neurolab_ro.cli.compile_notice import announce_compilation
    from neurolab_ro.playground import playground as open_playground

    users_rule = _load_rule(rule) if rule else None
    announce_compilation()
    open_playground(view, users_rule)


def _load_rule(location: str) -> Any:
    """Run the script in a location such as my_rules.py:oja, and return what it defines under that name."""
    file, _, name = location.rpartition(":")  # The last colon is taken, since a Windows path has one too.
    definitions = runpy.run_path(file) if Path(file).is_file() else {}
    rule = definitions.get(name)
    if rule is None:
        raise click.ClickException(
            f"{location} must name a Python file and a rule in it, as my_rules.py:oja."
        )
    return rule
