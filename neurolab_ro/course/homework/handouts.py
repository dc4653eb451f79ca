"""The notebook that a student is given. It holds no answer and no hidden test."""

import json
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from neurolab_ro.course.homework.folder import Question, Variant

METADATA_KEY = "homework"
"""Under this key, a cell's metadata gives its task and its role, and a notebook's gives its student."""
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
IMPORTS = "import numpy as np\n\nimport neurolab_ro as nl"
INSTRUCTIONS = (
    "The numbers in this notebook are your own. Put your answers in place of each `...` and each "
    "`raise NotImplementedError`.\n\n"
    "- Round a number that you work out by hand to two decimals, and write it with a point, as in `-0.25`.\n"
    "- A function gets its vectors and matrices as NumPy arrays. It must not change them, and must not "
    "round its result.\n"
    "- The cell under an answer checks only its form. Restart the kernel and run all the cells before you "
    "hand the notebook in."
)


def handout(title: str, variant: Variant) -> NotebookNode:
    """Return a student's notebook, in which each task has a question, an answer and a check of its form."""
    cells = [introduction_cell(title, variant), new_code_cell(IMPORTS, id="imports")]
    for question in variant.questions:
        cells.append(question_cell(question))
        cells.append(new_code_cell(question.stub, **cell_fields(question.number, "answer")))
        cells.append(new_code_cell(_call_of_check(question), **cell_fields(question.number, "check")))
    metadata = {"kernelspec": KERNELSPEC, METADATA_KEY: {"student": variant.student.id}}
    return new_notebook(cells=cells, metadata=metadata)


def introduction_cell(title: str, variant: Variant) -> NotebookNode:
    student = str(variant.student).replace("`", "'")  # Between backticks, a name is neither HTML nor LaTeX.
    text = f"# {title}\n\nFor `{student}`, who should hand it in as `{variant.student.file_name}.ipynb`."
    return new_markdown_cell(f"{text}\n\n{INSTRUCTIONS}", **cell_fields(0, "introduction"))


def question_cell(question: Question) -> NotebookNode:
    text = f"## {question.heading}\n\n{question.text}"
    return new_markdown_cell(text, **cell_fields(question.number, "question"))


def cell_fields(task: int, role: str) -> dict[str, Any]:
    """Return a cell's id and metadata. Jupyter lets only an answer be edited, and none of them be deleted."""
    metadata = {METADATA_KEY: {"task": task, "role": role}, "deletable": False, "editable": role == "answer"}
    return {"id": f"{role}-{task}", "metadata": metadata}


def _call_of_check(question: Question) -> str:
    keyword = "labels" if question.is_by_hand else "arguments"
    names = list(question.answers) if question.is_by_hand else question.arguments
    return f"nl.course.check_form({question.variable}, {keyword}={json.dumps(names, ensure_ascii=False)})"
