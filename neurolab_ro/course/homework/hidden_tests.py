"""What runs in the kernel beside a student's code, when nbgrader marks it."""

import sys
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NoReturn, TextIO

import numpy
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import publish_display_data

import neurolab_ro
from neurolab_ro.course.homework.authoring import Homework
from neurolab_ro.course.homework.folder import HomeworkFolder, Question, Record
from neurolab_ro.course.homework.loading import load_homework
from neurolab_ro.course.homework.tasks import CodeTask, find_fault_in_numbers

PASSED = "passed"
"""A test that has passed shows an output with this key in its metadata. No test earns points without it."""
MEMORY_LIMIT = 2 * 1024**3
"""A kernel may take this many bytes, so that a list that grows without end does not stop the machine."""


class WrongAnswer(AssertionError):
    """An answer failed its tests. The message is written for the student."""

    def _render_traceback_(self) -> list[str]:
        """Give IPython the message alone, since a traceback could quote the lecturer's file."""
        return str(self).splitlines()


def prepare_kernel(folder: str) -> None:
    """Load the homework before any of the student's code runs, and before any clock does."""
    _read(folder)
    shell = InteractiveShell.instance()
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # IPython's own would end the next cell.
    shell.user_ns.update(input=_refuse_input)
    shell.user_ns.update(np=numpy, nl=neurolab_ro)  # The cell that imports them may be gone, or may fail.
    shell.events.register("post_execute", partial(_restore_streams, sys.stdout, sys.stderr))
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit, and macOS may refuse it.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))


def run_hidden_tests(folder: str, student: str, task: int) -> None:
    """Raise WrongAnswer unless the notebook's answer to a task is right for this student's variant."""
    record, homework = _read(folder)
    question = record.variant_of(student).questions[task - 1]
    try:
        fault = _find_fault(question, homework)
    except (Exception, SystemExit) as error:
        fault = f"Testing the answer ended in {type(error).__name__}: {error}"
    if fault is not None:
        raise WrongAnswer(fault)
    publish_display_data({"text/plain": "The answer is right."}, metadata={PASSED: True})


def _find_fault(question: Question, homework: Homework) -> str | None:
    namespace = InteractiveShell.instance().user_ns
    if question.variable not in namespace:
        return f"The notebook does not define {question.variable}. Its cell is missing, or did not finish."
    answer = namespace[question.variable]
    task = homework.tasks[question.number - 1]
    if isinstance(task, CodeTask):
        return task.find_fault(answer)
    return find_fault_in_numbers(answer, question.answers)


def _refuse_input(prompt: str = "") -> NoReturn:
    raise EOFError("Nobody is there to answer input() while a notebook is marked.")


def _restore_streams(stdout: TextIO, stderr: TextIO) -> None:
    """Undo a cell's redirection of the output, which could leave the kernel unable to answer."""
    sys.stdout = stdout
    sys.stderr = stderr


@cache
def _read(root: str) -> tuple[Record, Homework]:
    folder = HomeworkFolder(Path(root))
    return folder.read_record(), load_homework(folder.source)
