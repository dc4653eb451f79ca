"""The playground: pages on which a network learns while the student changes things.

`views/` has what each view shows and does, and `view.py` says how to write one. `page/` puts a view into a
browser's tab or a notebook's cell.
"""

from neurolab_ro.playground.launch import playground
from neurolab_ro.playground.views import VIEWS

__all__ = ["VIEWS", "playground"]
