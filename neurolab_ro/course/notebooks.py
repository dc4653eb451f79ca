"""Turn a lesson into a Jupyter notebook, which installs the library if need be and can be shown as slides."""

import os
import re
from pathlib import Path

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import FilePath

URL_SCHEMES = ("https", "http", "file", "git+https", "git+ssh")
"""An address that begins with one of these is a URL. Any other address must be the path of a wheel."""

CELL_WITHOUT_ADDRESS = """\
# This cell checks that neurolab_ro is installed.
import importlib.util

if importlib.util.find_spec("neurolab_ro") is None:
    raise ModuleNotFoundError(
        "neurolab_ro is not installed. Ask your lecturer for its wheel (a .whl file) or its address. "
        "Run  %pip install PATH_OR_ADDRESS  in a new cell, and then restart the kernel."
    )"""

CELL_WITH_ADDRESS = """\
# This cell installs neurolab_ro if it is missing, and otherwise does nothing.
import importlib.util
import pathlib
import subprocess
import sys

if importlib.util.find_spec("neurolab_ro") is None:
    address = {expression}
    print("Installing neurolab_ro. This can take a few minutes.", flush=True)
    command = [sys.executable, "-m", "pip", "install", "--", address]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode != 0:
        raise RuntimeError("neurolab_ro could not be installed. pip said:\\n" + pip.stderr)
    importlib.invalidate_caches()
    print("Done. If the next cell fails, restart the kernel. If no slider shows, reload the page.")"""

SLIDE_LINES = 18
FORMULA_LINES = 2
FIGURE_LINES = 14
"""A slide has room for this many lines of a lesson. A displayed formula or a figure takes so many more."""

SECTION_HEADING = re.compile(r"##? ")
"""This matches the start of a lesson's title or of a section's heading, but not that of a subsection."""

PASSAGE_START = re.compile(r"(?<=[^:\n]\n\n)(?=[A-Z#*`])|(?<=[.?]\n)(?=- )|(?<=\n\n)(?=#)")
"""This matches where a new slide may begin: at a heading, a paragraph or an item of a list.

A formula, a table, and whatever follows a colon stay with the words that introduce them.
"""


def read_notebook(script: str) -> NotebookNode:
    """Return a notebook that has just the cells of a script in jupytext's percent format."""
    notebook = jupytext.reads(script, "py:percent")
    for cell in notebook.cells:
        last_line = cell.source.rpartition("\n")[2]
        if last_line.startswith("nl.course.check("):
            cell.source += ";"  # Without it, the notebook would show the check's True or False as well.
    notebook.metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return notebook


def notebook_text(script: str, address: FilePath | None, folder: FilePath) -> str:
    """Return the text of a lesson's notebook, with its installation cell and its slides."""
    notebook = read_notebook(script)
    notebook.cells = [installation_cell(address, folder), *_as_slides(notebook.cells)]
    return jupytext.writes(notebook, "ipynb")


def installation_cell(address: FilePath | None = None, folder: FilePath = ".") -> NotebookNode:
    """Return a code cell that installs the library from `address` if it is missing.

    The address is the path or URL of a wheel, or a git+https URL. A relative path is rewritten to start from
    `folder`, where the notebook will be. With no address, the cell only says what to do.
    """
    if address is None:
        source = CELL_WITHOUT_ADDRESS
    elif isinstance(address, str) and _is_url(address):
        source = CELL_WITH_ADDRESS.format(expression=repr(address))
    else:
        path = _path_of_wheel(address, folder)
        # In a plain path, pip would give a meaning to characters such as ";". In a URL they are escaped.
        source = CELL_WITH_ADDRESS.format(expression=f"pathlib.Path({path!r}).resolve().as_uri()")
    return new_code_cell(source, metadata={"slideshow": {"slide_type": "skip"}})


def _is_url(address: str) -> bool:
    """Return whether the address begins as a URL that pip can install from."""
    return any(address.startswith(f"{scheme}://") for scheme in URL_SCHEMES)


def _path_of_wheel(address: FilePath, folder: FilePath) -> str:
    """Return the path by which a notebook in `folder` finds the wheel.

    An absolute path need not exist here, since it may be meant for the students' computers.
    """
    wheel = Path(address)
    if wheel.suffix != ".whl":
        raise InputError(
            f"The library cannot be installed from '{address}'. Give the path of a wheel (a .whl file), "
            "or a URL that begins with https:// or git+https://."
        )
    if wheel.is_absolute():
        return str(wheel)
    if not wheel.is_file():
        raise InputError(f"There is no wheel at '{address}'. Give its path from the folder that you are in.")
    from_folder = os.path.relpath(wheel.resolve(), Path(folder).resolve())
    return Path(from_folder).as_posix()


def _as_slides(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Return the cells with their text cut to the size of a slide, and with the slide type of each.

    A section begins a slide, and a sub-slide begins when the screen is full. A cell of code is never cut,
    because the reader must be able to change it and run it again as a whole.
    """
    slide_cells = []
    for cell in cells:
        if cell.cell_type == "markdown":
            slide_cells += [new_markdown_cell(text) for text in _cut_text(cell.source)]
        else:
            slide_cells.append(new_code_cell(cell.source))

    used_lines = 0
    for cell in slide_cells:
        slide_type = _slide_type(cell, used_lines)
        cell.metadata["slideshow"] = {"slide_type": slide_type}
        if slide_type != "-":
            used_lines = 0
        used_lines += _height(cell.source)
    return slide_cells


def _slide_type(cell: NotebookNode, used_lines: int) -> str:
    """Return "slide" or "subslide" for a cell that begins one, and "-" for a cell that joins the last."""
    is_text = cell.cell_type == "markdown"
    if is_text and SECTION_HEADING.match(cell.source):
        return "slide"
    begins_subsection = is_text and cell.source.startswith("#")
    if begins_subsection or used_lines + _height(cell.source) > SLIDE_LINES:
        return "subslide"
    return "-"


def _cut_text(text: str) -> list[str]:
    """Return the Markdown in pieces. A piece ends before a heading, or when it would overfill a slide."""
    pieces: list[str] = []
    for passage in PASSAGE_START.split(text):
        if pieces and _continues(pieces[-1], passage):
            pieces[-1] += passage
        else:
            pieces.append(passage)
    return [piece.strip("\n") for piece in pieces]


def _continues(piece: str, passage: str) -> bool:
    """Return whether the passage belongs on the same slide as the piece of text before it."""
    is_inside_code = piece.count("```") % 2 == 1
    if is_inside_code:
        return True
    if passage.startswith("#"):
        return False
    is_only_a_heading = piece.startswith("#") and "\n" not in piece.strip()
    return is_only_a_heading or _height(piece + passage) <= SLIDE_LINES


def _height(source: str) -> int:
    """Return about how many lines a cell takes on a slide, with its formulas and its figures."""
    formulas = source.count("$$") // 2
    figures = source.count("plots.show(") + source.count("plots.slider(")
    return len(source.strip().splitlines()) + FORMULA_LINES * formulas + FIGURE_LINES * figures
