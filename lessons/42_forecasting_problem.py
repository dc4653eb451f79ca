# %% [markdown]
# # 42. The forecasting problem
#
# Since 1958, an observatory on the mountain Mauna Loa in Hawaii has measured the carbon dioxide (CO₂) in the
# air. Imagine that it is the end of 1986, and you have all its measurements so far. How much CO₂ will there
# be next year, and how much in fifteen years? How would you know whether your method of answering is any
# good?
#
# **After this lesson you will be able to**
#
# - say how often a signal must be measured, and what goes wrong if it is measured too rarely,
# - recognise white noise, a random walk and a stationary series, and remove a trend by differencing,
# - forecast by exponential smoothing, judge the result against a naive forecast, and build scenarios.
#
# **You need first:** expectation, variance and independence (lesson 32), training and test sets (lesson 4),
# and the delta rule (lesson 5).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import plots, series
from neurolab_ro.plots.diagrams.forecasting_problem import origin_and_horizon

nl.course.begin()

# %% [markdown]
# ## A time series
#
# A *time series* is a sequence of measurements $y_1, y_2, \dots, y_n$ of one quantity, usually taken at equal
# steps of time. The subscript $t$ of $y_t$ counts these steps. We could shuffle the pictures of digits in
# lesson 10 and lose nothing. Here the order carries the information, and we must keep it.
#
# The package pandas holds a time series in a `Series`, which is an array of values together with an *index*
# that labels each value with its time. Our data set has a value for each week, in parts per million (ppm).
# Some weeks are missing, and `interpolate` fills each gap with a straight line. All the gaps lie before 1986,
# so this takes nothing from the years that we want to forecast. Here the labels are dates, and `index.year`
# gives the year of each. `groupby` collects the weeks that have the same year, and `mean` gives one value for
# each such group, labelled with its year.

# %%
weekly = nl.datasets.co2().interpolate()
yearly = weekly.groupby(weekly.index.year).mean()
yearly = yearly.loc[1959:]  # The year 1958 is incomplete.
print(yearly.loc[1984:1986].round(1))

# %% [markdown]
# As you see, `loc` selects by label, and unlike a slice of a list it includes the last label. To select by
# position, use `iloc`: the last value is `yearly.iloc[-1]`. The method `to_numpy` gives the values as a plain
# array. When we plot a `Series`, its labels go on the horizontal axis. Do not confuse this class of pandas
# with `series`, the module of our library that has the tools for time series.
#
# ## Sampling a continuous signal
#
# Some series come in steps by nature, such as the price of a share at the end of each day. Others are sums or
# means over each step, such as the births in a month. But a temperature or a voltage exists at every instant,
# and we must choose when to measure it. This is called *sampling*. The number of samples in a second is the
# *sampling rate* $F_s$, so sample number $t$ is taken after $t / F_s$ seconds.
#
# How large must $F_s$ be? Take a wave that repeats $F$ times a second. We say that its *frequency* is $F$
# hertz (Hz), and one repetition, which lasts $1 / F$ seconds, is its *period*. The samples of the wave are
# $y_t = \cos(2\pi F t / F_s)$. A cosine does not change if we subtract a whole number of turns from its
# angle. So we may subtract $2\pi k t$, for any whole number $k$:
#
# $$y_t = \cos\left(2\pi \frac{F}{F_s}\, t - 2\pi k t\right) =
# \cos\left(2\pi \frac{F - k F_s}{F_s}\, t\right).$$
#
# The sign of the angle does not matter to a cosine either. So a wave of the frequency $F$ has exactly the
# same samples as one of the frequency $\lvert F - k F_s \rvert$. We see the slowest of these waves, for which
# $k$ is the whole number nearest to $F / F_s$. A fast wave thus appears as a slow one, and this is called
# *aliasing*. For example, a wave of 9 Hz that is sampled 10 times a second appears to have
# $\lvert 9 - 10 \rvert = 1$ Hz.

# %%
WAVE_FREQUENCY = 9  # in Hz


def apparent_frequency(frequency, sampling_rate):
    """Return the frequency of the slowest wave that has the same samples."""
    k = round(frequency / sampling_rate)
    return abs(frequency - k * sampling_rate)


