import shutil
import subprocess

import pytest

import neurolab_ro as nl
from lessons.solutions.exercises import SOLUTIONS
from neurolab_ro.course import check, lessons, worksheet
from neurolab_ro.course.exercises import EXERCISES
from tests.course.slips import SLIPS


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_and_a_typical_slip_fails(name, capsys):
    assert check(name, SOLUTIONS[name]), capsys.readouterr().out
    assert not check(name, SLIPS[name])
    said = capsys.readouterr().out
    assert "Hint" in said and ("should give" in said or "cannot be" in said)


def test_every_lesson_asks_its_two_exercises():
    for lesson in lessons():
        assert all(
            f'check("{lesson.number:02}.{k}"' in lesson.path.read_text(encoding="utf-8") for k in (1, 2)
        )
    assert len(EXERCISES) == 2 * len(lessons())
    assert all(lesson.title for lesson in lessons())


def in_place(w, x, d, rate):
    w += rate * (d - w @ x) * x
    return w


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("05.1", ..., "not solved yet"),
        ("05.1", "half", "takes 2 number"),
        ("05.2", lambda w, x, d, rate: None, "returns nothing"),
        ("05.2", lambda w, x, d, rate: w[9], "raises IndexError"),
        ("05.2", in_place, "changes its argument w"),
    ],
)
def test_no_answer_stops_the_script(name, answer, said, capsys):
    assert not check(name, answer) and said in capsys.readouterr().out


def test_a_worksheet_repeats_with_its_seed():
    assert worksheet(random_state=3).startswith(worksheet(answers=False, random_state=3))
    assert worksheet(random_state=3) != worksheet(random_state=4)
    with pytest.raises(nl.InputError, match="perceptron"):
        worksheet(["astrology"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_a_worksheet_typesets(tmp_path):
    (tmp_path / "sheet.tex").write_text(worksheet(form="latex"))
    subprocess.run(["pdflatex", "-interaction=batchmode", "sheet"], cwd=tmp_path, check=True)
    assert "Overfull" not in (tmp_path / "sheet.log").read_text(errors="replace")
