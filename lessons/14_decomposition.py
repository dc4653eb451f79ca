# %% [markdown]
# # 14. Decomposition
#
# In July 1959, international airlines carried 548 thousand passengers, and in November only 362 thousand. Was
# air travel collapsing, or was the summer simply over? To answer, we must separate what repeats every year
# from what lasts.
#
# **After this lesson you will be able to**
#
# - split a series into trend, cycle, season and residual, by hand and in NumPy,
# - compare months fairly, and forecast by putting the parts back together,
# - compute an autocorrelation, and use it to find what a model has missed.
#
# **You need first:** white noise, the naive forecast and the RMSE (lesson 42), changes and indices (lesson
# 13), the least squares line (lesson 31), and correlation (lesson 32).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import plots, series
from neurolab_ro.plots.diagrams.decomposition import take_apart

nl.course.begin()

# %% [markdown]
# ## The idea: four parts
#
# Several causes act on a series at once, each at its own speed. The *classical decomposition* gives each
# speed a part of its own.
#
# - The *trend* $T$ is the lasting rise or fall. We describe it by a simple curve, such as a straight line.
# - The *cycle* $C$ is a slow wave around the trend, such as the good and bad years of an economy. It has no
#   fixed length.
# - The *season* $S$ is a pattern that repeats exactly every $m$ steps. The number $m$ is its *period*: 12 for
#   the months of a year, or 7 for the days of a week.
# - The *residual* $R$ is whatever remains, such as the effect of a storm or a strike.
#
# In the *additive model*, the series is their sum:
#
# $$y_t = T_t + C_t + S_t + R_t .$$
#
# We see only the sum, so we need a way to take it apart.

# %%
plots.show(take_apart(), "14_take_apart")