def draw_sampling(sampling_rate):
    """Return a figure of two seconds of a simulated wave, its samples, and the slowest wave through them."""
    seconds = np.linspace(0, 2, 1000)
    sample_times = np.arange(0, 2, 1 / sampling_rate)
    apparent = apparent_frequency(WAVE_FREQUENCY, sampling_rate)
    figure, ax = plots.panels(size=(7, 2.8))
    ax.plot(seconds, np.cos(2 * np.pi * WAVE_FREQUENCY * seconds), label=f"true, {WAVE_FREQUENCY} Hz")
    ax.plot(seconds, np.cos(2 * np.pi * apparent * seconds), "--", label=f"apparent, {apparent:g} Hz")
    ax.plot(sample_times, np.cos(2 * np.pi * WAVE_FREQUENCY * sample_times), "ko", label="samples")
    ax.set(xlabel="seconds", ylabel="y")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


plots.slider(draw_sampling, "42_aliasing", sampling_rate=[5, 8, 9, 10, 12, 16, 18, 20, 40], start=10)

# %% [markdown]
# Every black sample lies on both the fast true wave and the slow dashed one. From the samples alone, no
# method can tell which wave was there. We see the true frequency only if $k = 0$, which means $F < F_s / 2$.
# So we must sample *more than twice in each period of the fastest wave*. The limit $F_s / 2$ is called the
# *Nyquist frequency*.
#
# Move the slider to change the sampling rate. At 9 samples a second, the wave seems to stand still. Above 18,
# the dashed wave lies on the true one.
#
# If we cannot sample so often, we remove the fast waves first, by averaging. That is what we did with the
# CO₂. It rises and falls with the seasons, and the mean over a whole year removes that wave.
#
# ## Random processes
#
# Had the weather been different, the observatory would have measured slightly different numbers. So we think
# of each $y_t$ as a random variable. A sequence of random variables is a *random process*, and the series
# that we observe is one *realisation* of it, one history out of the many that were possible.
#
# The simplest process is *white noise*. Its values $\varepsilon_t$ (the Greek letter epsilon) are
# independent, and all have the mean 0 and the same variance $\sigma^2$. Its past tells us nothing about its
# future.
#
# A *random walk* starts at 0, and takes a step of white noise each time:
#
# $$y_t = y_{t-1} + \varepsilon_t = \varepsilon_1 + \varepsilon_2 + \dots + \varepsilon_t .$$
#
# The variances of independent variables add up (lesson 32), so the variance of $y_t$ is $t \sigma^2$, and its
# standard deviation is $\sigma \sqrt{t}$. In NumPy, such a running sum is `np.cumsum`.

# %%
rng = np.random.default_rng(0)
noise = rng.normal(size=(100, 20))  # Each column is one simulated realisation of 100 steps.
walks = np.cumsum(noise, axis=0)

figure, (left, right) = plots.panels(1, 2, sharey=True)
left.plot(noise, linewidth=0.7)
left.set(title="white noise", xlabel="t", ylabel="y")
right.plot(walks, linewidth=0.7)
right.set(title="random walks", xlabel="t")
plots.show(figure, "42_processes")

# %% [markdown]
# Each line is one realisation. The white noise stays in a band of constant width. The walks spread out, and
# some of them seem to be heading steadily up or down, although each step is pure chance.
#
# ### Stationarity and differencing
#
# In real life we get only one realisation, so we must learn by averaging over time. That makes sense only if
# the process behaves alike at all times. A process is *stationary* if
#
# - its mean is the same at every $t$,
# - its variance is the same at every $t$, and
# - the covariance of two values depends only on how far apart they are, and not on when they occur.
#
# White noise is stationary. A random walk is not, because its variance grows. Nor is a series with a *trend*,
# a lasting rise or fall, because its mean changes.
#
# There is often a simple cure. Instead of the *levels* $y_t$, we study their *differences*
#
# $$\Delta y_t = y_t - y_{t-1} .$$
#
# The differences of a random walk are its steps, which are white noise. The differences of a straight line
# are all equal to its slope. In both cases, what changed with time has gone. Nothing is lost, since we get
# back to the levels by adding: $y_t = y_{t-1} + \Delta y_t$. In code, the differences are `np.diff(y)` for an
# array, and `y.diff()` for a `Series`. The latter begins with NaN, the mark of a missing value, which
# `dropna` removes.

