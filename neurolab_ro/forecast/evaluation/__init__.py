"""Judging a forecaster by its errors on held-out rows, beside those of simple baselines."""
