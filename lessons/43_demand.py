# %% [markdown]
# # 43. Forecasting demand
#
# In Washington, you can rent a bicycle at one street corner and leave it at another. The company must plan
# its staff a week ahead. How many rentals should it prepare for? The answer depends on the season, the
# calendar and the weather. And one number is not enough, because being short of staff costs more than having
# a few too many.
#
# **After this lesson you will be able to**
#
# - turn seasons, weekdays, holidays and the weather into the inputs of a network,
# - derive the quantile loss, and use it to forecast an interval,
# - test a forecaster by a backtest, and repair an interval that is too narrow.
#
# **You need first:** direct forecasts and leakage (lesson 15), trend and season (lesson 14), quantiles
# (lesson 32), losses and one-hot coding (lesson 35), and `nl.NARX` (lesson 16).

# %%
import numpy as np
import pandas as pd

import neurolab_ro as nl
from neurolab_ro import layers, losses, models, plots, rules, testing
from neurolab_ro.plots.diagrams.demand import backtest_rounds, features_to_quantiles

nl.course.begin()

# %% [markdown]
# ## The data
#
# Our table has a row for each day of 2011 and 2012, with the real rentals of the company Capital Bikeshare.
# It also has the day's mean temperature in °C, humidity in per cent and wind in km/h, and a column that is 1
# on a public holiday. Strictly, rentals are only the demand that was met, since nobody counted the people who
# found no bicycle. Most records of sales have this fault. We are going to forecast 2012, so for now we look
# only at 2011.

# %%
days = nl.datasets.bike_rentals()
rentals = days["rentals"]
first_year = days.loc["2011"]

figure, (left, middle, right) = plots.panels(1, 3, size=(8, 3), sharey=True, width_ratios=[2, 1, 1])
left.plot(first_year.index.day_of_year, first_year["rentals"], linewidth=0.8)
left.set(xlabel="day of 2011", ylabel="rentals in a day")
middle.plot(first_year["temperature"], first_year["rentals"], ".", markersize=3)
middle.set(xlabel="temperature, °C")
right.plot(first_year["humidity"], first_year["rentals"], ".", markersize=3)
right.set(xlabel="humidity, %")
plots.show(figure, "43_data")

# %% [markdown]
# On the left, demand is high in summer and low in winter, and the year ends higher than it began, because the
# service is growing. Single days drop far below their neighbours. The other panels help to explain this.
# Rentals rise with the temperature until it becomes hot, and they fall on the most humid days, when it tends
# to rain. The one humidity of 0 is a faulty record. Real data have such faults, and we leave this one in.
#
# ## The idea: describe the day that we forecast
#
# In lesson 15, the inputs were only the last values of the series. But no past week announces a holiday or a
# storm. So we now describe the *target day* $t$ itself, by inputs that are called *features*. We make a
# direct forecast with a horizon of seven days, so the origin is the day $t - 7$.

# %%
plots.show(features_to_quantiles(), "43_features_to_quantiles")

