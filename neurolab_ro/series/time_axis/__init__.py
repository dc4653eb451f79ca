"""The time axis of a series."""
