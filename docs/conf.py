"""Configure Sphinx to build the site.

The site has the pages in this folder, the executed lessons, and a reference. This file writes the pages of
the lessons from their scripts, and those of the reference from the library's docstrings.
"""

import inspect
import os
import re
import shutil
from enum import EnumType
from importlib import import_module
from pathlib import Path

import jupytext
from sphinx.pycode import ModuleAnalyzer

import neurolab_ro as nl
from neurolab_ro.course.notebooks import read_notebook

DOCS = Path(__file__).parent

LESSONS = {lesson.number: lesson for lesson in nl.course.lessons()}

SUBPACKAGES = [
    "neurons",
    "losses",
    "layers",
    "rules",
    "models",
    "forecast",
    "series",
    "datasets",
    "control",
    "plots",
    "testing",
    "course",
]
"""Each of these has a page in the reference, in this order, after the page of the top-level names."""

DOCTEST = re.compile(r"^>>> .*(\n.+)*", re.MULTILINE)
"""This matches an example in a docstring, from its first prompt to the next empty line."""

INDENTED_BLOCK = re.compile(r"(?<=\n\n)( {4,}\S.*\n)+")
"""This matches a paragraph that is indented by at least four spaces, as the equations in docstrings are."""

LESSON_MENTION = re.compile(r"(?<!neurolab-ro )\b[Ll]esson\s+(\d+)\b(?!\.\d)")
"""This matches words such as "lesson 4", which become a link to that lesson, unless they are a command."""