# %% [markdown]
# The diagram has three groups of features, which differ in when we know them. The network has three outputs,
# to which we will come shortly.
#
# **The past** is known only up to the origin. We use one feature, the *recent mean* of the rentals on the
# seven days from $t - 13$ to $t - 7$. It contains each weekday once.
#
# **The calendar** is known for years ahead. The number of days since the start lets a neuron learn a trend.
# The weekday is a category. If we numbered the weekdays from 0 to 6, a linear neuron would have to put
# Wednesday halfway between Tuesday and Thursday. So we code it one-hot, and each weekday gets its own weight.
# One more feature is 1 on a holiday, and 0 on other days.
#
# For the time of year, 365 one-hot features would be too many, since each would be seen only once a year. We
# want a smooth wave instead. Let $j$ be the day of the year, and turn it into the angle
# $\theta = 2\pi j / 365.25$. By the formula for the cosine of a difference, a wave with the height $A$ and
# its peak at the angle $\varphi$ (phi) is
#
# $$A \cos(\theta - \varphi) = (A \cos\varphi) \cos\theta + (A \sin\varphi) \sin\theta .$$
#
# The two brackets are constants. So a neuron with the features $\cos\theta$ and $\sin\theta$ can learn a wave
# of any height, with its peak on any day, just by choosing two weights. These are called *Fourier features*.
# They also make 31 December a close neighbour of 1 January, as it should be.
#
# **The weather** of the target day is *not* known at the origin. A real planner would use a weather forecast,
# but our table has only the weather that really came. **In this lesson, we take that weather as known.** This
# flatters every model that uses it: its errors are smaller, and its intervals narrower, than they could be in
# real use. The baselines get no such help. We will therefore also test a model without the weather.
#
# In the code, `rolling(7).mean()` gives the mean of each value and the six before it, and `shift` moves that
# mean to the day for which it is a feature. The first 13 days have no recent mean, so `dropna` removes them.
# The method `join` puts tables side by side, and matches their rows by date. It keeps only the dates of the
# first table.

# %%
WEEK = 7
YEAR = 365.25
HORIZON = 7
WEATHER = ["temperature", "humidity", "wind"]

recent_mean = rentals.rolling(WEEK).mean().shift(HORIZON)
past = pd.DataFrame({"recent mean": recent_mean}).dropna()

calendar = pd.DataFrame(index=days.index)
calendar["trend"] = np.arange(len(days))
for weekday in range(WEEK):  # Monday is 0.
    calendar[f"weekday {weekday}"] = np.where(days.index.day_of_week == weekday, 1.0, 0.0)
calendar["holiday"] = days["holiday"]
angle = 2 * np.pi * days.index.day_of_year / YEAR
calendar["cosine"] = np.cos(angle)
calendar["sine"] = np.sin(angle)

without_weather = past.join(calendar)
all_features = without_weather.join(days[WEATHER])
print(f"We have {all_features.shape[1]} features for each of {len(all_features)} days.")

