# %% [markdown]
# # 20. Associative memories
#
# **Goals.** Store pairs in one layer; see where crosstalk comes from; compare the capacities of four
# memories; recognise a spurious state. This builds on lessons 6 and 8.
#
# How many things can one matrix remember, and what does it do when it is asked for too many?
#
# ## Crosstalk
#
# Hebb's rule stores pairs $(x_k, d_k)$ of $\pm 1$ patterns, with $n$ units in a key, as
# $W = \frac{1}{n}\sum d_k x_k^T$. Present the key $x_1$:
#
# $$W x_1 = d_1 + \sum_{k \ne 1} \frac{x_k \cdot x_1}{n}\, d_k$$
#
# The second term is crosstalk, and vanishes if the keys are orthogonal. The pseudo-inverse rule solves
# $W x_k = d_k$ exactly, for any independent keys.
#
# ## By hand
#
# Store $(1, 1, 1, 1) \to +1$ and $(1, 1, 1, -1) \to -1$. Then $W = (0, 0, 0, 0.5)$, and the first key gives
# 0.5: its own answer 1, less a crosstalk of $2/4$.

# %%
import warnings

import numpy as np

import neurolab_ro as nl
from neurolab_ro import models, plots, rules

nl.course.begin()

keys = [[1, 1, 1, 1], [1, 1, 1, -1]]
values = [[1], [-1]]
answers = []
for rule in (rules.HebbianStorage(), rules.PseudoInverseStorage()):
    memory = models.LinearAssociator(rule)
    memory.store(keys, values)
    answers.append(memory.respond(keys[0]).item())
print(f"Hebb's rule answers {answers[0]:.1f}, and the pseudo-inverse {answers[1]:.1f}.")
assert np.allclose(answers, [0.5, 1])

# %% [markdown]
# ## Capacity
#
# Feedback can clean an answer up. The *bidirectional memory* sends it back through $W^T$ until neither side
# changes. *Brain-State-in-a-Box* repeats $x \leftarrow \text{clip}(x + \beta W x)$ until $x$ sits in a
# corner. The *Hamming network* mixes nothing: it has a neuron for each pattern, and a MAXNET picks the
# nearest: its neurons inhibit each other until one is left.
#
# We store random patterns of 64 bits, flip a tenth of the bits of each cue, and count the perfect recalls.

# %%
warnings.simplefilter("ignore", nl.NotSettledWarning)
rng = np.random.default_rng(0)
TRIALS = 10
BITS = 64


def share_recalled(kind, x, d, cues):
    """Store the patterns in a new memory of this kind, and return the share that it recalls perfectly."""
    memory = kind()
    if kind in (models.LinearAssociator, models.BAM):  # these two store pairs
        memory.store(x, d)
        wanted = d
    else:
        memory.store(x)
        wanted = x
    is_perfect = np.all(memory.recall(cues) == wanted, axis=1)
    return is_perfect.mean()


kinds = {
    "LinearAssociator": models.LinearAssociator,
    "BAM": models.BAM,
    "BSB": models.BSB,
    "Hamming": models.Hamming,
}
counts = [2, 4, 8, 12, 16, 24, 32]
shares = {name: [] for name in kinds}
for count in counts:
    shape = (TRIALS, count, BITS)  # each trial has patterns of its own
    x = rng.choice([-1, 1], size=shape)
    d = rng.choice([-1, 1], size=shape)
    flips = rng.choice([-1, 1], size=shape, p=[0.1, 0.9])  # a −1 flips its bit
    cues = x * flips
    for name, kind in kinds.items():
        trial_shares = [share_recalled(kind, x[k], d[k], cues[k]) for k in range(TRIALS)]
        shares[name].append(np.mean(trial_shares))

figure, ax = plots.panels()
for name in kinds:
    ax.plot(counts, shares[name], "o-", label=name)
ax.set(xlabel="patterns stored", ylabel="share recalled perfectly")
ax.legend()
plots.show(figure, "20_capacity")
assert shares["BAM"][2] > shares["LinearAssociator"][2]
assert shares["BSB"][-1] < 0.3 < 0.99 < shares["Hamming"][-1]