# %% [markdown]
# Follow the arrows from the series at the upper left. A moving average smooths the season away. What it took
# away, averaged over the years, is the season. We then remove the season from the series, and fit the trend
# to what is left. Finally we continue the trend, and put the season back to get a forecast. Each part is
# simple enough to be forecast alone, although their sum is not.
#
# ## The derivation
#
# In this lesson we count the time $t$ from 0, as Python does. The position of $t$ within its period is then
# the remainder of $t$ divided by $m$, written `t % m`. For monthly data that begin in January, position 0 is
# January and position 6 is July.
#
# We could add 10 to every value of the season and subtract 10 from the trend, and the sum would stay the
# same. To make the parts unique, we agree that *the $m$ values of the season add up to zero*.
#
# ### Step 1: a moving average removes the season
#
# Any $m$ successive values contain each position exactly once. In their mean, the season therefore adds up to
# zero. The residuals, some positive and some negative, mostly cancel too. The trend and the cycle change
# slowly, so they survive.
#
# We take such a mean around every time $t$, and call it the *centred moving average* $M_t$. For $m = 3$ it is
# $(y_{t-1} + y_t + y_{t+1})/3$. It must be centred, because a mean of earlier values would lag behind the
# trend, as exponential smoothing did in lesson 42. In a centred mean, a straight trend is as much too low on
# one side as it is too high on the other, so it comes through unchanged.
#
# If $m$ is even, then $m$ values have no middle one. We take $m + 1$ values instead. The two at the ends are
# a whole period apart, so they have the same position, and we give each of them half the weight. For $m = 4$,
#
# $$M_t = \frac{\tfrac12 y_{t-2} + y_{t-1} + y_t + y_{t+1} + \tfrac12 y_{t+2}}{4} \approx T_t + C_t .$$
#
# Every position again counts once. Near the two ends of the series, some of these values do not exist, and
# there we have no $M_t$.
#
# ### Step 2: the departures give the season
#
# Subtracting the moving average leaves the two fast parts. We call the result the *departure*:
#
# $$D_t = y_t - M_t \approx S_t + R_t .$$
#
# All the Julys share one value of the season, but each has its own residual. So we take the mean of the
# departures at each position $j$, and call it $\bar D_j$. The residuals mostly cancel in it. These $m$ means
# will not add up to exactly zero, as we agreed that they should, so we subtract their own mean:
#
# $$S_j = \bar D_j - \frac1m \sum_{i=0}^{m-1} \bar D_i .$$
#
# In words, the season of July is how far a July usually lies above its surroundings. The season $S_t$ at any
# time is the $S_j$ of its position.
#
# ### Step 3: the adjusted series gives the trend
#
# The *seasonally adjusted* series is $A_t = y_t - S_t$. In it, any two months can be compared, which is why
# figures such as unemployment are published in this form. We fit the trend to it by least squares.
#
# Take a line $T_t = a + c\,t$, with the *intercept* $a$ and the slope $c$, and let a bar mark a mean over all
# the times. Lesson 31 showed that the errors of the best line meet two conditions. First, they add up to
# zero, so $\bar A = a + c\,\bar t$. With this $a$, the error at the time $t$ is
# $(A_t - \bar A) - c\,(t - \bar t)$. Second, the errors add up to zero when each is multiplied by its $t$.
# The same then holds with $t - \bar t$ in place of $t$, because of the first condition:
#
# $$\sum_t (t - \bar t)(A_t - \bar A) - c \sum_t (t - \bar t)^2 = 0 .$$
#
# We solve the two conditions for $c$ and $a$:
#
# $$c = \frac{\sum_t (t - \bar t)(A_t - \bar A)}{\sum_t (t - \bar t)^2}, \qquad a = \bar A - c\, \bar t .$$
#
# In words, the slope is the covariance of the time and the series, divided by the variance of the time, and
# the line passes through their means. If the series bends, we can add a term in $t^2$, which gives a
# *quadratic* trend, or fit the *exponential* curve of lesson 13. The last two parts are then what is left
# over:
#
# $$C_t = M_t - T_t, \qquad R_t = y_t - M_t - S_t .$$
#
# ### Step 4: the forecast
#
# We can compute the trend at any future time, and the season repeats. The cycle has no fixed length and the
# residual is chance, so we forecast both as zero:
#
# $$\hat y_t = T_t + S_t .$$
#
# ## A worked example
#
# A shop counts its sales in the first and the second half of each year, so $m = 2$. The moving average is
# $M_t = (\tfrac12 y_{t-1} + y_t + \tfrac12 y_{t+1})/2$. For example, $M_1 = (2 + 12 + 4)/2 = 9$.
#
# | $t$ | 0 | 1 | 2 | 3 | 4 | 5 |
# |---|---|---|---|---|---|---|
# | sales $y$ | 4 | 12 | 8 | 16 | 8 | 24 |
# | moving average $M$ | | 9 | 11 | 12 | 14 | |
# | departure $D$ | | 3 | $-3$ | 4 | $-6$ | |
# | season $S$ | $-4$ | 4 | $-4$ | 4 | $-4$ | 4 |
# | adjusted $A$ | 8 | 8 | 12 | 12 | 12 | 20 |
# | residual $R$ | | $-1$ | 1 | 0 | $-2$ | |
#
# **The season.** Position 0 has the departures $-3$ and $-6$, whose mean is $-4.5$. Position 1 has 3 and 4,
# whose mean is 3.5. The mean of these two is $-0.5$. We subtract it from both, and get $S_0 = -4$ and
# $S_1 = 4$.
#
# **The trend.** The means are $\bar t = 2.5$ and $\bar A = 12$. The values of $t - \bar t$ run from $-2.5$ to
# 2.5, and their squares add up to 17.5. The values of $A_t - \bar A$ are $-4, -4, 0, 0, 0, 8$, so the
# products add up to $2.5 \cdot 4 + 1.5 \cdot 4 + 2.5 \cdot 8 = 36$. So $c = 36 / 17.5 = 2.057$, and
# $a = 12 - 2.057 \cdot 2.5 = 6.857$.
#
# **The forecast.** The time 6 has position 0, so $\hat y_6 = 6.857 + 2.057 \cdot 6 - 4 = 15.2$. The time 7
# has position 1, so $\hat y_7 = 6.857 + 2.057 \cdot 7 + 4 = 25.26$.
#
# ## From scratch
#
# We mark the missing ends of the moving average with `np.nan`, which means "not a number". The function
# `np.nanmean` takes a mean that leaves them out. The slice `[j::m]` takes every $m$-th value, starting at
# position $j$.