# %%
rises = yearly.diff().dropna()

figure, (left, right) = plots.panels(1, 2)
left.plot(yearly, ".-")
left.set(title="levels", xlabel="year", ylabel="CO₂, ppm")
right.plot(rises, ".-")
right.set(title="differences", xlabel="year", ylabel="rise in a year, ppm")
plots.show(figure, "42_differences")

# %% [markdown]
# On the left, every year has a level that was never seen before. On the right, the yearly rises scatter
# between about 0.5 and 3 ppm, so the past is a useful guide to them. They are much closer to stationary,
# though their mean still drifts slowly upward.
#
# ## What a forecast is

# %%
plots.show(origin_and_horizon(), "42_origin_and_horizon")

# %% [markdown]
# We stand at a time $t$, the *origin*, and know the values up to $y_t$. A method turns them into a *forecast*
# $\hat y_{t+h}$, read "y hat", of the value $h$ steps later. The number $h$ is the *horizon*. The method must
# use nothing from the right of the dashed line. Only later, when the true value has arrived, can we find the
# *error*
#
# $$e_{t+h} = y_{t+h} - \hat y_{t+h} .$$
#
# ### Kinds of method
#
# *Qualitative* methods rest on the judgement of experts. In the *Delphi method*, for example, several experts
# answer separately, read an anonymous summary of all the answers, and revise their own, for a few rounds.
# Such methods serve when there are no data, as for a new product.
#
# *Quantitative* methods compute the forecast from data, and are of two kinds. A *time-series model* uses only
# the past of the series itself (lesson 15). A *causal model* also uses other series that drive it, such as
# the fuel that the world burns (lesson 16). It can say what would happen if the causes changed, but their
# future must then be known or forecast too. Both kinds assume that the laws of the past will go on holding.
# The choice depends on the data that exist, the horizon and accuracy that a decision needs, and the cost. In
# practice, experts often adjust a computed forecast.
#
# ### Measuring the error
#
# A forecast is nearly always somewhat wrong, so it should come with the likely size of its error. We make $N$
# forecasts of values that the method has not seen. Their plain mean error would let positive and negative
# errors cancel, so we use the *mean absolute error* or the *root mean squared error*:
#
# $$\text{MAE} = \frac1N \sum_t \lvert e_t \rvert, \qquad \text{RMSE} = \sqrt{\frac1N \sum_t e_t^2}.$$
#
# Both are in the units of the series. The RMSE squares the errors first, so a few large ones count for more
# in it.
#
# ### Two baselines
#
# Is an RMSE of 2 good? We can tell only by comparing it with a *baseline*, a method so simple that anyone
# could use it. To find good baselines, let the future value $y$ have the mean $\mu$ and the variance
# $\sigma^2$, given all that we know. We write the error $y - \hat y$ as $(y - \mu) + (\mu - \hat y)$, and
# square it:
#
# $$(y - \hat y)^2 = (y - \mu)^2 + 2\,(y - \mu)(\mu - \hat y) + (\mu - \hat y)^2 .$$
#
# Now take the expectation of each term. That of the first is the variance $\sigma^2$. In the second,
# $\mu - \hat y$ is a fixed number and $y - \mu$ has the expectation 0, so the term drops out. The third is a
# fixed number, and stays as it is. So
#
# $$\text{expected squared error} = \sigma^2 + (\mu - \hat y)^2 .$$
#
# In words, the best forecast is the expected value $\mu$, and even that leaves $\sigma^2$, which no method
# can remove.
#
# If the series is a constant plus white noise, $\mu$ is that constant, and we estimate it by the mean of all
# the past values. This is the *mean forecast*. If the series is a random walk, its future steps have the mean
# 0, so $\mu$ is the last value. This is the *naive forecast*, $\hat y_{t+h} = y_t$.
#
# ## Exponential smoothing
#
# Many series lie between these two cases: their level drifts slowly, and we measure it with noise. The naive
# forecast then copies the noise of the last value, and the mean forecast is out of date. A compromise is to
# correct each forecast by a share $\eta$ of its own error, with $\eta$ between 0 and 1:
#
# $$\hat y_{t+1} = \hat y_t + \eta\,(y_t - \hat y_t).$$
#
# This is the delta rule of lesson 5, for a neuron that has only a bias. The bias is the forecast, the next
# value is the target, and $\eta$ is the learning rate. (Books on forecasting call it the *smoothing
# constant*, and write $\alpha$ for it.) We start with $\hat y_2 = y_1$. To see what the rule remembers, write
# it as $\hat y_{t+1} = \eta\, y_t + (1 - \eta)\, \hat y_t$, and insert the same formula for $\hat y_t$, then
# for $\hat y_{t-1}$, and so on:
#
# $$\hat y_{t+1} = \eta\, y_t + \eta (1 - \eta)\, y_{t-1} + \eta (1 - \eta)^2\, y_{t-2} + \dots$$
#
# The forecast is a weighted mean of the past, whose weights shrink by the factor $1 - \eta$ at each step
# back. Hence its name, *exponential smoothing*. With $\eta = 1$ it is the naive forecast, and with a small
# $\eta$ it averages over many values. It knows no direction, so its forecast is the same for every horizon.
#
# ## A worked example
#
# Take the series 10, 15, 7, 12, and $\eta = 0.4$.
#
# | $t$ | $y_t$ | forecast $\hat y_t$ | error $e_t$ | next forecast |
# |---|---|---|---|---|
# | 2 | 15 | 10 | 5 | $10 + 0.4 \cdot 5 = 12$ |
# | 3 | 7 | 12 | $-5$ | $12 + 0.4 \cdot (-5) = 10$ |
# | 4 | 12 | 10 | 2 | $10 + 0.4 \cdot 2 = 10.8$ |
#
# The forecast of the fifth value is 10.8. The MAE is $(5 + 5 + 2)/3 = 4$, and the RMSE is
# $\sqrt{(25 + 25 + 4)/3} = 4.24$. The naive forecasts would have been 10, 15 and 7, with the errors 5, $-8$
# and 5 and an MAE of 6. So smoothing did better here.
#
# ## From scratch


