"""The view "hopfield": a Hopfield memory recalls a pattern from a cue, one unit at a time."""

from neurolab_ro.playground.views.hopfield.view import HopfieldView

__all__ = ["HopfieldView"]
