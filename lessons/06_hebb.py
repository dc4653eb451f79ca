# %% [markdown]
# # 6. Hebbian learning
#
# **Goals.** Apply Hebb's rule by hand, see why its weights grow without end, and cure that with Oja's
# and Sanger's rules, which find principal components. This builds on the linear neuron of lesson 05.
#
# *What can a neuron learn if nobody tells it the right answer?*
#
# Hebb proposed that a connection grows when the cells at its two ends are active together. With input $x$,
# output $y$ and rate $\eta$,
#
# $$\Delta w = \eta\,y\,x$$
#
# There is no target and no error. Each weight needs only what is present at its own synapse.

# %%
import numpy as np
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules

nl.course.begin()

# %% [markdown]
# ## By hand: a dog and a bell
#
# A neuron fires when $v = w_1 x_1 + w_2 x_2 \ge 0.5$. Food is $x_1$, with the inborn weight 1, and a bell
# is $x_2$, with weight 0. Take $\eta = 0.3$.
#
# | Stimulus | $v$ | $y$ | $\Delta w$ | new $w$ |
# |---|---|---|---|---|
# | bell | 0 | 0 | (0, 0) | (1, 0) |
# | food and bell | 1 | 1 | (0.3, 0.3) | (1.3, 0.3) |
# | food and bell | 1.6 | 1 | (0.3, 0.3) | (1.6, 0.6) |
# | bell | 0.6 | 1 | (0, 0.3) | (1.6, 0.9) |

# %%
dog = nl.Network(2, [layers.Dense(1, neurons.step(threshold=0.5), bias=False)])
dog.layers[0].weights = [1, 0]
bell = [0, 1]
food_and_bell = [1, 1]
table = nl.trace(dog, rules.Hebb(rate=0.3), [bell, food_and_bell, food_and_bell, bell])
print("A dog and a bell")
print(table)
print("After two pairings, the bell alone makes the neuron fire.")
assert np.allclose(table.network.parameters, [1.6, 0.9])

# %% [markdown]
# ## A failure: nothing stops the growth
#
# In the last row the bell strengthened itself, with no food in sight. For a linear neuron, $y = w^T x$, the
# mean change is $\eta R w$, where $R$ is the mean of $x x^T$. So $w$ grows exponentially, and fastest along
# the leading eigenvector of $R$. For centred inputs that is the *first principal component*, the direction
# in which they vary most.

# %%
rng = np.random.default_rng(0)
x = rng.multivariate_normal(mean=[0, 0], cov=[[3, 1.5], [1.5, 1.5]], size=200)
x -= x.mean(axis=0)
R = x.T @ x / len(x)
eigenvectors = np.linalg.eigh(R).eigenvectors  # a column each, from the smallest eigenvalue to the largest
principal = eigenvectors[:, -1]


def weight_path(rule):
    """Return the weights of a linear neuron as it learns for 40 epochs, a row for each epoch."""
    unit = nl.Network(2, [layers.Dense(1, bias=False)])
    unit.layers[0].weights = [-0.2, 0.5]
    recording = nl.Recording()
    nl.train(unit, rule, x, epochs=40, callbacks=[recording])
    return np.array(recording.parameters)


hebb_path = weight_path(rules.Hebb(rate=0.0005))
w = hebb_path[-1]
length = np.linalg.norm(w)
print(f"\nHebb's rule\nThe weights find the principal direction, but their length reaches {length:.2g}.")
assert length > 1e4 and abs(w @ principal) / length > 0.999

# %% [markdown]
# ## Oja's rule
#
# Suppose that we divide $w$ by its length after every step. For a small rate, that amounts to one more term:
#
# $$\Delta w = \eta\,y\,(x - y\,w)$$
#
# The mean change is zero when $R w = (w^T R w)\,w$, so $w$ settles on an eigenvector of length 1. Only the
# leading one is stable. To try a rule, write down the change of one weight; `rules.Oja` is this same line.


# %%
@nl.local_rule
def oja(w, x, y, rate):
    """Return the change of one weight under Oja's rule."""
    return rate * y * (x - y * w)


oja_path = weight_path(oja(rate=0.0005))
w = oja_path[-1]
length = np.linalg.norm(w)
projection = abs(w @ principal)
print("\nOja's rule")
print(f"The length settles at {length:.3f}, and {projection:.3f} of it lies along that direction.")
assert abs(length - 1) < 0.01 and projection > 0.99

# %%
figure, (left, right) = plots.panels(1, 2)
left.scatter(x[:, 0], x[:, 1], s=6, color="0.7")
left.axline((0, 0), principal, color="0.3", linestyle=":", label="first component")
left.plot(oja_path[:, 0], oja_path[:, 1], ".-", color="#E69F00", label="Oja's weights")
left.set(xlabel="x₁", ylabel="x₂", aspect="equal")
left.legend(frameon=False, loc="upper left")
right.semilogy(np.linalg.norm(hebb_path, axis=1), label="Hebb")
right.semilogy(np.linalg.norm(oja_path, axis=1), label="Oja")
right.set(xlabel="epoch", ylabel="length of w")
right.legend(frameon=False)
plots.show(figure, "06_hebb_and_oja")

