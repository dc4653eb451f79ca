# %% [markdown]
# # 18. Combining forecasts
#
# By now you know several ways to forecast next year's airline passengers, and they give different answers.
# The natural plan is to find out which method was best last year, and to use that one. Is there a better
# plan? We will see that the plain mean of all the answers can beat every single one of them.
#
# **After this lesson you will be able to**
#
# - prove why a mean of forecasts helps, and combine forecasts by weights, by the median and by pooling,
# - judge a forecast by the measures MAPE and MASE, and by its smoothness,
# - forecast a quantity that is computed from other series, in both possible orders.
#
# **You need first:** variance and correlation (lesson 32), the MAE and the RMSE (lesson 42), decomposition
# (lesson 14), autoregression and the rolling origin (lesson 15), and `nl.NARX` (lesson 16).

# %%
import numpy as np
import pandas as pd

import neurolab_ro as nl
from neurolab_ro import forecast, plots, series
from neurolab_ro.forecast import SplitForecaster, WindowForecaster, stages
from neurolab_ro.plots.diagrams.combining import members_and_combination, two_orders

nl.course.begin()

# %% [markdown]
# ## The idea: let the errors cancel
#
# Every method simplifies the world in its own way, and so makes its own errors. If one forecast is too high
# and another is too low, their mean is closer to the truth than at least one of them, and often closer than
# both. We need not know which is which.

# %%
plots.show(members_and_combination(), "18_members_and_combination")

# %% [markdown]
# In the diagram, three methods receive the same past. We call them the *members* of an ensemble, as in lesson
# 16. Member $k$ gives the forecast $\hat y_k$, so the subscript $k$ numbers the members. Later, the subscript
# $t$ will number the times, as usual. We multiply each forecast by a weight $w_k$, and add them up:
#
# $$\hat y = \sum_{k=1}^{K} w_k\, \hat y_k, \qquad \sum_{k=1}^{K} w_k = 1 .$$
#
# This is a linear neuron whose inputs are forecasts. Its weights add up to 1, so that if all $K$ members
# agree, the combination agrees with them. With $w_k = 1/K$ it is the plain mean.
#
# ## The derivation
#
# ### Why a mean helps
#
# Let $y$ be the truth. We split the error of a member into the error of the combination, and the member's
# distance from the combination: $y - \hat y_k = (y - \hat y) + (\hat y - \hat y_k)$. We square this, multiply
# by $w_k$, and add up over the members:
#
# $$\begin{aligned}
# \sum_k w_k (y - \hat y_k)^2 = {} & (y - \hat y)^2 + \sum_k w_k (\hat y - \hat y_k)^2 \\
# & + 2\, (y - \hat y) \sum_k w_k (\hat y - \hat y_k).
# \end{aligned}$$
#
# The last sum is $\hat y - \sum_k w_k \hat y_k$, which is zero by the definition of $\hat y$. We solve what
# remains for the squared error of the combination:
#
# $$(y - \hat y)^2 = \sum_k w_k (y - \hat y_k)^2 - \sum_k w_k (\hat y - \hat y_k)^2 .$$
#
# In words, the combination's squared error is the average squared error of the members, minus their
# *disagreement*. This is called the *ambiguity decomposition*. If no weight is negative, the disagreement
# cannot be negative. So the combination is never worse than its average member, and it gains most when good
# members disagree. There is no promise that it beats the *best* member, but we do not know in advance which
# that will be.
#
# ### Which weights?
#
# A better member should have more say. Take two members whose errors $e_1$ and $e_2$ have the mean 0, are
# uncorrelated, and have the mean squares $\sigma_1^2$ and $\sigma_2^2$. With the weights $w$ and $1 - w$, the
# combination has the error $w\, e_1 + (1 - w)\, e_2$. Its square contains the mixed term
# $2 w (1 - w)\, e_1 e_2$. The mean of $e_1 e_2$ is the covariance of the errors (lesson 32), which is 0 here.
# So the mean square of the combination's error is
#
# $$w^2 \sigma_1^2 + (1 - w)^2 \sigma_2^2 .$$
#
# At the minimum, the derivative $2 w \sigma_1^2 - 2 (1 - w) \sigma_2^2$ is zero. This says that the weight
# times the mean squared error (MSE) is the same for both members. So each weight is proportional to
# $1 / \text{MSE}$, and we divide by their sum to make them add up to 1:
#
# $$w_k = \frac{1 / \text{MSE}_k}{\sum_j 1 / \text{MSE}_j} .$$
#
# These are the *inverse error weights*, and the formula holds for any number of uncorrelated members. The
# errors must come from earlier forecasts, whose truth we already know.
#
# ### Two other ways to combine
#
# The *median* of the forecasts needs no weights, and it ignores a member that has gone wild. With an even
# number of members, it is the mean of the two middle ones.
#
# *Pooling* also combines across time. For each step, we collect the forecasts of all the members for five
# steps: this one, the two before it and the two after it. We fit a least squares line through all these
# points, and read off its value at our step. A least squares line passes through the mean of its points, and
# our step is the mean of the five times. So that value is simply the mean of all the $5K$ forecasts. (The
# first two steps and the last two have too few neighbours, and use the nearest such line.) The result is a
# smoother forecast.
#
# ## A worked example
#
# Three members forecast 7, 11 and 18, and the truth turns out to be 10.
#
# **The mean** is 12, and its squared error is 4. The members' squared errors are 9, 1 and 64, with the
# average $74/3$. Their squared distances from 12 are 25, 1 and 36, so the disagreement is $62/3$. Indeed,
# $74/3 - 62/3 = 4$.
#
# **The weights.** Earlier, the truth was 5 and then 8. The first member had forecast 4 and 9, the second 7
# and 8, and the third 5 and 6. Their MSEs were therefore 1, 2 and 2. The inverses are 1, 0.5 and 0.5, with
# the sum 2, so the weights are 0.5, 0.25 and 0.25. The weighted forecast is
# $0.5 \cdot 7 + 0.25 \cdot 11 + 0.25 \cdot 18 = 10.75$.
#
# **The median** is 11. It would stay at 11 if the third member had said 180.
#
# ## From scratch
#
# We keep the forecasts in a table with a row for each member and a column for each step ahead.


