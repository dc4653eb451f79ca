import json


def test_lessons_are_listed_run_and_copied_without_overwriting(command, tmp_path):
    listed = command("lessons").output
    assert listed.index("  30  ") < listed.index("  04  The perceptron") < listed.index("  29  ")
    assert "Exercise 13.2 is not solved yet" in command("lesson 13").output
    assert "from 1 to 50" in command("lesson 51").output
    (tmp_path / "04_perceptron.py").write_text("my work")
    assert "Copied 49" in command("lessons --copy .").output
    assert (tmp_path / "04_perceptron.py").read_text() == "my work"


def test_notebooks_are_copied_with_the_address_of_the_library(command, tmp_path):
    assert "Add --notebooks" in command("lessons --copy mine --install-from library.whl").output
    line = "lessons --copy mine --notebooks --install-from library.whl"
    assert "There is no wheel at 'library.whl'" in command(line).output
    assert not (tmp_path / "mine").exists()
    (tmp_path / "library.whl").touch()
    assert "Copied 50" in command(line).output
    first_cell = json.loads((tmp_path / "mine" / "04_perceptron.ipynb").read_bytes())["cells"][0]
    assert "'../library.whl'" in "".join(first_cell["source"])


def test_problems_are_written(command, tmp_path):
    command("problems lms oja --count 3 --out sheet.md")
    assert (tmp_path / "sheet.md").read_text(encoding="utf-8").count("## Answer") == 3


def test_the_playground_refuses_a_file_with_no_suitable_rule(command, tmp_path):
    (tmp_path / "mine.py").write_text("from neurolab_ro.rules import Oja")
    assert "must name a Python file and a rule" in command("playground --rule mine.py:hebb").output
    assert "must name a Python file and a rule" in command("playground --rule other.py:Oja").output
    assert "suits the view map" in command("playground --rule mine.py:Oja").output
    (tmp_path / "mine.py").write_text("1 / 0")
    assert "Line 1 of mine.py" in command("playground --rule mine.py:Oja").output
