"""Figures of networks, training runs, forecasts and control loops.

Each function returns its figure. Most take `ax`, the axes to draw on, and make a new figure without it.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)  # The names are listed in __init__.pyi.
