"""This package holds the bundled series, images and text, and functions that generate examples."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)  # The names are in __init__.pyi.
