"""A student's feedback page, which nbgrader's generate_feedback writes through `FeedbackExporter`.

nbgrader's own page would fetch its formulas from the network, and show tests and tracebacks.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.utils import determine_grade
from traitlets import Unicode

from neurolab_ro.course.homework.execution import STOPPED
from neurolab_ro.course.homework.folder import HomeworkFolder, Question, Variant
from neurolab_ro.course.homework.handouts import IMPORTS, METADATA_KEY
from neurolab_ro.course.homework.hidden_tests import WrongAnswer
from neurolab_ro.course.homework.pages import render_page


@dataclass(frozen=True)
class ShownCode:
    """A cell of the student's, and the error that ended it, if any did."""

    source: str
    error: str


@dataclass(frozen=True)
class TaskFeedback:
    """What the page says about one task. The defaults describe a task that was never tested."""

    question: Question
    score: float = 0.0
    code: list[ShownCode] = field(default_factory=list)
    was_tested: bool = False
    fault: str = ""
    is_marked_by_hand: bool = False
    comment: str | None = None


class FeedbackExporter(Exporter):
    """Turns a marked notebook into a page, after nbgrader has put the gradebook's marks into it."""

    folder = Unicode(help="The folder in which the homework was set.").tag(config=True)

    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **options: Any) -> tuple[Any, Any]:
        notebook, resources = super().from_notebook_node(nb, resources, **options)
        resources = dict(resources, output_extension=self.file_extension)
        record = HomeworkFolder(Path(self.folder)).read_record()
        variant = record.variant_of(resources["nbgrader"]["student"])
        page = render_page(
            "feedback",
            title=record.title,
            student=variant.student,
            score=resources["nbgrader"]["score"],
            remark=notebook.metadata.get(METADATA_KEY, {}).get("remark"),
            preamble=[code for code in _shown_code(notebook, task=0) if code.source != IMPORTS],
            tasks=[_task_feedback(notebook, question) for question in variant.questions],
        )
        return page, resources


def page_without_marks(title: str, variant: Variant, remark: str) -> str:
    """Return the page of a student for whom nbgrader has marked nothing."""
    tasks = [TaskFeedback(question) for question in variant.questions]
    return render_page(
        "feedback", title=title, student=variant.student, score=0, remark=remark, preamble=[], tasks=tasks
    )


def remarks_on_errors(notebook: NotebookNode) -> list[str]:
    """Return a sentence for each error that ended a cell, other than the verdict on a wrong answer."""
    remarks = []
    for cell in notebook.cells:
        task = cell.metadata[METADATA_KEY].task
        subject = f"A cell of task {task}" if task else "A cell before the tasks"
        for error in _errors(cell):
            if error.ename == STOPPED:
                remarks.append(f"{subject} ran out of time or crashed Python.")
            elif error.ename != WrongAnswer.__name__:
                remarks.append(f"{subject} ended in {error.ename}.")
    return list(dict.fromkeys(remarks))


def _task_feedback(notebook: NotebookNode, question: Question) -> TaskFeedback:
    [test] = _cells(notebook, question.number, "test")
    [answer] = _cells(notebook, question.number, "answer")
    automatic_score, _ = determine_grade(test)
    return TaskFeedback(
        question,
        score=test.metadata.nbgrader.score,
        code=_shown_code(notebook, question.number),
        was_tested=True,
        fault=_describe_error(test),
        is_marked_by_hand=test.metadata.nbgrader.score != automatic_score,
        comment=answer.metadata.nbgrader.comment,
    )


def _shown_code(notebook: NotebookNode, task: int) -> list[ShownCode]:
    cells = _cells(notebook, task, "work", "answer")
    code_cells = [cell for cell in cells if cell.cell_type == "code" and cell.source]
    return [ShownCode(cell.source, _describe_error(cell)) for cell in code_cells]


def _cells(notebook: NotebookNode, task: int, *roles: str) -> list[NotebookNode]:
    cells_of_task = [cell for cell in notebook.cells if cell.metadata[METADATA_KEY].task == task]
    return [cell for cell in cells_of_task if cell.metadata[METADATA_KEY].role in roles]


def _errors(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if output.output_type == "error"]


def _describe_error(cell: NotebookNode) -> str:
    """Return the message of the error that ended a cell, with no traceback. It is empty if none did."""
    errors = _errors(cell)
    if not errors:
        return ""
    error = errors[-1]
    if error.ename in (STOPPED, WrongAnswer.__name__):
        return error.evalue
    return f"{error.ename}: {error.evalue}"
