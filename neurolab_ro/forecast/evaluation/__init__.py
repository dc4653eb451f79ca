"""How good a forecaster is: its errors on held-out rows, beside those of simple baselines."""
