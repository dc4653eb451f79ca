"""Studies that use many forecasts or many fits: backtests, combinations, explanations and trading."""