# %% [markdown]
# ## Sanger's rule: the other components
#
# Several Oja neurons would all find the same direction. Sanger lets neuron $j$ learn only from what the
# neurons up to it cannot rebuild:
#
# $$\Delta w_j = \eta\,y_j\,\Big(x - \sum_{k \le j} y_k\,w_k\Big)$$
#
# `models.HebbianPCA` centres the inputs, and gives each neuron a rate that suits the size of its output.
# Here it learns from pictures of digits, 8 pixels by 8, and we compare it with the algebraic answer.

# %%
digits = load_digits().data
components = 6
learned = models.HebbianPCA(n_components=components, random_state=0).fit(digits)
exact = PCA(n_components=components).fit(digits)
cosines = np.sum(learned.components_ * exact.components_, axis=1)  # the dot product of each pair of rows
explained = learned.explained_variance_ratio_.sum()
print(f"\nSanger's rule\nThe cosines between learned and exact components are {abs(cosines).round(3)}.")
print(f"Six numbers keep {explained:.0%} of the variance of 64 pixels.")
assert (abs(cosines) > 0.99).all()


# %%
def draw_component(ax, component):
    """Draw the 64 weights of one component as a picture."""
    ax.imshow(component.reshape(8, 8), cmap="RdBu", vmin=-0.4, vmax=0.4)
    ax.set(xticks=[], yticks=[], frame_on=False)


figure, grid = plots.panels(2, components, size=(8, 3))
for k in range(components):
    sign = np.sign(cosines[k])  # a component's sign is arbitrary, so we take that of the exact one
    draw_component(grid[0, k], sign * learned.components_[k])
    draw_component(grid[1, k], exact.components_[k])
grid[0, 0].set_ylabel("learned")
grid[1, 0].set_ylabel("exact")
plots.show(figure, "06_components")

# %% [markdown]
# ## The opposite sign: noticing what is new
#
# The anti-Hebbian rule, $\Delta w = -\eta\,y\,x$, wears away the part of $w$ that lies along the inputs.
# A layer that starts by copying its input ends by passing only the part that it has never seen.

# %%
novelty_filter = nl.Network(3, [layers.Dense(3, bias=False)])
novelty_filter.layers[0].weights = np.eye(3)  # the identity matrix copies the input
familiar = [1, 1, 0]
new = [1, 1, 1]
nl.train(novelty_filter, rules.AntiHebb(rate=0.2), [familiar], epochs=50)
y = novelty_filter([familiar, new]).round(3)
y += 0.0  # adding zero turns −0 into 0, which prints better
print(f"\nAnti-Hebb\nThe familiar (1, 1, 0) gives {y[0]}, and the new (1, 1, 1) gives {y[1]}.")
assert np.allclose(y, [[0, 0, 0], [0, 0, 1]])

# %% [markdown]
# ## Summary
#
# - Hebb's rule learns correlations with no teacher, and its weights grow without limit.
# - Oja's decay term holds the length at 1, and leaves the first principal component.
# - Sanger's rule finds the components in order. The anti-Hebbian rule learns to ignore the familiar.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **06.1**, by hand. A neuron has $w = (0, 1)$ and sees $x = (1, 2)$. Give its weights after one step of
#   Oja's rule with $\eta = 0.1$.
# - **06.2**, in code. `oja_step(w, x, rate)` should return the weights after one step of Oja's rule.


# %%
def oja_step(w, x, rate):
    raise NotImplementedError


nl.course.check("06.1", ...)
nl.course.check("06.2", oja_step)

# %% [markdown]
# To go further:
#
# 1. By hand: from $w = (1, 0)$, make one step of Oja's rule with $x = (2, 1)$ and $\eta = 0.1$. Check it
#    with `nl.trace`.
# 2. By hand: `rules.HebbWithDecay` is $\Delta w = \eta\,y\,x - \gamma\,w$. How large can the bell's weight
#    become? What happens to the weight of food when there is none?
# 3. `rules.Instar` is $\Delta w = \eta\,y\,(x - w)$, which forgets only while the neuron fires. Train the
#    dog with it. Then use `rules.Outstar` to make one input recall a pattern of five outputs.
# 4. Add 5 to every value of `x` and run Oja's rule again. Where does $w$ point, and why?
# 5. Write $\Delta w = \eta\,(y\,x - w^3)$ with `@nl.local_rule`. Do its weights stay bounded?
#
# ## Sources
#
# - D. O. Hebb, *The Organization of Behavior*, 1949.
# - E. Oja, "A simplified neuron model as a principal component analyzer", 1982.
# - T. D. Sanger, "Optimal unsupervised learning in a single-layer linear feedforward neural network", 1989.
