# %% [markdown]
# # 24. Time-delay and FIR networks
#
# **Goals.** Put memory into the synapses; send errors back through filters; forecast a chaotic laser, and see
# where that ends. This builds on lessons 10 and 16.
#
# A laser's pulses grow, collapse and start again. Can a network continue them?
#
# ## Synapses that are filters
#
# A *time-delay network* is an MLP behind a delay line. An *FIR network* has a delay line in every synapse:
#
# $$v(t) = \sum_k W_k\,x(t - k) + b$$
#
# A hidden output is used at several later steps, so its $\delta$ gathers the later ones through the same
# filter, backward:
#
# $$\delta(t) = f'(v(t)) \sum_k W_k^T\,\delta_{\text{above}}(t + k)$$
#
# Those lie in the future. *Temporal backpropagation* just waits for them, so each layer learns a few steps
# late.
#
# ## By hand
#
# A hidden neuron $h = w x$, with $w = 1$, feeds the filter $y(t) = h(t) + 2h(t-1)$. For $x = (1, 0)$,
# $y = (1, 2)$. With the targets (2, 3), both errors are 1. So the hidden
# $\delta(0) = 1 \cdot 1 + 2 \cdot 1 = 3$, and at $\eta = 0.1$, $w$ rises by 0.3.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import forecast, layers, plots, rules

nl.course.begin()

net = nl.Network(1, [layers.Dense(1, bias=False), layers.FIR(1, taps=2, frozen=True)])
net.parameters = [1, 1, 2, 0]  # the hidden weight, the filter's two taps and the filter's bias
x = [1, 0]
d = [2, 3]
nl.train(net, rules.TemporalBackprop(rate=0.1), x, d, epochs=1)
w = net.parameters[0]
print(f"The hidden weight is now {w:.1f}.")
assert np.isclose(w, 1.3)

# %% [markdown]
# ## The Santa Fe laser
#
# A competition in 1991 gave 1,000 points of this series and asked for the next 100. Wan's FIR network won it.
# Here are a small one, a time-delay network and a linear model, with the competition's score: the mean
# squared error over the variance, so that guessing the mean scores 1.


# %%
def normalised_error(truth, predicted):
    """Return the competition's score, which is the mean squared error over the variance."""
    mean_squared_error = np.mean((truth - predicted) ** 2)
    return mean_squared_error / truth.var()


laser = nl.datasets.laser().to_numpy()
known = laser[:1000]
times = np.arange(1000, 1100)
truth = laser[times]
early_steps = 40

# All three models share these settings. Writing **settings passes each entry as a keyword.
settings = {"trend": "level", "period": 1, "clean": False, "split": (0.9, 0.07, 0.03), "members": 3}
networks = {
    "linear": nl.NARX(16, hidden=0, **settings),
    "TDNN": forecast.TDNN(16, hidden=(8, 4), epochs=100, **settings),
    "FIR": forecast.FIR(8, hidden=(5, 3), taps=3, epochs=60, **settings),
}
figure, axes = plots.panels(3, size=(8, 6), sharex=True, sharey=True)
early = {}
late = {}
for ax, name in zip(axes, networks, strict=True):
    model = networks[name]
    model.fit(known)
    predicted = model.forecast(steps=len(truth)).mean
    early[name] = normalised_error(truth[:early_steps], predicted[:early_steps])
    late[name] = normalised_error(truth[early_steps:], predicted[early_steps:])
    print(f"  {name}: {early[name]:.3f} on the first {early_steps} steps, and {late[name]:.2f} on the rest")
    ax.plot(times, truth, color="grey", label="truth")
    ax.plot(times, predicted, label=name)
    ax.legend(loc="upper right")
axes[-1].set(xlabel="t", ylabel="intensity")
plots.show(figure, "24_laser")
assert max(early["TDNN"], early["FIR"]) < early["linear"] / 3
assert all(late[name] > 3 * early[name] for name in ("TDNN", "FIR"))

# %% [markdown]
# Both networks follow the growing pulses far better than the linear model. Both do much worse on the
# collapse. The known points hold only three collapses to learn from, and in a chaotic system a small error
# before one becomes a large error after it.
#
# ## Summary
#
# - An FIR network remembers a fixed stretch of the past, with no feedback.
# - Its errors go back through the same filters, reversed in time.
# - Rare events and chaos limit a forecast, however good it is at first.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **24.1**, by hand. A synapse has the taps 1, 2 and −1, for the lags 0, 1 and 2. Give its outputs for the
#   inputs 1, 0, 2, 1.
# - **24.2**, in code. `filtered_deltas(w, above)` should return $\sum_k w_k\,\delta_{\text{above}}(t + k)$
#   for each step of `above`.


# %%
def filtered_deltas(w, above):
    raise NotImplementedError


nl.course.check("24.1", ...)
nl.course.check("24.2", filtered_deltas)

# %% [markdown]
# To go further:
#
# 1. How many past samples reach the output of a network with filters of 25, 5 and 5 taps?
# 2. Repeat the forecast with other values of `random_state`. Which part of it stays the same?
#
# ## Sources
#
# - E. Wan (1993), Time series prediction by using a connectionist network with internal delay lines, in A.
#   Weigend and N. Gershenfeld, *Time Series Prediction*.