# %% [markdown]
# ## The quantile loss
#
# Let $y$ be the number of rentals that we prepare for, $d$ the true demand, and $e = d - y$ the error.
# Suppose that each customer for whom we are not prepared costs $c_{\text{short}}$, and each unused place
# costs $c_{\text{spare}}$. Only the ratio of these costs matters for the best plan. So we divide both by
# their sum, and define the *level* $\tau$ (tau), which has nothing to do with the level of a series:
#
# $$\tau = \frac{c_{\text{short}}}{c_{\text{short}} + c_{\text{spare}}} .$$
#
# A shortage now costs $\tau$ for each unit, and a surplus costs $1 - \tau$. The loss of one day is
#
# $$E = \begin{cases} \tau\, e & \text{if } e > 0, \\ (\tau - 1)\, e & \text{otherwise.} \end{cases}$$
#
# In the second case both factors are negative, so the loss is positive there too. Which $y$ makes the mean
# loss smallest? As in lesson 35, we look at the *pull* of each sample, $-\partial E / \partial y$. Since
# $\partial e / \partial y = -1$, a target above the output pulls up with $\tau$, and a target below it pulls
# down with $1 - \tau$. How far away the target is does not matter. If the fraction $F$ of the targets lies
# below $y$, the mean pull is
#
# $$(1 - F)\, \tau - F\, (1 - \tau) = \tau - F .$$
#
# The pulls balance when $F = \tau$. In words, the best output has the fraction $\tau$ of the targets below
# it, so it is their quantile $\tau$. That is why $E$ is called the *quantile loss*, or also the *pinball
# loss*. With $\tau = 0.5$ it is half the absolute loss, and gives the median.
#
# A network with inputs learns the quantile for days that have those inputs. For a linear neuron and a batch
# of $N$ samples, gradient descent takes the step
#
# $$\Delta w_i = \frac{\eta}{N} \sum_{\text{samples}} \text{pull} \cdot x_i, \qquad
# \Delta b = \frac{\eta}{N} \sum_{\text{samples}} \text{pull} .$$
#
# Our networks have three outputs with the same target, but with the levels 0.1, 0.5 and 0.9. The middle one
# is the forecast. The truth should fall below the first on 10% of the days, and above the last on another
# 10%. So these two are the bounds of an 80% *prediction interval*. The fraction of days on which the truth
# really lies within the bounds is the interval's *coverage*.
#
# ## A worked example
#
# A shortage costs 7 and a surplus costs 3, so $\tau = 7/10 = 0.7$. The demands of five days were 30, 42, 45,
# 50 and 70. We try three plans.
#
# | plan $y$ | sum of the shortages | sum of the surpluses | mean loss |
# |---|---|---|---|
# | 44 | $1 + 6 + 26 = 33$ | $14 + 2 = 16$ | $(0.7 \cdot 33 + 0.3 \cdot 16)/5 = 5.58$ |
# | 50 | $20$ | $20 + 8 + 5 = 33$ | $(0.7 \cdot 20 + 0.3 \cdot 33)/5 = 4.78$ |
# | 60 | $10$ | $30 + 18 + 15 + 10 = 73$ | $(0.7 \cdot 10 + 0.3 \cdot 73)/5 = 5.78$ |
#
# The best plan is 50, which is above the median of 45. Just below 50, $F$ is 0.6 and the pull is upward. Just
# above it, $F$ is 0.8 and the pull is downward.
#
# Now take one step with a neuron that has $w = 1$ and $b = 1$, at the same level and with $\eta = 0.6$. The
# inputs $-1$, 0.5 and 2 have the targets $-1$, 1 and 4. The outputs are 0, 1.5 and 3, so only the last target
# lies above its output, and the pulls are $-0.3$, $-0.3$ and $0.7$. Hence
#
# $$\begin{aligned}
# \Delta w &= 0.6 \cdot (0.3 \cdot 1 - 0.3 \cdot 0.5 + 0.7 \cdot 2)/3 = 0.31, \\
# \Delta b &= 0.6 \cdot (-0.3 - 0.3 + 0.7)/3 = 0.02 .
# \end{aligned}$$
#
# ## From scratch


# %%
def quantile_loss(e, level):
    """Return the quantile loss of each error."""
    return np.where(e > 0, level * e, (level - 1) * e)


def train_quantile_neuron(w, b, x, d, level, rate, epochs):
    """Return the weights and the bias of a linear neuron after batch gradient descent on this loss."""
    for _ in range(epochs):
        e = d - (x @ w + b)
        pull = np.where(e > 0, level, level - 1)
        w = w + rate * (x.T @ pull) / len(x)
        b = b + rate * np.mean(pull)
    return w, b


small_x = np.array([[-1.0], [0.5], [2.0]])
small_d = np.array([-1.0, 1.0, 4.0])
new_w, new_b = train_quantile_neuron(np.array([1.0]), 1.0, small_x, small_d, level=0.7, rate=0.6, epochs=1)
print(f"\nAfter one step, our neuron has w = {new_w[0]:.2f} and b = {new_b:.2f}.")

neuron = nl.Network(1, [layers.Dense(1)])
neuron.parameters[:] = [1.0, 1.0]
rule = rules.Backprop(rate=0.6, batch_size=None, loss=losses.quantile(level=0.7))
nl.train(neuron, rule, small_x, small_d, epochs=1)
print(f"The library's has w = {neuron.parameters[0]:.2f} and b = {neuron.parameters[1]:.2f}.")

# %% [markdown]
# Both agree with the worked example. The library has this loss as `losses.quantile`. If it had not, we could
# plug in our own, and test it with the same laws as in lesson 35.


# %%
@nl.loss
def our_quantile(y, d, level=0.5):
    """The quantile loss of one sample, summed over its outputs."""
    return np.sum(quantile_loss(d - y, level))


