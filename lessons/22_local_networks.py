# %% [markdown]
# # 22. Local networks
#
# **Goals.** Build a function from bumps, in four ways; see what locality buys, and what it costs in many
# dimensions. This builds on lessons 5, 10 and 12.
#
# Every weight of a multilayer perceptron (MLP) affects every answer. What if each weight answered for just
# one small region?
#
# ## Sums of bumps
#
# All these networks have fixed bumps $\varphi_j$, and learn only their heights:
#
# $$y(x) = \sum_j w_j\,\varphi_j(x)$$
#
# That is linear in $w$, so there are no false minima. An *RBF network* has Gaussians
# $\exp(-|x - c_j|^2 / 2\sigma^2)$. The *GRNN* and the *PNN* put one on every sample, divide by their sum, and
# use the targets as the heights. A *CMAC* has overlapping boxes, and a *B-spline network* smooth bumps on a
# grid.
#
# ## By hand
#
# Linear B-splines are triangles. Put them at −1, 0 and 1, with all heights zero. At $x = 0.5$ the last two
# are each 0.5. Normalised LMS, $\Delta w_j = e\,\varphi_j / \sum \varphi^2$, learns the target 4 in one step:
# each of those two rises by $4 \cdot 0.5 / 0.5 = 4$. The answer at −1 has not changed.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules

nl.course.begin()

net = nl.Network(1, [layers.BSpline(intervals=2, degree=1)])
nl.train(net, rules.CellDelta(rate=1), x=[0.5], d=[4], epochs=1)
print("The heights are", net.parameters)
assert net.parameters.tolist() == [0, 4, 4]


def true_curve(x):
    """Return the function that the networks should learn. It depends only on the first column of x."""
    return np.sin(2 * x[:, 0])


rng = np.random.default_rng(0)
x = rng.uniform(0, 6, size=(60, 1))
x = np.sort(x, axis=0)
d = true_curve(x) + rng.normal(0, 0.15, size=len(x))
grid = np.linspace(0.2, 5.8, 400).reshape(-1, 1)  # a column of inputs at which we draw the curves
networks = {
    "RBF": models.RBFRegressor(),
    "GRNN": models.GRNN(),
    "CMAC": models.CMAC(tilings=6, resolution=7),
    "B-spline": models.BSpline(10),
    "RBF, grown": models.RBFRegressor(5, centres="grow"),
    "RBF, exact": models.RBFRegressor(centres="exact"),
}
figure, axes = plots.panels(2, 3, sharex=True, sharey=True)
errors = {}
for ax, name in zip(axes.flat, networks, strict=True):
    model = networks[name]
    model.fit(x, d)
    curve = model.predict(grid)
    errors[name] = nl.series.rmse(true_curve(grid), curve)
    ax.plot(x, d, ".", color="grey")
    ax.plot(grid, curve)
    ax.set(title=f"{name}: error {errors[name]:.2f}", ylim=(-2, 2))
plots.show(figure, "22_curves")
assert errors["RBF, exact"] == max(errors.values())

# %% [markdown]
# The exact network passes through every sample, noise and all, and is the worst between them. With classes in
# place of values, the GRNN becomes the PNN, whose outputs estimate Bayes's probabilities.

# %%
points, classes = nl.datasets.rings(120, noise=0.13, random_state=0)
pnn = models.PNN()
pnn.fit(points, classes)
plots.show(pnn.plot(points, classes), "22_pnn")

# %% [markdown]
# ## What locality buys
#
# Train on the whole curve, and then for a while only on new targets at its right end. The MLP's left end is
# damaged, though nothing there changed. The CMAC's is untouched.

# %%
left_end = x[:, 0] < 3
right_end = x[:, 0] > 5


def change_at_left_end(model):
    """Fit the curve, go on to learn higher targets at its right end, and return how far the left moves."""
    model.fit(x, d)
    before = model.predict(x[left_end])
    for _ in range(50):
        model.partial_fit(x[right_end], d[right_end] + 2)
    after = model.predict(x[left_end])
    return np.abs(after - before).max()


mlp_change = change_at_left_end(models.MLPRegressor(hidden=10, random_state=0))
cmac_change = change_at_left_end(models.CMAC(tilings=8))
print(f"\nThe left end moves by {mlp_change:.2f} in the MLP, and by {cmac_change:.2f} in the CMAC.")
assert cmac_change == 0 and mlp_change > 0.1

# %% [markdown]
# ## What it costs
#
# A bump knows only its neighbourhood, and in many dimensions every neighbourhood is empty. We add inputs that
# do not matter.

# %%
print("\nR² on new samples")
contestants = {
    "GRNN": models.GRNN(),
    "CMAC": models.CMAC(),
    "MLPRegressor": models.MLPRegressor(hidden=5, random_state=0),
}
scores = {}
for inputs in (1, 8):
    train_x = rng.uniform(0, 3, size=(400, inputs))
    test_x = rng.uniform(0, 3, size=(400, inputs))
    for name, model in contestants.items():
        model.fit(train_x, true_curve(train_x))  # fit starts afresh each time
        score = model.score(test_x, true_curve(test_x))
        scores[name, inputs] = score
        print(f"  {name} with {inputs} input(s): {score:.2f}")
assert max(scores["GRNN", 8], scores["CMAC", 8]) < 0.9 < 0.99 < scores["MLPRegressor", 8]

# %% [markdown]
# ## Summary
#
# - Fixed bumps make learning a linear problem.
# - Local networks learn one region without harming another.
# - They need exponentially more samples as inputs are added.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **22.1**, by hand. Triangles at −1, 0 and 1 have the heights 2, 0 and 8. Give the network's answers at
#   −0.5 and 0.25.
# - **22.2**, in code. `grnn(x, centres, targets, width)` should return the GRNN's answer for one number `x`.


# %%
def grnn(x, centres, targets, width):
    raise NotImplementedError


nl.course.check("22.1", ...)
nl.course.check("22.2", grnn)

# %% [markdown]
# To go further:
#
# 1. Draw `networks["B-spline"].plot(...)` and the same for the CMAC. Which bumps sum to one?
# 2. Give the PNN a `width` of 0.01, and then of 3. Which classifiers does it turn into?
#
# ## Sources
#
# - J. Albus (1975), A new approach to manipulator control: the CMAC, *Journal of Dynamic Systems,
#   Measurement, and Control* 97.
# - D. Specht (1990), Probabilistic neural networks, *Neural Networks* 3.
