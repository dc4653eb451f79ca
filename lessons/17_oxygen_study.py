# %% [markdown]
# # 17. A study of size, horizon and wrong data
#
# **Goals.** Repeat a published kind of experiment, find what flatters it, and do it again fairly. This builds
# on lessons 12 and 16.
#
# Oxygen isotopes in sea-floor sediments record the ice ages. How many neurons does it take to forecast them?
#
# ## The first protocol
#
# The thesis behind this library trained MATLAB's `narxnet` on 866 such values, with the time as the input
# $u$, lags 1 and 2, and 5 to 100 neurons. It closed the loop over rows 100 to 110, and then did it all again
# with some values made wrong on purpose. Its data is not available, so we use a record of the same kind and
# length. Errors are
#
# $$\text{RMSE} = \sqrt{\frac{1}{n}\sum (y - \hat y)^2}$$
#
# ## By hand
#
# With $H$ hidden neurons and four delayed values, there are $4H + H$ weights and biases in the hidden layer
# and $H + 1$ in the output: $6H + 1$ in all. A hundred neurons have 601, and 70% of the series is 606 rows.
# That is a weight for every example.

# %%
import warnings

import numpy as np
import pandas as pd

import neurolab_ro as nl
from neurolab_ro import plots

nl.course.begin()
# The library warns that the future times lie outside the range that it knows. We come back to that below.
warnings.simplefilter("ignore", nl.ExtrapolationWarning)

FIRST_UNSEEN = 736  # the last 15% of the series begins at this row
STEPS = 11  # a closed-loop run is this long
WARM_UP = 40  # this many true values come before a run, to fill the delay lines
OUTLIERS = 22  # this many values are made wrong

clean = nl.datasets.oxygen().to_numpy()
time = np.arange(len(clean), dtype=float)
last_origin = len(clean) - STEPS  # an origin is the row at which a run begins

# Each wrong value is moved up or down by 3 to 6 standard deviations.
rng = np.random.default_rng(0)
outlier_rows = rng.choice(FIRST_UNSEEN, size=OUTLIERS, replace=False)
distances = clean.std() * rng.uniform(3, 6, size=OUTLIERS)
signs = rng.choice([-1, 1], size=OUTLIERS)
corrupted = clean.copy()
corrupted[outlier_rows] += signs * distances
versions = {"clean": clean, "corrupted": corrupted}


def run_errors(model, origins, uses_time):
    """Return the errors of closed-loop runs that start from true values, with a row for each origin."""
    errors = []
    for origin in origins:
        start = origin - WARM_UP
        end = origin + STEPS
        u = time[start:end] if uses_time else None
        outputs = model.simulate(u, y_start=clean[start:origin], steps=WARM_UP + STEPS)
        errors.append(clean[origin:end] - outputs[WARM_UP:])
    return np.array(errors)


def root_mean_square(errors, axis=None):
    """Return the RMS of all the errors, or with axis=0 that of each column."""
    mean_square = np.mean(errors**2, axis=axis)
    return np.sqrt(mean_square)


sizes = [5, 10, 20, 50, 100]
unseen_origins = range(FIRST_UNSEEN, last_origin + 1, STEPS)
results = []
for name, y in versions.items():
    for size in sizes:
        model = nl.NARX.classic(hidden=size)
        model.fit(y, time)
        training_errors = run_errors(model, origins=[100], uses_time=True)
        unseen_errors = run_errors(model, unseen_origins, uses_time=True)
        seconds_per_epoch = model.history_.seconds / model.history_.epochs
        result = {
            "data": name,
            "neurons": size,
            "rows 100–110": root_mean_square(training_errors),
            "unseen rows": root_mean_square(unseen_errors),
            "ms an epoch": 1000 * seconds_per_epoch,
        }
        results.append(result)
        assert len(model.leader_.network.parameters) == 6 * size + 1
table = pd.DataFrame(results).set_index(["data", "neurons"])
print(table.round(2))