# %%
def centred_average(y, m):
    """Return the moving average over one period, with NaN at the ends."""
    reach = m // 2
    weights = np.ones(2 * reach + 1)
    if m % 2 == 0:
        weights[0] = 0.5
        weights[-1] = 0.5
    average = np.full(len(y), np.nan)
    for t in range(reach, len(y) - reach):
        average[t] = weights @ y[t - reach : t + reach + 1] / m
    return average


def decompose_and_forecast(y, m, steps):
    """Return the m values of the additive season, and a forecast with a straight trend."""
    departures = y - centred_average(y, m)
    mean_departures = np.array([np.nanmean(departures[j::m]) for j in range(m)])
    season = mean_departures - mean_departures.mean()

    t = np.arange(len(y))
    adjusted = y - season[t % m]
    slope = np.sum((t - t.mean()) * (adjusted - adjusted.mean())) / np.sum((t - t.mean()) ** 2)
    intercept = adjusted.mean() - slope * t.mean()

    future = len(y) + np.arange(steps)
    return season, intercept + slope * future + season[future % m]


SALES_PERIOD = 2

sales = np.array([4.0, 12.0, 8.0, 16.0, 8.0, 24.0])
our_season, our_forecast = decompose_and_forecast(sales, m=SALES_PERIOD, steps=2)
print(f"Our season is {our_season}, and our forecast is {our_forecast.round(2)}.")

sales_parts = series.decompose(sales, period=SALES_PERIOD)
print(f"The library's are {sales_parts.factors} and {sales_parts.forecast(steps=2).round(2)}.")

# %% [markdown]
# Both agree with the worked example. The result of `series.decompose` holds the $m$ values of the season as
# `factors`. It also has `trend`, `cycle`, `season`, `residual` and `adjusted`, each with a value for every
# time.
#
# ## When the season grows with the level
#
# An airline that becomes three times as large will probably have a summer peak that is three times as large
# too. Its season is then a factor, like the index of lesson 13, and not an amount. This is the
# *multiplicative model*:
#
# $$y_t = T_t \cdot C_t \cdot S_t \cdot R_t .$$
#
# The steps are the same, but we divide wherever we subtracted a part. The departure is $y_t / M_t$. The mean
# departures are divided by their own mean, so that the *seasonal factors* have the mean 1. A factor of 1.2
# says that this month is usually 20% above its surroundings. The adjusted series is $y_t / S_t$, and the
# forecast is $T_t \cdot S_t$. The cycle and the residual now lie around 1.
#
# There is also a *mixed model*, $y_t = (T_t + C_t)\, S_t + R_t$, for a season that grows with the level while
# the noise does not. It finds the season and the trend as the multiplicative model does, but the other two
# parts by subtracting: $C_t = M_t - T_t$ and $R_t = y_t - M_t S_t$.
#
# ## An experiment: airline passengers
#
# We keep 1960 as the test set, and decompose the years from 1949 to 1959. In these years the yearly changes
# grew while the rates fell, as we saw in lesson 13. That is faster than a straight line and slower than an
# exponential curve, so we choose a quadratic trend.

# %%
MONTHS = 12

passengers = nl.datasets.airline()
known = passengers.iloc[:-MONTHS]
last_year = passengers.iloc[-MONTHS:]
parts = series.decompose(known, period=MONTHS, model="multiplicative", trend="quadratic")

print()
for date in ["1959-07-01", "1959-11-01"]:  # A month is labelled by its first day.
    measured = known.loc[date]
    factor = parts.season.loc[date]
    adjusted = parts.adjusted.loc[date]
    print(f"{date}: {measured:.0f} thousand, divided by the factor {factor:.2f}, is {adjusted:.0f}.")
plots.show(parts.plot(), "14_parts")

