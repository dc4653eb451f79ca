# %% [markdown]
# # 15. Windows and horizons
#
# The number of dark spots on the Sun rises and falls about every eleven years. The waves differ in length and
# in height, so the fixed season of lesson 14 describes them badly. We would like a neuron to learn their
# behaviour. But a neuron learns from pairs of inputs and targets, and a series is only one long row of
# numbers. Where are the examples?
#
# **After this lesson you will be able to**
#
# - turn a series into training examples, and fit an autoregression or a network to them,
# - forecast many steps ahead in two ways, and measure the error at each horizon,
# - recognise two common ways in which a useless forecast can look excellent.
#
# **You need first:** origin, horizon, baselines and random walks (lesson 42), lags and the moving average
# (lesson 14), least squares (lesson 31), and overfitting (lesson 12).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import plots, series
from neurolab_ro.forecast import WindowForecaster
from neurolab_ro.plots.diagrams.windows import iterated_and_direct, sliding_windows

nl.course.begin()

# %% [markdown]
# ## The idea: slide a window along the series
#
# Every moment of the past once had a future, and we now know what that future was. So every moment gives us
# an example: its input is a few values up to that moment, and its target is what came next.

# %%
plots.show(sliding_windows(), "15_sliding_windows")

# %% [markdown]
# The blue *input window* covers $p$ successive values. Just after it comes the orange *output window*, which
# covers the $H$ values that we want to forecast. In the diagram, $p = 3$ and $H = 1$. Each position of the
# two windows gives one row of an ordinary training table, with the inputs $x$ and the target $d$. Then both
# windows move on by $s$ steps. This distance is the *stride*, and it is usually 1.
#
# How many examples does a series of $n$ values give? The first example takes up $p + H$ values, and leaves
# $n - p - H$. Each further example needs $s$ more of them. So there are
#
# $$N = \left\lfloor \frac{n - p - H}{s} \right\rfloor + 1$$
#
# examples, where the brackets mean rounding down. In the diagram, $N = (7 - 3 - 1)/1 + 1 = 4$.
#
# All the rows train the same model, whichever year they come from. So we assume that the link between a
# window and its future stays the same over time, as it does in a stationary series (lesson 42). If the series
# has a trend, difference it first.
#
# ## The autoregression
#
# The simplest model is one linear neuron. It forecasts each value from the $p$ values before it:
#
# $$\hat y_t = b + w_1\, y_{t-1} + w_2\, y_{t-2} + \dots + w_p\, y_{t-p} .$$
#
# This is an *autoregression* of order $p$, or AR($p$), so named because it is a regression of the series on
# itself. The weight $w_k$ belongs to the lag $k$. The naive forecast is the special case with $w_1 = 1$ and
# all the other parameters zero. With two lags, the neuron can also see the latest change,
# $y_{t-1} - y_{t-2}$, and so tell a rising wave from a falling one.
#
# We choose the parameters that give the least sum of squared errors. Put the input windows into the rows of a
# matrix $X$, with a last column of ones for the bias. Put the targets into a vector $d$, and the weights and
# the bias into a vector $\theta$ (theta). The forecasts of all the examples are then $X\theta$. This is the
# least squares problem of lesson 31, with more columns. There we set the gradient to zero, and found the
# normal equations:
#
# $$X^\top X\, \theta = X^\top d .$$
#
# In words, the errors $d - X\theta$ of the best parameters have a dot product of zero with every column of
# $X$, so no input could reduce them any further. `np.linalg.lstsq` solves these equations for us.
#
# ## More than one step ahead
#
# To forecast $y_{t+2}$, our neuron needs $y_{t+1}$, which has not been measured yet. There are two ways out.

# %%
plots.show(iterated_and_direct(), "15_iterated_and_direct")