# %%
def smoothing_forecasts(y, rate):
    """Return, for each value of y, the forecast of the next value that is made after seeing it."""
    forecast = y[0]
    forecasts = []
    for value in y:
        error = value - forecast
        forecast = forecast + rate * error
        forecasts.append(forecast)
    return np.array(forecasts)


small = np.array([10.0, 15.0, 7.0, 12.0])
small_forecasts = smoothing_forecasts(small, rate=0.4)
small_errors = small[1:] - small_forecasts[:-1]  # Each value meets the forecast made one step before it.
small_mae = np.mean(np.abs(small_errors))
small_rmse = np.sqrt(np.mean(small_errors**2))
print(f"\nOur forecasts are {small_forecasts}, with MAE {small_mae:.2f} and RMSE {small_rmse:.2f}.")

library_forecasts = series.smooth(small, rate=0.4)
library_mae = series.mae(small[1:], library_forecasts[:-1])
library_rmse = series.rmse(small[1:], library_forecasts[:-1])
print(f"The library's are {library_forecasts}, with MAE {library_mae:.2f} and RMSE {library_rmse:.2f}.")

# %% [markdown]
# These are the forecasts of the values 2 to 5, as in the worked example. The library's `series.smooth`,
# `series.mae` and `series.rmse` give the same numbers as our code.
#
# ## An experiment: next year's CO₂
#
# We forecast each year's rise from the rises before it. The years up to 1986 are the training set, on which
# we choose $\eta$, and the 15 later years are the test set. The method `shift(1)` moves every value of a
# `Series` one step later, so that a forecast stands at the year that it is about. Given a `Series`,
# `series.smooth` returns one, and when we subtract two of them, pandas pairs the values that have the same
# label. For the mean forecast, `expanding().mean()` gives the mean of all the values up to each year.
#
# The horizon is one year, so the origin moves forward with each forecast. The forecast for 1990 uses the rise
# of 1989, although that is a test year. This is fair, because by then it had been measured. Only the choice
# of $\eta$ is made once, in 1986.

