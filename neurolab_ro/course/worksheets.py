"""Worksheets of random problems to work by hand, with their worked answers."""

from collections.abc import Iterable, Sequence

from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.problems import DEFAULT_TOPICS, TOPICS, WEEKS, Problem
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_random_state

LATEX_DIGITS = 6
"""A typeset answer shows this many digits. With fewer, a student could not check exact arithmetic."""
LATEX_PREAMBLE = "\\documentclass{article}\n\\usepackage{graphicx}\n\\begin{document}"


def worksheet(
    topics: Iterable[str] = (),
    count: int | None = None,
    form: str = "markdown",
    answers: bool = True,
    random_state: Seed = 0,
    week: int | None = None,
) -> str:
    """Return the text of a worksheet of problems to work by hand.

    - `topics` are taken in turn. By default they are "perceptron", "lms", "hebb", "oja", "competitive" and
      "backprop". `neurolab_ro.course.problems.TOPICS` has them all, and `neurolab-ro problems --list` prints
      them.
    - `week`, from 1 to 28, takes the topics of that week of the syllabus instead.
    - `count` is the number of problems. By default it is six, or one for each topic of the `week`.
    - `form` is "markdown", or "latex" for a whole document.
    - `answers` says whether worked answers follow the problems.
    - The same `random_state` gives the same problems, with or without the answers.
    """
    names = _choose_topics(topics, week)
    if count is None:
        count = len(DEFAULT_TOPICS if week is None else names)
    check_choice("form", form, ["markdown", "latex"])
    draw = EasyNumbers(check_random_state(random_state))

    problems = []
    for k in range(check_integer("count", count)):
        name = names[k % len(names)]
        problems.append(TOPICS[name](draw))
    if form == "markdown":
        paragraphs = _markdown_paragraphs(problems, answers)
    else:
        paragraphs = _latex_paragraphs(problems, answers)
    return "\n\n".join(paragraphs) + "\n"


def _choose_topics(topics: Iterable[str], week: int | None) -> Sequence[str]:
    """Return the names of the topics that were asked for, by name or by week."""
    names = [topics] if isinstance(topics, str) else list(topics)
    if week is not None and names:
        raise InputError("Both topics and a week were given. A week has its own topics, so give only one.")
    if week is not None:
        return WEEKS[check_integer("week", week, most=max(WEEKS))]
    for name in names:
        check_choice("Each topic", name, TOPICS)
    return names or DEFAULT_TOPICS


def _markdown_paragraphs(problems: list[Problem], with_answers: bool) -> list[str]:
    """Return the headings, questions and answers in Markdown."""
    paragraphs = []
    for number, problem in enumerate(problems, start=1):
        paragraphs.append(f"## Problem {number}")
        paragraphs.append(problem.question)
    if with_answers:
        for number, problem in enumerate(problems, start=1):
            paragraphs.append(f"## Answer {number}")
            paragraphs.append(_markdown_working(problem.working))
    return paragraphs


def _latex_paragraphs(problems: list[Problem], with_answers: bool) -> list[str]:
    """Return the parts of a LaTeX document. The answers begin on a new page."""
    paragraphs = [LATEX_PREAMBLE]
    for number, problem in enumerate(problems, start=1):
        paragraphs.append(rf"\section*{{Problem {number}}}")
        paragraphs.append(problem.question)
    if with_answers:
        paragraphs.append(r"\newpage")
        for number, problem in enumerate(problems, start=1):
            paragraphs.append(rf"\section*{{Answer {number}}}")
            paragraphs.append(_latex_working(problem.working))
    paragraphs.append(r"\end{document}")
    return paragraphs


def _markdown_working(working: str | Trace) -> str:
    """Return a worked answer in Markdown. A trace keeps its columns in a block of plain text."""
    if isinstance(working, str):
        return working
    return f"```text\n{working}\n```"


def _latex_working(working: str | Trace) -> str:
    """Return a worked answer in LaTeX. A trace is scaled to the width of the page."""
    if isinstance(working, str):
        return working.replace("\n\n", "\n\n\\noindent ")
    return r"\resizebox{\linewidth}{!}{" + working.to_latex(LATEX_DIGITS) + "}"
