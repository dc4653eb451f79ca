"""Where the lessons are, and copying them out."""

from dataclasses import dataclass
from pathlib import Path

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import FilePath

_PACKAGE = Path(__file__).parents[1]
FOLDER = (
    _PACKAGE / "lessons" if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent / "lessons"
)  # or a checkout's


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    path: Path


def lessons() -> list[Lesson]:
    """All the lessons, in order."""
    paths = sorted(FOLDER.glob("[0-9][0-9]_*.py"))
    headings = (path.read_text(encoding="utf-8").splitlines()[1] for path in paths)
    return [
        Lesson(int(path.name[:2]), heading.partition(". ")[2], path)
        for path, heading in zip(paths, headings, strict=True)
    ]


def find(name: str) -> Lesson:
    """The lesson with this number, as 4 or 04, or this file name."""
    known = lessons()
    for lesson in known:
        if name.lstrip("0") == str(lesson.number) or name in (lesson.path.stem, lesson.path.name):
            return lesson
    raise InputError(f"There is no lesson {name!r}. Give a number from 1 to {len(known)}.")


def copy_lessons(folder: FilePath, notebooks: bool = False) -> dict[Path, bool]:
    """Write each lesson into the folder, as a script or a notebook. An existing file stays as it is.

    The result says of each file whether it was written.
    """
    Path(folder).mkdir(parents=True, exist_ok=True)
    written = {}
    for lesson in lessons():
        target, text = Path(folder) / lesson.path.name, lesson.path.read_text(encoding="utf-8")
        if notebooks:
            target, text = target.with_suffix(".ipynb"), _notebook(text)
        try:
            with target.open("x", encoding="utf-8") as file:
                written[target] = bool(file.write(text))
        except FileExistsError:
            written[target] = False
    return written


def _notebook(script: str) -> str:
    import jupytext

    notebook = jupytext.reads(script, "py:percent")
    notebook.metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return jupytext.writes(notebook, "ipynb")
