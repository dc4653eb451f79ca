"""A running control loop with a setpoint to drag. `view.py` joins the pieces."""

from neurolab_ro.playground.views.control_loop.view import ControlView

__all__ = ["ControlView"]
