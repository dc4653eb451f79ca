"""Show a view in a notebook's cell. It talks to its kernel as any widget does, so it needs no server."""

from collections.abc import Mapping

from bokeh.document import Document
from bokeh.resources import Resources
from IPython.display import HTML, display
from jupyter_bokeh import BokehModel

from neurolab_ro.playground.page.session import Session
from neurolab_ro.playground.parts_file import PartsSource


def show_in_notebook(name: str, source: PartsSource, texts: Mapping[str, str]) -> None:
    """Put Bokeh's own scripts into the cell's output, so that nothing is fetched, and then the view."""
    resources = Resources(mode="inline", components=["bokeh", "bokeh-widgets"])
    display(HTML(resources.render_js()))
    session = Session(Document(), name, source, texts)
    display(BokehModel(session.page))
