"""Writing a homework, reading a class list, setting it, and telling whose a file is."""

import json
import os
import re
import sys

import nbformat
import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner

import neurolab_ro as nl
from neurolab_ro.cli import main
from neurolab_ro.course.homework.class_list import ColumnChoice, read_class_list
from neurolab_ro.course.homework.folder import Student
from neurolab_ro.course.homework.submissions import find_submissions

CLASS = "id,name\n007,Student 01\n../x/8,<b>$Student$ `02`</b>\n"


def run(*arguments):
    return CliRunner().invoke(main, ["homework", *arguments], catch_exceptions=False)


def set_homework(*options, out="out"):
    return run("set", "homework.py", "class.csv", "--out", out, *options)


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("[!.]*")}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the example homework and a class list."""
    monkeypatch.chdir(tmp_path)
    run("example")
    (tmp_path / "class.csv").write_text(CLASS)
    return tmp_path


def edit(desk, old, new):
    source = (desk / "homework.py").read_text(encoding="utf-8")
    assert old in source
    (desk / "homework.py").write_text(source.replace(old, new), encoding="utf-8")


def test_handouts_hold_the_questions_and_nothing_private(desk, capsys):
    assert set_homework().exit_code == 0
    handouts = contents(desk / "out/handouts")
    assert set(handouts) == {"007.ipynb", "007.html", "x-8.ipynb", "x-8.html"}
    secret = json.loads((desk / "out/private/variants.json").read_bytes())["secret"]
    for text in [*handouts.values(), (desk / "out/sheets.html").read_text(encoding="utf-8")]:
        assert not re.search(rf"{secret}|w @ x|changes.nothing|w x \+ b|<table|<script|src=", text)
    assert "&lt;b&gt;$Student$" in handouts["x-8.html"] and "<math" in handouts["x-8.html"]
    key = (desk / "out/key.html").read_text(encoding="utf-8")
    assert "w @ x" in key and "<table" in key

    notebook = nbformat.reads(handouts["x-8.ipynb"], 4)
    assert "`<b>$Student$ '02'</b> (../x/8)`" in notebook.cells[0].source
    exec("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"), {})
    assert capsys.readouterr().out == "It is not answered yet.\n" * 3


def test_a_late_student_changes_no_variant_and_another_folder_has_another_secret(desk):
    set_homework()
    before = contents(desk / "out/handouts")
    assert before["007.html"].split("<section>")[1:] != before["x-8.html"].split("<section>")[1:]
    set_homework(out="other")
    assert contents(desk / "other/handouts")["007.html"] != before["007.html"]
    (desk / "class.csv").write_text("id,name\n001,Student 03\n007,Student 01\n")
    set_homework()
    after = contents(desk / "out/handouts")
    assert before.items() < after.items() and "001.ipynb" in after


def test_an_answer_may_be_mended_but_a_question_changes_only_on_request(desk):
    set_homework()
    edit(desk, '"e": d - y', '"e": 1234.5')
    assert set_homework().exit_code == 0
    assert "e = 1234.5" in (desk / "out/key.html").read_text(encoding="utf-8")
    edit(desk, "A linear neuron has", "A unit has")
    assert "--replace" in set_homework().output
    assert "A unit has" not in contents(desk / "out/handouts")["007.html"]
    (desk / "class.csv").write_text("id\n007\n")
    set_homework("--replace")
    handouts = contents(desk / "out/handouts")
    assert set(handouts) == {"007.ipynb", "007.html"} and "A unit has" in handouts["007.html"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(d - w @ x) * x\n", "(d + w @ x) * x\n", "lms_step fails the tests of its own task 3"),
        ('"perceptron"', '"perceptrons"', "There is no topic 'perceptrons'"),
        ("points=6", "points=-6", "points"),
        ('"d": draw.integers(), ', "", "the keys w, x, d, rate"),
        ('"y": y', '"y": np.nan', "Task 2 cannot be set"),
        ("its output $y$", "its output $y^$", "not valid LaTeX"),
        ("its output $y$", r"its $\theta$", "backslash"),
        ("y = w * x + b", "y = np.random.default_rng().normal()", "Take them all from draw"),
        ("question=f", "question='Guess.' or f", "asks every student the same"),
        ("y = w * x + b", "y = 1 / 0", r"homework.py, line \d+: ZeroDivisionError"),
        ("import numpy as np", "open('class.csv')", "must stand alone"),
    ],
)
def test_a_faulty_homework_is_not_set(desk, old, new, message):
    edit(desk, old, new)
    assert re.search(message, set_homework().output)
    assert not (desk / "out").exists()


def test_an_edited_file_is_not_overwritten(desk):
    edit(desk, "points=6", "points=5")
    assert "has been changed" in run("example").output
    (desk / "out").mkdir()
    (desk / "out/key.html").write_text("mine")
    assert "nothing was written" in set_homework().output
    assert contents(desk / "out") == {"key.html": "mine"}


def test_without_nbgrader_the_command_says_how_to_install_it(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    assert '".[marking]"' in run("mark", ".").output


def test_a_lecturer_can_try_answers(capsys):
    homework = nl.course.Homework("Trial")
    homework.by_hand("lms", points=1)

    @homework.in_code(points=1, case=lambda draw, n: {"v": draw.integers()})
    def relu(v):
        """Write it."""
        return max(v, 0)

    @homework.law(relu)
    def passes_large_inputs(function):
        return np.isclose(function(100), 100)

    answers = homework.sample(1).answers
    assert homework.check(1, {label: round(number, 2) for label, number in answers.items()})
    assert not homework.check(1, {label: number + 0.011 for label, number in answers.items()})
    assert homework.check(2, lambda v: (v + abs(v)) / 2)
    assert not homework.check(2, lambda v: np.clip(v, 0, 6))
    assert 'breaks the law "passes large inputs"' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "form", "message"),
    [
        ({"w": 1}, {"labels": ["w"]}, "has the right form"),
        ({"w": (0, 5)}, {"labels": ["w"]}, "must be one number"),
        ([1], {"labels": ["w"]}, "must be a dictionary"),
        (lambda a, b: 0, {"arguments": ["w", "x"]}, "has the right form"),
        (lambda a: 0, {"arguments": ["w", "x"]}, "must take the arguments (w, x)"),
    ],
)
def test_a_student_can_check_the_form(answer, form, message, capsys):
    nl.course.check_form(answer, **form)
    assert message in capsys.readouterr().out


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,Ştudent Ăa\n8,Student Bb\n007,Ştudent Ăa\nTotal,\n".encode("utf-8-sig"),
        "Grupa 1, an 3\r\n\r\nNr;Nume;Prenume;Nr. matricol\r\n1;Ştudent;Ăa;007\r\n2;Student;Bb;8\r\n".encode(
            "cp1250"
        ),
        "First name\tLast name\tEmail\tID number\nŞtudent\tĂa\ta\t007\nStudent\tBb\tb\t8\n".encode("utf-16"),
    ],
)
def test_a_class_list_is_read_as_people_save_it(tmp_path, content):
    (tmp_path / "class.csv").write_bytes(content)
    students = read_class_list(tmp_path / "class.csv", ColumnChoice()).students
    assert students == [Student("007", "Ştudent Ăa"), Student("8", "Student Bb")]


def test_a_workbook_with_headings_of_its_own_is_read(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Class"], ["Who", "Code"], ["Student 01", "007"], ["Student 02", 20270008]]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    students = read_class_list(tmp_path / "class.xlsx", ColumnChoice("code", "who")).students
    assert students == [Student("007", "Student 01"), Student("20270008", "Student 02")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\nab,Student 01\nAB,Student 02", "differ only in case"),
        ("id,name\n1,Student 01\n1,Student 02", "have the same id"),
        ("id,name\n,Student 01", "row 2, Student 01, has no id"),
        ("name,id\nStudent, 01,7", "needs quotes"),
        ('id,name\n1,"Student 01\n2,Student 02\n', "never closed"),
        ("1,Student 01", "--id-column"),
        ("id,name\n", "no students"),
    ],
)
def test_a_doubtful_class_list_is_refused(tmp_path, text, message):
    (tmp_path / "class.csv").write_text(text)
    with pytest.raises(nl.InputError, match=message):
        read_class_list(tmp_path / "class.csv", ColumnChoice())


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("2.ipynb", "2"),
        ("week 2.ipynb", None),
        ("week 2/007 (2).ipynb", "007"),
        ("late_007-Copy1.ipynb", "007"),
        ("0071.ipynb", None),
        ("Aa Student_33_assignsubmission_file/work.ipynb", "2"),
        ("007-B.ipynb", "007/b"),
        ("ȘTUDENT AA_31_assignsubmission_file/007.ipynb", "2"),
        ("Student Aa_007.ipynb", None),
        ("Student Bb_32_assignsubmission_file/007-b.ipynb", "007/b"),
    ],
)
def test_a_file_belongs_to_whom_its_folder_or_else_its_name_says(tmp_path, path, owner):
    students = [Student("2", "Student Aa"), Student("007", "Student Bb"), Student("007/b", "Student Bb")]
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).touch()
    found = find_submissions(tmp_path, students)
    assert [student.id for student in found.files] == ([owner] if owner else [])
    assert bool(found.unmatched) == (owner is None)


def test_the_newest_notebook_of_a_student_comes_first(tmp_path):
    for age, name in enumerate(["007.pdf", "007 (1).ipynb", "007.ipynb", "._007.ipynb"]):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 1000 - age))
    [paths] = find_submissions(tmp_path, [Student("007", "")]).files.values()
    assert [path.name for path in paths] == ["007 (1).ipynb", "007.ipynb", "007.pdf"]
