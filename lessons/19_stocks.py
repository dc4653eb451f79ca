# %% [markdown]
# # 19. Trading on a forecast
#
# **Goals.** Feed a Kohonen map into an MLP; turn forecasts into trades; judge the result against costs,
# rivals and luck. This builds on lessons 7, 10 and 16.
#
# A network predicts tomorrow's highest price to within a few per cent. Will it make money?
#
# ## The method
#
# A Kohonen map codes each day's open, high, low and close as the place of its winner. An MLP reads the codes
# of the last five days, and predicts the next day's high. If that tops today's close by more than is usual,
# we hold the share until tomorrow's close; otherwise we hold cash. With the position $p_t$, the day's return
# $r_t$ and a cost $c$ for each trade, we earn
#
# $$g_t = p_t\,r_t - c\,|p_t - p_{t-1}|$$
#
# Over $n$ days, the mean of $g$ is known only to within $\pm 1.96\,s/\sqrt{n}$, where $s$ is its standard
# deviation.
#
# ## By hand
#
# The share returns +2%, −1% and +3%, we hold it on the first and the last day, and a trade costs 0.5%. We
# gain 5%, against 4% for holding throughout. But we trade four times and the holder twice, so both end with
# 3%.
#
# ## With real prices
#
# These are Google's shares, from matplotlib's sample data. To use your own, list files with the columns date,
# open, high, low and close in `FILES`. The last third of the days is traded.

# %%
import numpy as np
import pandas as pd
from matplotlib.cbook import get_sample_data

import neurolab_ro as nl
from neurolab_ro import forecast, plots

nl.course.begin()

positions = np.array([1, 0, 1])
returns = np.array([2, -1, 3])
position_changes = np.diff(positions, prepend=0, append=0)  # we begin and end with no shares
trades = np.abs(position_changes).sum()
assert positions @ returns - 0.5 * trades == 3

FILES = []
shares = {}
for file in FILES:
    shares[file] = nl.read_table(file)
if not shares:
    sample = get_sample_data("goog.npz")
    shares["Google"] = pd.DataFrame(sample["price_data"]).set_index("date")
first_name = next(iter(shares))  # the first key of the dictionary
prices = shares[first_name]
training_days = 2 * len(prices) // 3
start = prices.index[training_days]
cost = 0.002  # a trade costs 0.2%

study = forecast.stock_study(shares, start, cost=cost)
predicted_highs = study.predicted_highs.iloc[:, 0]  # the first share's column
relative_errors = predicted_highs / prices["high"] - 1
mean_error = relative_errors.abs().mean()
print(f"The predicted high is off by {mean_error:.1%} on average.\n")
print(study)
plots.show(study.plot(), "19_returns")

# %% [markdown]
# "Market" holds all shares in equal parts, and "Markowitz" the mix that did best for its risk in the past.
# "Average" and "bootstrap" follow recent highs and recent returns. With one share, "best" and "worst" of each
# day are the market too.
#
# ## Picking the lucky run
#
# One run proves little. Here are several random starts, with and without costs. Reporting only the best of
# them is the easiest way to make any method look good.


# %%
def network_total(cost, seed):
    """Return the network's total gain in per cent, for this cost of a trade and this random start."""
    study = forecast.stock_study(shares, start, cost=cost, random_state=seed)
    return study.table().loc["network", "total %"]


seeds = range(5)
totals = pd.DataFrame(index=seeds)
totals["free"] = [network_total(0, seed) for seed in seeds]
totals["with costs"] = [network_total(cost, seed) for seed in seeds]
print("\nThe network's total in %, by random start")
print(totals.T.round(1))

network = study.table().loc["network"]
print(f"Its daily gain is {network['daily gain %']:.2f} ± {network['confidence %']:.2f}%.")
assert (totals["with costs"] < totals["free"]).all()
assert FILES or (np.ptp(totals["free"]) > 10 and abs(network["daily gain %"]) < network["confidence %"])

# %% [markdown]
# On the sample prices the totals differ by more than ten points from one start to another, and the daily gain
# cannot be told from zero. The high was easy to predict only because it is always near the last close.
#
# ## Summary
#
# - A small error in a price is no edge: what pays is the direction of the change.
# - Costs fall hardest on methods that trade often.
# - Report every random start, beside the market and a confidence interval.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **19.1**, by hand. A share returns 1, −2, 3 and 2 per cent. You hold it on the middle two days, and a
#   trade costs 0.25%. Give your total in per cent.
# - **19.2**, in code. `half_width(gains)` should return half the width of the 95% interval for the mean gain.


# %%
def half_width(gains):
    raise NotImplementedError


nl.course.check("19.1", ...)
nl.course.check("19.2", half_width)

# %% [markdown]
# To go further:
#
# 1. How many days would it take to tell a daily gain of 0.05% from zero, when $s$ is 2%?
# 2. Compare the predicted high with the last close times a constant. How much better is the network?
#
# ## Sources
#
# - H. Markowitz (1952), Portfolio selection, *Journal of Finance* 7.