# %%
def inverse_error_weights(truth, forecasts):
    """Return a weight for each member, from its forecasts of values that are now known."""
    mse = np.mean((truth - forecasts) ** 2, axis=1)
    inverse = 1 / mse
    return inverse / inverse.sum()


def ambiguity_terms(truth, forecasts, weights):
    """Return the MSE of the combination, the average MSE of the members, and their disagreement."""
    combined = weights @ forecasts
    combined_mse = np.mean((truth - combined) ** 2)
    squared_errors = (truth - forecasts) ** 2
    squared_distances = (combined - forecasts) ** 2
    average_mse = np.mean(weights @ squared_errors)
    disagreement = np.mean(weights @ squared_distances)
    return combined_mse, average_mse, disagreement


earlier_truth = np.array([5.0, 8.0])
earlier_forecasts = np.array([[4.0, 9.0], [7.0, 8.0], [5.0, 6.0]])
new_forecasts = np.array([[7.0], [11.0], [18.0]])

small_terms = ambiguity_terms(10, new_forecasts, weights=np.full(3, 1 / 3))
print(f"The mean has the squared error {small_terms[0]:.2f} = {small_terms[1]:.2f} − {small_terms[2]:.2f}.")

our_weights = inverse_error_weights(earlier_truth, earlier_forecasts)
our_combination = our_weights @ new_forecasts
print(f"Our weights are {our_weights}, and our combination is {our_combination}.")

library_weights = forecast.inverse_error_weights(earlier_truth, earlier_forecasts)
library_combination = forecast.combine(new_forecasts, weights=library_weights)
print(f"The library's weights are {library_weights}, and its combination is {library_combination}.")

