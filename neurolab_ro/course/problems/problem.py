"""What a problem to work by hand consists of."""

from dataclasses import dataclass

from neurolab_ro.tracing.tables import Trace


@dataclass(frozen=True)
class Problem:
    """One question, the numbers that it asks for, and the way to find them."""

    question: str
    """Plain sentences with mathematics between single dollar signs, valid in both Markdown and LaTeX."""
    answers: dict[str, float]
    """The numbers that are asked for, in order. Each label is short plain text."""
    working: str | Trace
    """The worked answer: a table, or text like the question's, with a blank line between its steps."""