# %% [markdown]
# Each circle is a neuron, and circles with the same letter have the same weights. The *iterated* forecast,
# also called *recursive*, is on the left. We treat the first forecast as if it were a measurement, slide the
# window over it, and use the same neuron again. For $p = 2$,
#
# $$\begin{aligned}
# \hat y_{t+1} &= b + w_1\, y_t + w_2\, y_{t-1}, \\
# \hat y_{t+2} &= b + w_1\, \hat y_{t+1} + w_2\, y_t, \\
# \hat y_{t+3} &= b + w_1\, \hat y_{t+2} + w_2\, \hat y_{t+1}.
# \end{aligned}$$
#
# The *direct* forecast is on the right. It uses an output window of $H$ values, and has one output neuron for
# each horizon. Each of these neurons has its own weights, and sees only measured values.
#
# An iterated model is small, and reaches any horizon. But it was trained for one step only, and any fault in
# it is applied again at every step. A direct model is trained for exactly the horizons that we need, but has
# $H$ times as many weights to learn from the same data. Neither is always better.
#
# ### How the error grows
#
# Suppose that the series really follows $y_t = b + w\, y_{t-1} + \varepsilon_t$, where $\varepsilon_t$ is
# white noise with the variance $\sigma^2$, and that we know $b$ and $w$ exactly. One step ahead, our error is
# just the new noise: $e_{t+1} = \varepsilon_{t+1}$. For the second step, we subtract the forecast
# $b + w\, \hat y_{t+1}$ from the truth $b + w\, y_{t+1} + \varepsilon_{t+2}$, and get
#
# $$e_{t+2} = w\, e_{t+1} + \varepsilon_{t+2} .$$
#
# So each error is the previous error times $w$, plus new noise. The two terms are independent, so their
# variances add, and the factor $w$ multiplies a variance by $w^2$. The second error thus has the variance
# $w^2 \sigma^2 + \sigma^2$. Each further step again multiplies by $w^2$ and adds $\sigma^2$, so after $h$
# steps the variance is
#
# $$\sigma^2 \left(1 + w^2 + w^4 + \dots + w^{2(h-1)}\right).$$
#
# Even a perfect model gets worse with the horizon. If $\lvert w \rvert < 1$, the terms shrink and the error
# levels off. If $w = 1$, as in a random walk, the variance is $h \sigma^2$ and grows without limit.
#
# ## A worked example
#
# Take the series 8, 16, 12, 4, 3 and $p = 2$. The windows give three examples: $(8, 16) \to 12$, then
# $(16, 12) \to 4$, and $(12, 4) \to 3$. We have three parameters, so here we can fit all three exactly. The
# weight $w_1$ multiplies the newer value of each window:
#
# $$\begin{aligned}
# b + 16\, w_1 + 8\, w_2 &= 12, \\
# b + 12\, w_1 + 16\, w_2 &= 4, \\
# b + 4\, w_1 + 12\, w_2 &= 3.
# \end{aligned}$$
#
# Subtracting each equation from the one above it removes $b$, and leaves $4 w_1 - 8 w_2 = 8$ and
# $8 w_1 + 4 w_2 = 1$. We add twice the second of these to the first, and get $20 w_1 = 10$. So $w_1 = 0.5$,
# $w_2 = -0.75$ and $b = 10$. Now we iterate from the end of the series.
#
# | horizon | window, oldest first | forecast |
# |---|---|---|
# | 1 | 4, 3 | $10 + 0.5 \cdot 3 - 0.75 \cdot 4 = 8.5$ |
# | 2 | 3, 8.5 | $10 + 0.5 \cdot 8.5 - 0.75 \cdot 3 = 12$ |
# | 3 | 8.5, 12 | $10 + 0.5 \cdot 12 - 0.75 \cdot 8.5 = 9.625$ |
#
# The forecast turns upward and then down again, so two weights are enough to make a wave. With real data, we
# need many more examples than parameters, or we would fit the noise.
#
# ## From scratch
#
# A slice of the series has its oldest value first, so our array of weights runs from $w_p$ to $w_1$. As in
# lesson 31, `np.column_stack` adds the column of ones, and the first result of `np.linalg.lstsq` is the
# solution.


