"""A class of 60 is set the example homework, and the real nbgrader marks what some of them hand in."""

import copy
import csv
import html
import json
import re
import shutil

import nbformat
import pytest
from click.testing import CliRunner

from neurolab_ro.cli import main

pytestmark = pytest.mark.compiled  # The kernels are other processes, in which coverage sees nothing.

TIMEOUT = "4"
RIGHT_STEP = "def lms_step(w, x, d, rate):\n    return w + rate * (d - np.dot(w, x)) * x"
WRONG_STEP = RIGHT_STEP.replace("w + rate", "w - rate")
NOISY_STEP = RIGHT_STEP.replace(
    "    return", "    import os; os.write(2, b'A warning'); print(w)\n    return"
)
LAWLESS_STEP = RIGHT_STEP + " + (len(w) == 4)"  # Only the law tries four weights.
STUBBORN_STEP = """
import time
def lms_step(w, x, d, rate):
    while True:
        try:
            time.sleep(1)
        except KeyboardInterrupt:
            pass
"""
ENDLESS_PRINTING = "import time\nwhile True:\n    print('x' * 1000, flush=True)\n    time.sleep(0.01)"
EXPECTED = {
    "001": [2, 2, 6],  # right, and noisy
    "002": [0, 0, 0],  # wrong
    "003": [0, 0, 0],  # empty
    "004": [0, 2, 6],  # an exception, sys.exit, exit and input
    "005": [2, 0, 6],  # a killed kernel
    "006": [0, 2, 0],  # endless in two ways
    "007": [0, 0, 0],  # corrupt
    "008": [0, 2, 0],  # tampered
    "009": [0, 0, 6],  # copied from 001
}


