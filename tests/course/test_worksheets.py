import shutil
import subprocess

import pytest
from click.testing import CliRunner

import neurolab_ro as nl
from neurolab_ro.cli.problems import problems
from neurolab_ro.course import worksheet
from neurolab_ro.course.problems import TOPICS


def test_a_worksheet_repeats_with_its_seed():
    assert worksheet(random_state=3).startswith(worksheet(answers=False, random_state=3))
    assert worksheet(random_state=3) != worksheet(random_state=4)
    with pytest.raises(nl.InputError, match="perceptron"):
        worksheet(["astrology"])


def test_a_seed_keeps_the_sheet_that_a_lecturer_has_handed_out():
    sheet = worksheet(random_state=7)
    assert sheet.count("## Problem") == 6
    assert "At first $w = (1, 1)$ and $b = 2$." in sheet
    assert "$w = (-2, -1), (0, 1)$, and in the output layer $w = (0, 1)$" in sheet


def test_a_week_has_a_problem_for_each_of_its_topics():
    assert worksheet(week=1) == worksheet(["cosine", "chain-rule", "bayes"], count=3)
    assert worksheet(week=1, count=5).count("## Answer") == 5
    with pytest.raises(nl.InputError, match="28"):
        worksheet(week=29)
    with pytest.raises(nl.InputError, match="give only one"):
        worksheet(["lms"], week=4)


def test_the_command_takes_a_week_and_lists_the_topics():
    runner = CliRunner()
    assert runner.invoke(problems, "--week 23 --seed 2").output == worksheet(week=23, random_state=2)
    assert set(TOPICS) <= set(runner.invoke(problems, "--list").output.split())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_a_worksheet_typesets(tmp_path):
    (tmp_path / "sheet.tex").write_text(worksheet(TOPICS, len(TOPICS), form="latex"))
    subprocess.run(["pdflatex", "-interaction=batchmode", "sheet"], cwd=tmp_path, check=True)
    assert "Overfull" not in (tmp_path / "sheet.log").read_text(errors="replace")