# %% [markdown]
# Both agree with the worked example. Without weights, `forecast.combine` takes the mean, and its second
# argument may also be `"median"` or `"pooled"`.
#
# ## Three more measures of a forecast
#
# The MAE and the RMSE are in the units of the series, so we cannot compare them between passengers and
# sunspots. The *mean absolute percentage error* divides each of the $N$ errors by its true value:
#
# $$\text{MAPE} = \frac{100}{N} \sum_t \left\lvert \frac{e_t}{y_t} \right\rvert .$$
#
# It is easy to explain, but useless if the truth can be zero or close to it. The *mean absolute scaled error*
# avoids that. It divides by the MAE that a baseline had on the training rows. The baseline repeats the value
# from $m$ steps earlier. It is the naive forecast if $m = 1$, and the seasonal naive forecast of lesson 14 if
# $m$ is the period:
#
# $$\text{MASE} = \frac{\text{MAE}}{\text{mean of } \lvert y_t - y_{t-m} \rvert \text{ in training}} .$$
#
# A MASE below 1 says that our errors are smaller than that baseline's were. For example, let the truth be 10
# and 20, and the forecasts 11 and 16. The errors are 10% and 20%, so the MAPE is 15%. If the training values
# were 2, 6 and 12, and $m = 1$, their mean step is 5. The MAE is 2.5, so the MASE is 0.5.
#
# Accuracy is not everything. A factory that follows a jumpy forecast must speed up and slow down all the
# time, and that costs money. A change of slope is a difference of differences, so we define the *roughness*
# of the forecasts for successive times as
#
# $$\text{roughness} = \text{mean of } \lvert \hat y_{t+1} - 2\, \hat y_t + \hat y_{t-1} \rvert .$$
#
# It is 0 for a straight line. The forecasts 1, 3, 2, 5 have the slopes 2, $-1$ and 3, which change by $-3$
# and 4, so their roughness is 3.5.
#
# `series.quality(truth, forecasts)` returns the MAE as `error`, the `roughness`, and a `total` that weighs
# one against the other:
#
# $$\text{total} = (1 - \lambda)\, \text{MAE} + \lambda\, \text{roughness} .$$
#
# The number $\lambda$ is the setting `smoothness`, which is 0.3 unless we change it. Where the true series
# suddenly changes its slope, a forecast ought to bend too, so the function does not count bends there.
#
# ## An experiment: six years of airline forecasts
#
# We want members that are all reasonable, but work differently. Three of them you know: an autoregression
# with 13 lags, the multiplicative decomposition of lesson 14, and `nl.NARX`.
#
# The fourth, `SplitForecaster`, divides the work between two models. It splits the series into a *periodic*
# part $p_t$, which nearly repeats after $m = 12$ months, and the rest $y_t - p_t$, which is called
# *aperiodic*. Unlike the decomposition, it uses only the past at each time, and lets the season change. It
# estimates the level $L_t$ from the last $m$ values, and smooths each month's departure from that level
# exponentially (lesson 42), with the rate $\eta = 0.3$:
#
# $$p_t = p_{t-m} + \eta\, (y_t - L_t - p_{t-m}).$$
#
# In words, this July's periodic part is last July's, moved a little towards what we have just seen. A linear
# neuron then forecasts the periodic part, a small network forecasts the changes of the rest, and the two
# forecasts are added.
#
# At the start of each year from 1954 on, we fit all four members afresh to the months before it, and forecast
# twelve months. The year 1954 only supplies the first errors for the weights, and we score the six later
# years. Other seeds change the RMSE of the members' mean by only about 1%, so we use just one.

# %%
MONTHS = 12
TEST_YEARS = range(1955, 1961)
FIRST_YEAR = TEST_YEARS[0] - 1
LAST_YEAR = TEST_YEARS[-1]
MEMBERS = ["autoregression", "decomposition", "NARX", "split"]

passengers = nl.datasets.airline()


def months_of(year):
    """Return the twelve true values of this year."""
    return passengers[passengers.index.year == year].to_numpy()


def forecast_year(year, seed=0):
    """Fit the members to the months before this year, and return a row of forecasts for each."""
    known = passengers[passengers.index.year < year].to_numpy()
    autoregression = WindowForecaster.linear(y_lags=MONTHS + 1).fit(known)
    decomposition = series.decompose(known, period=MONTHS, model="multiplicative", trend="quadratic")
    narx = nl.NARX(random_state=seed).fit(known)
    split = SplitForecaster(period=MONTHS, random_state=seed).fit(known)
    rows = [
        autoregression.forecast_after(known, MONTHS),
        decomposition.forecast(MONTHS),
        narx.forecast(MONTHS).mean,  # The result also holds an interval, so we take its mean.
        split.forecast_after(known, MONTHS),
    ]
    return np.array(rows)


members = {year: forecast_year(year) for year in range(FIRST_YEAR, LAST_YEAR + 1)}

# %% [markdown]
# Next we combine the members of each year in every way that we know, with weights from the errors of the year
# before. For comparison, we also follow the natural plan, and use only last year's best member, which is the
# one with the largest weight. Then we score each method on the six years together.


