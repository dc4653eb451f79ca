"""The playground: windows in which a network learns while the student changes things.

Each view has a file of its own, and view.py holds what they share.
"""

from neurolab_ro.playground.window import VIEWS, playground

__all__ = ["VIEWS", "playground"]
