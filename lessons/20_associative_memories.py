# %% [markdown]
# # 20. Associative memories
#
# You see a face, and a name comes to your mind. You hear the name, and you can picture the face. The Hopfield
# network of lesson 8 could only mend a pattern. How can a network link one pattern to a *different* one, and
# how many such links can it hold?
#
# **After this lesson you will be able to**
#
# - store pairs of patterns in a linear associator, and calculate its crosstalk,
# - carry out recall in a bidirectional memory, a Brain-State-in-a-Box and a Hamming network,
# - compare these four memories, and choose one for a task.
#
# **You need first:** Hebb's rule (lesson 6), winner-take-all competition (lesson 7), and energy, crosstalk
# and the pseudo-inverse (lesson 8). The last exercise uses annealing (lesson 41).

# %%
import warnings

import numpy as np
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import models, plots, rules
from neurolab_ro.plots.diagrams.associative_memories import four_memories

nl.course.begin()

# %% [markdown]
# ## The idea: four ways to remember
#
# We want to store $p$ pairs of patterns. In pair $k$, the *key* $x^k$ is the question, and the *value* $d^k$
# is the answer. As in lesson 8, the raised number names the pattern, and every element is $+1$ or $-1$. A key
# has $n$ elements, and a value may have a different number. Later we give the memory a *cue*, which is a key
# that may be damaged, and hope to get its value.
#
# A memory whose values differ from its keys is *hetero-associative*. If each value is the key itself, as in
# the Hopfield network, it is *auto-associative*.

# %%
plots.show(four_memories(), "20_four_memories")

