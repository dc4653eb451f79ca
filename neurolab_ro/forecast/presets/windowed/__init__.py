"""Forecasting as pattern recognition, in which any estimator learns what follows a window of the series.

These are the plain methods of the textbooks. They answer the same calls as NARX, but their lags are given
by the user, they take no inputs, and their forecasts have no intervals.
"""
