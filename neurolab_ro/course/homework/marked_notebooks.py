"""The notebooks that nbgrader gets: its master copy, and each student's work among fresh test cells.

Only the text of a student's own cells is taken over. So no edited, deleted or copied test cell, and no
change to the metadata, can earn points or stop nbgrader.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from neurolab_ro.course.homework.folder import Question, Variant
from neurolab_ro.course.homework.handouts import (
    KERNELSPEC,
    METADATA_KEY,
    cell_fields,
    introduction_cell,
    question_cell,
)
from neurolab_ro.io.reader.files.checks import check_file

VARIANT_PLACEHOLDER = "FOLDER, STUDENT"
"""These words in a test cell are replaced by their values just before it runs."""
HIDDEN_TEST = f"""\
### BEGIN HIDDEN TESTS
from neurolab_ro.course.homework.hidden_tests import run_hidden_tests

run_hidden_tests({VARIANT_PLACEHOLDER}, task={{task}})
### END HIDDEN TESTS"""
NBGRADER_SCHEMA = 3
OUR_ROLES = ("introduction", "question")
"""Cells with these roles are not the student's work."""
CALL_OF_CHECK = re.compile(r"^nl\.course\.check_form\(.*\)$", re.MULTILINE)
"""Some editors let a student write in a check cell. All of it but this line then counts as work."""


@dataclass(frozen=True)
class WorkCell:
    """A cell that a student wrote. It stands under the question of `task`, or above them all if that is 0."""

    task: int
    source: str
    is_code: bool
    is_answer: bool


@dataclass(frozen=True)
class Work:
    """A student's cells, and the id of the student to whom the notebook says that it was given."""

    cells: list[WorkCell] = field(default_factory=list)
    given_to: object = None


def read_work(path: Path, task_count: int) -> Work | None:
    """Return the work in a notebook, or None if the file is not one."""
    try:
        check_file(path)
        notebook = json.loads(path.read_bytes())
        return Work(_read_cells(notebook["cells"], task_count), _our_metadata(notebook).get("student"))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def master_notebook(questions: list[Question]) -> NotebookNode:
    """Return the notebook from which nbgrader learns the tasks, their points and their tests."""
    cells = []
    for question in questions:
        cells.append(_answer_cell(question, "### BEGIN SOLUTION\n### END SOLUTION"))
        cells.append(_test_cell(question))
    return new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


def notebook_to_mark(title: str, variant: Variant, work: Work) -> NotebookNode:
    """Return a student's own questions, each followed by the work on it and by its test."""
    work_by_task = defaultdict(list)
    for cell in work.cells:
        work_by_task[cell.task].append(cell)
    cells = [introduction_cell(title, variant), *map(_plain_cell, work_by_task[0])]
    for question in variant.questions:
        cells.append(question_cell(question))
        cells.extend(_cells_of_task(question, work_by_task[question.number]))
        cells.append(_test_cell(question))
    return new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


def grade_id(task: int) -> str:
    """Return the name under which nbgrader's gradebook keeps the mark for a task."""
    return f"task_{task}"


def _read_cells(cells: list[dict[str, Any]], task_count: int) -> list[WorkCell]:
    work = []
    task = 0
    for cell in cells:
        metadata = _our_metadata(cell)
        if metadata.get("task") in range(1, task_count + 1):
            task = int(metadata["task"])
        role = metadata.get("role")
        source = "".join(cell.get("source", "")).encode(errors="replace").decode()
        if role == "check":
            source = CALL_OF_CHECK.sub("", source)
        if role not in OUR_ROLES and source.strip():
            work.append(WorkCell(task, source, cell["cell_type"] == "code", role == "answer"))
    return work


def _our_metadata(cell_or_notebook: dict[str, Any]) -> dict[str, Any]:
    metadata = (cell_or_notebook.get("metadata") or {}).get(METADATA_KEY)
    return metadata if isinstance(metadata, dict) else {}


def _cells_of_task(question: Question, work: list[WorkCell]) -> list[NotebookNode]:
    """Return the work on a task with exactly one answer cell, to which the lecturer's comment can be tied."""
    cells = [_plain_cell(cell) for cell in work]
    for position, cell in enumerate(work):
        if cell.is_answer and cell.is_code:
            cells[position] = _answer_cell(question, cell.source)
            return cells
    return [*cells, _answer_cell(question, "")]


def _plain_cell(cell: WorkCell) -> NotebookNode:
    new_cell = new_code_cell if cell.is_code else new_markdown_cell
    return new_cell(cell.source, metadata={METADATA_KEY: {"task": cell.task, "role": "work"}})


def _answer_cell(question: Question, source: str) -> NotebookNode:
    cell = new_code_cell(source, **cell_fields(question.number, "answer"))
    cell.metadata.nbgrader = _nbgrader_metadata(f"answer_{question.number}", is_test=False)
    return cell


def _test_cell(question: Question) -> NotebookNode:
    cell = new_code_cell(HIDDEN_TEST.format(task=question.number), **cell_fields(question.number, "test"))
    cell.metadata.nbgrader = _nbgrader_metadata(grade_id(question.number), is_test=True)
    cell.metadata.nbgrader.points = question.points
    return cell


def _nbgrader_metadata(name: str, is_test: bool) -> NotebookNode:
    return NotebookNode(
        schema_version=NBGRADER_SCHEMA, grade_id=name, grade=is_test, locked=is_test, solution=not is_test
    )