# %%
ORIGIN = 1986
RATES = [0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0]


def one_step_errors(y, rate):
    """Return the errors of exponential smoothing on a Series, from its second value on."""
    forecasts = series.smooth(y, rate).shift(1)
    return (y - forecasts).dropna()


def root_mean_square(errors):
    """Return the RMSE of these errors."""
    return np.sqrt(np.mean(errors**2))


def choose_rate(training):
    """Return the one of RATES that has the smallest RMSE on this Series."""
    scores = [root_mean_square(one_step_errors(training, rate)) for rate in RATES]
    return RATES[np.argmin(scores)]


def draw_smoothing(y, rate):
    """Return a figure of a yearly Series and its forecasts for one year ahead."""
    figure, ax = plots.panels(size=(7, 3.2))
    ax.plot(y, ".-", label="measured")
    ax.plot(series.smooth(y, rate).shift(1), ".-", label=f"forecast with η = {rate}")
    ax.set(xlabel="year", ylabel="ppm")
    ax.legend()
    return figure


training_rises = rises.loc[:ORIGIN]
chosen_rate = choose_rate(training_rises)
errors_by_method = {
    "naive": one_step_errors(rises, rate=1.0),
    "mean": rises - rises.expanding().mean().shift(1),
    "smoothing": one_step_errors(rises, chosen_rate),
}
print(f"\nThe training years choose η = {chosen_rate}. These are the errors on the test years, in ppm.")
test_rmse = {}
for method, errors in errors_by_method.items():
    test_errors = errors.loc[ORIGIN + 1 :]
    test_rmse[method] = root_mean_square(test_errors)
    print(f"{method:>10}: MAE {np.mean(np.abs(test_errors)):.2f}, RMSE {test_rmse[method]:.2f}")


def draw_rises(rate):
    """Return a figure of the yearly rises, and of their forecasts at this rate."""
    return draw_smoothing(rises, rate)


plots.slider(draw_rises, "42_smoothing", rate=RATES, start=chosen_rate)

# %% [markdown]
# The forecast ignores most of the jumps from year to year, and follows the slow upward drift. Its RMSE of
# about 0.6 ppm is below those of both baselines, although 15 test years are too few to be sure of so small a
# lead. To forecast next year's level, we add the forecast rise to this year's level. That level is known
# exactly, so the forecast of the level has the same error as the forecast of the rise.
#
# Move the slider to change the rate. At 0.05, the forecast is smooth, but lags behind the drift. At 1, it is
# the naive forecast, which repeats every jump one year late.
#
# ## A failure: smoothing a trend
#
# Why did we not smooth the levels themselves? Let us try it.

# %%
level_errors = one_step_errors(yearly, chosen_rate).loc[ORIGIN + 1 :]
print(f"\nOn the levels, the same rate gives a test RMSE of {root_mean_square(level_errors):.1f} ppm.")
level_rate = choose_rate(yearly.loc[:ORIGIN])
best_level_rmse = root_mean_square(one_step_errors(yearly, level_rate).loc[ORIGIN + 1 :])
print(f"The levels themselves choose η = {level_rate}, which gives {best_level_rmse:.1f} ppm.")
plots.show(draw_smoothing(yearly, chosen_rate), "42_trend")

# %% [markdown]
# The forecast runs below the measurements in every year, and its error is more than ten times as large as
# before. A mean of past values cannot reach a value that is higher than all of them. We can even compute the
# gap. If the series rises by $c$ in each step, the forecast must rise by $c$ too in order to keep pace. But
# it rises by $\eta\, e$. So the error grows until $\eta\, e = c$, that is, $e = c / \eta$. With $c$ near 1.5
# ppm and $\eta = 0.2$, this gives 7.5 ppm. A higher rate narrows the gap, but cannot close it. Even
# $\eta = 1$, the naive forecast, misses each level by a whole year's rise.
#
# The cure is the one that we used above: difference the series, forecast the differences, and add them back.
# Lesson 14 shows another, which is to fit a curve to the trend.
#
# ## Far ahead: scenarios
#
# Over fifteen years, the greatest doubt is not the noise. It is whether the laws of the past will hold, and
# the data cannot tell us that. We then give several *scenarios*. Each is a forecast under a stated
# assumption, and has the form "if this happens, then that follows". If the yearly rise is $c$ from the origin
# on, then
#
# $$\hat y_{t+h} = y_t + h\, c .$$
#
# Our low scenario assumes that the rise returns to its mean of the 1960s. The middle one keeps the smoothed
# rise of 1986. The high one lies as far above the middle as the low one lies below it.

