"""Run the project from a checkout, with nothing but Python. What it needs is installed into .venv, once.

python run.py forecast [FILE] [OPTIONS]     runs this or any other neurolab-ro command
python run.py test [PYTEST OPTIONS]         runs the tests
python run.py site                          builds the documentation into docs/_build
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

OLDEST_PYTHON = (3, 11)
"""This is the oldest version that pyproject.toml allows."""

EXIT_INTERRUPTED = 130
"""By the shells' convention, a program that is stopped by Ctrl+C ends with this exit code."""


def run_module(module, arguments, folder=None):
    """Run `python -m module` with the Python of .venv, in `folder` if one is given. Return the exit code."""
    return subprocess.call([VENV_PYTHON, "-m", module, *arguments], cwd=folder)


def install(extras):
    """Install the project into .venv, with extras such as "[dev]", or with none if `extras` is empty.

    Each installation leaves a copy of pyproject.toml in .venv. While that copy is up to date, there is
    nothing to install.
    """
    current_settings = (ROOT / "pyproject.toml").read_bytes()
    installed_copy = VENV / f"installed{extras}"
    if installed_copy.exists() and installed_copy.read_bytes() == current_settings:
        return

    print("Installing what the project needs into .venv. This happens once.", file=sys.stderr)
    if not VENV_PYTHON.exists():
        import venv  # Only the first run needs it, so the others do not wait for it.

        venv.create(VENV, with_pip=True)
    pip_arguments = ["install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    exit_code = run_module("pip", pip_arguments, folder=ROOT)
    if exit_code != 0:
        sys.exit(
            "The installation failed; pip's message is above. Mend that, delete .venv and run this again."
        )
    installed_copy.write_bytes(current_settings)


def run_tests(pytest_options):
    """Run the tests and return pytest's exit code. With no options, all of them run, on every core."""
    install("[dev]")
    if not pytest_options:
        pytest_options = ["-n", "auto"]
    return run_module("pytest", ["-q", *pytest_options], folder=ROOT)


def build_site():
    """Build the documentation and return Sphinx's exit code."""
    install("[site]")
    # -W makes every warning an error, and -E reads every page afresh.
    return run_module("sphinx", ["-W", "-E", "docs", "docs/_build"], folder=ROOT)


def run_command(arguments):
    """Run a neurolab-ro command in the user's own folder, and return its exit code."""
    install("")
    return run_module("neurolab_ro", arguments)


def main(arguments):
    """Do what the command line asks, and return the exit code."""
    if sys.version_info < OLDEST_PYTHON:
        major, minor = OLDEST_PYTHON
        sys.exit(f"neurolab_ro needs Python {major}.{minor} or newer.")
    if arguments and arguments[0] == "test":
        return run_tests(arguments[1:])
    if arguments == ["site"]:
        return build_site()
    return run_command(arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
