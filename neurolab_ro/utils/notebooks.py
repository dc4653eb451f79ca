"""Tell a notebook from a script."""

import sys


def in_notebook() -> bool:
    """Return whether this code runs in a notebook's kernel. A script need not import IPython to find out."""
    if "IPython" not in sys.modules:
        return False
    shell = sys.modules["IPython"].get_ipython()
    return hasattr(shell, "kernel")