# %% [markdown]
# The *linear associator* sends the cue through one matrix of weights. The *bidirectional associative memory*,
# or BAM, also sends the answer back, so that the two sides can correct each other. The
# *Brain-State-in-a-Box*, or BSB, feeds its state back into itself, and strengthens whatever is familiar in
# it. These three add up all the patterns in one matrix. The *Hamming network* keeps them apart: it has a
# neuron for each, and lets these neurons compete. We will take the four in turn, with one example for all.
#
# ## The linear associator
#
# Hebb's rule strengthens the weight from input $i$ to output $j$ by the product $d_j x_i$. For a whole pair,
# these products form the outer product $d\, x^\top$. We add up the pairs, and divide by $n$:
#
# $$W = \frac1n \sum_{k=1}^{p} d^k\, (x^k)^\top .$$
#
# To recall, we compute the net inputs $v = Wx$ for the cue $x$, and take their signs. To see why this works,
# put in the weights. The product $(x^k)^\top x$ is a dot product, so it is just a number:
#
# $$W x = \sum_k m_k\, d^k, \qquad m_k = \frac{x^k \cdot x}{n}.$$
#
# The number $m_k$ is the *overlap* of the cue with key $k$. It is 1 if they are equal, 0 if they agree in
# half of their elements, and $-1$ if they are opposite. In words, the memory answers with a mixture of *all*
# its values, each weighted by how much its key resembles the cue. If the cue is the first key, then
# $m_1 = 1$, and
#
# $$W x^1 = d^1 + \sum_{k \ne 1} m_k\, d^k .$$
#
# The first term is the wanted value. The second is the *crosstalk* from the other pairs. It vanishes if the
# keys are orthogonal, and it spoils an output when it is large enough to change that output's sign.
#
# ### A worked example
#
# We store two pairs, with $n = 5$:
#
# $$\begin{aligned}
# x^1 &= (1,\ 1, -1,\ 1, -1), & d^1 &= (1, -1,\ 1), \\
# x^2 &= (1, -1, -1, -1,\ 1), & d^2 &= (1,\ 1, -1).
# \end{aligned}$$
#
# Row $j$ of the weights is $(d_j^1 x^1 + d_j^2 x^2)/5$, so
#
# $$W = \begin{pmatrix} 0.4 & 0 & -0.4 & 0 & 0 \\ 0 & -0.4 & 0 & -0.4 & 0.4 \\
# 0 & 0.4 & 0 & 0.4 & -0.4 \end{pmatrix}.$$
#
# The keys agree in two places and differ in three, so their overlap is $-0.2$. The first key therefore gives
# $d^1 - 0.2\, d^2 = (0.8, -1.2,\ 1.2)$. Now damage its second element, to make the cue
# $x = (1, -1, -1, 1, -1)$. Its overlaps are $m_1 = 0.6$ and $m_2 = 0.2$, so
#
# $$W x = 0.6\, d^1 + 0.2\, d^2 = (0.8, -0.4,\ 0.4).$$
#
# The signs are still those of $d^1$, but the last two outputs have come much nearer to zero.
#
# ### Weights without crosstalk
#
# Put the keys in the rows of a matrix $X$, and the values in the rows of $D$. Hebb's rule is then
# $W = D^\top X / n$. We would like $W X^\top = D^\top$, which says that every key gives exactly its value. As
# in lesson 8, we get this by building in the inverse of $X X^\top$, the matrix of the keys' dot products:
#
# $$W = D^\top (X X^\top)^{-1} X = (X^+ D)^\top .$$
#
# Multiply by $X^\top$ on the right, and the inverse cancels, leaving $D^\top$. The second form uses the
# pseudo-inverse $X^+ = X^\top (X X^\top)^{-1}$, which `np.linalg.pinv` computes. It equals the first because
# transposing a product reverses its order, and leaves the symmetric $(X X^\top)^{-1}$ as it is. The answers
# are exact if no key is a weighted sum of the others, which allows at most $n$ pairs.
#
# ## The bidirectional associative memory
#
# Transposing Hebb's matrix exchanges the roles of the keys and the values. So the same weights can also find
# a key from its value. The BAM has a layer $x$ for the key, which starts at the cue, and a layer $y$ for the
# value. It updates them in turn, until nothing changes:
#
# $$y \leftarrow \operatorname{sign}(W x), \qquad x \leftarrow \operatorname{sign}(W^\top y).$$
#
# A neuron whose net input is 0 stays as it is. We start $y$ with $-1$ everywhere, which matters only if there
# is such a tie. A nearly right value gives a better key, and a better key gives a better value. In our
# example, the cue gave $y = d^1$. Sending that back gives $W^\top y = (0.4,\ 0.8, -0.4,\ 0.8, -0.8)$, whose
# signs are $x^1$. The damaged key has been mended too.
#
# This exchange must end. Give the two sides together the energy
#
# $$E = -y^\top W x = -\sum_j y_j\, (Wx)_j .$$
#
# While $x$ stays fixed, each term is lowest when $y_j$ has the sign of its net input $(Wx)_j$. So the first
# update lowers the energy, if it changes anything. The same energy can be written as $-x^\top W^\top y$, so
# the second update does too. There are only finitely many states, and none can occur twice. In the example,
# mending the key lowered the energy from $-1.6$ to $-3.2$.
#
# ## The Brain-State-in-a-Box
#
# The BSB is auto-associative. It uses Hebb's matrix with the keys as their own values, $W = X^\top X / n$,
# and keeps the diagonal. Its neurons do not jump between two outputs, but may have any output from $-1$ to
# $+1$. For two neurons the possible states fill a square, for three a cube, and in general a *box*. The
# stored patterns lie at corners of this box. The state starts inside, at 0.8 times the cue, and all the
# neurons repeat the step
#
# $$x \leftarrow \operatorname{clip}(x + \beta\, W x).$$
#
# The positive number $\beta$ (the Greek letter beta) is the strength of the feedback. The function clip
# replaces anything above 1 by 1, and anything below $-1$ by $-1$. We know that $Wx = \sum_k m_k x^k$. So each
# step adds a little of every stored pattern, in proportion to its overlap with the state. The pattern with
# the largest overlap is added most strongly. That overlap then grows further, until the walls of the box stop
# the state, usually in a corner.
#
# In the example, the start $0.8\,x$ has the overlaps $0.48$ and $0.16$. With $\beta = 0.5$, the first step is
#
# $$\begin{aligned}
# W x &= 0.48\, x^1 + 0.16\, x^2 = (0.64,\ 0.32, -0.64,\ 0.32, -0.32), \\
# x + \beta\, W x &= (1.12, -0.64, -1.12,\ 0.96, -0.96).
# \end{aligned}$$
#
# The first and third elements are clipped to $1$ and $-1$. The damaged second element has moved from $-0.8$
# to $-0.64$. In the following steps it crosses zero, and arrives at $+1$.
#
# ## The Hamming network
#
# The *Hamming distance* between two patterns is the number of places in which they differ. The Hamming
# network finds the stored key with the smallest distance from the cue, which is the one with the most
# agreements. In a dot product, each of the $a_k$ agreements adds 1, and each of the other $n - a_k$ places
# subtracts 1. So $x^k \cdot x = a_k - (n - a_k)$, and solving for $a_k$ gives
#
# $$a_k = \frac12\, x^k \cdot x + \frac{n}{2}.$$
#
# A linear neuron with the weights $x^k / 2$ and the bias $n / 2$ therefore counts the agreements with key
# $k$. The first layer has one such neuron for each key.
#
# The second layer, called a *MAXNET*, finds the largest count. It is the winner-take-all of lesson 7, built
# from neurons. They start at $y_k = a_k$, and in each round every neuron is inhibited by all the others:
#
# $$y_k \leftarrow \max\Bigl(0,\ y_k - \varepsilon \sum_{l \ne k} y_l\Bigr).$$
#
# The strongest neuron has the weakest rivals, so it loses least, and its lead grows. For the inhibition
# $\varepsilon$ (the Greek letter epsilon) we take 1 divided by the number of neurons that are still above
# zero. If there are three, for example, the leader has two rivals, and neither is stronger than itself. So it
# loses at most $2/3$ of its output, and never reaches zero. When only one neuron is left, we answer with the
# pattern that belongs to it.
#
# To have three neurons in the contest, we add a third key, $x^3 = (-1, 1, -1, 1, 1)$. Our cue has the dot
# products 3, 1 and $-1$ with the three keys.
#
# | round | $\varepsilon$ | $y_1$ | $y_2$ | $y_3$ |
# |---|---|---|---|---|
# | start | | $(3 + 5)/2 = 4$ | $(1 + 5)/2 = 3$ | $(-1 + 5)/2 = 2$ |
# | 1 | $1/3$ | $4 - 5/3 = 2.33$ | $3 - 6/3 = 1$ | $0$, since $2 - 7/3 < 0$ |
# | 2 | $1/2$ | $2.33 - 1/2 = 1.83$ | $0$, since $1 - 2.33/2 < 0$ | $0$ |
#
# The first key wins. If two keys are equally near, neither can silence the other, and the contest is a tie.
#
# ## From scratch
#
# Each memory takes only a few lines. `np.clip(x, -1, 1)` is the function clip, and `np.maximum(0, y)`
# replaces every negative element by 0.