# %% [markdown]
# ## What flattered it
#
# Rows 100 to 110 are training rows, from a time when the ice ages were mild. The other column scores the last
# 15% of the series, which the networks never saw, and there the errors are far larger. Time is a poor input,
# too: every future time lies outside the range that the network was trained on.

# %%
assert table["unseen rows"].median() > 1.5 * table["rows 100–110"].median()
styles = {"rows 100–110": "o--", "unseen rows": "o-"}
colours = {"clean": "tab:blue", "corrupted": "tab:red"}
figure, (left, right) = plots.panels(1, 2, size=(8.5, 4))
for column, style in styles.items():
    for name, colour in colours.items():
        left.semilogx(table.loc[name, column], style, color=colour, label=f"{name}, {column}")
left.set(xlabel="neurons", ylabel="RMS error over 11 steps")
left.set_xticks(sizes, labels=sizes)
figure.legend(loc="outside upper left", ncols=2)
right.semilogx(table.loc["clean", "ms an epoch"], "o-")
right.set(xlabel="neurons", ylabel="ms an epoch")
right.set_xticks(sizes, labels=sizes)
plots.show(figure, "17_sizes")

# %% [markdown]
# ## Classic against default
#
# Now without the time as an input. The default forecaster chooses its lags and size on held-out rows, and
# bounds the influence of outliers. With `clean=True` it drops them instead, which is right only when we know
# that they are wrong. Both are given only the rows before the unseen ones.

# %%
# The classic model is given the whole series, since it sets the last 15% aside by itself.
models = {
    "default, clean": nl.NARX().fit(clean[:FIRST_UNSEEN]),
    "classic, clean": nl.NARX.classic().fit(clean),
    "default, corrupted": nl.NARX().fit(corrupted[:FIRST_UNSEEN]),
    "classic, corrupted": nl.NARX.classic().fit(corrupted),
    "clean=True, corrupted": nl.NARX(clean=True).fit(corrupted[:FIRST_UNSEEN]),
}
origins = range(FIRST_UNSEEN, last_origin + 1, 3)
curves = pd.DataFrame(index=range(1, STEPS + 1))  # a row for each step ahead, and a column for each model
for name, model in models.items():
    errors = run_errors(model, origins, uses_time=False)
    curves[name] = root_mean_square(errors, axis=0)
pooled = root_mean_square(curves, axis=0)
print("\nRMS error over 11 steps")
print(pooled.round(2).to_string())

listed_rows = models["default, corrupted"].outliers_["time"]
found = np.isin(outlier_rows, listed_rows).sum()
print(f"The default listed {found} of the {OUTLIERS} wrong values.")

figure, ax = plots.panels(size=(8.5, 4))
plots.error_growth(curves, ax)
plots.show(figure, "17_horizon")
assert (curves.loc[5] > curves.loc[1]).all() and found >= 18
assert pooled["default, clean"] < pooled["classic, clean"]
assert pooled["default, corrupted"] < pooled["classic, corrupted"]

# %% [markdown]
# ## Summary
#
# - An error on training rows is no forecast error.
# - More neurons cost much more time, and bring no steady gain here.
# - The error grows with the horizon, whatever the model.
# - Choosing the lags and bounding the influence of wrong values matter more than size.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **17.1**, by hand. How many weights and biases has a classic NARX with one input, three lags each of $u$
#   and $y$, and 20 hidden neurons?
# - **17.2**, in code. `rms_error(actual, forecast)` should return the RMSE.


# %%
def rms_error(actual, forecast):
    raise NotImplementedError


nl.course.check("17.1", ...)
nl.course.check("17.2", rms_error)

# %% [markdown]
# To go further:
#
# 1. Repeat the table with other values of `random_state`. Which differences between sizes are only luck?
# 2. Print `nl.NARX().backtest(clean, steps=11)`. How does the model compare with the mean?
#
# ## Sources
#
# - L. Lisiecki and M. Raymo (2005), A Pliocene-Pleistocene stack of 57 globally distributed benthic δ¹⁸O
#   records, *Paleoceanography* 20.