# %%
def all_forecasts(year):
    """Return the forecasts of this year by each member and by each way to combine them."""
    weights = inverse_error_weights(months_of(year - 1), members[year - 1])
    forecasts = dict(zip(MEMBERS, members[year], strict=True))  # Each name gets its row.
    forecasts["last year's best"] = members[year][weights.argmax()]
    forecasts["mean"] = forecast.combine(members[year])
    forecasts["weighted"] = forecast.combine(members[year], weights=weights)
    forecasts["median"] = forecast.combine(members[year], "median")
    forecasts["pooled"] = forecast.combine(members[year], "pooled")
    return forecasts


truth = np.concatenate([months_of(year) for year in TEST_YEARS])
before_test = passengers[passengers.index.year < TEST_YEARS[0]]
by_year = {year: all_forecasts(year) for year in TEST_YEARS}


def joined(method):
    """Return one method's forecasts of all the test years, one after another."""
    return np.concatenate([by_year[year][method] for year in TEST_YEARS])


rows = {}
for method in by_year[TEST_YEARS[0]]:
    qualities = [series.quality(months_of(year), by_year[year][method]) for year in TEST_YEARS]
    rows[method] = {
        "RMSE": series.rmse(truth, joined(method)),
        "MAPE": series.mape(truth, joined(method)),
        "MASE": series.mase(truth, joined(method), before_test, period=MONTHS),
        "roughness": np.mean([quality.roughness for quality in qualities]),
    }
scores = pd.DataFrame(rows).T  # a labelled table, transposed so that each method has a row
print(f"\n{scores.round(2)}")

member_table = np.array([joined(method) for method in MEMBERS])
equal_weights = np.full(len(MEMBERS), 1 / len(MEMBERS))
mean_mse, average_mse, disagreement = ambiguity_terms(truth, member_table, equal_weights)
print(f"The members have an average MSE of {average_mse:.0f}, and a disagreement of {disagreement:.0f}.")
print(f"Their mean has an MSE of {mean_mse:.0f}.")


def draw_year(year):
    """Return a figure of the members' errors in every test year, and of the forecasts of this year."""
    figure, (left, right) = plots.panels(1, 2, size=(8.5, 4))
    for method in [*MEMBERS, "mean"]:  # The star puts the names of MEMBERS into the new list.
        errors = [series.rmse(months_of(each), by_year[each][method]) for each in TEST_YEARS]
        if method == "mean":
            left.plot(TEST_YEARS, errors, "k", linewidth=2.5, label=method)
        else:
            left.plot(TEST_YEARS, errors, ".-", linewidth=1, label=method)
    left.set(xlabel="year", ylabel="RMSE, thousands", ylim=(0, None))
    months = np.arange(1, MONTHS + 1)
    right.plot(months, months_of(year), "o", color="grey", label="truth")
    right.plot(months, by_year[year]["mean"], "k", linewidth=2.5)
    right.plot(months, by_year[year]["pooled"], "--", color="purple", label="pooled")
    right.set(xlabel=f"month of {year}", ylabel="thousands of passengers")
    figure.legend(loc="outside upper center", ncols=4)
    return figure


plots.slider(draw_year, "18_members", year=TEST_YEARS, start=LAST_YEAR)

# %% [markdown]
# In the left panel, the members' lines cross again and again, so one year's winner is a poor guide to the
# next. Our natural plan, to use last year's best member, has an RMSE of 26 thousand passengers, which is
# nearly as bad as always using the worst. The black line of the mean wins in no single year, but it is never
# the highest either. Over the six years, its RMSE of 21.5 is below that of every member. Its lead over the
# best member is small, and could be chance. What matters is that we got this result without knowing which
# member was best. Its MAPE says that it is wrong by 4 to 5% in an average month. Its MASE says that its
# errors are about three quarters of those that the seasonal naive forecast made before 1955.
#
# The gain is modest because the members often err in the same direction. None of them could foresee the weak
# year 1958, and an error that all members share does not cancel. Their disagreement removes only about a
# fifth of their average squared error.
#
# The right panel shows what pooling does. It has by far the smallest roughness, but it cuts off the summer
# peak, which is real, and so has the largest error. Pooling suits a smooth series with jumpy forecasts, and
# not one with a sharp season.
#
# The slider chooses the year of the right panel. Compare 1958, when the mean forecast is too high in most
# months, with 1955, when it is too low.
#
# ## A failure: weights that are too clever
#
# The inverse error weights did no better than the plain mean. Perhaps we should let the combining neuron
# learn its weights freely, by least squares, from last year's forecasts and their truth? The weights may then
# be negative, and need not add up to 1. That would also allow for the correlation between the members, which
# our derivation left out.