# %%
ROUNDING = 1e-9  # A net input below this size is taken for a tie.
BSB_START = 0.8
BSB_STEPS = 100


def hebbian_weights(keys, values):
    """Return Hebb's matrix for the pairs in the rows of the two tables."""
    n = keys.shape[1]
    return values.T @ keys / n


def follow_sign(v, old):
    """Return the signs of the net inputs v, but keep the old output on a tie."""
    return np.where(np.abs(v) < ROUNDING, old, np.sign(v))


def bam_recall(W, cue):
    """Let the two sides answer each other until they rest, and return the key and the value."""
    x = cue
    y = -np.ones(len(W))
    while True:
        y = follow_sign(W @ x, y)
        new_x = follow_sign(W.T @ y, x)
        if np.array_equal(new_x, x):
            return x, y
        x = new_x


def bsb_recall(W, cue, feedback):
    """Return the state of a Brain-State-in-a-Box after BSB_STEPS steps."""
    x = BSB_START * cue
    for _ in range(BSB_STEPS):
        x = np.clip(x + feedback * (W @ x), -1, 1)
    return x


def hamming_contest(keys, cue):
    """Return the outputs of the MAXNET when its contest is over."""
    n = len(cue)
    y = keys @ cue / 2 + n / 2
    while np.any((y > 0) & (y < y.max())):  # Some neuron is behind the leader, but not yet silent.
        inhibition = 1 / np.sum(y > 0)
        sum_of_others = y.sum() - y
        y = np.maximum(0, y - inhibition * sum_of_others)
    return y


# %% [markdown]
# In the library, the four memories are `models.LinearAssociator`, `BAM`, `BSB` and `Hamming`. Each has the
# methods `store` and `recall`. The associator's `respond` gives $Wx$ before the signs are taken, and the
# Hamming network's `follow` gives a row for each round. The associator uses Hebb's rule, unless it is given
# another. We run the worked example with our code and with the library.

# %%
three_keys = np.array([[1, 1, -1, 1, -1], [1, -1, -1, -1, 1], [-1, 1, -1, 1, 1]])
small_keys = three_keys[:2]
small_values = np.array([[1, -1, 1], [1, 1, -1]])
small_cue = np.array([1, -1, -1, 1, -1])

