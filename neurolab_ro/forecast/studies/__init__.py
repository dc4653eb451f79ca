"""What is done with many forecasts or many fits: backtests, combinations, explanations and trading."""