# Sphinx and its extensions read the following settings by their names.
project = "neurolab_ro"
html_title = project
extensions = ["myst_nb", "sphinx-mathjax-offline"]  # The second puts MathJax into the site itself.
html_theme = "furo"
html_show_copyright = False
html_use_index = False
smartquotes = False  # Curly quotes would spoil the examples of code in the docstrings.
html_static_path = ["_static"]
html_css_files = ["book.css"]
exclude_patterns = ["_build", "jupyter_execute", "notebooks"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 2
nb_execution_mode = "force"
nb_execution_raise_on_error = True
nb_execution_timeout = 300  # One cell may take this many seconds.
nb_output_stderr = "remove"
nb_merge_streams = True
# A slider needs a running kernel. So the site shows the still figure, and fetches no scripts for widgets.
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
nb_ipywidgets_js = {}


def make_empty_folder(name):
    """Create an empty folder beside this file, in place of any from an earlier build, and return its path."""
    folder = DOCS / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def link_to_lesson(match):
    """Return the matched mention of a lesson as a Markdown link to its page."""
    lesson = LESSONS[int(match.group(1))]
    return f"[{match.group()}]({lesson.path.stem}.ipynb)"


def write_contents():
    """Write the table of contents of the course, a part at a time. The front page includes it."""
    blocks = []
    for number, (title, lessons) in enumerate(nl.course.parts().items(), start=1):
        pages = "\n".join(f"lessons/{lesson.path.stem}" for lesson in lessons)
        blocks.append(f"```{{toctree}}\n:caption: Part {number}. {title}\n:maxdepth: 1\n\n{pages}\n```\n")
    (DOCS / "lessons" / "contents.txt").write_text("\n".join(blocks), encoding="utf-8")


def write_lessons():
    """Write a page for each lesson, which begins with a link to a clean copy of its notebook."""
    pages = make_empty_folder("lessons")
    nl.course.copy_lessons(make_empty_folder("notebooks"), notebooks=True)
    for lesson in LESSONS.values():
        name = f"{lesson.path.stem}.ipynb"
        notebook = read_notebook(lesson.path.read_text(encoding="utf-8"))
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = LESSON_MENTION.sub(link_to_lesson, cell.source)
        first_cell = notebook.cells[0]
        title, text = first_cell.source.split("\n", maxsplit=1)
        link = f"{{download}}`Download the notebook <../notebooks/{name}>`"
        first_cell.source = f"{title}\n\n{link}\n{text}"
        jupytext.write(notebook, pages / name)


def format_arguments(part):
    """Return the arguments of a function or class in brackets, without their types.

    The text is empty for a neuron or an enum, which is not called, and for anything that has no signature.
    """
    if isinstance(part, nl.Neuron | EnumType):
        return ""
    try:
        signature = inspect.signature(part)
    except (TypeError, ValueError):
        return ""
    parameters = []
    for parameter in signature.parameters.values():
        if parameter.name != "self":
            parameters.append(parameter.replace(annotation=parameter.empty))
    return str(inspect.Signature(parameters))


def fence_doctest(match):
    """Return the matched example as a Markdown block of Python prompts."""
    return f"```pycon\n{match.group()}\n```"


def fence_indented_block(match):
    """Return the matched lines, without their indentation, as a Markdown block of plain text."""
    text = inspect.cleandoc(match.group())
    return f"```text\n{text}\n```\n"


def describe(name, part):
    """Return the Markdown that shows a public name, its arguments and its docstring."""
    docstring = inspect.getdoc(part)
    if docstring is None:
        docstring = ""
    text = DOCTEST.sub(fence_doctest, docstring)
    text = INDENTED_BLOCK.sub(fence_indented_block, text + "\n")
    return f"```python\n{name}{format_arguments(part)}\n```\n\n{text}"


def public_member_names(cls):
    """Return the public names that the library defines in a class or in its bases, those of bases first."""
    names = []
    for base in reversed(cls.__mro__):
        if not base.__module__.startswith("neurolab_ro"):
            continue
        for name in vars(base):
            if not name.startswith("_") and name not in names:
                names.append(name)
    return names


def first_line_about(cls, name):
    """Return the first line about a method, a property or a named tuple's field, or else None."""
    if name in getattr(cls, "_fields", ()):
        source = ModuleAnalyzer.for_module(cls.__module__)  # A field's docstring exists only in the source.
        lines = source.find_attr_docs().get((cls.__name__, name), [None])
        return lines[0]
    member = inspect.getattr_static(cls, name)
    is_method_or_property = hasattr(member, "__get__")
    is_added_by_sklearn = type(member).__module__.startswith("sklearn.utils._metadata")
    if not is_method_or_property or is_added_by_sklearn or not member.__doc__:
        return None
    return inspect.cleandoc(member.__doc__).splitlines()[0]


def list_members(cls):
    """Return a Markdown list with the first line about each public method and property of a class.

    The list is empty for a layer or a rule.
    """
    if issubclass(cls, nl.Layer | nl.Rule):
        return ""
    lines = []
    for name in public_member_names(cls):
        first_line = first_line_about(cls, name)
        if first_line:
            lines.append(f"- `{name}`: {first_line}\n")
    if not lines:
        return ""
    return "It has these members:\n\n" + "".join(lines)


def write_reference_page(module, path):
    """Write the page that describes every name which the module exports, in alphabetical order."""
    paragraphs = [f"# {module.__name__}", inspect.getdoc(module)]
    for name in sorted(module.__all__, key=str.lower):
        part = getattr(module, name)
        if inspect.ismodule(part):
            continue
        paragraphs.append(f"## {name}")
        paragraphs.append(describe(name, part))
        if inspect.isclass(part):
            paragraphs.append(list_members(part))
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")


def write_reference():
    """Write all the pages of the reference. The number in each file's name sets its place in the contents."""
    folder = make_empty_folder("reference")
    write_reference_page(nl, folder / "00_top.md")
    for number, name in enumerate(SUBPACKAGES, start=1):
        module = import_module(f"neurolab_ro.{name}")
        write_reference_page(module, folder / f"{number:02}_{name}.md")


# The notebooks must draw their figures inline, so they must not inherit another backend.
os.environ.pop("MPLBACKEND", None)
write_lessons()
write_contents()
write_reference()
