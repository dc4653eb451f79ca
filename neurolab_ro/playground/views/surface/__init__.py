"""The view "surface": learning rules race down the error surface of a neuron that has two weights."""

from neurolab_ro.playground.views.surface.view import SurfaceView

__all__ = ["SurfaceView"]
