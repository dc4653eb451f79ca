"""What the reports share: filling in a template, and putting a figure inside the page."""

import base64
import io
import warnings
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from neurolab_ro import __version__

SVG_SETTINGS: dict[Any, str] = {"svg.fonttype": "none", "svg.hashsalt": "0"}
"""Text stays text, which the browser's fonts draw. With a fixed salt, a figure always gives one file."""


def render_page(template_name: str, **values: Any) -> str:
    """Return the HTML of one of this folder's templates. Text among the values is escaped."""
    from jinja2 import Environment, FileSystemLoader

    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True)
    return environment.get_template(template_name).render(version=__version__, **values)


def to_data_url(figure: Figure) -> str:
    """Return an address that holds the whole figure as an SVG image, and close the figure."""
    image = io.BytesIO()
    with plt.rc_context(SVG_SETTINGS), warnings.catch_warnings():
        # It does not matter if matplotlib's font lacks a letter, because the browser draws the text.
        warnings.filterwarnings("ignore", "Glyph")
        # This draws the figure once. `savefig` would draw it twice, the first time only to lay it out.
        FigureCanvasSVG(figure).print_svg(image, metadata={"Date": None})
    plt.close(figure)
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
