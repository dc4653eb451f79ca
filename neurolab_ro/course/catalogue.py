"""Find the lessons, and copy them into a student's folder."""

from dataclasses import dataclass
from pathlib import Path

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import FilePath

PARTS = {
    "The mathematics that you need": (30, 31, 32),
    "Neurons and the first learning rules": (1, 33, 2, 3, 4, 5),
    "Learning by gradient descent": (34, 35, 10, 36, 11, 12, 37),
    "Building your own parts": (38, 39, 40),
    "Learning without targets": (6, 7, 8, 41, 9),
    "The classic networks": (20, 21, 22, 23),
    "Forecasting a time series": (42, 13, 14, 15, 16, 17, 18, 19, 43),
    "Networks with memory": (24, 25, 26, 44),
    "Deep networks": (45, 46, 47),
    "Neural control": (48, 27, 28, 49, 50, 29),
}
"""These are the parts of the course, each with the numbers of its lessons, in the order of reading."""


@dataclass(frozen=True)
class Lesson:
    """One lesson's number, its title, and the script that holds it."""

    number: int
    title: str
    path: Path


def lessons() -> list[Lesson]:
    """Return all the lessons, in the order of their numbers. `parts` gives the order of reading."""
    paths = sorted(_lessons_folder().glob("[0-9][0-9]_*.py"))
    return [_read_lesson(path) for path in paths]


def parts() -> dict[str, list[Lesson]]:
    """Return the title of each part of the course with its lessons, all in the order of reading."""
    by_number = {lesson.number: lesson for lesson in lessons()}
    lessons_of_part = {}
    for title, numbers in PARTS.items():
        lessons_of_part[title] = [by_number[number] for number in numbers]
    return lessons_of_part


def find_lesson(name: str) -> Lesson:
    """Return the lesson that has this number, written as 4 or 04, or this file name."""
    all_lessons = lessons()
    for lesson in all_lessons:
        if name.lstrip("0") == str(lesson.number) or name in (lesson.path.stem, lesson.path.name):
            return lesson
    raise InputError(f"There is no lesson {name!r}. Give a number from 1 to {len(all_lessons)}.")


def copy_lessons(
    folder: FilePath, notebooks: bool = False, install_from: FilePath | None = None
) -> dict[Path, bool]:
    """Write each lesson into the folder as a script, or as a Jupyter notebook if `notebooks` is set.

    A notebook can be shown as slides. Where the library is missing, its first cell installs it from
    `install_from`, which is the path or URL of a wheel, or a git+https URL.

    A file that already exists stays as it is. The result says of each file whether it was written.
    """
    if install_from is not None and not notebooks:
        raise InputError("Only a notebook can install the library. Set notebooks=True as well.")
    was_written = {}
    for lesson in lessons():
        target = Path(folder) / lesson.path.name
        text = lesson.path.read_text(encoding="utf-8")
        if notebooks:
            from neurolab_ro.course.notebooks import notebook_text  # Importing jupytext is slow.

            target = target.with_suffix(".ipynb")
            text = notebook_text(text, install_from, folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("x", encoding="utf-8") as file:  # The mode "x" refuses a file that exists.
                file.write(text)
            was_written[target] = True
        except FileExistsError:
            was_written[target] = False
    return was_written


def _lessons_folder() -> Path:
    """Return the folder of the lessons. It is inside an installed package, and beside a checked-out one."""
    package = Path(__file__).parents[1]
    if (package / "lessons").is_dir():
        return package / "lessons"
    return package.parent / "lessons"


def _read_lesson(path: Path) -> Lesson:
    """Take the number from the file's name, and the title from its second line: "# # 4. The perceptron"."""
    number, _, _ = path.name.partition("_")
    heading = path.read_text(encoding="utf-8").splitlines()[1]
    _, _, title = heading.partition(". ")
    return Lesson(int(number), title, path)
