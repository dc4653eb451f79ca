# %% [markdown]
# # 18. Combining forecasts
#
# **Goals.** Join forecasts by weights, by the median and by pooling; forecast a derived indicator in both
# orders; judge smoothness beside accuracy. This builds on lessons 15 and 16.
#
# Three models give three forecasts. Must we pick one?
#
# ## Why a mean helps
#
# For forecasts $f_k$ with the mean $\bar f$, and a true value $y$,
#
# $$(y - \bar f)^2 = \operatorname{mean}(y - f_k)^2 - \operatorname{mean}(f_k - \bar f)^2$$
#
# So the mean's squared error is never above that of the average member, and the more the members disagree,
# the more it gains.
#
# ## By hand
#
# The truth is 10, and the forecasts are 7, 11 and 15. Their squared errors are 9, 1 and 25, on average 35/3.
# Their mean is 11, and they scatter around it by $(16 + 0 + 16)/3 = 32/3$. The mean's squared error is
# $35/3 - 32/3 = 1$.

# %%
import numpy as np
import pandas as pd

import neurolab_ro as nl
from neurolab_ro import forecast, plots, series

nl.course.begin()

assert forecast.combine([[7], [11], [15]]) == 11

# %% [markdown]
# ## Three different models
#
# One model is a linear neuron on a window. One splits the series into a periodic and an aperiodic part, using
# only the past, and has a network for each. One is NARX. Weights must come from errors that are already
# known, so we forecast 1959 to find them, and 1960 to judge.

# %%
MONTHS = 12
passengers = nl.datasets.airline()


def three_forecasts(known):
    """Fit the three models to the known months, and return their forecasts of a year, a column each."""
    linear = forecast.WindowForecaster.linear(13).fit(known)
    split = forecast.SplitForecaster(period=MONTHS).fit(known)
    narx = nl.NARX().fit(known)
    columns = {
        "linear": linear.forecast(known, steps=MONTHS),
        "split": split.forecast(known, steps=MONTHS),
        "NARX": narx.forecast(steps=MONTHS).mean,
    }
    return pd.DataFrame(columns)


members_1959 = three_forecasts(passengers[:"1958"])  # a slice by dates includes its end
weights = forecast.inverse_error_weights(passengers["1959"], members_1959)
members = three_forecasts(passengers[:"1959"])
truth = passengers["1960"]

forecasts = members.copy()
forecasts["mean"] = forecast.combine(members)
forecasts["weighted"] = forecast.combine(members, weights=weights)
forecasts["median"] = forecast.combine(members, "median")
forecasts["pooled"] = forecast.combine(members, "pooled")

scores = pd.DataFrame(columns=["error", "roughness", "total"], dtype=float)
for name in forecasts.columns:
    quality = series.quality(truth, forecasts[name])
    scores.loc[name] = [quality.error, quality.roughness, quality.total]
print("Forecasts of 1960")
print(scores.round(1))
member_errors = scores.loc[members.columns, "error"]
assert scores["error"]["mean"] <= member_errors.mean() and scores["roughness"].idxmin() == "pooled"

figure, ax = plots.panels()
month_numbers = range(1, MONTHS + 1)
ax.plot(month_numbers, truth, "ko", label="truth")
for name in members.columns:
    ax.plot(month_numbers, forecasts[name], linewidth=0.8, label=name)
for name in ["mean", "pooled"]:
    ax.plot(month_numbers, forecasts[name], linewidth=2, label=name)
ax.set(xlabel="month of 1960", ylabel="thousands of passengers")
ax.legend()
plots.show(figure, "18_members")

# %% [markdown]
# The total joins the mean absolute error with the mean size of the bends, since plans that follow a jumpy
# forecast are costly. Pooling fits a line through the points of all members at five steps. It is the
# smoothest, but it cuts off the real summer peak.
#
# ## One wild member
#
# A mean follows any member that runs away. The median does not.

# %%
runaway_growth = 1.2 ** np.arange(MONTHS)  # 20% more in every month
with_wild = members.copy()
with_wild["wild"] = members["linear"] * runaway_growth
mean_error = series.mae(truth, forecast.combine(with_wild, "mean"))
median_error = series.mae(truth, forecast.combine(with_wild, "median"))
print(f"\nWith one wild member, the mean is off by {mean_error:.0f} and the median by {median_error:.0f}.")
assert mean_error > 5 * median_error

# %% [markdown]
# ## Double forecasting
#
# Revenue is price times quantity. We can forecast both and multiply, or multiply and forecast the product.
# The two orders make different errors, so they are two more forecasts to combine.


# %%
def revenue(price, quantity):
    """Return the indicator that we want to forecast."""
    return price * quantity


rng = np.random.default_rng(0)
t = np.arange(66)
sales = pd.DataFrame()
sales["price"] = 10 + 0.1 * t
sales["quantity"] = 100 + 20 * np.sin(t * np.pi / 3)  # a season of six rows
sales *= rng.normal(1, 0.02, size=sales.shape)  # 2% of noise

steps = 6
table = forecast.double_forecast(sales[:-steps], revenue, steps=steps)
table["truth"] = revenue(sales["price"], sales["quantity"])
print("\nRevenue")
print(table.round())

# %% [markdown]
# ## Summary
#
# - A mean of forecasts is at least as good as its average member.
# - Weights need past errors; the median needs nothing, and survives a wild member.
# - Smoothness has a price where the series really bends.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **18.1**, by hand. Two forecasts had mean squared errors of 1 and 4. Give their weights, if these go as
#   1/MSE and sum to one.
# - **18.2**, in code. `weighted(forecasts, weights)` should return the weighted mean of the forecasts in the
#   rows. The weights need not sum to one.


# %%
def weighted(forecasts, weights):
    raise NotImplementedError


nl.course.check("18.1", ...)
nl.course.check("18.2", weighted)

# %% [markdown]
# To go further:
#
# 1. Prove the identity at the top, by writing $y - f_k = (y - \bar f) + (\bar f - f_k)$.
# 2. Combine five copies of `NARX.classic` with different seeds. Do they disagree enough to gain?
#
# ## Sources
#
# - J. Bates and C. Granger (1969), The combination of forecasts, *Operational Research Quarterly* 20.
# - A. Krogh and J. Vedelsby (1995), Neural network ensembles, cross validation, and active learning, *NIPS*
#   7.
