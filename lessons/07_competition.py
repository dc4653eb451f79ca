# %% [markdown]
# # 7. Competition and maps
#
# **Goals.** Train a competitive layer by hand, revive its dead neurons, and grow a map on which similar
# inputs lie side by side. This builds on learning without a teacher, in lesson 06.
#
# *How can neurons share out the inputs among themselves, if nobody names the groups?*
#
# Let them compete. Each neuron's weights are a *prototype*, a point in the space of the inputs. The neuron
# $k$ with the smallest $v_k = |x - w_k|^2$ wins: its output is 1 and all others are 0. Only it learns:
#
# $$\Delta w_k = \eta\,(x - w_k)$$

# %%
import numpy as np
from sklearn.datasets import load_wine

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules

nl.course.begin()

# %% [markdown]
# ## By hand
#
# Two neurons with one input start at 4 and 6. Take $\eta = 0.5$.
#
# | $x$ | $v$ | winner | $\Delta w$ | new $w$ |
# |---|---|---|---|---|
# | 0 | (16, 36) | first | (−2, 0) | (2, 6) |
# | 10 | (64, 16) | second | (0, 2) | (2, 8) |
# | 1 | (1, 49) | first | (−0.5, 0) | (1.5, 8) |

# %%
pair = nl.Network(1, [layers.Competitive(2)])
pair.layers[0].weights = [4, 6]
table = nl.trace(pair, rules.Competitive(rate=0.5), [0, 10, 1])
print("Two neurons")
print(table)
print("One takes the small inputs, and the other the large.")
assert np.allclose(table.network.parameters, [1.5, 8])

# %% [markdown]
# ## A failure: dead neurons
#
# Four neurons start together, away from four clusters. The first winner moves closer to *all* the data, so
# it wins again, and the others never learn.
#
# The cure is a *conscience*. Each neuron keeps $s$, its share of the recent wins, where 1 is fair. With a
# full conscience the smallest $s\,|x - w|^2$ wins, so a neuron that waits long enough gets its turn.

# %%
rng = np.random.default_rng(0)
corners = np.array([[3, 3], [3, 5], [5, 3], [5, 5]])
centres = corners.repeat(100, axis=0)  # each cluster has 100 samples
x = centres + rng.normal(0, 0.25, size=centres.shape)

print("\nDead neurons")
figure, axes = plots.panels(1, 2, sharex=True, sharey=True)
living_neurons = []
for ax, conscience in zip(axes, [0, 1], strict=True):
    net = nl.Network(2, [layers.Competitive(4)], random_state=0)
    rule = rules.Competitive(rate=0.05, conscience=conscience)
    history = nl.train(net, rule, x, epochs=10, shuffle=True, random_state=0)
    y = net(x)  # each row has a 1 for the winner, and 0 for the others
    wins = np.count_nonzero(y, axis=0)
    print(f"With conscience {conscience}, the wins are {wins} and the loss is {history.loss[-1]:.3f}.")
    living_neurons.append(np.count_nonzero(wins))
    plots.prototypes(net, x, ax=ax)
    ax.set_title(f"conscience = {conscience}")
assert living_neurons == [1, 4]
plots.show(figure, "07_conscience")

# %% [markdown]
# ## Kohonen's map
#
# Now seat the neurons on a sheet, and let the winner take its neighbours along. A neuron that sits $r_j$
# from the winner moves by
#
# $$\Delta w_j = \eta\,h_j\,(x - w_j), \qquad h_j = \exp(-r_j^2 / 2\sigma^2)$$
#
# With the radius $\sigma = 1$, the winner's neighbour makes $e^{-1/2} \approx 0.61$ of a full step. A wide
# radius puts the sheet in order, and a narrow one fits the detail, so the radius must shrink. If it is
# narrow from the start, distant parts of the sheet settle independently, and the map stays tangled.

# %%
square = rng.random((2000, 2))
epochs = 10
updates = epochs * len(square)
narrow = 0.6
rate = rules.Exponential(0.5, 0.02, samples=updates)  # it falls from 0.5 to 0.02 over the whole training
radii = {"shrinking radius": rules.Exponential(4, narrow, samples=updates), "narrow radius": narrow}

