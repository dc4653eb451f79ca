"""Prepare the console, so that the lessons and the command can print on any of them."""

import io
import sys


def begin() -> None:
    """Make the console print ? for a letter that it lacks, in place of raising an error.

    A pipe on Windows, for example, has no Δ or ș.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