laws = [testing.is_never_negative, testing.is_smallest_at_the_target]
laws_kept = testing.check_loss(our_quantile(level=0.7), laws)
print(f"\nThese laws held: {', '.join(laws_kept)}.")

# %% [markdown]
# ## An experiment: a backtest
#
# In lesson 15, we trained once and then moved the origin. A company would also train again as new data
# arrive. A *backtest* replays this whole routine on the past, and uses at each moment only the data that had
# arrived by then.

# %%
plots.show(backtest_rounds(), "43_backtest")

# %% [markdown]
# Each row of the diagram is one round. We train a new model for each month of 2012, on all the days up to a
# week before that month, since the forecast for its first day is due then. That model forecasts every day of
# the month, each from its own features.
#
# We use `models.MLPRegressor`, as in lesson 19. With our loss, it learns by Adam (lesson 36), and it scales
# the data by the training rows alone. With `hidden=()` it has no hidden layer, so each output is a linear
# neuron. Given three levels, the loss applies one to each output. `pd.date_range` makes a sequence of dates.
# A `pd.Timedelta` is a length of time, which we can subtract from a date. Nothing forces the three outputs to
# stay in order, so we sort them. `pd.concat` puts the tables of the months one below another.

# %%
LEVELS = (0.1, 0.5, 0.9)
EPOCHS = 50
MONTHS = pd.date_range("2012-01-01", periods=12, freq="MS")  # MS means the start of each month.


def backtest(features, hidden, seed):
    """Return the three forecast quantiles of each day of 2012, from a new model for each month."""
    loss = losses.quantile(level=LEVELS)
    forecasts = []
    for first_day in MONTHS:
        known = features.loc[: first_day - pd.Timedelta(days=HORIZON)]
        month = features.loc[f"{first_day.year}-{first_day.month}"]  # "2012-3" selects all of March.
        d = rentals.loc[known.index]
        model = models.MLPRegressor(hidden, loss=loss, epochs=EPOCHS, random_state=seed)
        model.fit(known.to_numpy(), np.column_stack([d, d, d]))
        quantiles = np.sort(model.predict(month.to_numpy()), axis=1)
        forecasts.append(pd.DataFrame(quantiles, index=month.index, columns=["lower", "median", "upper"]))
    return pd.concat(forecasts)


# %% [markdown]
# We score the middle output by its MAE, and the interval by its coverage and its mean width. The mean
# quantile loss of the three outputs judges all of this in one number. It punishes both an interval that
# misses and one that is needlessly wide.
#
# We split 2012 in two. The *validation days* are for every choice, and the *test days*, from 1 July on, are
# only for the final score. The validation days end on 24 June, because that is the origin for 1 July, when
# our choices must be made. The model for August does learn from most of July, as it would in real use. That
# is no leak, since no forecast uses rentals from after its origin.
#
# We compare three linear models, each with one more group of features, and a network with eight hidden
# neurons. (On the validation days, four neurons do worse, and sixteen do about as well.) The baseline is the
# *seasonal naive* forecast of lesson 14, which repeats the last known rentals of the same weekday.

# %%
TEST_DAYS = pd.date_range("2012-07-01", "2012-12-31")
VALIDATION_DAYS = pd.date_range("2012-01-01", TEST_DAYS[0] - pd.Timedelta(days=HORIZON))
HIDDEN = 8
SEEDS = range(5)
PER_CENT = 100


def score(forecasts):
    """Return four scores of a table of forecast quantiles."""
    truth = rentals.loc[forecasts.index]
    errors = np.column_stack([truth, truth, truth]) - forecasts.to_numpy()
    is_inside = (forecasts["lower"] <= truth) & (truth <= forecasts["upper"])
    return {
        "MAE": np.mean(np.abs(truth - forecasts["median"])),
        "quantile loss": np.mean(quantile_loss(errors, np.array(LEVELS))),
        "coverage %": PER_CENT * np.mean(is_inside),
        "width": np.mean(forecasts["upper"] - forecasts["lower"]),
    }