# %% [markdown]
# The top panel shows the series, whose yearly wave grows with its level. The moving average runs through the
# middle of it with no wave left, and stays close to the dashed trend. The second panel is their ratio, the
# cycle. It stays within about 6% of 1, with dips in 1950, 1954 and 1958. The third panel is the season, which
# runs from 0.80 in November to 1.22 in July. The residual at the bottom is mostly within 5% of 1.
#
# We can now answer the opening question. After adjustment, July and November 1959 both stand at about 450
# thousand. Air travel was not collapsing. The whole fall was the season.
#
# ## Autocorrelation: is anything left?
#
# If the model has found every pattern, its residual should look like white noise. The eye is a poor judge of
# that, so we measure it. In lesson 32, the correlation told us whether two variables move together. Here we
# pair each value $y_t$ with the value $y_{t-k}$ of the same series, $k$ steps earlier. The distance $k$ is
# called the *lag*, and the correlation of these pairs is the *autocorrelation*:
#
# $$r_k = \frac{\sum_{t=k}^{n-1} (y_t - \bar y)(y_{t-k} - \bar y)}{\sum_{t=0}^{n-1} (y_t - \bar y)^2} .$$
#
# Here $n$ is the number of values, and $\bar y$ is the mean of all of them. A product is positive if both of
# its values lie on the same side of the mean. So $r_k$ is near 1 if the series repeats itself after $k$
# steps, near $-1$ if high values are followed by low ones $k$ steps later, and near 0 if there is no such
# link. The denominator makes $r_0 = 1$.
#
# For example, the series 1, 3, 6, 7, 3 has the mean 4. Its deviations from the mean are $-3, -1, 2, 3, -1$,
# and their squares add up to 24. The products of neighbours are $3, -2, 6, -3$, so $r_1 = 4/24 = 0.17$. The
# products at the lag 2 are $-6, -3, -2$, so $r_2 = -11/24 = -0.46$. The library's function returns all the
# lags from 0 on.

# %%
small_r = series.autocorrelation([1, 3, 6, 7, 3], lags=2)
print(f"\nThe autocorrelations at the lags 0, 1 and 2 are {small_r.round(2)}.")

# %% [markdown]
# Even white noise gives an $r_k$ that is not exactly zero. How large can it be by chance? Let the noise have
# the variance 1. The denominator is then about $n$. The numerator has about $n$ terms. Each is the product of
# two independent values, so it has the mean 0 and the variance $1 \cdot 1 = 1$. The terms have no covariance
# with each other, so their variances add up to about $n$ (lesson 32), and the numerator's standard deviation
# is about $\sqrt n$. Hence $r_k$ has a standard deviation of about $\sqrt n / n = 1/\sqrt n$. It is nearly
# normal, so in 95% of cases it lies within
#
# $$\pm \frac{1.96}{\sqrt n} .$$
#
# A *correlogram* draws $r_k$ as a bar for each lag from 1 on, with this band in grey. The call is
# `plots.correlogram(r, n, ax)`. About one bar in twenty leaves the band by chance. A bar far outside it is a
# pattern, and a tall bar at the lag $m$ suggests a season. For a residual the band is only a rough guide,
# since subtracting a moving average makes neighbouring residuals slightly correlated, even those of pure
# noise.
#
# ## A failure: the wrong model
#
# What if we had used the additive model? We fit both models to the known years, forecast 1960, and draw the
# correlogram of each residual. As a baseline we use the *seasonal naive forecast*, which repeats the last
# period: $\hat y_t = y_{t-m}$.

# %%
LAGS = 26  # These reach a little beyond two years.


def compare_models(trend):
    """Return a figure of both models with this shape of trend, their test RMSE, and their r at one year."""
    test_rmse = {}
    yearly_r = {}
    months = np.arange(1, MONTHS + 1)
    figure, axes = plots.panels(2, 2, sharey="col")
    for row, model in enumerate(["additive", "multiplicative"]):
        model_parts = series.decompose(known, period=MONTHS, model=model, trend=trend)
        forecast = model_parts.forecast(steps=MONTHS)
        residual = model_parts.residual.dropna()  # The ends have no moving average.
        r = series.autocorrelation(residual, lags=max(LAGS, MONTHS))
        test_rmse[model] = series.rmse(last_year, forecast)
        yearly_r[model] = r[MONTHS]

        left, right = axes[row]
        left.plot(months, last_year, ".-", label="truth")
        left.plot(months, forecast, ".-", label="forecast")
        left.set(title=model, xlabel="month of 1960", ylabel="thousands")
        left.legend(loc="upper left")
        plots.correlogram(r[: LAGS + 1], len(residual), right)
        right.set_title("autocorrelation of its residual")
    return figure, test_rmse, yearly_r