# %%
def make_examples(y, p):
    """Return a table with an input window in each row, and the value that follows each window."""
    x = np.array([y[t - p : t] for t in range(p, len(y))])
    d = y[p:]
    return x, d


def fit_neuron(x, d):
    """Return the weights and the bias of the linear neuron that has the least squared error."""
    with_ones = np.column_stack([x, np.ones(len(x))])
    theta = np.linalg.lstsq(with_ones, d)[0]
    return theta[:-1], theta[-1]


def iterate(past, w, b, steps):
    """Return forecasts of the values after `past`, each of which joins the window for the next."""
    values = list(past)
    for _ in range(steps):
        window = values[-len(w) :]
        values.append(w @ window + b)
    return np.array(values[len(past) :])


small = np.array([8.0, 16.0, 12.0, 4.0, 3.0])
small_x, small_d = make_examples(small, p=2)
small_w, small_b = fit_neuron(small_x, small_d)
our_forecast = iterate(small, small_w, small_b, steps=3)
print(f"The weights are {small_w.round(3)}, and the bias is {small_b:.3g}.")
print(f"Our forecasts are {our_forecast.round(3)}.")

small_model = WindowForecaster.linear(y_lags=2).fit(small)
library_forecast = small_model.forecast_after(small, steps=3)
print(f"The library's are {library_forecast.round(3)}.")

# %% [markdown]
# Both agree with the worked example. The library's `WindowForecaster` cuts the windows itself. Its setting
# `y_lags` is our $p$, and `horizon` is our $H$, which is 1 unless we say otherwise. With `.linear` it is an
# autoregression, and without it a network with five hidden tanh neurons. After `fit`, the method
# `forecast_after` continues any series that we give it. If you need only the examples,
# `series.windows(y, inputs=p, outputs=H, stride=s)` returns the tables $x$ and $d$.
#
# ## An experiment: sunspots
#
# We need a test set, and we must not draw it at random. Neighbouring windows share most of their values, so
# the target of a test example would be among the inputs of training examples, and the model would learn from
# years that come after the test. A real forecaster never has that help. So we *split by time*: we train on
# the years from 1700 to 1920, and test on the later ones. A validation set, if we need one, lies between the
# two.
#
# One forecast could be lucky, so we use every year from 1920 on as an origin, for as long as eleven more
# years are known. This is called a *rolling origin*. The weights stay as they were trained, and the window
# holds the measurements up to the origin. We then find the RMSE at each horizon separately.

# %%
TRAINING_YEARS = 221  # from 1700 to 1920
STEPS = 11
SEEDS = range(5)

spots = nl.datasets.sunspots().to_numpy()
known = spots[:TRAINING_YEARS]


def rmse_by_horizon(make_forecast):
    """Return the test RMSE at each horizon of a function that takes the past and a number of steps."""
    errors = []
    for known_years in range(TRAINING_YEARS, len(spots) - STEPS + 1):
        past = spots[:known_years]
        truth = spots[known_years : known_years + STEPS]
        errors.append(truth - make_forecast(past, STEPS))
    squared_errors = np.array(errors) ** 2  # a row for each origin, and a column for each horizon
    return np.sqrt(squared_errors.mean(axis=0))


def naive_forecast(past, steps):
    """Repeat the last value."""
    return np.full(steps, past[-1])


def mean_forecast(past, steps):
    """Repeat the mean of the past."""
    return np.full(steps, past.mean())


def compare_methods(p):
    """Return the test RMSE at each horizon of three models with p lags, and of two baselines."""
    iterated = WindowForecaster.linear(y_lags=p).fit(known)
    direct = WindowForecaster.linear(y_lags=p, horizon=STEPS).fit(known)
    network_errors = []
    for seed in SEEDS:
        network = WindowForecaster(y_lags=p, trend="level", random_state=seed).fit(known)
        network_errors.append(rmse_by_horizon(network.forecast_after))
    return {
        "linear, iterated": rmse_by_horizon(iterated.forecast_after),
        "linear, direct": rmse_by_horizon(direct.forecast_after),
        "network, iterated": np.median(network_errors, axis=0),
        "naive": rmse_by_horizon(naive_forecast),
        "mean": rmse_by_horizon(mean_forecast),
    }


