# %% [markdown]
# # 15. Windows and horizons
#
# **Goals.** Turn a series into examples; tell one-step, recursive and direct forecasts apart; forecast a
# class; ask a network what it uses. This builds on lessons 10, 11 and 14.
#
# A network maps inputs to targets, and a series is only a row of numbers. Where are the examples?
#
# ## Kinds of method
#
# *Qualitative* methods pool the judgement of experts. *Quantitative* ones fit a model to the past: a
# *time-series* model uses only the series itself, and a *causal* one also the things that drive it (lesson
# 16). All assume that the past's laws will hold, and any forecast should come with its likely error.
#
# ## Sliding windows
#
# An input window of $p$ values and an output window just after it slide along the series, and each position
# is one example. A single linear neuron on these examples is an *autoregression*:
#
# $$\hat y_t = b + w_1 y_{t-1} + \dots + w_p y_{t-p}$$
#
# ## By hand
#
# The series 1, 1, 2, 3, 5, 8 with $p = 2$ gives $(1, 1) \to 2$, $(1, 2) \to 3$, $(2, 3) \to 5$ and
# $(3, 5) \to 8$. The weights $w_1 = w_2 = 1$ fit all four. One step ahead is $5 + 8 = 13$. For the next step
# there is no measured value, so the forecast takes its place: $8 + 13 = 21$.

# %%
import numpy as np
import pandas as pd

import neurolab_ro as nl
from neurolab_ro import forecast, models, plots, series
from neurolab_ro.forecast import WindowForecaster

nl.course.begin()

y = [1, 1, 2, 3, 5, 8]
x, d = series.windows(y, inputs=2)
model = WindowForecaster.linear(2)
model.fit(y)
next_values = model.forecast(y, steps=2)
print("The examples")
print(np.column_stack([x, d]))
print(f"lead on to {next_values.round(3)}.")
assert np.allclose(next_values, [13, 21], atol=1e-3)

# %% [markdown]
# ## Further ahead
#
# That was a *recursive* forecast, in which errors feed on errors. A *direct* forecast has an output neuron
# for each step, and so has more weights to learn from the same rows. We fit both to the sunspots up to 1920,
# and forecast eleven years from each later year.

# %%
spots = nl.datasets.sunspots().to_numpy()
training_years = 221  # from 1700 to 1920
known = spots[:training_years]
steps = 11


def errors_by_step(make_forecast):
    """Forecast from each later year, and return the RMS error for each number of years ahead."""
    errors = []
    for origin in range(training_years, len(spots) - steps):
        past = spots[:origin]
        truth = spots[origin : origin + steps]
        errors.append(truth - make_forecast(past, steps))
    mean_squares = np.mean(np.square(errors), axis=0)
    return np.sqrt(mean_squares)


def repeat_last_value(past, steps):
    """Return the simplest forecast, which says that nothing will change."""
    return np.full(steps, past[-1])


recursive_model = WindowForecaster.linear(9, outputs=1).fit(known)
direct_model = WindowForecaster.linear(9, outputs=steps).fit(known)
errors = pd.DataFrame(index=range(1, steps + 1))
errors["the last value"] = errors_by_step(repeat_last_value)
errors["recursive"] = errors_by_step(recursive_model.forecast)
errors["direct"] = errors_by_step(direct_model.forecast)
print("\nRMS error by years ahead")
print(errors.T.round().astype(int))
figure = plots.error_growth(errors[["recursive", "direct", "the last value"]])
plots.show(figure, "15_horizon")
assert errors["recursive"][5] > 1.5 * errors["recursive"][1]

# %% [markdown]
# The error one step ahead says little about the error five steps ahead. Judge a model at the horizon that
# your decision needs.
#
# ## A class in place of a value
#
# Often it is enough to know whether the series will rise. And a trained network can be questioned. Shuffling
# one input shows how much the network relies on it, and a small decision tree that imitates the network reads
# as rules. Their *fidelity* is how often they agree with the network.

# %%
lags = 6
classifier = forecast.ClassForecaster(inputs=lags)
classifier.fit(known)
predicted_classes = classifier.one_step(spots)[training_years:]
true_classes = classifier.classes(spots)[training_years:]
accuracy = np.mean(predicted_classes == true_classes)
print(f"\nRise or fall is right in {accuracy:.0%} of the later years.")

windows, targets = series.windows(spots, inputs=lags)
names = [f"y(t−{lag})" for lag in range(lags, 0, -1)]  # a window begins with its oldest value
x = pd.DataFrame(windows, columns=names)
d = targets.ravel()
training_rows = 200
train_x = x[:training_rows]
train_d = d[:training_rows]
test_x = x[training_rows:]
test_d = d[training_rows:]

net = models.MLPRegressor(hidden=4, random_state=0)
net.fit(train_x, train_d)
ranks = forecast.rank_inputs(net, test_x, test_d)
print(ranks.round().to_frame().T)  # as one row of a table
print(forecast.extract_rules(net, x, max_rules=4))
print("Pruning keeps", forecast.prune_inputs(net, train_x, train_d))
assert accuracy > 0.8 and ranks.index[0] == "y(t−1)"

# %% [markdown]
# ## Seeing the future by accident
#
# Smoothing removes noise, so it is tempting to smooth a series first. But a centred mean at row $t$ holds
# $y_{t+1}$. Here it lets a neuron "forecast" pure noise, on rows that it never trained on.

# %%
rng = np.random.default_rng(0)
noise = rng.normal(size=1000)
smoothings = {
    "centred": np.convolve(noise, [1 / 3, 1 / 3, 1 / 3], mode="same"),  # each value with both its neighbours
    "past only": series.smooth(noise),
}
lags = 8
half = len(noise) // 2
print("\nThe share of pure noise explained")
scores = {}
for name, smoothed in smoothings.items():
    x, _ = series.windows(smoothed, inputs=lags)
    d = noise[lags:]  # the target is the raw value that follows each window
    neuron = models.MLPRegressor(hidden=(), random_state=0)  # with no hidden layer, it is one linear neuron
    neuron.fit(x[:half], d[:half])
    scores[name] = neuron.score(x[half:], d[half:])
    print(f"  {name}: {max(scores[name], 0):.0%}")
assert scores["centred"] > 0.5 and scores["past only"] < 0.02

# %% [markdown]
# ## Summary
#
# - Windows turn forecasting into ordinary supervised learning.
# - A recursive forecast reuses one model; a direct one has an output for each step.
# - Everything that prepares an input must use only the past.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **15.1**, by hand. How many examples do 20 values give, with an input window of 4, an output window of 2
#   and a stride of 3?
# - **15.2**, in code. `recursive(window, w, steps)` should return `steps` forecasts of a linear neuron with
#   no bias. `window` and `w` both begin with the newest lag.


# %%
def recursive(window, w, steps):
    raise NotImplementedError


nl.course.check("15.1", ...)
nl.course.check("15.2", recursive)

# %% [markdown]
# To go further:
#
# 1. Repeat the comparison with `WindowForecaster(9)`, which is a small MLP. Does it beat the linear neuron?
# 2. Use `ClassForecaster(edges=[50, 100], of="level")` to forecast quiet, middling and active years.
#
# ## Sources
#
# - G. Yule (1927), On a method of investigating periodicities in disturbed series, *Philosophical
#   Transactions A* 226.
# - M. Craven and J. Shavlik (1996), Extracting tree-structured representations of trained networks, *NIPS* 8.