# %%
fitted_forecasts = []
fitted_weights = {}
for year in TEST_YEARS:
    fitted_weights[year] = np.linalg.lstsq(members[year - 1].T, months_of(year - 1))[0]
    fitted_forecasts.append(fitted_weights[year] @ members[year])
fitted_rmse = series.rmse(truth, np.concatenate(fitted_forecasts))
print(f"\nWith fitted weights, the RMSE is {fitted_rmse:.0f}.")
print(pd.DataFrame(fitted_weights, index=MEMBERS).round(1))

# %% [markdown]
# The RMSE is nearly twice that of the plain mean. Look at the weights: they jump from year to year, and many
# are negative or above 1. The members are so alike that least squares must use large weights of opposite
# signs to exploit their small differences. Those differences are mostly chance, and twelve months are too few
# to see that. This is overfitting (lesson 12), and with negative weights our guarantee is gone too.
#
# Forecasters have met this so often that it has a name, the *forecast combination puzzle*: estimated weights
# are seldom better than equal ones. The cure is to start with the mean, and to move away from it only on the
# evidence of many errors. That is why `nl.NARX` keeps the weights of its members more even when it has few
# validation rows.
#
# ### A wild member
#
# The mean has a weakness of its own. An unstable closed loop can run away (lesson 16), and it then takes the
# mean with it. We imitate such a member by letting a copy of the first forecast grow by 20% a month.

# %%
WILD_GROWTH = 1.2

wild = members[LAST_YEAR][0] * WILD_GROWTH ** np.arange(MONTHS)
with_wild = np.vstack([members[LAST_YEAR], wild])  # vstack adds it as one more row.
wild_rmse = {}
print()
for method in ["mean", "median"]:
    wild_rmse[method] = series.rmse(months_of(LAST_YEAR), forecast.combine(with_wild, method))
    print(f"With a wild fifth member, the {method} has an RMSE of {wild_rmse[method]:.0f} in {LAST_YEAR}.")

# %% [markdown]
# The mean is ruined, and the median hardly notices. If nobody will inspect the members, use the median.
#
# ## The weights as a part of your own
#
# Our member `nl.NARX` is itself an ensemble, of up to ten closed loops. The weights of these inner members
# are decided by a replaceable part, which is called a *stage*. To give it our inverse error weights, we write
# a class that inherits from the usual stage, and replace its method `weights`. Each member knows its RMSE on
# the validation rows as `error`. The argument `split` holds the rows themselves, which we do not need, and
# the library makes our weights add up to 1.


# %%
class InverseErrors(stages.Ensemble):
    """Gives each member a weight in proportion to 1 / MSE."""

    def weights(self, members, split):
        return np.array([1 / member.error**2 for member in members])


own_model = nl.NARX(ensemble=InverseErrors()).fit(passengers.iloc[:-MONTHS])
own_weights = np.array([member.weight for member in own_model.members_])
print(f"\nOur stage gives the members the weights {own_weights.round(2)}.")

# %% [markdown]
# These are the inner members, listed from the best to the worst. Their errors are similar here, so our stage
# comes close to the plain mean.
#
# ## Double forecasting
#
# Here is another source of members. Many quantities are not measured, but are computed from others. A shop's
# revenue is its price times the quantity sold, and a growth rate is computed from two levels (lesson 13). We
# call these *derived indicators*, and the measured series *primary*. We can forecast a derived indicator in
# two orders.

# %%
plots.show(two_orders(), "18_two_orders")

# %% [markdown]
# On the upper path, we forecast the primary series, and put these forecasts into the formula. On the lower
# path, we put the past into the formula, and forecast the resulting series. Using both and combining them is
# called *double forecasting*.
#
# The two orders give different answers, even with perfect models. Suppose that tomorrow has two equally
# likely cases: the price is 2 and we sell 10, or the price is 4 and we sell 6. The best forecasts of the
# price and the quantity are their means, 3 and 8, whose product is 24. But the revenue is 20 or 24, with the
# mean 22. The upper path has missed that a high price comes with low sales. On the other hand, the primary
# series may follow simpler laws than the indicator does, so neither order always wins.
#
# `forecast.double_forecast` takes the primary series, the formula as a function, and a model. We try it on
# the growth of the passengers since the same month a year earlier, in per cent. It returns a table with a
# column for each order and one for their mean, and `pd.concat` puts the tables of the six years one below
# another. The errors are differences between percentages, which are counted in *percentage points*: from 10%
# to 12% is two points.