# %%
HORIZON = 15

early_rise = rises.loc[1960:1969].mean()
present_rise = series.smooth(training_rises, chosen_rate).iloc[-1]
assumed_rises = {
    "high": present_rise + (present_rise - early_rise),
    "middle": present_rise,
    "low": early_rise,
}

h = np.arange(HORIZON + 1)
scenarios = {}
figure, ax = plots.panels()
ax.plot(yearly, "k.", label="measured")
for name, rise in assumed_rises.items():
    scenarios[name] = yearly.loc[ORIGIN] + h * rise
    ax.plot(ORIGIN + h, scenarios[name], label=f"{name}: {rise:.1f} ppm a year")
ax.set(xlabel="year", ylabel="CO₂, ppm")
ax.legend()
plots.show(figure, "42_scenarios")

# %% [markdown]
# The three lines start together at the origin, and move apart as the horizon grows. The measurements, which
# the scenarios did not use, ended a little above the middle one. A planner asks whether a decision would be
# acceptable in all three cases. Scenarios carry no probabilities, and the truth may lie outside them. Lesson
# 43 shows how to give an interval that has a probability.
#
# ## Summary
#
# - Sample more than twice in each period of the fastest wave, or it will appear as a slower one.
# - A stationary process keeps its mean, variance and covariances. Differencing often brings a series closer
#   to that.
# - A forecast uses nothing after its origin. Its MAE or RMSE means something only beside that of a baseline.
# - The mean forecast suits white noise, the naive forecast suits a random walk, and exponential smoothing
#   lies between them. All three lag behind a trend.
# - Far ahead, give several scenarios, and state the assumption of each.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **42.1**, by hand. The series is 10, 13, 9, 10, 16. Give the MAE and the RMSE of the naive forecasts for
#   one step ahead.
# - **42.2**, in code. `naive_rmse(y, h)` should return the RMSE of the naive forecast for the horizon `h`,
#   over all the origins in the array `y` for which the true value is known.
# - **42.3**, by hand. Smooth the series 20, 28, 14, 24 with $\eta = 0.25$, and give the forecast of the fifth
#   value.
# - **42.4**, in code. `fit_smoothing(y, rates)` should try exponential smoothing on the array `y` with each
#   of the `rates`, and measure the RMSE of its forecasts for one step ahead, from the second value on. It
#   returns the best rate and its RMSE.


# %%
def naive_rmse(y, h):
    raise NotImplementedError


def fit_smoothing(y, rates):
    raise NotImplementedError


print()
nl.course.check("42.1", ...)
nl.course.check("42.2", naive_rmse)
nl.course.check("42.3", ...)
nl.course.check("42.4", fit_smoothing)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **42.5**. Work out which frequency the wave of 9 Hz appears to have at 30, 12 and 9 samples a second, and
#   check with `draw_sampling`. If you measured the CO₂ once every 48 weeks, what would the period of its
#   yearly wave appear to be? Take a year to be 52 weeks.
# - **42.6**. Simulate 10,000 steps of white noise, and the random walk that they make. Find the RMSE of the
#   naive forecast of each at the horizons 1, 4 and 16. Which laws do you see, and why do they hold?
# - **42.7**. `nl.datasets.sunspots()` is a yearly measure of the dark spots on the Sun. Draw it, and let
#   `choose_rate` choose $\eta$ on the years up to 1920. Why does smoothing not help here?
#
# ## Sources
#
# - Shannon (1949), *Communication in the presence of noise*, for the sampling theorem.
# - Brown (1959), *Statistical Forecasting for Inventory Control*, for exponential smoothing.
# - Hyndman and Athanasopoulos (2021), *Forecasting: Principles and Practice*, third edition.
# - The CO₂ record is that of Keeling and Whorf, Scripps Institution of Oceanography.