print("\nA map of a square")
figure, axes = plots.panels(1, 3)
errors = {}
for ax, name in zip(axes[:2], radii, strict=True):
    rule = rules.Kohonen(rate, radii[name])
    som = models.SOM((10, 10), rule=rule, epochs=epochs, random_state=0)
    som.fit(square)
    errors[name] = som.topographic_error(square)
    print(f"With a {name}, {errors[name]:.1%} of the inputs have their two nearest neurons apart on the map.")
    plots.som_grid(som, square, ax=ax)
    ax.set_title(name)
assert errors["shrinking radius"] < 0.02 and errors["narrow radius"] > 0.05

# %% [markdown]
# That share is the *topographic error*. A line of neurons has to wind about to fill the square.

# %%
line = models.SOM(60, random_state=0)
line.fit(square)
plots.som_grid(line, square, ax=axes[2])
axes[2].set_title("a line of 60")
plots.show(figure, "07_maps")

# %% [markdown]
# ## Seeing thirteen dimensions
#
# Each of 178 wines has 13 chemical measurements. The map never sees which of three cultivars a wine came
# from. The *U-matrix* shades each neuron by how far its prototype is from those of its neighbours, and we
# mark each with the commonest cultivar among the wines that it wins.

# %%
wines, cultivars = load_wine(return_X_y=True)
rows = 7
columns = 9
som = models.SOM((rows, columns), topology="hexagonal", random_state=0)
som.fit(wines)

# Count how many wines of each of the three cultivars each neuron wins.
votes = np.zeros((rows * columns, 3))
winners = som.predict(wines)
for winner, cultivar in zip(winners, cultivars, strict=True):
    votes[winner, cultivar] += 1
wins_a_wine = votes.any(axis=1)
commonest_cultivar = votes.argmax(axis=1)

agreements = []
for i, j in som.network_.layers[0].neighbours:  # every pair of neurons that sit side by side
    if wins_a_wine[i] and wins_a_wine[j]:
        agreements.append(commonest_cultivar[i] == commonest_cultivar[j])
alike = np.mean(agreements)
print(f"\nWines\nOf the neighbouring neurons that both win wines, {alike:.0%} stand for the same cultivar.")
assert alike > 0.8

labels = [f"cultivar {cultivar + 1}" for cultivar in cultivars]
figure = plots.u_matrix(som, wines, labels)
plots.show(figure, "07_wines")

# %% [markdown]
# ## Summary
#
# - The winner moves toward its input, so each prototype comes to sit amid the inputs that it wins.
# - A neuron that never wins never learns. A conscience gives it a turn.
# - Moving the winner's neighbours too makes a map, provided that the radius starts wide.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **07.1**, by hand. Two prototypes are at 0 and 10, and $\eta = 0.5$. Give them after the samples 4 and 8.
# - **07.2**, in code. `compete(w, x, rate)` should return all the prototypes, a row each, after one sample. A
#   tie goes to the first. Leave the old `w` as it was.


# %%
def compete(w, x, rate):
    raise NotImplementedError


nl.course.check("07.1", ...)
nl.course.check("07.2", compete)

# %% [markdown]
# To go further:
#
# 1. By hand: continue the first table with $x = 5$ and then $x = 4$. Does their order matter?
# 2. By hand: three neurons on a line hold 0, 10 and 20. Make one Kohonen step with $x = 4$, $\eta = 0.5$ and
#    $\sigma = 1$. Check it with `nl.trace`.
# 3. Give one of the four clusters ten times as many points. Where does a full conscience put the prototypes?
#    Try the schedule `conscience=rules.Linear(1, 0, samples=2000)`.
# 4. Map the wines with `scale=False`. Which measurement takes over the map, and why?
# 5. With `@nl.local_rule`, write the plain competitive rule in one line. Which rule of lesson 06 is it?
#
# ## Sources
#
# - D. E. Rumelhart and D. Zipser, "Feature discovery by competitive learning", 1985.
# - D. DeSieno, "Adding a conscience to competitive learning", 1988.
# - T. Kohonen, "Self-organized formation of topologically correct feature maps", 1982.
