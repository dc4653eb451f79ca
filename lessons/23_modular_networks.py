# %% [markdown]
# # 23. MADALINE and modular networks
#
# **Goals.** Train hidden neurons without a gradient; divide a problem among experts; see what each kind of
# module cannot do. This builds on lessons 3, 5 and 10.
#
# One linear neuron is too simple. Can a few of them share the work?
#
# ## A committee
#
# In a MADALINE, several ADALINEs vote: by majority, by AND or by OR. Their signs have no derivative, so it
# learns by *least disturbance*. When the vote is wrong, change the neurons that were least sure, those with
# the smallest $|v|$, toward the answer $d$ that is needed:
#
# $$\Delta w = \eta\,(d - v)\,\frac{x}{|x|^2}$$
#
# Rule I reads from the vote which neurons must change. Rule II reverses them on trial, and so works with any
# later layers.
#
# ## By hand
#
# Three neurons have $v = (2, -0.5, -3)$ for $x = 1$, so the majority says −1. The target is +1. One more vote
# is enough, and the second neuron is the nearest. With the bias's input, $|x|^2 = 2$, so at $\eta = 1$ its
# weight and its bias each rise by $1.5/2$, and its $v$ becomes 1.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules

nl.course.begin()

net = nl.Network(1, [layers.Dense(3, neurons.signum, start="zeros"), layers.Vote("majority")])
net.layers[0].weights = [2, -0.5, -3]
x = [1]
d = [1]
nl.train(net, rules.MadalineI(rate=1), x, d, epochs=1)
v = net.signal(x, 0, "v")  # the net inputs of layer 0, with a row for each sample
print("The net inputs are now", v[0])
assert v.tolist() == [[2, 1, -3]]

# %% [markdown]
# ## The vote sets the shape
#
# AND of several half-planes is a convex region, which suits the inner ring. With OR it is the *other* class
# that must be convex, and a ring is not.

# %%
x, d = nl.datasets.rings(300, noise=0.07, random_state=0)
figure, axes = plots.panels(1, 2, size=(9, 3.8))
scores = {}
for ax, vote in zip(axes, ("and", "or"), strict=True):
    model = models.Madaline(5, vote)
    model.fit(x, d)
    scores[vote] = model.score(x, d)
    plots.decision_boundary(model, x, d, ax)
    ax.set_title(f"{vote.upper()}: {scores[vote]:.0%} right")
plots.show(figure, "23_votes")
assert scores["and"] > 0.97 and scores["or"] < 0.8

# %% [markdown]
# ## Experts and a gate
#
# In a mixture of experts the vote is learned too. A gate looks at the input, and gives each expert a share
# $g_k$:
#
# $$y = \sum_k g_k\,y_k \qquad g_k = \frac{e^{s_k}}{\sum_j e^{s_j}}$$
#
# An expert's gradient is multiplied by its share, so it learns most where it is trusted. The gate's score
# $s_k$ rises where $y_k$ lies on the target's side of $y$. The two pull each other into a division of labour.


# %%
def three_lines(x):
    """Return the value at one number x of a function that is made of three straight pieces."""
    if x < -1:
        return -2 - x
    if x < 1:
        return 2 * x + 1
    return 0.5 * x - 1


rng = np.random.default_rng(0)
x = rng.uniform(-3, 3, size=(300, 1))
clean = np.array([three_lines(value) for value in x.ravel()])
d = clean + rng.normal(0, 0.1, size=len(x))
three_experts = models.ExpertsRegressor(3, starts=5).fit(x, d)
two_experts = models.ExpertsRegressor(2, starts=5).fit(x, d)
plots.show(three_experts.plot(x, d), "23_experts")

middles = [[-2], [0], [2]]  # one input from the middle of each piece
gate_shares = three_experts.responses(middles)
owners = gate_shares.argmax(axis=1)
error_of_three = nl.series.rmse(d, three_experts.predict(x))
error_of_two = nl.series.rmse(d, two_experts.predict(x))
print("\nThe three pieces go to the experts", owners)
print(f"The error is {error_of_three:.2f} with three experts,", end=" ")
print(f"and {error_of_two:.2f} with two; the noise is 0.10.")
assert len(set(owners)) == 3 and error_of_two > 1.5 * error_of_three

# %% [markdown]
# Nobody told the gate where the pieces meet. With too few experts, one of them must serve two pieces.
#
# ## Summary
#
# - Least disturbance trains hard thresholds by changing the least sure neurons.
# - A fixed vote limits the shapes that a committee can make.
# - A gate learns the division of the problem together with its solution.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **23.1**, by hand. Two experts answer 4 and 8, and the gate's scores are 0 and $\ln 3$. Give the mixture's
#   answer.
# - **23.2**, in code. `majority(w, x)` should return ±1, the majority vote of signum neurons with the weights
#   `w`, a row each, and no biases. A neuron with $v = 0$ says +1.


# %%
def majority(w, x):
    raise NotImplementedError


nl.course.check("23.1", ...)
nl.course.check("23.2", majority)

# %% [markdown]
# To go further:
#
# 1. Solve XOR with `Madaline(2, "and", rule=rules.MadalineII())`.
# 2. Compare the mixture with an MLP at $x = 10$, far outside the samples. Which carries the last line on?
#
# ## Sources
#
# - B. Widrow and M. Lehr (1990), 30 years of adaptive neural networks, *Proceedings of the IEEE* 78.
# - R. Jacobs, M. Jordan, S. Nowlan and G. Hinton (1991), Adaptive mixtures of local experts, *Neural
#   Computation* 3.
