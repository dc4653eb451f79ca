"""The neurolab-ro command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

import atexit
import gc
from typing import Any

import click

from neurolab_ro import __version__
from neurolab_ro.cli.classify import classify
from neurolab_ro.cli.course import lesson, lessons
from neurolab_ro.cli.describe import describe
from neurolab_ro.cli.forecast import forecast
from neurolab_ro.cli.homework import homework
from neurolab_ro.cli.playground import playground
from neurolab_ro.cli.problems import problems
from neurolab_ro.course.console import begin

OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""Python looks for garbage after this many new objects. Its own limit of 700 makes large imports slow."""


class _GroupWithPlainErrors(click.Group):
    """A group of commands in which an error that is meant for the user is printed without a traceback."""

    def invoke(self, context: click.Context) -> Any:
        """Run the subcommand. An error of any other kind is a bug, and keeps its traceback."""
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # A reader such as `head` has stopped reading, and click ends quietly on that.
        except Exception as error:
            from neurolab_ro.utils.errors import NeurolabError

            if isinstance(error, NeurolabError | OSError):
                raise click.ClickException(str(error)) from None
            raise


@click.group(
    cls=_GroupWithPlainErrors,
    commands=[forecast, classify, describe, lessons, lesson, problems, homework, playground],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def main() -> None:
    """Learn how neural networks work, and forecast and classify with them."""
    begin()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # At its exit, Python would spend 0.3 s in searching for garbage that the system is about to free anyway.
    atexit.register(gc.freeze)
