"""The lessons have a sound order of reading, and their notebooks install the library and make slides."""

import os
import re
import subprocess
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

from neurolab_ro import InputError
from neurolab_ro.course import copy_lessons, lessons, parts
from neurolab_ro.course.notebooks import installation_cell, notebook_text, read_notebook

ROOT = Path(__file__).parents[2]
IN_READING_ORDER = [lesson for part in parts().values() for lesson in part]


def test_every_lesson_is_in_exactly_one_part():
    assert sorted(IN_READING_ORDER, key=lambda lesson: lesson.number) == lessons()
    assert [lesson.number for lesson in lessons()] == list(range(1, len(lessons()) + 1))


def test_the_course_page_gives_the_same_order_and_titles():
    page = (ROOT / "docs" / "course.md").read_text(encoding="utf-8")
    for title, part in parts().items():
        listed = "; ".join(f"**{lesson.number}** {lesson.title}" for lesson in part)
        assert f"{title} | {listed} |" in page


@pytest.mark.parametrize("lesson", IN_READING_ORDER[1:], ids=lambda lesson: lesson.path.stem)
def test_what_a_lesson_needs_first_comes_before_it(lesson):
    text = lesson.path.read_text(encoding="utf-8")
    paragraph = re.search(r"\*\*You need first.*?\n#?\n", text, re.DOTALL).group().replace("\n# ", " ")
    mentions = " ".join(re.findall(r"[Ll]essons? \d[\d, andto]*", paragraph))
    needed = {int(number) for number in re.findall(r"\d+", mentions)}
    earlier = {other.number for other in IN_READING_ORDER[: IN_READING_ORDER.index(lesson)]}
    assert needed
    assert needed <= earlier


def write_stand_in_wheel(folder):
    """Write the smallest wheel that provides a module of the library's name, and return its path."""
    folder.mkdir()
    path = folder / "neurolab_ro-0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("neurolab_ro.py", "print('The stand-in is imported.')")
        wheel.writestr(
            "neurolab_ro-0.dist-info/METADATA", "Metadata-Version: 2.1\nName: neurolab-ro\nVersion: 0"
        )
        wheel.writestr("neurolab_ro-0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("neurolab_ro-0.dist-info/RECORD", "")
    return path


@pytest.fixture
def run_without_library(tmp_path):
    """Runs a cell and then an import, in the folder `mine` and in a new environment that borrows our pip."""
    builder = venv.EnvBuilder(symlinks=os.name != "nt")
    builder.create(tmp_path / "environment")
    python = builder.ensure_directories(tmp_path / "environment").env_exe
    (tmp_path / "mine").mkdir()
    with_only_pip = tmp_path / "with_only_pip"
    with_only_pip.mkdir()
    # Importing pip here would make the import of setuptools fail, which nbgrader needs.
    (with_only_pip / "pip").symlink_to(distribution("pip").locate_file("pip"))
    variables = os.environ | {"PYTHONPATH": str(with_only_pip), "PIP_NO_INDEX": "1"}

    def run(cell):
        command = [python, "-c", f"{cell.source}\nimport neurolab_ro"]
        return subprocess.run(command, cwd=tmp_path / "mine", env=variables, capture_output=True, text=True)

    return run


def test_the_first_cell_installs_the_library_only_when_it_is_missing(
    run_without_library, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    wheel = write_stand_in_wheel(Path("-e Ana's; {wheels} #1 [ș] 100%"))
    assert "Ask your lecturer" in run_without_library(installation_cell()).stderr

    cell = installation_cell(str(wheel), "mine")
    first = run_without_library(cell)
    assert first.stdout.startswith("Installing"), first.stderr
    assert first.stdout.endswith("The stand-in is imported.\n"), first.stderr
    wheel.unlink()
    for later_cell in (cell, installation_cell()):
        assert run_without_library(later_cell).stdout == "The stand-in is imported.\n"


def test_a_url_reaches_pip_as_one_argument_and_a_failure_is_reported(monkeypatch):
    address = "git+https://example.org/a b'\"\n{c}\\ --user $HOME"
    commands = []

    def failing_pip(command, **options):
        commands.append(command)
        return SimpleNamespace(returncode=1, stderr="There is no such repository.")

    source = installation_cell(address).source
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="no such repository"):
        patch.setattr("importlib.util.find_spec", lambda name: None)
        patch.setattr("subprocess.run", failing_pip)
        exec(source, {})
    assert [command[-3:] for command in commands] == [["install", "--", address]]


@pytest.mark.parametrize("address", ["neurolab-ro", "--index-url=https://example.org", "", "missing.whl"])
def test_a_name_an_option_and_a_missing_wheel_are_refused(address, tmp_path):
    with pytest.raises(InputError, match="wheel"):
        copy_lessons(tmp_path / "mine", notebooks=True, install_from=address)
    assert not (tmp_path / "mine").exists()


def test_a_script_cannot_install_the_library(tmp_path):
    with pytest.raises(InputError, match="notebooks=True"):
        copy_lessons(tmp_path, install_from="https://example.org/library.whl")


@pytest.mark.parametrize("number", [10, 47])  # One has many formulas, and the other has code in its text.
def test_slides_begin_at_the_sections_and_keep_every_line_and_formula_whole(number):
    script = lessons()[number - 1].path.read_text(encoding="utf-8")
    notebook = nbformat.reads(notebook_text(script, None, "."), as_version=4)
    nbformat.validate(notebook)
    installation, *cells = notebook.cells
    assert installation.metadata.slideshow.slide_type == "skip"
    headings = [
        cell.source.splitlines()[0] for cell in cells if cell.metadata.slideshow.slide_type == "slide"
    ]
    assert headings == re.findall(r"^# (# \d+\. .*|## .*)", script, re.MULTILINE)

    def lines_of(cells):
        return [(cell.cell_type, line) for cell in cells for line in cell.source.splitlines() if line]

    assert lines_of(cells) == lines_of(read_notebook(script).cells)
    texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
    assert all(text.count("$$") % 2 == 0 and text.count("```") % 2 == 0 for text in texts)
    assert max(len(text.splitlines()) for text in texts if "```" not in text) < 30
