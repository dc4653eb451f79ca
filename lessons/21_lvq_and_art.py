# %% [markdown]
# # 21. LVQ, ART, and learning without forgetting
#
# **Goals.** Give prototypes classes; follow ART's search and reset; see the stability-plasticity dilemma.
# This builds on lesson 7.
#
# Can a network learn something new without losing what it knew?
#
# ## Learning vector quantisation
#
# Give each prototype a class. The winner moves toward a sample of its own class, and away from any other:
#
# $$\Delta w = \pm\,\eta\,(x - w)$$
#
# LVQ2.1 and LVQ3 move the two nearest prototypes, and so work on the border itself.
#
# ## By hand
#
# Class A has its prototype at 0 and class B at 10, and $\eta = 0.5$. The sample 4 is a B. The winner is A's
# prototype, which is wrong, so it moves by $-0.5 \cdot (4 - 0)$, to −2. The border moves from 5 to 4.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules

nl.course.begin()

net = nl.Network(1, [layers.Competitive(2), layers.Dense(2, bias=False, frozen=True)])
net.layers[0].weights = [[0], [10]]
net.layers[1].weights = np.eye(2)  # the first prototype stands for A, and the second for B
x = [4]
d = [[0, 1]]  # the class B
nl.train(net, rules.LVQ1(rate=0.5), x, d, epochs=1)
prototypes = net.layers[0].weights.ravel()
print("The prototypes are now", prototypes)
assert prototypes.tolist() == [-2, 10]

x, d = nl.datasets.moons(300, noise=0.12, random_state=0)
model = models.LVQ(prototypes=4)
model.fit(x, d)
plots.show(model.plot(x, d), "21_lvq")

# %% [markdown]
# ## The dilemma
#
# Two prototypes learn two clusters, and then a third cluster appears. With a high rate, a prototype leaves to
# serve it and its old cluster is forgotten: the network is plastic, but not stable. With a rate near zero it
# is stable, and learns nothing.

# %%
rng = np.random.default_rng(0)
spread = 0.03
old_centres = np.tile([[0.15, 0.2], [0.5, 0.2]], (100, 1))  # the two clusters take turns, 100 times
old = rng.normal(old_centres, spread)
new = rng.normal([0.8, 0.8], spread, size=(200, 2))


def mean_distance(prototypes, samples):
    """Return the mean distance from a sample to the prototype that is nearest to it."""
    nearest = []
    for sample in samples:
        distances = np.linalg.norm(prototypes - sample, axis=1)
        nearest.append(distances.min())
    return np.mean(nearest)


print("\nThe mean distance to a prototype")
high_rate = 0.1
low_rate = 0.0001
from_old = {}
from_new = {}
for rate in (high_rate, low_rate):
    net = nl.Network(2, [layers.Competitive(2)])
    net.layers[0].weights = old[:2]  # one prototype starts in each old cluster
    nl.train(net, rules.Competitive(rate), new, epochs=1)
    from_old[rate] = mean_distance(net.layers[0].weights, old)
    from_new[rate] = mean_distance(net.layers[0].weights, new)
    print(f"  rate {rate}: old clusters {from_old[rate]:.2f}, new one {from_new[rate]:.2f}")
assert from_old[high_rate] > 3 * from_old[low_rate] and from_new[low_rate] > 3 * from_new[high_rate]

# %% [markdown]
# ## Adaptive resonance
#
# ART lets the winner learn only if it is like the input. With $\wedge$ for the smaller of each pair and
# $|\cdot|$ for the sum, categories are tried in the order of $|x \wedge w| / (\alpha + |w|)$. One *resonates*
# if
#
# $$\frac{|x \wedge w|}{|x|} \ge \rho$$
#
# and then keeps only what it shares with the input: $w \leftarrow x \wedge w$. Otherwise it is *reset*, and
# the search goes on. An unused node takes part too, with a template of all ones. If the search reaches it,
# the input founds a new category. $\rho$ is the *vigilance*.
#
# Take the templates 10000 and 01110, with $\rho = 0.6$ and $\alpha = 0.1$. For the input 10110, the first
# scores $1/1.1$ and is tried first, but matches only 1/3 and is reset. The second scores $2/3.1$, just ahead
# of the unused node's $3/5.1$. It matches 2/3, and shrinks to 00110.

# %%
art = models.ART1(vigilance=0.6, choice=0.1)
art.fit([[1, 0, 0, 0, 0], [0, 1, 1, 1, 0]])
table = art.trace([[1, 0, 1, 1, 0]])
print("\nThe search")
for name in ("v", "match", "reset", "y"):
    values = table[name][0]  # one value for each category
    print(f"  {name}: {values.round(2)}")
assert table["reset"][0].tolist() == [1, 0, 0]
assert table.network.layers[0].weights[1].tolist() == [0, 0, 1, 1, 0]

fuzzy = models.FuzzyART(vigilance=0.85, scale=False)
fuzzy.fit(old)
old_categories = fuzzy.predict(old)
count_before = len(fuzzy.templates_)
fuzzy.partial_fit(new)
count_after = len(fuzzy.templates_)
print(f"Fuzzy ART had {count_before} categories, and now has {count_after}.")
all_samples = np.vstack([old, new])
plots.show(fuzzy.plot(all_samples), "21_art")
assert np.array_equal(fuzzy.predict(old), old_categories) and fuzzy.predict(new).min() > old_categories.max()

# %% [markdown]
# Fuzzy ART is the same for real values, and its categories are boxes. It made room for the new cluster, and
# every old sample kept its category. Outside the boxes' reach it answers −1: "like nothing I know".
#
# The price is the vigilance, which we must choose. Set it too high and noise itself founds categories.

# %%
strict = models.FuzzyART(vigilance=0.98, scale=False)
strict.fit(all_samples)
count = len(strict.templates_)
print(f"With a vigilance of 0.98 it makes {count} categories of three clusters.")
assert count > 30

# %% [markdown]
# ## Summary
#
# - LVQ is competitive learning with a teacher's sign on the step.
# - A fixed set of prototypes must forget in order to learn.
# - ART tests the match first, and grows when nothing fits.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **21.1**, by hand. Class A has its prototype at 0 and class B at 10. The sample 6 is an A. Give both after
#   LVQ1 with $\eta = 0.5$.
# - **21.2**, in code. `match(x, w)` should return the figure that ART compares with the vigilance.


# %%
def match(x, w):
    raise NotImplementedError


nl.course.check("21.1", ...)
nl.course.check("21.2", match)

# %% [markdown]
# To go further:
#
# 1. Shuffle the rows before `FuzzyART.fit`. Do the boxes stay the same?
# 2. Compare `LVQ` on the moons with `SOMClassifier`, whose prototypes are placed without the classes.
#
# ## Sources
#
# - T. Kohonen (1990), The self-organizing map, *Proceedings of the IEEE* 78.
# - G. Carpenter, S. Grossberg and D. Rosen (1991), Fuzzy ART, *Neural Networks* 4.
