"""Have nbgrader mark every submission that is new, and gather each student's marks and feedback."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from joblib import Parallel, delayed
from nbgrader.converters import NbGraderException

from neurolab_ro.course.homework.feedback import page_without_marks, remarks_on_errors
from neurolab_ro.course.homework.folder import Record, Student, Variant
from neurolab_ro.course.homework.handouts import METADATA_KEY
from neurolab_ro.course.homework.loading import verified_homework
from neurolab_ro.course.homework.marked_notebooks import Work, notebook_to_mark, read_work
from neurolab_ro.course.homework.nbgrader_course import Course
from neurolab_ro.io.reader.cells.messages import quote_cell
from neurolab_ro.utils.progress import Progress

NOTHING_HANDED_IN = "Nothing was handed in."
UNREADABLE = "The file that was handed in is not a notebook, or is damaged."
FINGERPRINT_FILE = "fingerprint.txt"
"""This file, beside a marked notebook, holds a digest of all that its automatic marks depend on."""


@dataclass(frozen=True)
class Result:
    """A student's points by task, remarks and feedback. Points and feedback are None if nbgrader failed."""

    student: Student
    points: list[float] | None
    remarks: list[str]
    feedback: bytes | None


def mark_class(course: Course, record: Record, files: dict[Student, list[Path]], jobs: int) -> list[Result]:
    """Return a result for every student, in the order of the class list. `jobs` notebooks run at once."""
    with verified_homework(course.folder.source):  # If the tests were broken, everyone would get nothing.
        pass
    course.generate_assignment(record.variants[0].questions, [variant.student for variant in record.variants])

    handed_in = [variant for variant in record.variants if variant.student in files]
    calls = [delayed(_mark)(course, record.title, variant, files[variant.student]) for variant in handed_in]
    parallel = Parallel(n_jobs=max(1, min(jobs, len(calls))), batch_size=1, return_as="generator_unordered")
    with Progress("Marking", len(calls), "notebook") as progress:
        results = {result.student: result for result in progress.over(parallel(calls))}
    return [
        results.get(variant.student) or _missing(course, record.title, variant) for variant in record.variants
    ]


def _missing(course: Course, title: str, variant: Variant) -> Result:
    remarks = [NOTHING_HANDED_IN]
    if course.place("autograded", variant.student).exists():
        remarks.append("A file that was marked earlier is no longer among the submissions.")
    page = page_without_marks(title, variant, NOTHING_HANDED_IN)
    return Result(variant.student, [0.0] * len(variant.questions), remarks, page.encode())


def _mark(course: Course, title: str, variant: Variant, paths: list[Path]) -> Result:
    """Mark the first of a student's files."""
    student = variant.student
    work = read_work(paths[0], len(variant.questions))
    remarks = _remarks_on_files(course, student, paths, work)
    try:
        _autograde_if_new(course, title, variant, work)
        feedback = course.generate_feedback(student)
    except NbGraderException:
        remarks.append(f"It was not marked. Mark again, and if that fails too, read {course.folder.log}.")
        return Result(student, None, remarks, None)

    remarks += remarks_on_errors(course.autograded_notebook(student))
    marks = course.marks(student, variant.questions)
    for number, mark in enumerate(marks, start=1):
        if mark.is_by_hand:
            remarks.append(f"Task {number} was marked by hand.")
    return Result(student, [mark.points for mark in marks], remarks, feedback)


def _autograde_if_new(course: Course, title: str, variant: Variant, work: Work | None) -> None:
    """Run the work unless it has been marked in the same way. An unreadable file counts as an empty one."""
    inputs = (title, variant, work, course.timeout, course.folder.source.read_bytes())
    fingerprint = hashlib.sha256(repr(inputs).encode()).hexdigest()
    path = course.place("autograded", variant.student) / FINGERPRINT_FILE
    if path.exists() and path.read_text() == fingerprint and course.has_marks(variant.student):
        return
    notebook = notebook_to_mark(title, variant, work or Work())
    if work is None:
        notebook.metadata[METADATA_KEY] = {"remark": UNREADABLE}
    course.autograde(variant.student, notebook)
    path.write_text(fingerprint)


def _remarks_on_files(course: Course, student: Student, paths: list[Path], work: Work | None) -> list[str]:
    remarks = []
    if len(paths) > 1:
        remarks.append(
            f"Of {len(paths)} files, {paths[0].relative_to(course.folder.submissions)} was marked."
        )
    if work is None:
        remarks.append(UNREADABLE)
    elif work.given_to not in (None, student.id):
        remarks.append(f"This is the notebook of {quote_cell(work.given_to)}, so it may have been copied.")
    return remarks