# %%
def yearly_growth(y):
    """Return the growth of a monthly Series since a year earlier, in per cent."""
    return 100 * (y / y.shift(MONTHS) - 1)


tables = []
for year in TEST_YEARS:
    known = passengers[passengers.index.year < year]
    model = WindowForecaster.linear(y_lags=MONTHS + 1)
    tables.append(forecast.double_forecast(known, yearly_growth, steps=MONTHS, model=model))
growth_forecasts = pd.concat(tables)
true_growth = yearly_growth(passengers).loc[growth_forecasts.index]

growth_rmse = {}
print("\nThese are the RMSEs of the growth, in percentage points.")
for order in growth_forecasts.columns:
    growth_rmse[order] = series.rmse(true_growth, growth_forecasts[order])
    print(f"{order:>22}: {growth_rmse[order]:.1f}")

# %% [markdown]
# Here it is better to derive first. We could not have known that beforehand, and we did not need to, since
# the mean of the two orders is about as good as the better one.
#
# ## Summary
#
# - The squared error of a combination is that of its average member, minus the members' disagreement.
# - Weights in proportion to $1 / \text{MSE}$ are best for uncorrelated members, but weights that are
#   estimated from few errors seldom beat the plain mean.
# - The median survives a wild member. Pooling gives a smooth forecast, but cuts off real peaks.
# - The MAPE and the MASE have no units, so they can compare series. The roughness measures how much a
#   forecast bends.
# - A derived indicator can be forecast in two orders, which gives two forecasts to combine.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **18.1**, by hand. Two members had mean squared errors of 1 and 4. Give their inverse error weights.
# - **18.2**, in code. `weighted(forecasts, weights)` should return the weighted mean of the rows of
#   `forecasts`. The weights are positive, but they need not add up to 1.
# - **18.3**, by hand. The training values are 10, 16, 14 and 18. The next two values are 20 and 25, and they
#   were forecast as 23 and 19. Give the MAPE in per cent, and the MASE with $m = 1$.
# - **18.4**, in code. `fit_pair(truth, first, second)` should return the weight $w$ for which the combination
#   `w * first + (1 - w) * second` has the least squared error against `truth`. Do not assume that the errors
#   are uncorrelated, and allow any $w$. Write the error of the combination as
#   `(truth - second) - w * (first - second)`, and set the derivative of its sum of squares to zero.


# %%
def weighted(forecasts, weights):
    raise NotImplementedError


def fit_pair(truth, first, second):
    raise NotImplementedError


print()
nl.course.check("18.1", ...)
nl.course.check("18.2", weighted)
nl.course.check("18.3", ...)
nl.course.check("18.4", fit_pair)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **18.5**. Members may also differ only in their seed. Fit five networks
#   `WindowForecaster(y_lags=9, trend="level", random_state=seed)` to the first 221 values of
#   `nl.datasets.sunspots().to_numpy()`. From each origin after those values, forecast five years with
#   `forecast_after`, and keep only the fifth. Give these forecasts to `ambiguity_terms`, with a row for each
#   network and equal weights. Do the networks disagree enough to gain anything?
# - **18.6**. For the mean and for the pooled forecast, average the `total` of `series.quality` over the test
#   years, with `smoothness` set to 0, 0.3, 0.6 and 0.9. When does pooling become the better choice?
# - **18.7**. Simulate the errors of $K$ members at 10,000 times. Each error is the sum of a standard normal
#   number that all the members share, and one that is the member's own. Find the MSE of their mean for
#   $K = 1$, 2, 10 and 100. Which formula does it follow, and what can no ensemble remove?
#
# ## Sources
#
# - Bates and Granger (1969), *The combination of forecasts*.
# - Krogh and Vedelsby (1995), *Neural network ensembles, cross validation, and active learning*, for the
#   ambiguity decomposition.
# - Hyndman and Koehler (2006), *Another look at measures of forecast accuracy*, which proposed the MASE.
# - Smith and Wallis (2009), *A simple explanation of the forecast combination puzzle*.
