"""Give a worked solution the functions and the data of its lesson, as a student has them in a notebook."""

import io
import runpy
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import matplotlib.pyplot as plt

LESSONS_FOLDER = Path(__file__).resolve().parents[1]


def load_lesson(name):
    """Run a lesson, such as "04_perceptron", without its text and figures, and return its variables."""
    with (
        redirect_stdout(io.StringIO()),
        patch("neurolab_ro.plots.show", close_unseen),
        patch("neurolab_ro.plots.slider"),
    ):
        variables = runpy.run_path(str(LESSONS_FOLDER / f"{name}.py"))
    return SimpleNamespace(**variables)


def close_unseen(figure, name):
    """Close the open figures in place of showing them."""
    plt.close("all")
