"""Turn a lesson into a Jupyter notebook, which installs the library if need be and can be shown as slides."""

import os
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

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
    print("It is installed. If the next cell fails, restart the kernel. If no slider shows, reload the page.")"""


def installation_cell(address: str | None = None, folder: FilePath = ".") -> NotebookNode:
    """Return a code cell that installs the library from `address` if it is missing.

    The address is the path or URL of a wheel, or a git+https URL. A relative path is rewritten to start from
    `folder`, where the notebook will be. With no address, the cell only says what to do.
    """
    if address is None:
        source = CELL_WITHOUT_ADDRESS
    elif _is_url(address):
        source = CELL_WITH_ADDRESS.format(expression=repr(address))
    else:
        path = _path_of_wheel(address, folder)
        # In a plain path, pip would give a meaning to characters such as ";". In a URL they are escaped.
        source = CELL_WITH_ADDRESS.format(expression=f"pathlib.Path({path!r}).resolve().as_uri()")
    return new_code_cell(source, metadata={"slideshow": {"slide_type": "skip"}})


def _is_url(address: str) -> bool:
    """Return whether the address begins as a URL that pip can install from."""
    return any(address.startswith(f"{scheme}://") for scheme in URL_SCHEMES)


def _path_of_wheel(address: str, folder: FilePath) -> str:
    """Return the path by which a notebook in `folder` finds the wheel.

    An absolute path need not exist here, since it may be meant for the students' computers.
    """
    wheel = Path(address).expanduser()
    if wheel.suffix != ".whl":
        raise InputError(
            f"The library cannot be installed from {address!r}. Give the path of a wheel (a .whl file), "
            "or a URL that begins with https:// or git+https://."
        )
    if wheel.is_absolute():
        return str(wheel)
    if not wheel.is_file():
        raise InputError(f"There is no wheel at {address!r}. Give its path from the folder that you are in.")
    from_folder = os.path.relpath(wheel.resolve(), Path(folder).resolve())
    return Path(from_folder).as_posix()
