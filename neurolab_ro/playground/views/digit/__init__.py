"""A digit to draw for a convolutional network. `view.py` joins the pieces."""

from neurolab_ro.playground.views.digit.view import DigitView

__all__ = ["DigitView"]