def draw_models(trend):
    """Print the errors of both models with this shape of trend, and return their figure."""
    figure, test_rmse, yearly_r = compare_models(trend)
    for model, rmse in test_rmse.items():
        print(f"The {model} model has {rmse:.0f}, and r₁₂ = {yearly_r[model]:.2f} in its residual.")
    return figure


baseline_rmse = series.rmse(last_year, known.iloc[-MONTHS:])
print(f"\nThe seasonal naive forecast of 1960 has an RMSE of {baseline_rmse:.0f} thousand.")
plots.slider(draw_models, "14_models", trend=["linear", "quadratic", "exponential"], start="quadratic")

# %% [markdown]
# Look at the upper row first. The additive model must use one size of summer peak for all the years, so it
# takes the average size. By 1960 that is far too small: the forecast is too low in summer, and too high in
# winter. The correlogram warns us of this without any test data. Its bars form a wave, with a peak of 0.62 at
# the lag 12, which means that much of the season is still in the residual.
#
# The lower row shows the cure. The multiplicative model follows the peak, and has about half the error. Both
# models beat the baseline, which knows nothing of the growth. So choose the additive model if the swings keep
# their size, and the multiplicative one if they grow with the level.
#
# The slider chooses the shape of the trend. Move it, and watch the forecasts of 1960 shift down with the
# linear trend and up with the exponential one. Exercise 14.5 comes back to this.
#
# Even in the lower row, several bars leave the band, including the one at the lag 1. So this month's residual
# still says something about next month's, and our forecast does not use that. Lesson 15 builds models that
# do.
#
# One warning remains. The centred average at the time $t$ uses values that come after $t$. That is harmless
# here, since we removed the test year before we decomposed. But never decompose a whole series first and
# split it afterwards, because the parts would then contain the values that you want to forecast.
#
# ## Summary
#
# - A series can be split into a trend, a cycle, a season and a residual.
# - A centred moving average over one period removes the season. The mean departure from it at each position
#   is the season.
# - To forecast, continue the trend and put the season back.
# - Add the parts if the swings keep their size, and multiply them if the swings grow with the level.
# - The autocorrelation $r_k$ measures how much a series resembles itself $k$ steps earlier. In a residual,
#   bars far outside $\pm 1.96/\sqrt n$ show a pattern that the model has missed.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **14.1**, by hand. The period is 4. Give the centred moving average at the middle of the values 2, 6, 4,
#   8, 20.
# - **14.2**, in code. `autocorrelation(y, k)` should return $r_k$ of the array `y`, for a lag `k` of at least
#   1.
# - **14.3**, by hand. A multiplicative model has the trend $T_t = 100 + 5t$, and the factors 0.7, 1.1, 1.3
#   and 0.9 at the positions 0 to 3. The value $y_7$ was 126. Give its seasonally adjusted value, and then the
#   forecast $\hat y_{10}$.
# - **14.4**, in code. `forecast_with_factors(y, factors, steps)` is given the factors of a multiplicative
#   model, beginning with that of `y[0]`. It should adjust `y`, fit a straight trend, and return the forecasts
#   of the next `steps` values. The series may end in the middle of a period.


# %%
def autocorrelation(y, k):
    raise NotImplementedError


def forecast_with_factors(y, factors, steps):
    raise NotImplementedError


print()
nl.course.check("14.1", ...)
nl.course.check("14.2", autocorrelation)
nl.course.check("14.3", ...)
nl.course.check("14.4", forecast_with_factors)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **14.5**. Run `compare_models` with the trends `"linear"` and `"exponential"`. Why is the multiplicative
#   forecast too low with one trend, and too high with the other? Why do the correlograms not change?
# - **14.6**. The sunspots of `nl.datasets.sunspots()` rise and fall about every eleven years. Decompose them
#   with `period=11`, and draw the parts and the correlogram of the residual. Is this wave a season?
# - **14.7**. Simulate 500 steps of a random walk, as in lesson 42. Draw its correlogram up to the lag 40, and
#   that of its differences. How can a correlogram tell you that a series should be differenced?
#
# ## Sources
#
# - Hyndman and Athanasopoulos (2021), *Forecasting: Principles and Practice*, chapters 2 and 3.
# - Box and Jenkins (1976), *Time Series Analysis: Forecasting and Control*. The airline data are its series
#   G.
