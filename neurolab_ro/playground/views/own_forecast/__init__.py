"""A forecast of the user's own file, with its report to download. `view.py` joins the pieces."""

from neurolab_ro.playground.views.own_forecast.view import ForecastView

__all__ = ["ForecastView"]