def median_scores(runs, dates):
    """Return the median of each score on these dates, over a list of backtests."""
    return pd.DataFrame([score(forecasts.loc[dates]) for forecasts in runs]).median()


runs = {
    "linear, past": [backtest(past, (), seed) for seed in SEEDS],
    "linear, past and calendar": [backtest(without_weather, (), seed) for seed in SEEDS],
    "linear, all": [backtest(all_features, (), seed) for seed in SEEDS],
    "network, all": [backtest(all_features, HIDDEN, seed) for seed in SEEDS],
}
naive_lag = WEEK * int(np.ceil(HORIZON / WEEK))  # whole weeks that reach back to the origin
naive_errors = np.abs(rentals - rentals.shift(naive_lag))


def report(dates, title):
    """Print the scores of the baseline and of every model on these dates, and return the models' table."""
    table = pd.DataFrame({name: median_scores(runs[name], dates) for name in runs}).T
    print(f"\nOn the {title} days, the seasonal naive MAE is {naive_errors[dates].mean():.0f}.")
    print(f"These are the medians of {len(SEEDS)} seeds.")
    print(table.round().astype(int))
    return table


validation_scores = report(VALIDATION_DAYS, "validation")
chosen = validation_scores["MAE"].idxmin()  # the name of the row with the smallest value
print(f"The model with the smallest validation MAE is '{chosen}'.")

# %% [markdown]
# Begin with the MAE. Each group of features helps, and the error falls from about 1,100 rentals for the
# baseline to about 700. The network has the smallest MAE, so we choose it. Its quantile loss, however, is
# larger than that of the last linear model. Something is wrong with its interval, and we must repair that
# before we look at the test days.
#
# ## A failure: an interval that is too narrow
#
# Look at the coverage. The network promised 80%, and holds the truth on only a little over half of the days.
# It has learned the quantiles of its errors on the *training* days. It has partly fitted the noise of those
# days (lesson 12), so new days bring larger errors. Moreover, the service keeps growing, and each new month
# takes the trend feature beyond the values that the network knows. The linear models have fewer weights with
# which to overfit, and come closer to 80%.
#
# The cure is to measure the errors on days that the model has not learned from, and to widen the interval
# until it fits them. For each of the $n$ validation days, we compute the *miss*
#
# $$s = \max(\text{lower} - d,\ d - \text{upper}) .$$
#
# It is the distance by which the truth lies outside the interval, and it is negative if the truth is inside.
# If we move both bounds outward by a *margin* $m$, we cover exactly the days with $s \le m$.
#
# How large must $m$ be? Sort the $n$ misses. They divide the number line into $n + 1$ pieces. If a new day is
# like the validation days, its miss is equally likely to take any place in the order, and so to fall into any
# of these pieces. It lies below miss number $k$, counted from the smallest, if it falls into one of the first
# $k$ pieces. That has the probability $k / (n + 1)$. For a coverage of 80%, we take miss number
#
# $$k = \lceil 0.8\, (n + 1) \rceil ,$$
#
# where the brackets mean rounding up. This is called *conformal calibration*. For example, with the five
# sorted misses $-40$, $-10$, 5, 20 and 60, we have $k = \lceil 4.8 \rceil = 5$, and the margin is 60. With so
# few days, the method is cautious.
#
# All our choices are now made, so we can score the test days. We first print the four models as they were
# trained, and then the chosen one after calibration. In the figure, `fill_between` shades the band between
# two curves.


# %%
def calibrate(forecasts, coverage):
    """Return the forecasts with their bounds moved by the margin that the validation days ask for."""
    validation = forecasts.loc[VALIDATION_DAYS]
    truth = rentals.loc[VALIDATION_DAYS]
    misses = np.maximum(validation["lower"] - truth, truth - validation["upper"])
    k = int(np.ceil(coverage * (len(misses) + 1)))
    margin = np.sort(misses)[min(k, len(misses)) - 1]  # Python counts from 0, and k must not pass the end.
    calibrated = forecasts.copy()
    calibrated["lower"] = forecasts["lower"] - margin
    calibrated["upper"] = forecasts["upper"] + margin
    return calibrated


