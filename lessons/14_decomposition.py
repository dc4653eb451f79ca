# %% [markdown]
# # 14. Decomposition
#
# **Goals.** Split a series into trend, cycle, season and residual; choose how they join; forecast by putting
# them back together; read an autocorrelation. This builds on lesson 13.
#
# More people flew in July than in June. Is that growth, or only summer?
#
# ## The parts
#
# The trend $T$ is the long drift, the cycle $C$ a slow wave of no fixed length, the season $S$ what repeats
# every $m$ rows, and the residual $R$ the rest.
#
# $$y = T + C + S + R \qquad\text{or}\qquad y = T \cdot C \cdot S \cdot R$$
#
# A mean over one whole season holds each part of the season once, so the season cancels and $T + C$ is left.
# For an even $m$ the mean is centred by giving half weight to both its ends. $S$ is then the usual departure
# from that mean.
#
# ## By hand
#
# With $m = 2$, the centred mean is $(y_{t-1}/2 + y_t + y_{t+1}/2)/2$.
#
# | $y$ | 1 | 4 | 3 | 6 | 5 | 8 |
# |---|---|---|---|---|---|---|
# | mean | | 3 | 4 | 5 | 6 | |
# | departure | | +1 | −1 | +1 | −1 | |
#
# So $S$ is −1, +1, and the trend is $2 + t$, counting $t$ from 0. The next two values should be $8 - 1$ and
# $9 + 1$.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import plots, series

nl.course.begin()

small = series.decompose([1, 4, 3, 6, 5, 8], period=2)
next_values = small.forecast(steps=2)
print(small, "\nThe season is", small.factors, "and next come", next_values.round(9))
assert np.allclose(next_values, [7, 10])

MONTHS = 12
passengers = nl.datasets.airline()
parts = series.decompose(passengers, period=MONTHS, model="multiplicative", trend="quadratic")
june = parts.factors[5]  # January is at 0
july = parts.factors[6]
print(f"\nAirline passengers: {parts}")
print(f"  July is {july:.2f} times an ordinary month, and June {june:.2f} times.")
plots.show(parts.plot(), "14_parts")

# %% [markdown]
# Dividing by those factors gives `parts.adjusted`, in which any two months can be compared.
#
# ## The wrong model
#
# The summer peak grows with the level, so it is a factor and not an amount. An additive model must use one
# size of peak for all years. What it cannot explain shows in the *autocorrelation* of its residual, which
# measures how much a series resembles itself $k$ rows later:
#
# $$r_k = \frac{\sum (y_t - \bar y)(y_{t-k} - \bar y)}{\sum (y_t - \bar y)^2}$$
#
# For pure noise, $r_k$ mostly stays within $\pm 1.96/\sqrt{n}$. We fit both models without the last year, and
# then forecast it.

# %%
known = passengers[:-MONTHS]
last_year = passengers[-MONTHS:]
month_numbers = range(1, MONTHS + 1)
errors = {}
yearly_correlation = {}
figure, axes = plots.panels(2, 2, sharey="col")
print("\nForecasts of 1960")
for row, model in enumerate(["additive", "multiplicative"]):
    parts = series.decompose(known, period=MONTHS, model=model, trend="quadratic")
    predicted = parts.forecast(steps=MONTHS)
    errors[model] = series.rmse(last_year, predicted)
    r = series.autocorrelation(parts.residual, lags=26)
    yearly_correlation[model] = r[MONTHS]
    print(f"  {model}: an error of {errors[model]:.0f}, and r₁₂ = {r[MONTHS]:.2f} in the residual")

    left, right = axes[row]
    left.plot(month_numbers, last_year, ".-", label="truth")
    left.plot(month_numbers, predicted, ".-", label="forecast")
    left.set(title=model, xlabel="month of 1960", ylabel="thousands")
    plots.correlogram(r, parts.residual.count(), right)
    right.set_title("autocorrelation of its residual")
axes[0, 0].legend()
plots.show(figure, "14_models")
assert errors["multiplicative"] < errors["additive"]
assert yearly_correlation["multiplicative"] < yearly_correlation["additive"]

# %% [markdown]
# The multiplicative model leaves less of the season behind, and forecasts better.
#
# A centred mean uses later rows. That is right for describing the past. As the input of a forecaster it would
# leak the answer, as lesson 15 shows.
#
# ## Summary
#
# - A moving average over one season separates the season from the trend and the cycle.
# - Multiply when the season grows with the level.
# - A pattern in the residual's autocorrelation is something that the model missed.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **14.1**, by hand. For a season of 4, give the centred mean at the middle of 2, 6, 4, 8, 20.
# - **14.2**, in code. `autocorrelation(y, k)` should return $r_k$, for a lag of at least 1.


# %%
def autocorrelation(y, k):
    raise NotImplementedError


nl.course.check("14.1", ...)
nl.course.check("14.2", autocorrelation)

# %% [markdown]
# To go further:
#
# 1. Forecast 1960 with `trend="exponential"`. Why is the forecast too high?
# 2. Decompose the sunspots with `period=11`. Why does a cycle of 9 to 14 years make a poor season?
#
# ## Sources
#
# - R. Hyndman and G. Athanasopoulos (2021), *Forecasting: Principles and Practice*, chapter 3.
