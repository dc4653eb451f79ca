"""An ordinary nbgrader course inside the homework's folder, with one assignment of one notebook."""

import glob
import logging
import os
import sysconfig
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, GetGrades
from sqlalchemy import URL
from sqlalchemy.exc import SAWarning
from traitlets.config import Config

from neurolab_ro.course.homework.execution import ExecuteWithRestarts
from neurolab_ro.course.homework.feedback import FeedbackExporter
from neurolab_ro.course.homework.folder import HomeworkFolder, Question, Student
from neurolab_ro.course.homework.marked_notebooks import grade_id, master_notebook
from neurolab_ro.utils.errors import InputError

ASSIGNMENT = "homework"
"""This is nbgrader's name for both the assignment and its notebook."""
GRADEBOOK_WAIT = "60"
"""SQLite lets one process write at a time. The others wait for up to this many seconds."""
OWNER_MAY_WRITE = 644
"""nbgrader takes a file's mode as decimal digits. By default it would make its results read-only."""
CONFIG_FILE = '''\
"""nbgrader's own commands and its Formgrader read this, and then mark as `neurolab-ro homework mark` does."""

from pathlib import Path

from neurolab_ro.course.homework.nbgrader_course import Course

get_config().merge(Course(Path(__file__).resolve().parents[1], timeout={timeout}).config())
'''


@dataclass(frozen=True)
class TaskMark:
    """The points that the gradebook holds for one task of one student."""

    points: float
    is_by_hand: bool


@dataclass(frozen=True)
class Course:
    """The course in the homework's folder `root`, an absolute path. A cell may run for `timeout` seconds."""

    root: Path
    timeout: int

    @property
    def folder(self) -> HomeworkFolder:
        return HomeworkFolder(self.root)

    def config(self) -> Config:
        """Return nbgrader's settings."""
        config = Config()
        config.CourseDirectory.root = str(self.folder.nbgrader)
        config.CourseDirectory.db_url = self._gradebook_url()
        steps = Autograde.autograde_preprocessors.default()
        config.Autograde.autograde_preprocessors = [
            ExecuteWithRestarts if step is Execute else step for step in steps
        ]
        config.Autograde.permissions = OWNER_MAY_WRITE
        config.ExecuteWithRestarts = Config(
            folder=str(self.root),
            timeout=self.timeout,
            iopub_timeout=self.timeout,
            interrupt_on_timeout=False,
            shutdown_kernel="immediate",
        )
        config.GenerateFeedback = Config(exporter_class=FeedbackExporter, preprocessors=[GetGrades])
        config.FeedbackExporter.folder = str(self.root)
        return config

    def generate_assignment(self, questions: list[Question], students: list[Student]) -> None:
        """Enter the tasks and the students in the gradebook. The marks that it holds are kept."""
        if glob.escape(str(self.root)) != str(self.root):
            raise InputError(
                f"nbgrader cannot work in a path that has [, * or ?. Move {self.root} elsewhere."
            )
        _write_notebook(self.folder.nbgrader / "source" / ASSIGNMENT, master_notebook(questions))
        config_file = self.folder.nbgrader / "nbgrader_config.py"
        if not config_file.exists():
            config_file.write_text(CONFIG_FILE.format(timeout=self.timeout), encoding="utf-8")
        # A new gradebook runs the program alembic, which is not on the path unless its environment is active.
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
        with patch.dict(os.environ, PATH=path), self.gradebook() as gradebook:
            for student in students:
                gradebook.update_or_create_student(student.file_name, last_name=student.name)
        self._run(GenerateAssignment)

    def autograde(self, student: Student, notebook: NotebookNode) -> None:
        """Run a student's notebook, and enter its marks in the gradebook."""
        _write_notebook(self.place("submitted", student), notebook)
        self._run(Autograde, student.file_name)

    def autograded_notebook(self, student: Student) -> NotebookNode:
        return nbformat.read(self.place("autograded", student) / f"{ASSIGNMENT}.ipynb", nbformat.NO_CONVERT)

    def generate_feedback(self, student: Student) -> bytes:
        """Return a student's feedback page, with the marks and comments that the gradebook holds now."""
        self._run(GenerateFeedback, student.file_name)
        return (self.place("feedback", student) / f"{ASSIGNMENT}.html").read_bytes()

    def has_marks(self, student: Student) -> bool:
        with self.gradebook() as gradebook:
            return bool(gradebook.student_submissions(student.file_name))

    def marks(self, student: Student, questions: list[Question]) -> list[TaskMark]:
        marks = []
        with self.gradebook() as gradebook:
            for question in questions:
                grade = gradebook.find_grade(
                    grade_id(question.number), ASSIGNMENT, ASSIGNMENT, student.file_name
                )
                is_by_hand = grade.manual_score is not None or bool(grade.extra_credit)
                marks.append(TaskMark(grade.score, is_by_hand))
        return marks

    def gradebook(self) -> Gradebook:
        return Gradebook(self._gradebook_url())

    def place(self, step: str, student: Student) -> Path:
        """Return the folder in which nbgrader keeps a student's files at one of its steps."""
        return self.folder.nbgrader / step / student.file_name / ASSIGNMENT

    def _gradebook_url(self) -> str:
        return str(
            URL.create("sqlite", database=str(self.folder.gradebook), query={"timeout": GRADEBOOK_WAIT})
        )

    def _run(self, converter: Any, student_id: str = "*") -> None:
        """Run one of nbgrader's steps. Its warnings go into the log file."""
        config = self.config()
        directory = CourseDirectory(config=config, assignment_id=ASSIGNMENT, student_id=student_id)
        log = logging.getLogger("traitlets")  # Every part of nbgrader writes to this one.
        handler = logging.FileHandler(self.folder.log, encoding="utf-8")
        log.addHandler(handler)
        try:
            # SQLAlchemy warns of the order in which nbgrader adds a submission, which is stored all the same.
            with warnings.catch_warnings(action="ignore", category=SAWarning):
                converter(coursedir=directory, config=config, force=True).start()
        finally:
            log.removeHandler(handler)
            handler.close()


def _write_notebook(folder: Path, notebook: NotebookNode) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / f"{ASSIGNMENT}.ipynb")