def draw_intervals(forecasts, coverage):
    """Return a figure of the test days, with the interval before and after its calibration."""
    raw = forecasts.loc[TEST_DAYS]
    wide = calibrate(forecasts, coverage).loc[TEST_DAYS]
    figure, ax = plots.panels(size=(8, 4))
    ax.fill_between(TEST_DAYS, raw["lower"], raw["upper"], color="C0", alpha=0.35, label="as trained")
    ax.fill_between(TEST_DAYS, wide["lower"], wide["upper"], color="C0", alpha=0.2, label="calibrated")
    ax.plot(rentals.loc[TEST_DAYS], "k.", markersize=4, label="true rentals")
    ax.set(ylabel="rentals in a day")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


test_scores = report(TEST_DAYS, "test")

chosen_runs = runs[chosen]
calibrated_runs = [calibrate(forecasts, coverage=0.8) for forecasts in chosen_runs]
calibrated_scores = median_scores(calibrated_runs, TEST_DAYS)
print(f"\nAfter calibration, '{chosen}' has these median scores on the test days.")
print(calibrated_scores.round().astype(int).to_string())

# We draw a typical run, the one in the middle when the seeds are sorted by their validation MAE.
best_first = np.argsort([score(forecasts.loc[VALIDATION_DAYS])["MAE"] for forecasts in chosen_runs])
typical_run = chosen_runs[best_first[len(best_first) // 2]]


def draw_coverage(coverage):
    """Return a figure of the typical run's intervals, calibrated for this coverage."""
    return draw_intervals(typical_run, coverage)


plots.slider(draw_coverage, "43_intervals", coverage=[0.7, 0.8, 0.9, 0.95, 0.99], start=0.8)

# %% [markdown]
# The test days are harder for every model, and there the calendar adds nothing to the recent mean. One or two
# years are very little from which to tell a trend from a season. Our choice holds up: the network again has
# the smallest MAE, between 800 and 900.
#
# Remember that the last two rows know the weather. The second row is what we could really have achieved with
# our data, and on the test days it is less than a tenth better than the baseline. With a weather forecast, we
# should expect a result between the second row and the last two.
#
# In the figure, each dot is the true demand of a test day. The dark band is the interval as it was trained,
# and the light band is what the calibration adds. It raises the coverage on the test days to nearly 80%, and
# it lowers the quantile loss. We cannot expect exactly 80%. Autumn is not like spring, and the validation
# days flatter our model a little, because we also chose it on them.
#
# Some dots still lie far below the band. On 29 and 30 October, Hurricane Sandy stopped the city. On 22
# November came Thanksgiving, and at the end of December came the days around Christmas. Our one holiday
# feature does not tell a great holiday from a minor one, and it does not mark the days around it at all.
# Calibration assumes that new days are like the validation days. It cannot foresee a kind of day that they
# did not contain.
#
# Move the slider to ask for another coverage, and watch the vertical axis. The last few per cent cost the
# most: at 0.99, the band is several times as wide as the trained one, and still misses a day of the
# hurricane.
#
# ## The same with the library's forecaster
#
# `nl.NARX` builds such features by itself when the series has dates. It trains direct networks with the
# quantile loss, mixes them with the closed-loop networks of lesson 16, and sets the width of its intervals
# from its errors on rows that it has not learned from. The setting `holidays` names a country or a region,
# here the District of Columbia in the United States. The weather is its input `u`, and `forecast` must be
# given the weather of the coming days. We ask for the week that contains the holiday of 4 July.

# %%
history = days.loc[:"2012-06-30"]
coming_week = days.loc["2012-07-01":].iloc[:HORIZON]

forecaster = nl.NARX(holidays="US-DC", horizon=HORIZON)
forecaster.fit(history["rentals"], history[WEATHER])
week = forecaster.forecast(HORIZON, coming_week[WEATHER], level=0.8)
print()
print(week.to_frame().join(coming_week["rentals"]).round())

library_backtest = forecaster.backtest(rentals, days[WEATHER], steps=HORIZON, origins=4, level=0.8)
print(f"\n{library_backtest}")

# %% [markdown]
# The method `to_frame` turns the result into a table. It has each day's forecast and bounds, beside the true
# rentals. Note that the argument `level` is here the coverage that we want. The method `backtest` trains
# afresh at each of several origins, and also takes the weather as known. Among its baselines, "persistence"
# is the naive forecast. Do not compare its figure with our tables: it is an RMSE, over the horizons 1 to 7,
# in four weeks only. That is enough to show the call, but a decision needs many more origins.
#
# ## Summary
#
# - Describe the target day by features: the recent mean, a one-hot weekday, holidays, a sine and a cosine
#   for the season, and outside causes such as the weather.
# - Ask of each feature whether it is known at the origin. Taking the weather as known flatters the result.
# - The quantile loss with the level $\tau$ is smallest at the quantile $\tau$. Two quantiles make an
#   interval.
# - A backtest replays the training and the forecasting on the past. Check the coverage as well as the error,
#   and make every choice before you look at the test days.
# - Intervals that were learned on the training days tend to be too narrow. Calibrate them on other days.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **43.1**, by hand. A baker loses 3 for each loaf that she is short of, and 1 for each that is left over.
#   She bakes 20 loaves a day, and the demands of four days are 14, 18, 23 and 29. Give the level $\tau$, and
#   her mean quantile loss.
# - **43.2**, in code. `interval_scores(d, lower, upper)` takes three arrays. It should return the coverage,
#   as a fraction, and the mean width. A value that equals a bound is inside.
# - **43.3**, by hand. A model gave the interval from 10 to 20 on each of six validation days. The true values
#   were 12, 27, 6, 19, 22 and 1. Calibrate it for a coverage of 60%, and give the new bounds.
# - **43.4**, in code. `seasonal_forecast(y, period, steps)` should fit a linear neuron with a bias to the
#   array `y`, by least squares. Its features are the time $t = 0, 1, 2, \dots$ and the cosine and the sine of
#   $2\pi t / \text{period}$. It returns the forecasts of the next `steps` values.


# %%
def interval_scores(d, lower, upper):
    raise NotImplementedError


def seasonal_forecast(y, period, steps):
    raise NotImplementedError


print()
nl.course.check("43.1", ...)
nl.course.check("43.2", interval_scores)
nl.course.check("43.3", ...)
nl.course.check("43.4", seasonal_forecast)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **43.5**. Use only weather that is known at the origin: join `days[WEATHER].shift(HORIZON)` to
#   `without_weather`, and backtest the linear model. How much of the weather's benefit is left?
# - **43.6**. A shortage costs 9 for each rental, and a surplus costs 1. Which output should the planner
#   follow? Take the first backtest in `runs["linear, all"]`, and compute the mean daily cost on the test days
#   of following each of its three columns.
# - **43.7**. Add a feature to a copy of `all_features` that is 1 from 24 to 31 December, and backtest the
#   linear model. What happens to the MAE on those days of 2012? Why is this no longer a fair test?
#
# ## Sources
#
# - Koenker and Bassett (1978), *Regression quantiles*.
# - Romano, Patterson and Candès (2019), *Conformalized quantile regression*.
# - Hyndman and Athanasopoulos (2021), *Forecasting: Principles and Practice*, third edition.
# - The data are from Fanaee-T and Gama (2013), *Event labeling combining ensemble detectors and background
#   knowledge*, through the UCI Machine Learning Repository, under the licence CC BY 4.0.