W = hebbian_weights(small_keys, small_values)
exact_W = (np.linalg.pinv(small_keys) @ small_values).T
auto_W = hebbian_weights(small_keys, small_keys)
mended_key, bam_value = bam_recall(W, small_cue)
ours = {
    "Hebb": W @ small_cue,
    "pseudo-inverse": exact_W @ small_cue,
    "BAM": bam_value,
    "BSB": bsb_recall(auto_W, small_cue, feedback=0.5),
    "Hamming": hamming_contest(three_keys, small_cue),
}

# The method `store` returns the memory itself, so we can make and fill a memory in one line.
exact_rule = rules.PseudoInverseStorage()
from_library = {
    "Hebb": models.LinearAssociator().store(small_keys, small_values).respond(small_cue),
    "pseudo-inverse": models.LinearAssociator(exact_rule).store(small_keys, small_values).respond(small_cue),
    "BAM": models.BAM().store(small_keys, small_values).recall(small_cue),
    "BSB": models.BSB().store(small_keys).recall(small_cue),
    "Hamming": models.Hamming().store(three_keys).follow(small_cue)[-1],
}
for name, answer in ours.items():
    difference = np.abs(answer - from_library[name]).max()
    print(f"{name} gives {answer.round(2)}, which differs from the library's answer by {difference:.1g}.")

# %% [markdown]
# ## How many patterns can they hold?
#
# We first test the memories on simulated patterns: random keys and values of 64 elements each. We flip 6
# elements of each key to make its cue, and count a recall only if every element of the answer is right.
#
# The BSB must return the key, since it stores no values. The Hamming network's method `identify` gives the
# number of the winning key, with which we look up the value. On a tie, it takes the first of the nearest
# keys. A tie, or a state that reaches no corner, makes the library warn us. We expect some of these in an
# overloaded memory, so we switch that warning off with Python's `warnings.simplefilter`.

# %%
ELEMENTS = 64
FLIPS = 6
SEEDS = range(11)
COUNTS = [2, 4, 8, 12, 16, 24, 32, 48, 60]

warnings.simplefilter("ignore", nl.NotSettledWarning)


def damage(patterns, flips, rng):
    """Return a copy of the patterns, with this many elements flipped in each row."""
    cues = patterns.copy()
    for cue in cues:
        flipped = rng.choice(len(cue), size=flips, replace=False)
        cue[flipped] = -cue[flipped]
    return cues


def recall_by_each(keys, values, cues):
    """Store the pairs in each of the memories, and return their answers to the cues by name."""
    winners = models.Hamming().store(keys).identify(cues)
    return {
        "Hebb": models.LinearAssociator().store(keys, values).recall(cues),
        "pseudo-inverse": models.LinearAssociator(exact_rule).store(keys, values).recall(cues),
        "BAM": models.BAM().store(keys, values).recall(cues),
        "BSB": models.BSB().store(keys).recall(cues),
        "Hamming": values[winners],
    }


def share_perfect(keys, values, flips, rng):
    """Return, for each memory, the share of the damaged keys that get a perfect answer."""
    cues = damage(keys, flips, rng)
    shares = {}
    for name, answers in recall_by_each(keys, values, cues).items():
        wanted = keys if name == "BSB" else values
        shares[name] = np.all(answers == wanted, axis=1).mean()
    return shares


def medians(trials):
    """Return each memory's median share, from a list of results of `share_perfect`."""
    result = {}
    for name in trials[0]:
        shares = [trial[name] for trial in trials]
        result[name] = np.median(shares)
    return result


def capacity_table(flips):
    """Return the median shares of perfect answers for each number of random pairs in COUNTS."""
    table = {}
    for count in COUNTS:
        trials = []
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            keys = rng.choice([-1, 1], size=(count, ELEMENTS))
            values = rng.choice([-1, 1], size=(count, ELEMENTS))
            trials.append(share_perfect(keys, values, flips, rng))
        table[count] = medians(trials)
    return table


def draw_capacity(table):
    """Return a figure with a curve for each memory in a table from `capacity_table`."""
    figure, ax = plots.panels()
    for name in table[COUNTS[0]]:
        ax.plot(COUNTS, [table[count][name] for count in COUNTS], "o-", label=name)
    ax.set(xlabel="random pairs stored", ylabel="share recalled perfectly")
    ax.legend()
    return figure


capacity = capacity_table(FLIPS)
plots.show(draw_capacity(capacity), "20_capacity")