def draw_errors(errors_by_method):
    """Return a figure of each method's RMSE against the horizon."""
    figure, ax = plots.panels()
    for method, errors in errors_by_method.items():
        ax.plot(np.arange(1, STEPS + 1), errors, ".-", label=method)
    ax.set(xlabel="horizon, years", ylabel="test RMSE", ylim=(0, None))
    figure.legend(loc="outside right upper")
    return figure


# %% [markdown]
# We use nine lags, which cover most of one wave. The setting `trend="level"` gives the network the values as
# they are. Its result depends on its random first weights, so we report the median of five networks.

# %%
SUNSPOT_LAGS = 9
errors_by_method = compare_methods(SUNSPOT_LAGS)
middle_horizon = max(1, STEPS // 2)
print(f"\nThese are the test RMSEs at the horizons 1 and {middle_horizon}.")
for method, errors in errors_by_method.items():
    print(f"{method:>18}: {errors[0]:3.0f} {errors[middle_horizon - 1]:3.0f}")


def draw_lags(p):
    """Return the figure of the errors for models with p lags."""
    if p == SUNSPOT_LAGS:  # We have just computed these.
        return draw_errors(errors_by_method)
    return draw_errors(compare_methods(p))


plots.slider(draw_lags, "15_horizon", p=[1, 2, 3, 5, 9, 12, 20], start=SUNSPOT_LAGS)

# %% [markdown]
# Begin with the baselines. The mean forecast has nearly the same error at every horizon. The naive forecast
# is worst at five years, which is half a wave, since it then forecasts a peak where there is a trough. It
# recovers at ten or eleven years, when the wave has come round again.
#
# The two linear models lie almost on top of each other, and far below both baselines at most horizons. Their
# error nearly doubles within four years, and then levels off, as our formula suggested. So the error one step
# ahead says little about the error five steps ahead. Judge a model at the horizon that your decision needs.
#
# The network does worse than the single neuron, and iterating makes the gap much wider, until even the mean
# forecast is better. On the training years it is the more accurate of the two, so this is overfitting. It has
# 56 parameters for 212 examples, and the test years contain higher peaks than any that it was trained on.
# Once a forecast is wrong, the network is fed windows unlike those that it knows.
#
# Move the slider to change the number of lags. With 5 or fewer, the direct linear model beats the iterated
# one at long horizons. With 12, the network's iterated forecasts run far away.
#
# With `p=2` the network has only 21 parameters, and then it keeps up with a linear neuron that has the same
# two lags. A network pays off when the series has a clearly nonlinear law and there are enough data, so
# always try the linear model first. The library's forecaster `NARX`, which you will meet in lesson 16,
# combines the two.
#
# ## A failure: the forecast that is one step late
#
# The next result looks far better. We simulate a random walk, fit an autoregression to its first half, and
# forecast each value of the second half from the measurements before it. We score it by
#
# $$R^2 = 1 - \frac{\sum_t (y_t - \hat y_t)^2}{\sum_t (y_t - \bar y)^2} ,$$
#
# where $\bar y$ is the mean of the test values. $R^2$ is the share of their variance that the forecasts
# explain. It is 1 for perfect forecasts, and 0 for forecasts that are just as good as that mean. Despite its
# name, it is negative for worse ones. The library computes it with `series.r2`.

# %%
LENGTH = 1000
LAGS = 8
SIMULATIONS = range(20)
SHOWN = 50  # The figure shows this many steps.


def forecast_second_half(inputs, targets):
    """Learn each target from the LAGS inputs before it. Return the test targets and their forecasts."""
    x, _ = make_examples(inputs, LAGS)
    d = targets[LAGS:]
    half = len(d) // 2
    w, b = fit_neuron(x[:half], d[:half])
    return d[half:], x[half:] @ w + b


def forecast_walk(seed):
    """Simulate a random walk, and return its second half and the forecasts of that half."""
    rng = np.random.default_rng(seed)
    walk = np.cumsum(rng.normal(size=LENGTH))
    return forecast_second_half(walk, walk)


walk_scores = []
ratios_to_naive = []
for seed in SIMULATIONS:
    truth, predicted = forecast_walk(seed)
    walk_scores.append(series.r2(truth, predicted))
    model_rmse = series.rmse(truth[1:], predicted[1:])
    naive_rmse = series.rmse(truth[1:], truth[:-1])
    ratios_to_naive.append(model_rmse / naive_rmse)
print(f"\nOver {len(SIMULATIONS)} simulated walks, the median R² is {np.median(walk_scores):.2f}.")
print(f"The median RMSE is {np.median(ratios_to_naive):.2f} times that of the naive forecast.")

# We draw a typical walk, the one in the middle when they are sorted by that ratio.
best_first = np.argsort(ratios_to_naive)
typical_seed = SIMULATIONS[best_first[len(best_first) // 2]]
truth, predicted = forecast_walk(typical_seed)
true_changes = truth[1:] - truth[:-1]
forecast_changes = predicted[1:] - truth[:-1]
figure, (left, right) = plots.panels(1, 2, size=(8, 3.4), width_ratios=[2, 1])
left.plot(truth[:SHOWN], ".-", label="random walk")
left.plot(predicted[:SHOWN], ".-", label="forecast, one step ahead")
left.set(xlabel="t", ylabel="y")
figure.legend(loc="outside upper left", ncols=2)
right.plot(true_changes, forecast_changes, ".", markersize=3)
right.set(xlabel="true change", ylabel="forecast change", xlim=(-4, 4), ylim=(-4, 4))
plots.show(figure, "15_shifted_walk")

# %% [markdown]
# The model explains about 98% of the variance, and on the left its forecast follows every turn of the walk.
# Yet the steps of a random walk are pure noise, and nobody can forecast them. Look closely: each turn of the
# forecast comes one step *after* the same turn of the walk. The neuron has learned to copy its newest input.
# The score is high only because the walk wanders far, so that any value near the last one is much better than
# the mean.
#
# There are two cures, and you should use both. First, compare the error with that of the naive forecast. Here
# the model is slightly worse. Second, draw the forecast *change*, $\hat y_t - y_{t-1}$, against the true
# change, as on the right. A useful forecast would put the points along the rising diagonal, but these form a
# flat cloud. Share prices are close to random walks, so remember this figure whenever you see an impressive
# forecast of them.
#
# ## A second failure: leakage
#
# Smoothing removes noise, so it is tempting to smooth a series before cutting it into windows. Let us do so
# with simulated white noise, which cannot be forecast. We smooth it once with a centred moving average of
# three values, and once exponentially. The targets are the unsmoothed values.


# %%
def centred_mean(y):
    """Replace each value but the two ends by the mean of itself and its two neighbours."""
    smoothed = y.copy()
    smoothed[1:-1] = (y[:-2] + y[1:-1] + y[2:]) / 3
    return smoothed


noise_scores = {}
print()
for name, smooth in [("centred", centred_mean), ("exponential", series.smooth)]:
    scores = []
    for seed in SIMULATIONS:
        rng = np.random.default_rng(seed)
        noise = rng.normal(size=LENGTH)
        truth, predicted = forecast_second_half(smooth(noise), noise)
        scores.append(series.r2(truth, predicted))
    noise_scores[name] = np.median(scores)
    print(f"With {name} smoothing, the median test R² on white noise is {noise_scores[name]:.2f}.")

# %% [markdown]
# With the centred average, we seem to forecast most of the variance of pure noise, on a test set that was
# properly split by time. The reason is that the newest input, the average at the time $t - 1$, is
# $(y_{t-2} + y_{t-1} + y_t)/3$. It contains the target $y_t$, and the older inputs help the neuron to
# subtract the other two values. In real use we could not compute this input until the answer had arrived.
#
# Information that reaches a model in a test, but would not reach it in real use, is called *leakage*.
# Exponential smoothing uses only the past, and its score is about zero, as it should be. Leakage also arises
# when we scale or decompose a whole series before splitting it, or fill a gap from the value after it. The
# cure is to ask of every input whether you could have computed it at the origin. To make sure, change all the
# values after the origin, and check that the forecast stays the same.
#
# ## Summary
#
# - Sliding windows turn forecasting into ordinary supervised learning. One linear neuron on them is an
#   autoregression.
# - An iterated forecast feeds one model its own outputs. A direct forecast has an output for each horizon.
# - Split by time, forecast from many origins, and measure the error at the horizon that you need.
# - A forecast that copies the last value looks excellent in a plot. Compare it with the naive forecast.
# - Everything that prepares an input must use only the past.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **15.1**, by hand. How many examples do 20 values give, with an input window of 4, an output window of 2
#   and a stride of 3?
# - **15.2**, in code. `recursive(window, w, steps)` should return `steps` iterated forecasts of a linear
#   neuron with no bias. Unlike in `iterate`, the arrays `window` and `w` both begin with the *newest* lag.
# - **15.3**, by hand. An autoregression has $b = 2$, $w_1 = 0.8$ and $w_2 = -0.4$. The series ends with 5 and
#   then 10. Give its next two iterated forecasts.
# - **15.4**, in code. `fit_direct(y, p, h)` should fit the neuron of a direct forecast for the single horizon
#   `h`. Its target stands `h` steps after the newest value of its window of `p` values. Use every example
#   that the array `y` gives, and return the weights, oldest lag first, and the bias. You may call
#   `fit_neuron`.


# %%
def recursive(window, w, steps):
    raise NotImplementedError


def fit_direct(y, p, h):
    raise NotImplementedError


print()
nl.course.check("15.1", ...)
nl.course.check("15.2", recursive)
nl.course.check("15.3", ...)
nl.course.check("15.4", fit_direct)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **15.5**. Choose the number of lags without the test years. Fit autoregressions with 1, 2, 9, 30 and 60
#   lags to `known[:160]`, and measure their RMSE one step ahead on the rest of `known`, as a validation set.
#   A window may reach back into the first 160 years, as long as its target comes after them. What happens
#   with too few lags, and with too many?
# - **15.6**. Often it is enough to forecast a class, such as "rise" or "no rise".
#   `nl.forecast.ClassForecaster(y_lags=6)` trains a classifier (lesson 37) on the changes within each window.
#   Fit it to `known`. Its `one_step(spots)` gives the forecast class of every year, and `classes(spots)` the
#   true one, as 1 for "rise" and 0 for "no rise". Find its accuracy on the test years. Does it beat the
#   baseline that repeats the last direction?
# - **15.7**. Ask a network which lags it uses. Fit `nl.models.MLPRegressor(hidden=4, random_state=0)`, a
#   network with a linear output, to the first 150 rows of `x, d = make_examples(known, 6)`, and call it
#   `net`. Then `nl.forecast.rank_inputs(net, x[150:], d[150:])` shuffles one column at a time and reports how
#   much the mean squared error rises. `nl.forecast.extract_rules(net, x, max_rules=4)` imitates the network
#   by four if-then rules, whose *fidelity* is their $R^2$ against the network's outputs. Both call the oldest
#   lag `x0` and the newest `x5`. Which lags matter, and what do the rules miss?
#
# ## Sources
#
# - Yule (1927), *On a method of investigating periodicities in disturbed series*, which introduced the
#   autoregression, on the sunspots.
# - Weigend, Huberman and Rumelhart (1990), *Predicting the future: a connectionist approach*.
# - Craven and Shavlik (1996), *Extracting tree-structured representations of trained networks*.
