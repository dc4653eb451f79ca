"""The time to set the example homework for a class of 60, and to mark a notebook from every student.

python tests/benchmarks/homework.py
"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

STUDENTS = 60
STEP = "def lms_step(w, x, d, rate):\n    return w {sign} rate * (d - w @ x) * x"


def run(label, *arguments):
    start = perf_counter()
    command = [sys.executable, "-c", "from neurolab_ro.cli import main; main()", "homework", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    print(f"{label}: {perf_counter() - start:.1f} s")


def hand_in(folder):
    """Every student works the problems rightly, and every third gets the code wrong. Return the totals."""
    totals = []
    for index, variant in enumerate(json.loads((folder / "private/variants.json").read_bytes())["variants"]):
        is_right = index % 3 != 0
        name = f"{variant['student']['id']}.ipynb"
        notebook = nbformat.read(folder / "handouts" / name, 4)
        cells = {cell.id: cell for cell in notebook.cells}
        for question in variant["questions"][:2]:
            cells[f"answer-{question['number']}"].source = f"{question['variable']} = {question['answers']}"
        cells["answer-3"].source = STEP.format(sign="+" if is_right else "-")
        nbformat.write(notebook, folder / "submissions" / name)
        totals.append("10" if is_right else "4")
    return totals


with TemporaryDirectory() as name:
    root = Path(name)
    rows = "".join(f"{number:03},Student {number:02}\n" for number in range(1, STUDENTS + 1))
    (root / "class.csv").write_text(f"id,name\n{rows}")
    run("Writing the example", "example", root / "homework.py")
    run("Setting", "set", root / "homework.py", root / "class.csv", "--out", root / "out")
    expected = hand_in(root / "out")
    run("Marking", "mark", root / "out")
    run("Marking again, with nothing new", "mark", root / "out")
    with (root / "out/marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["total"] for row in csv.DictReader(file)] == expected
