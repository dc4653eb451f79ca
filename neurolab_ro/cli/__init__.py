"""The neurolab-ro command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

from typing import Any

import click

from neurolab_ro import __version__
from neurolab_ro.cli.course import lesson, lessons, playground, problems
from neurolab_ro.cli.describe import describe
from neurolab_ro.cli.forecast import forecast
from neurolab_ro.course.console import begin


class _Commands(click.Group):
    """Errors that are meant for the user print as a message, without a traceback."""

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except Exception as error:
            from neurolab_ro.utils.errors import NeurolabError

            if isinstance(error, NeurolabError | OSError):
                raise click.ClickException(str(error)) from None
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Neural networks for learning them."""
    begin()


for command in forecast, describe, lessons, lesson, problems, playground:
    main.add_command(command)
