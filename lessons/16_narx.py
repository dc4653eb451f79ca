# %% [markdown]
# # 16. NARX
#
# **Goals.** Run a network in open and in closed loop; use it to model, predict and filter; recognise a
# forecast that only looks good. This builds on lessons 11 and 15.
#
# A network predicts tomorrow from today very well. Can it run for a year on its own answers?
#
# ## Two loops
#
# A nonlinear autoregressive network with exogenous inputs sees past outputs $y$ and inputs $u$ through delay
# lines:
#
# $$\hat y(t) = f\big(y(t-1), y(t-2), \dots, u(t-1), u(t-2), \dots\big)$$
#
# In *open loop* the delay line holds measured outputs, and $f$ learns as any other network does. In *closed
# loop* it holds the network's own outputs. Only the closed loop can go past the end of the data.
#
# ## By hand
#
# Let $\hat y(t) = 0.5\,y(t-1) + u(t-1)$, with $u = 1$ throughout, and let the measured $y$ be 0, 2, 3, 3.
#
# | $t$ | 1 | 2 | 3 |
# |---|---|---|---|
# | open loop | 0.5·0 + 1 = 1 | 0.5·2 + 1 = 2 | 0.5·3 + 1 = 2.5 |
# | closed loop | 0.5·0 + 1 = 1 | 0.5·1 + 1 = 1.5 | 0.5·1.5 + 1 = 1.75 |
#
# The open loop is put right at every step, and the closed loop keeps its errors. Here is that closed loop,
# made of parts.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, plots
from neurolab_ro.series import rmse

nl.course.begin()

loop = nl.Network(1, [layers.DelayLine(1), layers.Feedback(1), layers.Dense(1, bias=False)])
loop.layers[2].weights = [1, 0.5]  # for u(t − 1) and for y(t − 1)
u = np.ones(4)
y = loop(u).ravel()
print("The closed loop gives", y)
assert y.tolist() == [0, 1, 1.5, 1.75]

# %% [markdown]
# ## Modelling and filtering
#
# `nl.NARX` builds such a network, with hidden neurons, and chooses its lags. We give it 600 rows from a plant
# whose input saturates, measured with noise, and then simulate 200 rows that it has not seen.

# %%
rng = np.random.default_rng(0)
levels = rng.uniform(-2, 2, size=160)
u = levels.repeat(5)  # each level is held for five rows
rows = len(u)
clean = np.zeros(rows)
for t in range(2, rows):
    saturated_input = np.tanh(2 * u[t - 1])
    clean[t] = 1.2 * clean[t - 1] - 0.5 * clean[t - 2] + 0.4 * saturated_input
y = clean + rng.normal(0, 0.15, size=rows)
training_rows = 600


def simulate_new_rows(model):
    """Return the closed loop's outputs for the rows after the training rows."""
    warm_up = 20  # this many measured rows fill the delay lines
    start = training_rows - warm_up
    outputs = model.simulate(u[start:], y_start=y[start:training_rows])
    return outputs[warm_up:]


model = nl.NARX()
model.fit(y[:training_rows], u[:training_rows])
plots.show(plots.architecture(model, closed=True), "16_architecture")
linear_model = nl.NARX(hidden=0)
linear_model.fit(y[:training_rows], u[:training_rows])

truth = clean[training_rows:]
measured = y[training_rows:]
narx_run = simulate_new_rows(model)
linear_run = simulate_new_rows(linear_model)
narx_error = rmse(truth, narx_run)
measurement_error = rmse(truth, measured)
linear_error = rmse(truth, linear_run)
print(f"\nFrom the plant's true output, the simulation is {narx_error:.2f} away,", end=" ")
print(f"the measurements {measurement_error:.2f},")
print(f"and a linear model {linear_error:.2f}.")
assert narx_error < measurement_error < linear_error

figure, ax = plots.panels()
times = range(training_rows, rows)
ax.plot(times, measured, ".", color="grey", label="measured")
ax.plot(times, narx_run, label="NARX", linewidth=1)
ax.plot(times, linear_run, label="linear", linewidth=1)
ax.set(xlabel="t", ylabel="y")
ax.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1))
plots.show(figure, "16_simulation")

# %% [markdown]
# The simulation is nearer to the truth than the measurements are. The noise cannot be predicted from $u$, so
# the model has filtered it out.
#
# ## Predicting
#
# With no inputs the network is a NAR. `forecast` closes the loop at the end of the data, and gives intervals.

# %%
MONTHS = 12
passengers = nl.datasets.airline()
known = passengers[:-MONTHS]
last_year = passengers[-MONTHS:]
model = nl.NARX()
model.fit(known)
print(f"\nAirline passengers: {model.verdict_}")
prediction = model.forecast(steps=MONTHS)
plots.show(prediction.plot(last_year), "16_forecast")
assert model.verdict_.has_skill

# %% [markdown]
# ## A prediction that only looks good
#
# A random walk cannot be forecast, since each step is new noise. Yet its one-step "prediction" follows it
# closely. Look again: it is the series itself, one step late.

# %%
random_steps = rng.normal(size=400)
walk = random_steps.cumsum()  # each value is the sum of all the steps so far
model = nl.NARX()
model.fit(walk)
predicted = model.one_step(walk)
times = np.arange(320, 400)  # the last 80 rows
correlation = np.corrcoef(predicted[times], walk[times])[0, 1]
print(f"\nA random walk and its prediction correlate by {correlation:.2f}.")
print(model.verdict_)
assert not model.verdict_.has_skill

figure, ax = plots.panels()
ax.plot(times, walk[times], ".-", label="random walk")
ax.plot(times, predicted[times], ".-", label="one step ahead")
ax.set(xlabel="t", ylabel="y")
ax.legend()
plots.show(figure, "16_shifted")

# %% [markdown]
# ## Summary
#
# - NARX learns in open loop and forecasts in closed loop.
# - A closed loop that is driven by inputs is both a model and a filter.
# - Judge a forecast against repeating the last value, never by how close its plot looks.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **16.1**, by hand. Run $\hat y(t) = 0.5\,\hat y(t-1) + u(t-1)$ from $\hat y(0) = 0$, with $u = (2, 0, 0)$.
#   Give $\hat y$ at $t = 1, 2, 3$.
# - **16.2**, in code. `closed_loop(a, b, u)` should return $\hat y(t) = a\,\hat y(t-1) + b\,u(t-1)$ for each
#   row of `u`, beginning with 0.


# %%
def closed_loop(a, b, u):
    raise NotImplementedError


nl.course.check("16.1", ...)
nl.course.check("16.2", closed_loop)

# %% [markdown]
# To go further:
#
# 1. Print `model.summary()` for the plant. Which lags did it choose?
# 2. Fit the plant with `closed_loop=False`. Why does noise in the lags harm open-loop training?
#
# ## Sources
#
# - K. Narendra and K. Parthasarathy (1990), Identification and control of dynamical systems using neural
#   networks, *IEEE Transactions on Neural Networks* 1.
