"""Run a lecturer's homework file, and make sure that its exercises can be marked."""

import runpy
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from neurolab_ro.course.checking import draw_cases
from neurolab_ro.course.homework.authoring import Homework
from neurolab_ro.course.homework.tasks import CodeTask
from neurolab_ro.utils.errors import InputError, NeurolabError

ALONE_ADVICE = "The file must stand alone, since a copy of it is run when the homework is marked."


def load_homework(path: Path) -> Homework:
    """Run a Python file, and return the `Homework` that it calls `homework`."""
    homework = runpy.run_path(str(path), run_name="homework").get("homework")
    if not isinstance(homework, Homework):
        raise InputError('The file needs a line such as homework = nl.course.Homework("Title").')
    if not homework.tasks:
        raise InputError('The homework has no tasks. Add one, such as homework.by_hand("lms", points=2).')
    return homework


@contextmanager
def verified_homework(path: Path) -> Iterator[Homework]:
    """Yield a file's homework once every reference has passed its own tests.

    A copy runs in an empty folder, as it will when it marks. An error in it is reported with its line.
    """
    source = path.read_bytes()
    with TemporaryDirectory() as folder, chdir(folder):
        copy = Path(folder) / path.name
        copy.write_bytes(source)
        try:
            homework = load_homework(copy)
            for number, task in enumerate(homework.tasks, start=1):
                if isinstance(task, CodeTask):
                    _verify_exercise(number, task)
            yield homework
        except Exception as error:
            raise InputError(_describe_error(error, path, copy)) from error


def _verify_exercise(number: int, task: CodeTask) -> None:
    for case in draw_cases(task.exercise):
        if not isinstance(case, dict) or list(case) != task.arguments:
            raise InputError(
                f"The case function of task {number} must return a dictionary with the keys "
                f"{', '.join(task.arguments)}, in that order."
            )
    fault = task.find_fault(task.exercise.reference)
    if fault is not None:
        raise InputError(
            f"The reference {task.name} fails the tests of its own task {number}. It must return numbers, "
            f"the same ones every time, and keep its laws.\n{fault}"
        )


def _describe_error(error: Exception, path: Path, copy: Path) -> str:
    """Name the last line of the lecturer's file that led to an error, and the error."""
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(copy)
    ]
    place = f"{path}, line {lines[-1]}" if lines else str(path)
    if isinstance(error, NeurolabError):
        return f"{place}: {error}"
    advice = f". {ALONE_ADVICE}" if isinstance(error, ModuleNotFoundError | FileNotFoundError) else ""
    return f"{place}: {type(error).__name__}: {error}{advice}"