# %% [markdown]
# Each curve is one memory, and each point is a median over 11 sets of patterns. "Hebb" and "pseudo-inverse"
# are the linear associator with its two rules. With a few pairs, all are perfect. Hebb's associator is the
# first to fail. At 8 to 16 pairs, the feedback of the BAM and the BSB removes some of its errors, but by 24
# pairs all three have collapsed.
#
# The pseudo-inverse rule holds a few more pairs, but far fewer than the 64 that its formula allows. That is
# because it is exact only for undamaged keys. The more keys it must tell apart, the larger its weights
# become, and large weights magnify the damage in a cue. The Hamming network stays perfect, because a cue with
# 6 flips is still far nearer to its own key than to any other. But it grows: it must keep every key and every
# value, which is 128 numbers for each pair. The other memories always have $64 \cdot 64$ weights, which is as
# many numbers as 32 pairs.
#
# ## An experiment: which digit comes next?
#
# Real patterns are not random. We take one handwritten picture of each digit from scikit-learn, with dark
# pixels as $+1$ and light ones as $-1$, and teach the memories to count. The key is a digit, and its value is
# the picture of the next one, with 0 after 9. `np.roll(table, -1, axis=0)` moves every row up by one place,
# and puts the first row last.

# %%
HALF_INK = 8  # A pixel of this data set runs from 0 to 16.

digits = load_digits()
pictures = np.where(digits.data >= HALF_INK, 1.0, -1.0)
digit_keys = pictures[:10]  # These are the digits 0 to 9, in order.
digit_values = np.roll(digit_keys, -1, axis=0)


def draw_counting(flips):
    """Return a figure of damaged digits, their wanted values, and the answers of the memories for pairs."""
    cues = damage(digit_keys, flips, np.random.default_rng(0))
    answers = recall_by_each(digit_keys, digit_values, cues)
    rows = {"cue": cues, "wanted": digit_values}
    for name in ["Hebb", "BAM", "pseudo-inverse", "Hamming"]:
        rows[name] = answers[name]
    return plots.patterns(rows)


trials = [share_perfect(digit_keys, digit_values, FLIPS, np.random.default_rng(seed)) for seed in SEEDS]
on_digits = medians(trials)
print("\nThese are the median shares of perfect answers for the digits.")
for name, share in on_digits.items():
    print(f"{name}: {share:.0%}")
plots.slider(draw_counting, "20_counting", flips=[0, 3, 6, 10, 15, 20, 32], start=FLIPS)

# %% [markdown]
# Read each column downward: a damaged digit, the picture that should follow it, and four answers. Hebb's
# associator gives blots. The digits share their light background, so all their overlaps are positive, and
# every answer is a mixture of all ten values. The BAM is even worse, and gives nearly the same blot for every
# cue. Its feedback strengthens whatever is strongest in the answer, and here that is the crosstalk. The BSB,
# which uses Hebb's rule too, mends no digit either. Yet with eight random pairs, these memories were almost
# perfect. So a capacity that was measured on random patterns promises little about real ones.
#
# Move the slider to change the number of flipped pixels. The Hebbian memories give blots even for perfect
# cues. From about 15 flips, the pseudo-inverse rule gives ragged pictures. The Hamming network always gives a
# clean digit, but at 32 flips it is mostly the wrong one.
#
# The last two rows show the right digits. Over all the seeds, the pseudo-inverse rule gives about four
# answers in five without a single wrong pixel, and the Hamming network does better still. With only ten
# pairs, it is also the smallest of the memories. So choose a Hamming network if the memory may grow with each
# pattern, and the pseudo-inverse rule if the size must stay fixed. Hebb's rule is for keys that are few and
# nearly orthogonal. Its merit is that a new pair is simply added to the weights.
#
# ## A failure: remembering what was never stored
#
# Even a memory that is far from full can give a wrong answer. Store just three random patterns, and form
# their *blend*, in which each element is the majority vote of the three. Look at one element of one pattern.
# It is outvoted only if both of the others disagree with it, which has the probability $1/4$. So the blend
# agrees with each pattern in about three quarters of the places, and its three overlaps are all near
# $3/4 - 1/4 = 1/2$. Hence
#
# $$W x \approx \tfrac12\, (x^1 + x^2 + x^3).$$
#
# The signs of this sum are the majority vote again. The feedback therefore holds the blend in place, just as
# it holds a stored pattern. It is a *spurious state*, like those of lesson 8.

# %%
BLEND_ELEMENTS = 400  # In long patterns, the overlaps lie close to their expected value.

