"""The named forecasters. Each gives the one `Forecaster` its networks."""
