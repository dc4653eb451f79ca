import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("repeatable")

ROOT = Path(__file__).parents[1]


def pytest_configure(config):
    """Give each of several test processes one thread. They inherit the setting, and fill the cores."""
    if config.getoption("numprocesses", None):
        os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Send the tests of one file to the same process, so that only one compiles what they share."""
    for test in items:
        if test.path.parent == ROOT / "tests" / "browser":  # These share one browser and its servers.
            test.add_marker(pytest.mark.xdist_group("browser"))
        elif test.path.parent != ROOT / "tests" / "lessons":  # Those are grouped by their lesson.
            test.add_marker(pytest.mark.xdist_group(f"{test.path.parent.name}.{test.path.stem}"))


@pytest.fixture(scope="session")
def reference():
    """The folder of published benchmark data, which is not ours to distribute."""
    folder = Path(os.environ.get("NEUROLAB_RO_REFERENCE", ROOT.parent / "shared" / "data" / "reference"))
    if not folder.is_dir():
        pytest.skip("set NEUROLAB_RO_REFERENCE to the folder of reference data")
    return folder


@pytest.fixture
def python(tmp_path):
    """Runs code in a new process, in a temporary folder, and returns what it printed."""

    def run(code, **environment):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(code), encoding="utf-8")
        environment = os.environ | {"PYTHONUTF8": "1"} | environment
        done = subprocess.run(
            [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