# %% [markdown]
# Feedback helps for a while, but all three Hebbian memories fail long before there is a pattern for each
# unit. The Hamming network never does, since its size grows with every pattern.
#
# ## Remembering what was never stored
#
# The majority vote of three stored patterns agrees with each in three quarters of the bits. That is enough to
# hold it in place: it is a *spurious state*.

# %%
three = rng.choice([-1, 1], size=(3, 100))
blend = np.sign(three.sum(axis=0))
bsb = models.BSB().store(three)
hamming = models.Hamming().store(three)
bsb_answer = bsb.recall(blend)
hamming_answer = hamming.recall(blend)

pictures = np.vstack([three, bsb_answer, hamming_answer])
figure = plots.patterns(pictures, titles=["stored", "stored", "stored", "BSB", "Hamming"])
plots.show(figure, "20_spurious")
print("Given the blend of three patterns, BSB returns the blend, and Hamming a stored one.")
assert np.array_equal(bsb_answer, blend) and (hamming_answer == three).all(axis=1).any()

# %% [markdown]
# ## Valleys as solutions
#
# We can also dig the valleys on purpose. To place six queens of which none attacks another, give each square
# a unit. A queen earns 1, and each pair that shares a line costs 2. Plain descent often sticks with fewer
# queens; annealing shakes it loose.

# %%
QUEENS = 6
SQUARES = QUEENS * QUEENS


def share_a_line(i, j):
    """Tell whether the squares with the numbers i and j lie on one row, column or diagonal."""
    row_i, column_i = divmod(i, QUEENS)
    row_j, column_j = divmod(j, QUEENS)
    rows_apart = abs(row_i - row_j)
    columns_apart = abs(column_i - column_j)
    return rows_apart == 0 or columns_apart == 0 or rows_apart == columns_apart


# A board has 1 for a queen and 0 for an empty square, and it costs board @ cost @ board.
cost = np.zeros((SQUARES, SQUARES))
for i in range(SQUARES):
    for j in range(SQUARES):
        if i == j:
            cost[i, j] = -1
        elif share_a_line(i, j):
            cost[i, j] = 1  # the pair is counted again as (j, i), so it costs 2


def share_solved(temperatures):
    """Return the share of 100 runs that end with all the queens placed, and none attacked."""
    machine = models.Boltzmann.minimising(cost, random_state=0)
    boards = machine.anneal(100, temperatures)
    is_solved = [board @ cost @ board == -QUEENS for board in boards]
    return np.mean(is_solved)


by_descent = share_solved(temperatures=[])
by_annealing = share_solved(temperatures=np.geomspace(0.4, 0.1, num=1000))
print(f"Six queens are placed in {by_descent:.0%} of the descents, and {by_annealing:.0%} with annealing.")
assert by_annealing > 2 * by_descent

# %% [markdown]
# ## Summary
#
# - Hebbian storage suffers crosstalk, which feedback can clean up only while it is small.
# - A memory that mixes its patterns in one matrix has spurious states.
# - A cost written as an energy turns a memory into an optimiser.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **20.1**, by hand. Hebb's rule stores $(1, 1, 1, 1) \to +1$ and $(1, 1, 1, -1) \to -1$. Give $W x$ for the
#   second key.
# - **20.2**, in code. `agreements(patterns, cue)` should return in how many places each row of ±1 agrees with
#   the cue, as the Hamming network's first layer does.


# %%
def agreements(patterns, cue):
    raise NotImplementedError


nl.course.check("20.1", ...)
nl.course.check("20.2", agreements)

# %% [markdown]
# To go further:
#
# 1. Give `BSB` the pseudo-inverse rule. How does its curve change?
# 2. Draw `models.Hamming().store(three).plot(three[0])`, and follow the contest.
#
# ## Sources
#
# - B. Kosko (1988), Bidirectional associative memories, *IEEE Transactions on Systems, Man, and Cybernetics*
#   18.
# - R. Lippmann (1987), An introduction to computing with neural nets, *IEEE ASSP Magazine* 4.
