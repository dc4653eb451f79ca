"""The commands that start, set and mark a homework."""

import csv
import io
from collections.abc import Iterable, Mapping
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from neurolab_ro.cli.result_files import ResultFiles, out_option
from neurolab_ro.io.plain_csv import as_plain_text

if TYPE_CHECKING:
    from neurolab_ro.course.homework.marking import Result

DEFAULT_TIMEOUT = 60
"""A cell may run for this many seconds, which leaves time to compile a student's rule on a slow machine."""
MAX_DEFAULT_JOBS = 4
"""By default at most so many notebooks run at once, since each may take 2 GB of memory."""
OWNER_ONLY = 0o700
MARKING_ADVICE = "Keep your own changes under another name"
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def homework() -> None:
    """Set a homework with each student's own numbers, and mark it with nbgrader."""


@homework.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="homework.py")
def example(file: Path) -> None:
    """Write an example of a homework into FILE, to start from. The default is homework.py."""
    content = files("neurolab_ro.course.homework").joinpath("templates/example.py.txt").read_bytes()
    ResultFiles(file.parent, [file.name], advice="Name another file").write({file.name: content})


@homework.command("set")
@click.argument("file", type=EXISTING_FILE)
@click.argument("class_list", type=EXISTING_FILE)
@out_option("homework")
@click.option("--id-column", help="The heading of the students' ids, if it is an unusual one.")
@click.option("--name-column", help="The heading of the students' names, if it is an unusual one.")
@click.option("--sheet", help="The sheet of a workbook that holds the class list.")
@click.option("--encoding", help="The encoding of the class list, if names come out wrong, such as cp1250.")
@click.option("--replace", is_flag=True, help="Replace the questions and the students that were set before.")
def set_homework(
    file: Path,
    class_list: Path,
    out: Path,
    id_column: str | None,
    name_column: str | None,
    sheet: str | None,
    encoding: str | None,
    replace: bool,
) -> None:
    """Make a notebook and a sheet of the homework in FILE for each student in CLASS_LIST, and one key.

    Run it again to add a late student. The others keep their variants.
    """
    _require("latex2mathml")
    from neurolab_ro.course.homework.class_list import ColumnChoice, read_class_list
    from neurolab_ro.course.homework.folder import HomeworkFolder
    from neurolab_ro.course.homework.setting import draw_record, files_of

    folder = HomeworkFolder(out)
    students = read_class_list(class_list, ColumnChoice(id_column, name_column), sheet, encoding)
    click.echo("\n".join(students.notes))
    earlier = folder.read_record() if folder.record.exists() else None
    if replace and folder.gradebook.exists():
        raise click.ClickException(f"Marking has begun in {out}. Name another folder with --out.")
    record = draw_record(file, students.students, earlier, replace)

    contents = {folder.record: record.to_json(), folder.source: file.read_bytes(), **files_of(record, folder)}
    earlier_variants = [] if earlier is None else earlier.variants
    earlier_handouts = [path for variant in earlier_variants for path in folder.handouts_of(variant.student)]
    _check_files(contents, "Name another folder with --out")
    folder.private.mkdir(mode=OWNER_ONLY, parents=True, exist_ok=True)
    folder.submissions.mkdir(exist_ok=True)
    _write_files(contents, outdated=earlier_handouts)
    click.echo(f"Set {record.title!r} for {len(record.variants)} student(s).")
    click.echo(f"Hand out the files in {folder.handouts}, or print {folder.sheets}. The key is {folder.key}.")
    click.echo(f"Put the notebooks that come back into {folder.submissions}.")


@homework.command()
@click.argument("directory", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--timeout",
    type=click.IntRange(1),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    help="Stop a cell after this many seconds.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    help="Run this many notebooks at once. The default is one a core, up to 4.",
)
def mark(directory: Path, timeout: int, jobs: int | None) -> None:
    """Mark the notebooks in DIR/submissions, and write DIR/marks.csv and each student's feedback.

    This runs the students' code with your rights: it can read the key, and read or delete your files.
    """
    _require("nbgrader", "latex2mathml")
    from joblib import cpu_count

    from neurolab_ro.course.homework.folder import HomeworkFolder
    from neurolab_ro.course.homework.submissions import find_submissions

    folder = HomeworkFolder(directory.resolve())
    record = folder.read_record()
    students = [variant.student for variant in record.variants]
    result_paths = [folder.marks, *map(folder.feedback_of, students)]
    _check_files(result_paths, MARKING_ADVICE)
    submissions = find_submissions(folder.submissions, students)
    for path, reason in submissions.unmatched.items():
        click.echo(f"{path.relative_to(folder.root)} is not marked, because {reason}.")
    if not submissions.files:
        raise click.ClickException(
            f"Put the students' notebooks into {folder.submissions}, each named by its id."
        )
    click.echo(f"{len(submissions.files)} of {len(students)} student(s) handed something in.")

    from neurolab_ro.course.homework.marking import mark_class
    from neurolab_ro.course.homework.nbgrader_course import Course

    jobs = jobs or min(cpu_count(), MAX_DEFAULT_JOBS)
    results = mark_class(Course(folder.root, timeout), record, submissions.files, jobs)
    contents = {folder.feedback_of(result.student): result.feedback for result in results if result.feedback}
    contents[folder.marks] = _marks_table(results, len(record.variants[0].questions))
    _check_files(result_paths, MARKING_ADVICE)  # A file may have been edited while the notebooks ran.
    _write_files(contents, outdated=result_paths)
    for result in results:
        if result.remarks and result.student in submissions.files:
            click.echo(f"{result.student}: {' '.join(result.remarks)}")
    click.echo(f"Wrote {folder.marks}, and a page for each student in {folder.feedback}.")
    if any(result.points is None for result in results):
        raise click.ClickException("Some notebooks were not marked, and have no points in the table.")


def _require(*packages: str) -> None:
    for package in packages:
        if find_spec(package) is None:
            raise click.ClickException(
                f'This needs {package}. In the library\'s folder, run: pip install ".[marking]"'
            )


def _marks_table(results: list["Result"], task_count: int) -> bytes:
    """Return the marks as a CSV file. With a byte order mark, Excel reads the accents in the names."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["id", "name", *(f"task {task + 1}" for task in range(task_count)), "total", "remark"])
    for result in results:
        if result.points is None:
            points = [""] * (task_count + 1)
        else:
            points = [f"{number:g}" for number in [*result.points, sum(result.points)]]
        row = [result.student.id, result.student.name, *points, " ".join(result.remarks)]
        writer.writerow(map(as_plain_text, row))
    return text.getvalue().encode("utf-8-sig")


def _check_files(paths: Iterable[Path], advice: str) -> None:
    """Stop unless every one of these files can be written with no loss."""
    for path in paths:
        ResultFiles(path.parent, [path.name], advice=advice).check()


def _write_files(contents: Mapping[Path, bytes], outdated: Iterable[Path]) -> None:
    """Write the files that have changed, after removing the outdated ones that nobody has edited."""
    from neurolab_ro.io.receipts import reason_to_keep, remove_with_receipt, write_with_receipts

    for path in outdated:
        if path not in contents and not reason_to_keep(path):
            remove_with_receipt(path)
    for path, content in contents.items():
        if not path.exists() or path.read_bytes() != content:
            write_with_receipts({path: content})  # A large class has more files than may be open at once.