def run(*arguments):
    result = CliRunner().invoke(main, ["homework", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def solved(folder, student, **replaced):
    """Return a notebook with right answers, but for the replaced ones. Task 2 is worked out here."""
    notebook = nbformat.read(folder / "handouts" / f"{student}.ipynb", 4)
    variants = json.loads((folder / "private/variants.json").read_bytes())["variants"]
    w, b, x, d = map(float, re.findall(r"= (-?[\d.]+)\$", cell(notebook, "question-2").source))
    sources = {
        "task1": f"answer_1 = {variants[int(student) - 1]['questions'][0]['answers']}",
        "task2": f"answer_2 = {{'y': {w * x + b:.2f}, 'e': {d - w * x - b:.2f}}}",
        "task3": RIGHT_STEP,
    }
    for task, source in (sources | replaced).items():
        cell(notebook, f"answer-{task[-1]}").source = source
    return notebook


def tampered(folder):
    notebook = solved(folder, "008", task1="answer_1 = {}", task3=LAWLESS_STEP)
    check = cell(notebook, "check-1")
    check.source = "pass"
    check.metadata.tags = ["skip-execution"]
    check.metadata.nbgrader = {"grade": True, "grade_id": "task_1", "points": 100, "schema_version": 99}
    notebook.cells.remove(cell(notebook, "check-3"))
    notebook.cells.append(copy.deepcopy(cell(notebook, "check-2")) | {"id": "copy"})
    notebook.metadata.kernelspec.name = "none-such"
    return notebook


def hand_in(folder):
    crashing = solved(folder, "004", task1="1 / 0")
    for position, source in enumerate(["import sys; sys.exit(1)", "exit()", "input()", "sys.stdout = None"]):
        crashing.cells.insert(2 + position, nbformat.v4.new_code_cell(source))
    # This student has also lost the imports, and has written the last answer into its check cell.
    crashing.cells.remove(cell(crashing, "imports"))
    cell(crashing, "answer-3").source = ""
    check = cell(crashing, "check-3")
    check.source = f"{RIGHT_STEP} * np.ones(1)\n{check.source}"
    notebooks = {
        "001.ipynb": solved(folder, "001", task3=NOISY_STEP),
        "002 (1).ipynb": solved(
            folder, "002", task1="", task2="answer_2 = dict(y=99, e=99)", task3=WRONG_STEP
        ),
        "003.ipynb": nbformat.read(folder / "handouts/003.ipynb", 4),
        "004.ipynb": crashing,
        "005.ipynb": solved(folder, "005", task2="import os; os._exit(1)"),
        "006.ipynb": solved(folder, "006", task1=ENDLESS_PRINTING, task3=STUBBORN_STEP),
        "008.ipynb": tampered(folder),
        "Student 09_123456_assignsubmission_file/001.ipynb": solved(folder, "001"),
        "Untitled.ipynb": solved(folder, "010"),
    }
    for name, notebook in notebooks.items():
        path = folder / "submissions" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")
    (folder / "submissions/007.ipynb").write_text(json.dumps(solved(folder, "007"))[:500])


def read_marks(folder):
    with (folder / "marks.csv").open(encoding="utf-8-sig") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    points = {student: [float(row[f"task {n}"]) for n in "123"] for student, row in rows.items()}
    assert all(float(rows[student]["total"]) == sum(points[student]) for student in rows)
    return points, {student: row["remark"] for student, row in rows.items()}


def feedback(folder, student):
    return html.unescape((folder / "feedback" / f"{student}.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    root = tmp_path_factory.mktemp("homework")
    folder = root / "week 3"
    names = "".join(f"{n:03},Student {n:02}\n" for n in range(1, 60))
    (root / "class.csv").write_text(f"id,name\n{names}060,=<b>Student 60</b>\n")
    run("example", root / "homework.py")
    with pytest.MonkeyPatch.context() as patch:  # Two variants could share an answer by chance.
        patch.setattr("neurolab_ro.course.homework.setting.token_hex", lambda: "a fixed secret")
        run("set", root / "homework.py", root / "class.csv", "--out", folder)
    hand_in(folder)
    return folder, run("mark", folder, "--timeout", TIMEOUT, "--jobs", 2)


def test_each_submission_gets_its_mark_and_none_stops_the_rest(marked):
    folder, printed = marked
    points, remarks = read_marks(folder)
    assert points == {f"{n:03}": [0, 0, 0] for n in range(1, 61)} | EXPECTED
    assert "Untitled.ipynb is not marked" in printed
    assert remarks["001"] == ""
    assert remarks["005"] == "A cell of task 2 ran out of time or crashed Python."
    assert "task 1 ran out" in remarks["006"] and "task 3 ran out" in remarks["006"]
    assert "damaged" in remarks["007"]
    assert remarks["009"] == "This is the notebook of '001', so it may have been copied."
    assert "A cell of task 1 ended in ZeroDivisionError." in remarks["004"]
    assert remarks["010"] == "Nothing was handed in."
    assert "060,'=<b>" in (folder / "marks.csv").read_text(encoding="utf-8")


def test_the_feedback_says_why_and_gives_no_source_away(marked):
    folder, _ = marked
    reasons = {
        "001": "10 of 10",
        "002": "y = 99 is not right",
        "003": "not answered",
        "004": "ZeroDivisionError",
        "005": "made Python crash",
        "006": f"still running after {TIMEOUT} s",
        "007": "damaged",
        "008": 'breaks the law "a right output changes nothing"',
        "060": "Nothing was handed in.",
    }
    for student, reason in reasons.items():
        page = feedback(folder, student)
        assert reason in page
        assert not re.search(r"w @ x|allclose|hidden_tests|<script|src=|<link", page)
    assert "<b>Student" not in (folder / "feedback/060.html").read_text(encoding="utf-8")
    sheet = html.unescape((folder / "handouts/009.html").read_text(encoding="utf-8"))
    assert re.search("A linear neuron has.*", sheet)[0] in feedback(folder, "009")


def test_marking_again_runs_only_what_is_new_and_keeps_marks_given_by_hand(marked, tmp_path):
    from nbgrader.api import Gradebook

    folder = shutil.copytree(marked[0], tmp_path / "moved")
    with Gradebook(f"sqlite:///{folder}/nbgrader/gradebook.db") as gradebook:
        gradebook.find_grade("task_1", "homework", "homework", "003").manual_score = 1.5
        gradebook.find_comment("answer_1", "homework", "homework", "003").manual_comment = "Seen on paper."
        gradebook.db.commit()
    nbformat.write(solved(folder, "003"), folder / "submissions/003.ipynb")
    nbformat.write(solved(folder, "010"), folder / "submissions/010.ipynb")
    (folder / "submissions/004.ipynb").unlink()
    endless = folder / "nbgrader/autograded/006/homework/homework.ipynb"
    first_written = endless.stat().st_mtime_ns

    run("mark", folder, "--timeout", TIMEOUT, "--jobs", 1)
    points, remarks = read_marks(folder)
    assert points == read_marks(marked[0])[0] | {"003": [1.5, 2, 6], "004": [0, 0, 0], "010": [2, 2, 6]}
    assert remarks["003"] == "Task 1 was marked by hand."
    assert "no longer among the submissions" in remarks["004"]
    assert "9.5 of 10" in feedback(folder, "003") and "Seen on paper." in feedback(folder, "003")
    assert endless.stat().st_mtime_ns == first_written


def test_a_table_of_marks_that_was_edited_is_kept(marked, tmp_path):
    folder = shutil.copytree(marked[0], tmp_path / "moved")
    (folder / "marks.csv").write_text("mine")
    result = CliRunner().invoke(main, ["homework", "mark", str(folder)])
    assert "has been changed" in result.output
    assert (folder / "marks.csv").read_text() == "mine"


def test_a_test_that_gives_no_sign_of_passing_earns_nothing(marked):
    """nbgrader by itself gives full marks to a cell with no output."""
    from nbgrader.utils import determine_grade

    from neurolab_ro.course.homework.execution import ExecuteWithRestarts

    silent = nbformat.v4.new_code_cell("pass", metadata={"nbgrader": {"grade": True, "points": 2}})
    assert determine_grade(silent) == (2, 2)
    notebook = nbformat.v4.new_notebook(cells=[silent])
    step = ExecuteWithRestarts(folder=str(marked[0]), shutdown_kernel="immediate")
    step.preprocess(notebook, {"nbgrader": {"student": "001"}})
    assert determine_grade(notebook.cells[0]) == (0, 2)