three = np.random.default_rng(0).choice([-1, 1], size=(3, BLEND_ELEMENTS))
blend = np.sign(three.sum(axis=0))
bsb_answer = models.BSB().store(three).recall(blend)
hamming_answer = models.Hamming().store(three).recall(blend)
print()
for name, answer in [("BSB", bsb_answer), ("Hamming network", hamming_answer)]:
    overlaps = three @ answer / BLEND_ELEMENTS
    print(f"The answer of the {name} has the overlaps {overlaps.round(2)} with the stored patterns.")

# %% [markdown]
# The BSB returns the blend, with three overlaps near one half, and gives no sign that anything is wrong. The
# Hamming network's answer has an overlap of 1 with one pattern. It cannot invent a pattern, since it never
# mixes them, but it will answer even a meaningless cue with the nearest key. With either memory, the cure is
# to check the answer. Trust it only if it equals a stored pattern, and also has a large overlap with the cue.
# The BSB's answer fails the first test here, and the Hamming network's fails the second: its overlap with the
# cue is only about one half.
#
# ## Summary
#
# - A linear associator answers with a mixture of its values, weighted by the overlaps of their keys with the
#   cue. The unwanted part is crosstalk.
# - The pseudo-inverse rule removes the crosstalk for undamaged keys, if they are linearly independent.
# - The BAM and the BSB clean up an answer by feedback. This helps only while the crosstalk is small.
# - A memory that adds its patterns into one matrix has a limited capacity, and spurious states.
# - The Hamming network always finds the nearest key, but needs a neuron for each pattern.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **20.1**, by hand. A linear associator stores two pairs by Hebb's rule. The key $(1, 1, 1, 1)$ has the
#   value $+1$, and the key $(1, 1, 1, -1)$ has the value $-1$. Give $W x$ for the second key.
# - **20.2**, in code. `agreements(patterns, cue)` should return in how many places each row of `patterns`
#   agrees with the cue, as the first layer of a Hamming network does. All the elements are $\pm 1$.
# - **20.3**, by hand. A BSB with $\beta = 0.5$ stores only the pattern $(1, -1, 1)$. Its state is
#   $(0.9, -0.6, -0.3)$. Give the state after one step.
# - **20.4**, in code. A linear associator can also learn gradually, by the delta rule of lesson 5:
#   $\Delta W = \eta\, (d - Wx)\, x^\top$. `train_associator(keys, values, rate, epochs)` should start from
#   zero weights, make one such step for each pair in order in every epoch, and return $W$.


# %%
def agreements(patterns, cue):
    raise NotImplementedError


def train_associator(keys, values, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("20.1", ...)
nl.course.check("20.2", agreements)
nl.course.check("20.3", ...)
nl.course.check("20.4", train_associator)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **20.5**. Draw `capacity_table(flips=0)`. Which curve changes most, and why? Then store `digit_keys` in
#   `models.BSB(rule=exact_rule)`, and see whether it mends cues with 6 flips.
# - **20.6**. Use a Hamming network to read digits that it has never seen. Store the first 10, 100 and 1,200
#   rows of `pictures`, `identify` the rows from 1,200 on, and look up the winners' labels in
#   `digits.target`. How does the accuracy compare with the network of lesson 10, and what does it cost? Watch
#   one contest among ten patterns with the method `plot(cue)`.
# - **20.7**. A memory can also solve puzzles, if we dig its valleys at the solutions. Place six queens on a
#   board of 6 by 6 squares, so that no two share a row, a column or a diagonal. Describe a board by a vector
#   $z$ of 36 numbers, with 1 for a queen and 0 for an empty square. Square `i` lies in row `i // 6` and
#   column `i % 6`. Build a matrix $C$ that has $-1$ on its diagonal, 1 for two different squares that share a
#   row, a column or a diagonal of the board, and 0 elsewhere. Explain why the lowest value of the cost
#   $z^\top C z$ is $-6$, and why only the solutions have it. This cost has the same form as an energy, and
#   `models.Boltzmann.minimising(C)` builds the machine that has it. Its `anneal(100, temperatures)` returns
#   100 boards. How many are solutions with plain descent, `temperatures=[]`, and how many with
#   `np.geomspace(0.4, 0.1, num=1000)`?
#
# ## Sources
#
# - Anderson (1972), *A simple neural network generating an interactive memory*, and Kohonen (1972),
#   *Correlation matrix memories*, which both introduced the linear associator.
# - Anderson, Silverstein, Ritz and Jones (1977), *Distinctive features, categorical perception, and
#   probability learning: some applications of a neural model*, on the BSB.
# - Lippmann (1987), *An introduction to computing with neural nets*, on the Hamming network.
# - Kosko (1988), *Bidirectional associative memories*.
# - The digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
